package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/ops"
)

// The most particular layout comes first.
var catalogLayouts = []*layout{shopifyInventory, shopifyProducts, wooCommerce, plainLayout}

var catalogReaders = map[*layout]func(*table) []*item{
	shopifyInventory: readShopifyInventory, shopifyProducts: readShopifyProducts, wooCommerce: readWooCommerce, plainLayout: readPlain,
}

// catalogRun is one import of a catalog.
type catalogRun struct {
	*run
	items    []*item
	delivery delivery
	steps    []skuStep
	// renames is by product.
	renames map[string]step
	// components has the SKUs that the file's bundles name. planned has those that the checks have passed, and newLocations.
	components   map[string]bool
	planned      ops.Planned
	newLocations []step
}

// ImportCatalog checks a whole file against the shop, and then applies it. The report is not nil
// once the file could be read, also if the import stopped part way.
func ImportCatalog(ctx context.Context, service *ops.Service, file io.Reader, opts Options) (*Report, error) {
	if opts.Stock == AddStock && opts.SkipBadRows && opts.Label == "" {
		return nil, errors.New("--stock add with --skip-bad-rows needs a --label. Give the mended file the same one, so that the good rows are not added twice")
	}
	r, err := startRun(ctx, service, file, catalogLayouts, opts)
	if err != nil {
		return nil, err
	}
	if err := r.takeLocationColumns(); err != nil {
		return nil, err
	}
	if err := checkCatalogHeader(r.table); err != nil {
		return nil, err
	}
	c := &catalogRun{run: r, items: catalogReaders[r.layout](r.table), renames: map[string]step{}}
	c.text = nil
	if err := c.splitSharedSKUs(ctx); err != nil {
		return nil, err
	}
	c.items = eachSKUOnce(c.items, c.report)
	if err := c.findLocations(ctx); err != nil {
		return nil, err
	}
	c.putBundlesLast()
	if opts.Stock == AddStock && opts.Label == "" {
		c.delivery = deliveryOf(c.items)
	}
	if err := c.check(ctx, len(c.items), c.needs, c.plan); err != nil {
		return nil, err
	}
	if err := c.checkDelivery(ctx); err != nil {
		return nil, err
	}
	c.report.Renamed = len(c.renames)
	if may, err := c.mayWrite(ctx); !may || err != nil {
		return c.report, err
	}
	return c.report, c.write(ctx)
}

// putBundlesLast lets a bundle be made of SKUs that are new in the same file.
func (c *catalogRun) putBundlesLast() {
	c.components = map[string]bool{}
	var bundles []*item
	for _, it := range c.items {
		if it.fields.Components.Sent {
			bundles = append(bundles, it)
		}
		for _, one := range it.fields.Components.Value {
			c.components[one.SKU] = true
		}
	}
	c.items = append(slices.DeleteFunc(c.items, func(it *item) bool { return it.fields.Components.Sent }), bundles...)
}

func checkCatalogHeader(t *table) error {
	switch {
	case t.opts.Currency.Code == "" && t.hasAny(fieldPrice, fieldRegularPrice, fieldSalePrice):
		return errors.New("the file has prices, and the database has no currency yet. Name it once, such as --currency EUR")
	case t.has(fieldPrice) && t.has(fieldPriceMinor):
		return errors.New("the file has both price and price_minor: remove one")
	case t.opts.KeepLocations && t.layout != shopifyInventory && !t.has(fieldShelves):
		return errors.New("--keep-locations is for a Shopify inventory file, or a sheet with a stock_by_location column. For a warehouse's file, use import counts")
	case t.locationFields != nil:
	case t.layout == shopifyInventory && !t.hasAny(fieldStock, fieldLocation):
		return errors.New("this Shopify inventory file has its counts under the names of locations. Pass --keep-locations, name one with --column stock=HEADER, or export it with all states to add them up")
	case t.layout == shopifyInventory && !t.has(fieldStock):
		return errors.New("this Shopify inventory file has no Available column, and On hand includes units that are already sold. Export it with all states, or use import counts")
	case t.layout == shopifyProducts && !t.hasAny(fieldPrice, fieldStock, fieldStatus, fieldPublished, fieldTracker):
		return errors.New("this Shopify file has no column of prices or stock. If its counts are under a location's name, name that with --column stock=HEADER, or export it with all states")
	case len(t.columns) == 1:
		return fmt.Errorf("only the SKU column is one that Stockade knows, and not %.200q. Name the others with --column FIELD=HEADER", t.report.Ignored)
	}
	return t.checkIgnoredColumns()
}

func (c *Counts) count(s skuStep, result ops.Imported) {
	switch {
	case result.Created:
		c.Created++
	case s.edits:
		c.Updated++
	}
	if result.Units != 0 {
		c.Restocked++
		c.Units += result.Units
	}
}

func (c *catalogRun) write(ctx context.Context) error {
	report := c.report
	report.Counts = Counts{Unchanged: report.Unchanged, Repeated: report.Repeated}
	if err := c.apply(ctx, len(c.newLocations), func(i int) step { return c.newLocations[i] }, func(int, ops.Imported) {}); err != nil {
		return err
	}
	err := c.apply(ctx, len(c.steps), func(i int) step { return c.steps[i].step }, func(i int, result ops.Imported) { report.count(c.steps[i], result) })
	if err != nil {
		return err
	}
	products := slices.Sorted(maps.Keys(c.renames))
	return c.apply(ctx, len(products), func(i int) step { return c.renames[products[i]] }, func(int, ops.Imported) { report.Renamed++ })
}
