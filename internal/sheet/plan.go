package sheet

import (
	"cmp"
	"strconv"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// skuStep is a step that creates a SKU, edits its terms or moves its stock.
type skuStep struct {
	step
	edits bool
}

const backordersNote = "the source takes backorders, but here the SKU stops selling at 0. " +
	"To sell on, set its backorder_limit to the most units that you will promise: import a sheet with the columns sku and backorder_limit, or PATCH the SKU"

func (c *catalogRun) needs(v ops.Preview, i int) {
	it := c.items[i]
	v.Product(it.product(v.SKU(it.sku)))
	if sku := v.SKU(it.sku); sku != nil && it.fields.Product.Sent {
		v.Product(sku.Product)
	}
	if key := c.key(it); key != "" {
		v.UsedKey(key)
	}
	for _, one := range it.fields.Components.Value {
		v.SKU(one.SKU)
	}
	if sku := v.SKU(it.sku); sku != nil {
		for _, one := range sku.Components {
			v.SKU(one.SKU)
		}
	}
	for _, status := range []wire.Status{wire.Active, wire.Paused, wire.Archived} {
		v.Locations(status)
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

// plan decides what a row should do, and has the rules judge that.
func (c *catalogRun) plan(v ops.Preview, i int) {
	it, v := c.items[i], v.With(&c.planned)
	c.items[i] = nil // so that a large file is held as items or as steps, and never as both
	sku, key := v.SKU(it.sku), c.key(it)
	repeated := key != "" && v.UsedKey(key) != nil
	c.delivery.see(it, sku, repeated)
	if repeated { // the key covers the stock alone, and the row's other cells may have been edited since
		it.stock, it.shelves, key = wire.Optional[int64]{}, nil, ""
		c.report.Repeated++
	}
	fields, ok := c.planTerms(it, sku)
	if !ok {
		return
	}
	if it.backorders && (sku == nil || sku.BackorderLimit == 0 && (!sku.Unlimited || fields.Unlimited.Sent)) {
		c.report.note(it.Position, backordersNote, strconv.Quote(it.sku))
	}
	if isBundle := fields.Components.HasValue() || !fields.Components.Sent && sku != nil && len(sku.Components) > 0; isBundle && it.stock.Sent {
		if it.stock != it.seen {
			c.report.note(it.Position, "a bundle has no stock of its own, so its count was left out", strconv.Quote(it.sku))
		}
		it.stock, it.shelves, key = wire.Optional[int64]{}, nil, ""
	}
	stock, ok := c.planStock(it, sku)
	if !ok {
		return
	}
	row, err := ops.SKURow(shop.ImportedSKU{
		SKU: it.sku, New: sku == nil, Fields: fields, ProductName: it.productName, Stock: stock,
	}, key)
	var result ops.Imported
	if err == nil && c.components[it.sku] {
		result = v.Plan(row, &c.planned)
	} else if err == nil {
		result = v.Try(row)
	}
	if err = cmp.Or(err, result.Err); err != nil {
		c.report.reject(it.Position, "%s", detail(err))
		return
	}
	if product := v.Product(it.product(sku)); product != nil && it.productName != "" && it.productName != product.Name {
		c.planRename(it, product.ID)
	}
	switch {
	case result.Changed:
		s := skuStep{step{it.Position, row}, sku != nil && result.Revision != sku.Revision}
		c.steps = append(c.steps, s)
		c.report.count(s, result)
	case !repeated:
		c.report.Unchanged++
	}
}

func (c *catalogRun) planRename(it *item, product string) {
	if row, err := ops.ProductNameRow(product, it.productName); err != nil {
		c.report.reject(it.Position, "%s", detail(err))
	} else {
		c.renames[product] = step{it.Position, row}
	}
}

func (c *catalogRun) planTerms(it *item, sku *shop.SKU) (fields wire.SKUFields, ok bool) {
	fields = it.fields
	switch {
	case sku == nil:
		return c.planNewSKU(it)
	case it.untracked && !sku.Unlimited:
		c.report.note(it.Position, "a SKU whose stock the file does not track is counted here, and stays so until you make it unlimited", strconv.Quote(it.sku))
	case it.exported != (baseline{}):
		var clash field
		if fields, clash = it.exported.edits(c.header, &it.fields, sku); clash != "" {
			c.report.reject(it.Position, "the %s of %q was edited here, and has also changed in the shop since the export. Export again", clash, it.sku)
			return fields, false
		}
	}
	return fields, true
}

func (c *catalogRun) planNewSKU(it *item) (fields wire.SKUFields, ok bool) {
	fields = it.fields
	switch {
	case !fields.Price.Sent:
		c.report.reject(it.Position, "the SKU %q is new, and has no price%s", it.sku, c.priceAdvice())
		return fields, false
	case it.untracked:
		fields.Unlimited = wire.Set(true)
		c.report.note(it.Position, "a new SKU whose stock the file does not track was made unlimited", strconv.Quote(it.sku))
	case !it.stock.Sent && !it.soldOut && !fields.Unlimited.Value && !fields.Components.Sent:
		c.report.note(it.Position, "a new SKU has no count in the file, and cannot be sold until it gets one", strconv.Quote(it.sku))
	}
	if it.statusUnknown {
		fields.Status = wire.Set(wire.Paused)
		c.report.note(it.Position, "a new variant was paused, because the row with its product's title and status is not in the file", strconv.Quote(it.sku))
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
