package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// The most particular layout comes first.
var catalogLayouts = []*layout{shopifyInventory, shopifyProducts, wooCommerce, plainLayout}

var catalogReaders = map[*layout]func(*table) []*item{
	shopifyInventory: readShopifyInventory, shopifyProducts: readShopifyProducts, wooCommerce: readWooCommerce, plainLayout: readPlain,
}

// catalogRun is one import of a catalog.
type catalogRun struct {
	run
	items []*item
	// digest identifies a file that has no label in the keys of additions.
	digest string
	steps  []step
	// renames holds the new names of products that exist.
	renames map[string]Remark
}

// step is a row that changes something.
type step struct {
	Place
	command *shop.ImportSKU
	key     string
	edits   bool
}

// ImportCatalog checks a whole file against the shop, and then applies it. The report is not nil
// once the file could be read, also if the import stopped part way.
func ImportCatalog(ctx context.Context, e *engine.Engine, file io.Reader, opts Options) (*Report, error) {
	if opts.Stock == AddStock && opts.SkipBadRows && opts.Label == "" {
		return nil, errors.New("--stock add with --skip-bad-rows needs a --label. Give the mended file the same one, so that the good rows are not added twice")
	}
	t, err := openTable(file, catalogLayouts, opts)
	if err != nil {
		return nil, err
	}
	if err := checkCatalogHeader(t); err != nil {
		return nil, err
	}
	c := &catalogRun{run: run{e, t}, renames: map[string]Remark{}}
	c.items = sift(catalogReaders[t.layout](t), t.report)
	c.text = nil
	if opts.Stock == AddStock && opts.Label == "" {
		c.digest = digestOfCounts(c.items)
	}
	if err := c.check(ctx, len(c.items), c.needs, c.plan); err != nil {
		return nil, err
	}
	c.report.Renamed = len(c.renames)
	if may, err := c.mayWrite(); !may || err != nil {
		return c.report, err
	}
	return c.report, c.write(ctx)
}

// digestOfCounts stays the same when a file is saved again, sorted, or edited in other columns.
func digestOfCounts(items []*item) string {
	var counts []string
	for _, it := range items {
		if it.stock.Sent {
			counts = append(counts, it.sku+"\t"+integer(it.stock.Value))
		}
	}
	slices.Sort(counts)
	return keyOf(counts...)
}

func checkCatalogHeader(t *table) error {
	switch {
	case t.opts.Currency.Code == "" && slices.ContainsFunc([]field{fieldPrice, fieldRegularPrice, fieldSalePrice}, t.has):
		return errors.New("the file has prices, and the database has no currency yet. Name it once, such as --currency EUR")
	case t.has(fieldPrice) && t.has(fieldPriceMinor):
		return errors.New("the file has both price and price_minor: remove one")
	case t.layout == shopifyInventory && !t.has(fieldStock):
		return errors.New("this Shopify inventory file has no Available column, and On hand includes units that are already sold. Export it with all states")
	case t.layout == shopifyProducts && !slices.ContainsFunc([]field{fieldPrice, fieldStock, fieldStatus, fieldTracker}, t.has):
		return errors.New("this Shopify file has no column of prices or stock. If its counts are under a location's name, name that with --column stock=HEADER, or export it with all states")
	case len(t.columns) == 1:
		return fmt.Errorf("only the SKU column is one that Stockade knows, and not %.200q. Name the others with --column FIELD=HEADER", t.report.Ignored)
	}
	return nil
}

func (c *catalogRun) needs(v view, i int) {
	it := c.items[i]
	v.Product(it.product(v.SKU(it.sku)))
	if sku := v.SKU(it.sku); sku != nil && it.fields.Product.Sent {
		v.Product(sku.Product)
	}
	if key := c.key(it); key != "" {
		v.Receipt(key)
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
func (c *catalogRun) plan(v view, at shop.Moment, i int) {
	it := c.items[i]
	c.items[i] = nil // so that a large file is held as items or as steps, and never as both
	sku, key := v.SKU(it.sku), c.key(it)
	repeated := key != "" && v.Receipt(key) != nil
	if repeated { // the key covers the stock alone, and the row's other cells may have been edited since
		it.stock, key = wire.Optional[int64]{}, ""
		c.report.Repeated++
	}
	fields, ok := c.planTerms(it, sku)
	if !ok {
		return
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
	s := step{Place: it.Place, command: command, key: key, edits: sku != nil && changes.SKUs[0].Revision != sku.Revision}
	if changes.SKUs[0] == sku {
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
	case sku == nil && !fields.Price.Sent:
		c.report.reject(it.Place, "the SKU %q is new, and has no price%s", it.sku, c.priceAdvice())
		return fields, false
	case sku == nil && it.untracked:
		fields.Unlimited = wire.Set(true)
		c.report.note(it.Place, "a new SKU whose stock the file does not track was made unlimited", strconv.Quote(it.sku))
	case it.untracked && !sku.Unlimited:
		c.report.note(it.Place, "a SKU whose stock the file does not track is counted here, and stays so until you make it unlimited", strconv.Quote(it.sku))
	case sku != nil && it.exported != (stamp{}):
		var clash field
		if fields, clash = it.exported.edits(c.header, &it.fields, sku); clash != "" {
			c.report.reject(it.Place, "the %s of %q was edited here, and has also changed in the shop since the export. Export again", clash, it.sku)
			return fields, false
		}
	}
	return fields, true
}

// priceAdvice says what to do about a file without a column of prices, where no row can be mended.
func (t *table) priceAdvice() string {
	switch {
	case slices.ContainsFunc([]field{fieldPrice, fieldPriceMinor, fieldRegularPrice}, t.has):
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
	case sku == nil, sku.Pages == 0: // it has never had a count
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

func (c *Counts) count(s step, changes *shop.Changes) {
	switch {
	case changes.Created:
		c.Created++
	case s.edits:
		c.Updated++
	}
	for _, movement := range changes.Movements {
		if movement.Available != 0 {
			c.Restocked++
			c.Units += movement.Available
		}
	}
}

func (c *catalogRun) write(ctx context.Context) error {
	report := c.report
	report.Counts = Counts{Unchanged: report.Unchanged, Repeated: report.Repeated}
	err := c.apply(ctx, len(c.steps), func(i int) engine.Request {
		return engine.Request{Command: c.steps[i].command, Key: c.steps[i].key}
	}, func(i int, result engine.Result) {
		switch {
		case result.Err != nil:
			report.Failures = append(report.Failures, Remark{c.steps[i].Place, detail(result.Err)})
		case result.Repeat != nil:
			report.Repeated++
		default:
			report.count(c.steps[i], result.Changes)
		}
	})
	if err != nil {
		return err
	}
	products := slices.Sorted(maps.Keys(c.renames))
	return c.apply(ctx, len(products), func(i int) engine.Request {
		command, _ := shop.NewEditProduct(products[i], shop.Edit{}, wire.ProductFields{Name: wire.Set(c.renames[products[i]].Text)}) // checked with its row
		return engine.Request{Command: command}
	}, func(i int, result engine.Result) {
		if result.Err != nil {
			report.Failures = append(report.Failures, Remark{c.renames[products[i]].Place, detail(result.Err)})
		} else {
			report.Renamed++
		}
	})
}
