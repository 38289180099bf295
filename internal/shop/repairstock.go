package shop

import (
	"maps"
	"slices"

	"github.com/stockade/stockade/wire"
)

var (
	// skuCounters leaves out available and short, which are repaired as one number.
	skuCounters = counters[SKU]{
		"held":           func(s *SKU) *int64 { return &s.Held },
		"sold":           func(s *SKU) *int64 { return &s.Sold },
		"shipped":        func(s *SKU) *int64 { return &s.Shipped },
		"sold_unlimited": func(s *SKU) *int64 { return &s.SoldUnlimited },
		"reserved":       func(s *SKU) *int64 { return &s.Reserved },
		"in_bundles":     func(s *SKU) *int64 { return &s.InBundles },
	}
	locationCounters = counters[Units]{
		"available": func(u *Units) *int64 { return &u.Free },
		"held":      func(u *Units) *int64 { return &u.Held },
		"sold":      func(u *Units) *int64 { return &u.Sold },
		"shipped":   func(u *Units) *int64 { return &u.Shipped },
	}
	countCounters = counters[LastCount]{
		"found":         func(c *LastCount) *int64 { return &c.Found },
		"found_shipped": func(c *LastCount) *int64 { return &c.FoundShipped },
		"presumed":      func(c *LastCount) *int64 { return &c.Presumed },
	}
)

// correctAt is correct for a location's counters, which may belong below 0.
func (c counters[R]) correctAt(r repairing, location string, row *R) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		which, counter := Counter{name, location}, c[name](row)
		r.note(which, *counter, *counter+r.deltas[which])
		*counter += r.deltas[which]
	}
}

func (r repairing) sku(v View, counted int64) {
	stored, stock := v.SKU(r.record.Name), r.mover(v, Movement{Cause: wire.ByRepair})
	next := stock.touch(stored.ID)
	sku, movement := next.sku, next.movement

	stock.shift(sku.ID, wire.DefaultLocation, Units{Free: r.deltas[Counter{Name: "available"}] - r.deltas[Counter{Name: "short"}]})
	skuCounters.correct(r, sku)
	movement.Held, movement.Sold = sku.Held-stored.Held, sku.Sold-stored.Sold
	movement.Shipped, movement.SoldUnlimited = sku.Shipped-stored.Shipped, sku.SoldUnlimited-stored.SoldUnlimited
	r.locations(&stock, next)

	// The counts and running totals from before now have the damage in them, or not, and nothing says which.
	for at := range sku.Elsewhere.all(sku.units()) {
		if sku.hasBeenAt(at.Location) || stored.hasBeenAt(at.Location) {
			stock.outdateCounts(sku.ID, at.Location, r.record.CreatedAt)
		}
	}
	r.record.Excess = max(0, -(sku.units().Free+counted)-stored.Short)
	movement.Reason = r.reason("oversold")
	if counted == 0 {
		stock.finish()
	} else {
		r.keepCount(v, next, counted)
	}
	r.record.NeedsCount = slices.ContainsFunc(sku.Counts, func(c LastCount) bool {
		return c.Found != 0 && sku.unitsAt(c.Location).onHand() != stored.unitsAt(c.Location).onHand()
	})
	r.note(Counter{Name: "available"}, stored.Available, sku.Available)
	r.note(Counter{Name: "short"}, stored.Short, sku.Short)
}

// locations corrects a SKU's lists.
func (r repairing) locations(stock *mover, next moved) {
	named := map[string]bool{}
	for counter := range r.deltas {
		named[counter.Location] = true
	}
	delete(named, "")
	for _, location := range slices.Sorted(maps.Keys(named)) {
		before, count := next.sku.unitsAt(location), next.sku.lastCountAt(location)
		right := before
		if locationCounters.correctAt(r, location, &right); right != before {
			next.sku.Elsewhere.add(location, right.plus(before, -1))
			next.movement.Elsewhere.add(location, right.plus(before, -1))
		}
		countCounters.correctAt(r, location, &count)
		stock.setLastCount(next.sku.ID, count)
	}
}

// keepCount follows the repair's movement with a count that gives back what an earlier count took for a difference
// on the shelf. That count had put the SKU right, so undoing the damage alone would undo it twice.
func (r repairing) keepCount(v View, repaired moved, counted int64) {
	sku := repaired.sku
	repaired.movement.After = sku.Available
	stock := r.mover(v, Movement{Cause: wire.ByCount, Reason: r.record.Reason})
	stock.shift(sku.ID, wire.DefaultLocation, Units{Free: counted})
	count := sku.lastCountAt(wire.DefaultLocation)
	count.Found += counted
	stock.setLastCount(sku.ID, count)
	recount := stock.touch(sku.ID).movement
	recount.After = sku.Available
	r.Rows = append(r.Rows, repaired.movement, recount)

	// Nobody sees the state between the two, so they are announced as one.
	both := *repaired.movement
	both.Available, both.Short = both.Available+recount.Available, both.Short+recount.Short
	r.announce(sku, &both)
}
