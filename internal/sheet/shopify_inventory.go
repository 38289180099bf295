package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// notALocation matches the simplified headers that are Shopify's own.
var notALocation = regexp.MustCompile(`^(title|option\dname|hscode|coo|binname|barcode|(incoming|unavailable|committed|available|onhand)(noteditable|current|new)?)$`)

// takeLocationColumns gives a field to each column of a file that has its counts under the names of locations.
func (t *table) takeLocationColumns() error {
	if t.layout != shopifyInventory || !t.opts.KeepLocations || t.has(fieldLocation) {
		return nil
	}
	if i, found := t.columns[fieldStock]; found && !notALocation.MatchString(t.simple[i]) {
		t.locationFields = []field{fieldStock}
		return nil
	}
	for i, name := range t.ignored() {
		if !notALocation.MatchString(t.simple[i]) {
			f := field("stock " + strconv.Itoa(i))
			t.columns[f], t.locationFields = i, append(t.locationFields, f)
			t.report.Ignored = slices.DeleteFunc(t.report.Ignored, func(ignored string) bool { return ignored == name })
			if len(t.locationFields) > wire.MaxLocations {
				return fmt.Errorf("the file's columns are over the limit of %d locations", wire.MaxLocations)
			}
		}
	}
	if t.locationFields == nil || t.has(fieldStock) {
		return errors.New("--keep-locations finds no Location column, and no counts under the names of locations. Name the column with --column location=HEADER")
	}
	return nil
}

// readShopifyInventory adds up each variant's locations, and also lists them if they are to be kept.
func readShopifyInventory(t *table) (items []*item) {
	type variant struct{ sku, key, handle string }
	type shelf struct {
		variant
		location string
	}
	type earlierCount struct {
		Position
		units int64
	}
	fields := t.locationFields
	if fields == nil {
		fields = []field{fieldStock}
	}
	indexes, shelves := map[variant]int{}, map[shelf]earlierCount{}
	malformed := map[string]*Position{} // by handle and by SKU, as either may be out of its column
	for r := range t.rows() {
		handle, options := r.handle(), r.options()
		v := variant{r.variantSKU(handle, options), variantOf(handle, options), handle}
		if r.malformed {
			malformed[handle], malformed[v.sku] = &r.Position, &r.Position
			continue
		}
		i, known := indexes[v]
		if !known {
			i, indexes[v] = len(items), len(items)
			items = append(items, r.item(v.sku, values{}))
			items[i].variant = v.key
		}
		it := items[i]
		for _, f := range fields {
			at, stock := shelf{v, r.text(fieldLocation)}, r.units(f)
			if t.locationFields != nil {
				at.location = unescapeText(t.names[t.columns[f]])
			}
			switch earlier, repeated := shelves[at]; {
			case !stock.Sent:
			case repeated && earlier.units != stock.Value:
				r.fail(f, "differs from %s, which has the same SKU and location", earlier.Position)
			case t.opts.KeepLocations && at.location == "":
				r.lacks("location")
			case !repeated:
				shelves[at], it.stock = earlierCount{r.Position, stock.Value}, wire.Set(min(it.stock.Value+stock.Value, wire.MaxAmount+1))
				if t.opts.KeepLocations {
					it.shelves = append(it.shelves, shop.Shelf{Location: at.location, Units: stock.Value})
				}
			}
		}
		// A count without one of its locations would be wrong, so one bad row spoils the SKU.
		it.bad = it.bad || r.bad
	}
	for v, i := range indexes {
		if at := cmp.Or(malformed[v.sku], malformed[v.handle]); at != nil && !items[i].bad {
			items[i].bad = true
			t.report.reject(items[i].Position, "its product has a fault on %s", at)
		}
	}
	for _, it := range items {
		it.payOffShortages(t.report)
	}
	return items
}

// payOffShortages takes what a location is below zero off the others, so that the total stays what Shopify can sell.
func (it *item) payOffShortages(report *Report) {
	var owed int64
	for i, shelf := range it.shelves {
		if shelf.Units < 0 {
			owed, it.shelves[i].Units = owed-shelf.Units, 0
			report.note(it.Position, "a location's stock below zero was read as 0, and taken off the SKU's other locations",
				fmt.Sprintf("%q had %d at %q", it.sku, shelf.Units, shelf.Location))
		}
	}
	for i, shelf := range it.shelves {
		paid := min(owed, shelf.Units)
		owed, it.shelves[i].Units = owed-paid, shelf.Units-paid
	}
}
