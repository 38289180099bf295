package simulation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// compareStock holds what users see of every SKU against the model's books, and against the shelves.
func (s *simulation) compareStock(same comparison) {
	b := s.books()
	waiting, gone := s.waiting()
	for id, sku := range s.skus {
		got, all := s.rows.SKU(id).Resource(), b[spot{sku: id}]
		unlimited := s.taken(func(o *order, p part) bool { return p.sku == id && p.unlimited && o.paid }, line.parts)
		same("available, short, held, sold and sold_unlimited", id, []int64{got.Available, got.Short, got.Held, got.Sold, got.SoldUnlimited},
			max(0, all.free()), max(0, -all.free()), all.held, all.sold, unlimited)
		onHand := sum(got.Locations, func(at wire.LocationStock) int64 { return at.OnHand })
		if got.OnHand != all.received-got.Shipped || got.OnHand != onHand || got.Shipped > got.Sold {
			s.Fatalf("%+v has received %d", got, all.received)
		}
		if sku.components != nil {
			same("the bundles that can be made", id, []int64{shop.CanMake(got.Components, s.rows.SKU)}, s.canMake(sku, b))
		}
		for _, at := range s.spots(id) {
			which, here, spare := id+" at "+at.location, stockAt(got, at.location), s.shelf(at).known()-waiting[at]
			same("available and short", which, []int64{here.Available, here.Short}, max(0, b[at].free()), max(0, -b[at].free()))
			same("by the shelf, available and short", which, []int64{here.Available, here.Short}, max(0, spare), max(0, -spare))

			// A count does not say which orders had left, so the rules may presume too few. They must never presume too many.
			s.presumed[at] = b[at].received - b[at].reported - here.OnHand
			if s.presumed[at] < 0 || s.presumed[at] > gone[at] {
				s.Fatalf("%d units of %s are presumed to have left, and %d have", s.presumed[at], which, gone[at])
			}
		}
	}
}

func stockAt(sku wire.SKU, location string) wire.LocationStock {
	if i := slices.IndexFunc(sku.Locations, func(l wire.LocationStock) bool { return l.Location == location }); i >= 0 {
		return sku.Locations[i]
	}
	return wire.LocationStock{}
}

// compareLimits looks at the counts of purchases themselves, as a wrong one shows only in an order that just fits.
func (s *simulation) compareLimits(same comparison) {
	check := func(kind shop.ItemKind, item string, edits shop.LimitEdits, counts func(part) bool) {
		for member := range s.credited {
			row := s.rows.PurchaseCount(shop.MemberItem{Member: member, Kind: kind, Item: item})
			if row != nil && row.CountingFrom == edits.CountingFrom {
				same("the units that "+member+" has", item, []int64{row.Units}, s.taken(func(o *order, p part) bool {
					return o.member == member && shop.ID(o.id) >= row.FirstOrder && counts(p)
				}, line.items))
			}
		}
	}
	for id := range s.skus {
		check(shop.ItemSKU, id, s.rows.SKU(id).LimitEdits, func(p part) bool { return p.sku == id })
	}
	for id := range s.products {
		check(shop.ItemProduct, id, s.rows.Product(id).LimitEdits, func(p part) bool { return p.product == id })
	}
}

func (m *model) canMake(bundle *sku, b books) int64 {
	most := int64(wire.MaxUnits)
	for _, p := range bundle.components {
		if m.counted(p.sku) {
			most = min(most, max(0, b[spot{sku: p.sku}].free())/p.each)
		}
	}
	return most
}

func (s *simulation) compareAllocations(got wire.Line, l line) {
	has, wanted := map[spot]int64{}, map[spot]int64{}
	for _, a := range got.Allocations {
		has[spot{cmp.Or(a.SKU, l.sku), a.Location}] += a.Quantity
	}
	for _, u := range l.units {
		wanted[u.spot]++
	}
	if !maps.Equal(has, wanted) {
		s.Fatalf("a line is allocated %v, and in the model %v", has, wanted)
	}
}

func (s *simulation) checkCount(c count, changes *shop.Changes, found int64, stale bool) {
	status, delta := shop.CountOutcome(changes)
	// A count that finds nothing still changes the books if it learns that units have left.
	presumes := false
	for movement := range shop.RowsOf[*shop.Movement](changes) {
		presumes = movement.Shipped != 0
	}
	want := wire.CountUnchanged
	if stale {
		want = wire.CountStale
	} else if found != 0 || presumes {
		want = wire.CountChanged
	}
	if status != want || delta != found || (len(changes.Events) > 0) != (want == wire.CountChanged) {
		s.Fatalf("%+v is %s by %d with %d events, and in the model %s by %d", c, status, delta, len(changes.Events), want, found)
	}
	for row := range shop.RowsOf[*shop.SKU](changes) {
		isFresh := shop.Time(c.asOf) >= s.played[len(s.played)-2].at.Now
		if here := stockAt(row.Resource(), c.location); isFresh && here.OnHand != c.onHand {
			s.Fatalf("nothing has moved since %+v, and the books have %+v", c, here)
		}
	}
	s.countStatuses = append(s.countStatuses, status)
}

// promises is what a SKU's orders wait for, and by how much that exceeds what the shop can know to be there:
// over all shelves, and shelf by shelf.
type promises struct{ units, short, shortOnShelves int64 }

// promises never looks at the books.
func (m *model) promises() map[string]promises {
	all := map[string]promises{}
	waiting, _ := m.waiting()
	for id := range m.skus {
		var p promises
		for _, at := range m.spots(id) {
			short := waiting[at] - m.shelf(at).known()
			p = promises{p.units + waiting[at], p.short + short, p.shortOnShelves + max(0, short)}
		}
		all[id] = p
	}
	return all
}

// checkPromises sees that a command has promised nothing beyond the latest counts and what has moved
// since, except within a backorder limit, and that the shop hears of every shortage that grows.
func (s *simulation) checkPromises(before map[string]promises, changes *shop.Changes) {
	for id, now := range s.promises() {
		was, most := before[id], s.skus[id].backorders
		if now.units > was.units && (now.short > most || now.shortOnShelves > max(most, was.shortOnShelves)) {
			s.Fatalf("%s is oversold: from %+v to %+v, with a backorder limit of %d", id, was, now, most)
		}
		told := slices.ContainsFunc(changes.Events, func(e shop.Event) bool {
			return e.Type == wire.EventStockShort && e.Data.(*wire.StockChange).SKU == id
		})
		if now.short > max(0, was.short) && !told || now.short <= 0 && told {
			s.Fatalf("%s went from %+v to %+v, and stock.short is %t", id, was, now, told)
		}
	}
}
