package sheet

import (
	"strconv"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// step is a row that changes something.
type step struct {
	Place
	command *shop.ImportSKU
	key     string
	edits   bool
}

const backordersNote = "the source takes backorders, but here the SKU stops selling at 0. " +
	"To sell on, add the units that you will promise with a stock adjustment, or make the SKU unlimited"

func (c *catalogRun) needs(v view, i int) {
	it := c.items[i]
	v.Product(it.product(v.SKU(it.sku)))
	if sku := v.SKU(it.sku); sku != nil && it.fields.Product.Sent {
		v.Product(sku.Product)
	}
	if key := c.key(it); key != "" {
		v.UsedKey(key)
	}
}

func (it *item) product(sku *shop.SKU) string {
	switch {
	case it.fields.Product.Sent:
		return it.fields.Product.Value
	case sku != nil:
		return sku.Product
	}
	return it.sku
}

// key returns the idempotency key of a change of stock that would do harm twice, or "".
func (c *catalogRun) key(it *item) string {
	switch {
	case !it.stock.Sent, c.opts.Stock == SetStock, c.opts.Stock == SkipStock:
	case it.seen.Sent && it.stock != it.seen:
		return keyOf("edit", it.sku, integer(it.exported.Version), integer(it.seen.Value), integer(it.stock.Value), c.opts.Label)
	case c.opts.Stock == AddStock:
		return keyOf("add", it.sku, c.digest, c.opts.Label)
	}
	return ""
}

// plan decides what a row should do, and has the rules judge that.
func (c *catalogRun) plan(v view, at shop.Env, i int) {
	it := c.items[i]
	c.items[i] = nil // so that a large file is held as items or as steps, and never as both
	sku, key := v.SKU(it.sku), c.key(it)
	repeated := key != "" && v.UsedKey(key) != nil
	if repeated { // the key covers the stock alone, and the row's other cells may have been edited since
		it.stock, key = wire.Optional[int64]{}, ""
		c.report.Repeated++
	}
	fields, ok := c.planTerms(it, sku)
	if !ok {
		return
	}
	if it.backorders && (sku == nil || !sku.Unlimited || fields.Unlimited.Sent) {
		c.report.note(it.Place, backordersNote, strconv.Quote(it.sku))
	}
	// "Out of stock" contradicts a live count, and is too little to be a SKU's first one.
	if it.soldOut && sku != nil && sku.Available > 0 {
		it.stock = wire.Set[int64](0)
	}
	stock, ok := c.planStock(it, sku)
	if !ok {
		return
	}
	command, err := shop.NewImportSKU(it.sku, shop.Edit{Replace: sku == nil}, fields, it.productName, stock)
	if err != nil {
		c.report.reject(it.Place, "%s", detail(err))
		return
	}
	changes, refusal := command.Decide(v, at)
	if refusal != nil {
		c.report.reject(it.Place, "%s", detail(refusal))
		return
	}
	if product := v.Product(it.product(sku)); product != nil && it.productName != "" && it.productName != product.Name {
		c.renames[product.ID] = Remark{it.Place, it.productName}
	}
	s := step{Place: it.Place, command: command, key: key, edits: sku != nil && shop.ResultOf[*shop.SKU](changes).Revision != sku.Revision}
	if shop.ResultOf[*shop.SKU](changes) == sku {
		if !repeated {
			c.report.Unchanged++
		}
		return
	}
	c.steps = append(c.steps, s)
	c.report.count(s, changes)
}

func (c *catalogRun) planTerms(it *item, sku *shop.SKU) (fields wire.SKUFields, ok bool) {
	fields = it.fields
	switch {
	case sku == nil:
		return c.planNewSKU(it)
	case it.untracked && !sku.Unlimited:
		c.report.note(it.Place, "a SKU whose stock the file does not track is counted here, and stays so until you make it unlimited", strconv.Quote(it.sku))
	case it.exported != (stamp{}):
		var clash field
		if fields, clash = it.exported.edits(c.header, &it.fields, sku); clash != "" {
			c.report.reject(it.Place, "the %s of %q was edited here, and has also changed in the shop since the export. Export again", clash, it.sku)
			return fields, false
		}
	}
	return fields, true
}

func (c *catalogRun) planNewSKU(it *item) (fields wire.SKUFields, ok bool) {
	fields = it.fields
	switch {
	case !fields.Price.Sent:
		c.report.reject(it.Place, "the SKU %q is new, and has no price%s", it.sku, c.priceAdvice())
		return fields, false
	case it.untracked:
		fields.Unlimited = wire.Set(true)
		c.report.note(it.Place, "a new SKU whose stock the file does not track was made unlimited", strconv.Quote(it.sku))
	case !it.stock.Sent && !it.soldOut && !fields.Unlimited.Value:
		c.report.note(it.Place, "a new SKU has no count in the file, and cannot be sold until it gets one", strconv.Quote(it.sku))
	}
	if it.statusUnknown {
		fields.Status = wire.Set(wire.Paused)
		c.report.note(it.Place, "a new variant was paused, because the row with its product's title and status is not in the file", strconv.Quote(it.sku))
	}
	return fields, true
}

// priceAdvice says what to do about a file without a column of prices, where no row can be mended.
func (t *table) priceAdvice() string {
	switch {
	case t.hasAny(fieldPrice, fieldPriceMinor, fieldRegularPrice):
		return ""
	case t.layout == shopifyInventory:
		return ". Import the products first"
	case t.layout == wooCommerce:
		return ". Name the column of prices with --column regular_price=HEADER"
	}
	return ". Name the column of prices with --column price=HEADER"
}

// planStock returns nil if the stock stays as it is.
func (c *catalogRun) planStock(it *item, sku *shop.SKU) (stock *wire.StockAdjustment, ok bool) {
	units := it.stock.Value
	set := func(expected *int64) *wire.StockAdjustment {
		return &wire.StockAdjustment{SetAvailable: &units, Expected: expected, Reason: "import"}
	}
	switch mode := c.opts.Stock; {
	case !it.stock.Sent, sku != nil && it.seen == it.stock:
		return nil, true
	case sku == nil, !sku.EverCounted():
		return set(new(int64)), true
	case mode == AddStock && units != it.seen.Value:
		return &wire.StockAdjustment{Delta: new(units - it.seen.Value), Reason: "import"}, true
	case mode == AddStock, mode == SkipStock, units == sku.Available:
		return nil, true
	case mode == SetStock:
		return set(nil), true
	case it.seen == wire.Set(sku.Available):
		return set(new(sku.Available)), true
	case it.seen.Sent:
		c.report.Differences = append(c.report.Differences,
			remark(it.Place, "%q was edited from %d to %d, and has moved to %d since the export", it.sku, it.seen.Value, units, sku.Available))
	default:
		c.report.Differences = append(c.report.Differences, remark(it.Place, "%q has %d in the file and %d available", it.sku, units, sku.Available))
	}
	return nil, false
}
