package audit

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

// A SKU's counters must equal its movements, and those in turn its orders and open sagas.
var (
	stockHistory    = newHistory("stock_history", ofSKU, "available")
	stockOfSKU      = newStockBooks("sku", "SKU {name} has {stored} {counter}, and its movements add up to {derived}").repairable()
	stockOfLocation = newStockBooks("location", "SKU {name} has {stored} {counter} at {location}, and its movements there add up to {derived}").repairable()
	stockOfSagas    = newStockBooks("sagas", "the orders still on their way change {counter} of SKU {name} by {derived}, and its movements say {stored}")
	reservedUnits   = counterBook("sku.reserved", ofSKU, "reserved", "has {stored} reserved, and the orders still on their way have {derived}")
	bundleCounts    = counterBook("sku.in_bundles", ofSKU, "in_bundles", "counts {stored} bundles that have it as a component, and there are {derived}")

	// strayShort is a shortage beside available units, and shortSKUs words the finding of a SKU that has only a shortage.
	strayShort = counterBook("sku.short", ofSKU, "short", "has units available, and yet is short by {stored}")
	shortSKUs  = counterBook("sku.short", ofSKU, "available", "is short, with {stored} available net, and its movements add up to {derived}")

	foundUnits    = counterBook("count.found", ofSKU, "found", "says that counts found {stored} at {location}, and their movements add up to {derived}")
	foundShipped  = counterBook("count.found_shipped", ofSKU, "found_shipped", "says that counts added {stored} to shipped at {location}, and their movements add up to {derived}")
	presumedUnits = counterBook("count.presumed", ofSKU, "presumed", "says that counts presumed {stored} shipped at {location}, and {derived} are shipped there that no order shows")
)

// lastCount is what a SKU remembers of the counts at one location.
type lastCount struct {
	Location     string `json:"location"`
	Found        int64  `json:"found"`
	FoundShipped int64  `json:"found_shipped"`
	Presumed     int64  `json:"presumed"`
}

// readList takes no text for an empty list.
func readList[T any](text []byte, into *[]T) error {
	if len(text) == 0 {
		return nil
	}
	return json.Unmarshal(text, into)
}

func (a *auditor) readLocations() error {
	err := a.scan("locations", "id", func(row db.Row) { a.locations[row.Text(0)] = true })
	if err == nil && !a.locations[defaultLocation] {
		a.fault(subject{}, "location.unknown", "the location %q is missing, and must always exist", defaultLocation)
		a.locations[defaultLocation] = true
	}
	return err
}

func (a *auditor) postSKUs() error {
	const columns = `sku, product, available, short, held, sold, shipped, sold_unlimited, last_page, pages, reserved, in_bundles,
		locations, counts, components`
	return a.scan("skus", columns, func(row db.Row) {
		sku, available, short := row.Text(0), row.Int(2), row.Int(3)
		has := stock{units: units{available, row.Int(4), row.Int(5), row.Int(6), row.Int(7)}}
		if min(available, has.Held, has.Sold, has.Unlimited) < 0 {
			a.fault(subject{}, "sku.oversold", "SKU %q has a counter below 0: %d available, %d held, %d sold and %d sold_unlimited",
				sku, available, has.Held, has.Sold, has.Unlimited)
		}
		if available > 0 {
			a.stored(account{book: strayShort, name: sku}, short)
		} else {
			has.Free -= short
		}
		var counts []lastCount
		var components []part
		if errors.Join(readList(row.Bytes(12), &has.Elsewhere), readList(row.Bytes(13), &counts), readList(row.Bytes(14), &components)) != nil {
			a.explainingFault(ofSKU.named(sku), "sku.lists", "SKU %q has an unreadable list of locations, counts or components", sku)
		}
		a.checkLocations(sku, has, counts)
		a.postStock(a.stored, sku, has)
		a.postCounts(sku, counts)
		a.postBundle(sku, has, components, row.Int(11))
		a.postHead(stockHistory, sku, row.Int(8), row.Int(9), available)
		a.stored(account{book: reservedUnits, name: sku}, row.Int(10))
		a.derived(account{book: skuCounts, name: row.Text(1)}, 1)
	})
}

