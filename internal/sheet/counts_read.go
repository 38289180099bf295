package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

var countLayouts = []*layout{shopifyCounts, warehouseCounts}

var asOfHeaders = []string{"as of", "as of time", "as of date", "counted at", "count time", "count date", "snapshot time", "snapshot date", "timestamp"}

var warehouseCounts = &layout{
	name: "warehouse counts",
	headers: map[field][]string{
		fieldSKU: {"sku", "sku code", "seller sku", "merchant sku", "product sku", "variant sku"},
		fieldOnHand: {
			"on hand", "on hand qty", "on hand quantity", "qty on hand", "quantity on hand", "stock on hand", "units on hand", "total on hand",
			"on hand (current)", "qoh", "soh", "physical stock", "physical qty", "physical quantity", "physical inventory",
			"counted", "counted qty", "counted quantity", "qty counted", "quantity counted", "physical count",
		},
		fieldLocation: {
			"location", "location id", "location code", "location name", "inventory location",
			"warehouse", "warehouse id", "warehouse code", "warehouse name",
		},
		fieldUnshipped: {"unshipped", "unshipped qty", "unshipped quantity", "qty unshipped", "not shipped", "awaiting shipment"},
		fieldAsOf:      asOfHeaders,
	},
	lesserHeaders: map[field][]string{
		fieldSKU:      slices.Concat(plainLayout.headers[fieldSKU], []string{"item number", "item no", "item id", "part number", "internal reference", "item"}),
		fieldOnHand:   {"count", "stock count", "quantity", "qty", "stock", "stock quantity", "stock level", "in stock", "inventory", "units"},
		fieldLocation: {"site", "facility", "store", "depot", "branch", "fulfillment center"},
	},
	fits: func(h *header) bool { return h.has(fieldSKU) && !isShopifyInventory(h) },
}

var shopifyCounts = &layout{
	name: "Shopify counts",
	headers: map[field][]string{
		fieldHandle: {"Handle"}, fieldSKU: {"SKU"}, fieldLocation: {"Location"},
		fieldOption1: {"Option1 Value"}, fieldOption2: {"Option2 Value"}, fieldOption3: {"Option3 Value"},
		fieldOnHand: {"On hand", "On hand (current)"}, fieldNewOnHand: {"On hand (new)"},
		fieldCommitted: {"Committed", "Committed (not editable)"}, fieldUnavailable: {"Unavailable", "Unavailable (not editable)"},
		fieldUnshipped: {"unshipped"}, fieldAsOf: asOfHeaders,
	},
	fits: shopifyInventory.fits,
}

// count is one row of a file of counts. Its OnHand is nil if the row has none.
type count struct {
	Position
	*shop.CountStock
	// nowhere says that neither the file nor the user has named a location.
	nowhere bool
	bad     bool
	// committed is what Shopify's orders have of the units, and splitSKU is the variant's own SKU, if it was given one.
	committed int64
	splitSKU  string
}

func (c *countRun) checkHeader() error {
	switch {
	case c.hasName(string(fieldStockSeen), string(fieldExported)):
		return errors.New("this is an export of the catalog, whose stock leaves out held and sold units. Start from stockade export stock")
	case c.layout == shopifyCounts && !c.hasAny(fieldOnHand, fieldNewOnHand):
		return errors.New("this Shopify inventory file has no On hand column, and what is available leaves out units that are still on the shelf. Export it with all states")
	case !c.hasAny(fieldOnHand, fieldNewOnHand):
		return fmt.Errorf("none of %.200q is known as the units on hand, which include those of open orders and so are not what is available. "+
			"Name the column with --column on_hand=HEADER", c.report.Ignored)
	case c.opts.AsOf.IsZero() && !c.has(fieldAsOf):
		return errors.New("say when the shelves were counted, as in --as-of 2030-01-31T06:00:00+09:00, or name the file's column for it with --column as_of=HEADER")
	case !c.opts.AsOf.IsZero():
		if _, err := shop.CheckCountTime(c.opts.AsOf, c.now); err != nil {
			return fmt.Errorf("--as-of: %s", detail(err))
		}
	}
	return nil
}

