package shop

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

func isDefault(l *Location) bool { return l.ID == wire.DefaultLocation }

// room returns how many units an order may take from the sources, backorders included.
func (s *SKU) room(sources []*Location) int64 {
	if len(sources) == 0 {
		return 0
	}
	var free, short int64
	for _, source := range sources {
		free += max(0, s.unitsAt(source.ID).Free)
	}
	for at := range s.Elsewhere.all(s.units()) {
		short += max(0, -at.Free)
	}
	// The limit bounds what the locations are short together, and also what the total is.
	return max(0, min(free+max(0, s.BackorderLimit-short), s.units().Free+s.BackorderLimit))
}

// allocate says where each line's units come from: the first source that has everything, or else line
// by line in the sources' order. Every SKU must have room.
func (o *Order) allocate(v View, demands []demand, sources []*Location) {
	for i := range o.Lines {
		o.Lines[i].Allocations = nil
	}
	if len(sources) == 0 || len(sources) == 1 && isDefault(sources[0]) {
		return
	}
	hasAll := func(source *Location) bool {
		return !slices.ContainsFunc(demands, func(d demand) bool {
			sku := v.SKU(d.sku)
			return sku.takesStock() && max(0, sku.unitsAt(source.ID).Free) < d.fromStock
		})
	}
	if i := slices.IndexFunc(sources, hasAll); i >= 0 {
		o.allocateAt(sources[i].ID)
		return
	}
	type spot struct{ sku, location string }
	taken := map[spot]int64{}
	for i := range o.Lines {
		line := &o.Lines[i]
		var all []Allocation
		for wanted := range line.allocated() {
			sku, left := v.SKU(wanted.SKU), wanted.Quantity
			take := func(location string, units int64) {
				if units > 0 {
					taken[spot{sku.ID, location}] += units
					all, left = addAllocation(all, Allocation{SKU: sku.ID, Location: location, Quantity: units, Open: units}), left-units
				}
			}
			for _, source := range sources {
				take(source.ID, min(left, sku.unitsAt(source.ID).Free-taken[spot{sku.ID, source.ID}]))
			}
			// A backorder waits where the SKU is usually kept.
			take(sources[max(0, slices.IndexFunc(sources, func(l *Location) bool { return sku.hasBeenAt(l.ID) }))].ID, left)
		}
		line.setAllocations(all)
	}
}

func (o *Order) allocateAt(location string) {
	for i := 0; i < len(o.Lines) && location != wire.DefaultLocation; i++ {
		var all []Allocation
		for a := range o.Lines[i].allocated() {
			a.Location = location
			all = append(all, a)
		}
		o.Lines[i].Allocations = all
	}
}

func (s *SKU) takesStock() bool { return !s.Unlimited && !s.isBundle() }

// How one of an order's units counts while it is in each state.
var (
	onShelf   = Units{Free: 1}
	onHold    = Units{Held: 1}
	withBuyer = Units{Sold: 1}
)

// moveOrder moves all of an order's units from one state to another, where they are allocated.
func (c *Changes) moveOrder(v View, order *Order, from, to Units, cause wire.Cause) {
	const others = 3 // the order, its wallet and a ledger entry
	c.Rows = slices.Grow(c.Rows, 2*len(order.Lines)+others)
	stock, each := c.mover(v, Movement{Cause: cause, Order: order.ID}), to.plus(from, -1)
	stock.moved = make([]moved, 0, len(order.Lines))
	for i := range order.Lines {
		line := &order.Lines[i]
		for a := range line.allocated() {
			stock.shift(a.SKU, a.Location, Units{}.plus(each, a.Quantity))
		}
		for p := range line.parts() {
			if p.Unlimited {
				stock.sellUnlimited(p.SKU, each.Sold*p.Quantity*line.Quantity)
			}
		}
	}
	stock.finish()
}