func (a *auditor) postStock(side func(account, int64), sku string, s stock) {
	stockOfSKU.post(side, account{name: sku}, s.units)
	for _, at := range s.Elsewhere {
		stockOfLocation.post(side, account{name: sku, location: at.Location}, at.units)
	}
}

// checkLocations needs to look only at SKUs: a movement or an order at any other location does not balance.
func (a *auditor) checkLocations(sku string, has stock, counts []lastCount) {
	about := ofSKU.named(sku)
	checkKnown := func(location string) {
		if !a.locations[location] {
			a.explainingFault(about, "location.unknown", "SKU %q has been at the location %q, which does not exist", sku, location)
		}
	}
	for i, at := range has.Elsewhere {
		if checkKnown(at.Location); at.Location == defaultLocation || i > 0 && at.Location <= has.Elsewhere[i-1].Location {
			a.explainingFault(about, "sku.lists", "SKU %q lists the location %q twice, or out of order", sku, at.Location)
		}
	}
	for i, count := range counts {
		if checkKnown(count.Location); slices.ContainsFunc(counts[:i], func(c lastCount) bool { return c.Location == count.Location }) {
			a.explainingFault(about, "sku.lists", "SKU %q lists the counts at %q twice", sku, count.Location)
		}
	}
	for location, u := range has.locations() {
		if u.Held < 0 || !ascending(0, u.Shipped, u.Sold) {
			a.symptom(about, "sku.out_of_range", "SKU %q cannot have %d held, %d sold and %d shipped at %q", sku, u.Held, u.Sold, u.Shipped, location)
		}
	}
}

func (a *auditor) postCounts(sku string, counts []lastCount) {
	for _, c := range counts {
		a.stored(account{book: foundUnits, name: sku, location: c.Location}, c.Found)
		a.stored(account{book: foundShipped, name: sku, location: c.Location}, c.FoundShipped)
		a.stored(account{book: presumedUnits, name: sku, location: c.Location}, c.Presumed)
	}
}

func (a *auditor) postBundle(sku string, has stock, components []part, inBundles int64) {
	a.stored(account{book: bundleCounts, name: sku}, inBundles)
	if len(components) == 0 {
		return
	}
	about := ofSKU.named(sku)
	for _, one := range components {
		if a.derived(account{book: bundleCounts, name: one.SKU}, 1); one.Quantity < 1 {
			a.explainingFault(about, "bundle.components", "bundle %q has %d of %q", sku, one.Quantity, one.SKU)
		}
	}
	if inBundles > 0 {
		a.symptom(about, "bundle.components", "bundle %q is itself a component of a bundle", sku)
	}
	for location, u := range has.locations() {
		if u.Unlimited = 0; u != (units{}) { // it may have been sold as unlimited before
			a.symptom(about, "bundle.stock", "bundle %q has stock or sales of its own at %q", sku, location)
		}
	}
}

// postSagas records the units that are held for orders that are still on their way.
func (a *auditor) postSagas() error {
	return a.scan("sagas", "idempotency_key, taken", func(row db.Row) {
		var taken []struct {
			SKU   string `json:"sku"`
			Units int64  `json:"units"`
		}
		if json.Unmarshal(row.Bytes(1), &taken) != nil {
			a.fault(subject{}, "sagas.taken", "the units reserved for the order with the idempotency key %q are unreadable", row.Text(0))
		}
		for _, t := range taken {
			stockOfSagas.post(a.derived, account{name: t.SKU}, units{Free: -t.Units, Held: t.Units})
			a.derived(account{book: reservedUnits, name: t.SKU}, t.Units)
		}
	})
}