func (c *countRun) read() (err error) {
	if err := c.checkHeader(); err != nil {
		return err
	}
	var usual string
	if c.opts.Location != "" {
		if usual, err = c.known.find(c.opts.Location); usual == "" {
			return cmp.Or(err, fmt.Errorf("--location: there is no location %.80q. stockade export locations lists them", c.opts.Location))
		}
	}
	for r := range c.rows() {
		one := &count{Position: r.Position, nowhere: usual == "" && !c.has(fieldLocation), committed: r.units(fieldCommitted).Value}
		var item wire.CountItem
		if c.layout == shopifyCounts {
			handle, options := r.handle(), r.options()
			item.SKU = r.variantSKU(handle, options)
			one.splitSKU = withHash(item.SKU, variantOf(handle, options))
		} else {
			item.SKU = r.identifier(fieldSKU)
		}
		if item.SKU == "" {
			r.lacks("SKU")
			continue
		}
		item.OnHand, item.Unshipped = r.onHand(item.SKU), toPointer(r.units(fieldUnshipped))
		// A row without a count may be at a location that the shop does not have.
		if item.Location = c.locationOf(r, usual, item.OnHand != nil); item.Location == "" {
			continue
		}
		one.CountStock = &shop.CountStock{Item: item}
		if item.OnHand != nil {
			if one.CountStock, err = shop.NewCountStock(c.timeOf(r), item); err != nil && !r.bad {
				r.rejectWhole("%s", detail(err))
			}
		}
		one.bad = r.bad
		c.counts = append(c.counts, one)
	}
	c.text = nil
	return nil
}

func toPointer(n wire.Optional[int64]) *int64 {
	if !n.Sent {
		return nil
	}
	return &n.Value
}

func (r *row) onHand(sku string) *int64 {
	f := fieldOnHand
	if r.cell(fieldNewOnHand) != "" {
		f = fieldNewOnHand
	}
	units := r.units(f)
	switch unavailable := r.units(fieldUnavailable).Value; {
	case !units.Sent:
		r.report.note(r.Position, "a row without a count was left out", strconv.Quote(sku))
	case units.Value < 0:
		r.fail(f, "is below zero, which no shelf is")
	case unavailable > 0:
		units.Value = max(0, units.Value-unavailable)
		r.report.note(r.Position, "units that are unavailable in Shopify, such as damaged ones, were not counted", fmt.Sprintf("%d of %q", unavailable, sku))
	}
	return toPointer(units)
}

// locationOf returns "" if the row is at none of the shop's locations.
func (c *countRun) locationOf(r *row, usual string, needed bool) string {
	if !c.has(fieldLocation) {
		return cmp.Or(usual, wire.DefaultLocation)
	}
	name := r.text(fieldLocation)
	id, err := c.known.find(name)
	switch {
	case name == "" && usual != "":
		return usual
	case !needed:
	case name == "":
		r.lacks("location. Fill it in, or name one for such rows with --location")
		return ""
	case err != nil:
		r.rejectWhole("%v", err)
	case id == "":
		r.fail(fieldLocation, "is not the id or name of a location. Create it, or pass --column location= to count the whole file at one location")
	}
	return id
}

// timeOf prefers the row's own time.
func (c *countRun) timeOf(r *row) shop.Time {
	at, text := c.opts.AsOf, r.text(fieldAsOf)
	var err error
	if text != "" {
		if at, err = ParseTime(text); err != nil {
			r.fail(fieldAsOf, "%v. To give one time for the whole file, pass --as-of TIME --column as_of=", err)
			return 0
		}
	} else if at.IsZero() {
		r.lacks("time. Fill it in, or give one for such rows with --as-of")
		return 0
	}
	asOf, err := shop.CheckCountTime(at, c.now)
	if err != nil {
		r.rejectWhole("%s", detail(err))
	}
	return asOf
}
