package shop

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

// MarkShipped books all that an order has sold as having left some time ago. It is for a shop that
// begins to report shipments. It emits no event, which would tell buyers of a package that they have long had.
type MarkShipped struct{ ID ID }

// Needs implements Command.
func (m MarkShipped) Needs(v View) {
	if order := v.Order(m.ID); order != nil && order.HasUnmarkedUnits() {
		needParts(v, order)
	}
}

// uncounted returns the units that schema 1 refunded without restock, and did not count as lost.
func (l *Line) uncounted() int64 {
	if l.SKU == "" {
		return 0
	}
	return l.Refunded - l.Restocked - l.Lost
}

// HasUnmarkedUnits reports whether MarkShipped would change the order.
func (o *Order) HasUnmarkedUnits() bool {
	return o.ConfirmedAt != 0 && (o.unshipped() != nil || slices.ContainsFunc(o.Lines, func(l Line) bool { return l.uncounted() > 0 }))
}

// Decide implements Command.
func (m MarkShipped) Decide(v View, env Env) (*Changes, *Refusal) {
	old, refusal := findOrder(v, m.ID)
	if refusal != nil || !old.HasUnmarkedUnits() {
		return &Changes{}, refusal
	}
	order, changes := changedWithLines(old), &Changes{}
	marking := shipper{changes.mover(v, Movement{Cause: wire.ByShipment, Order: order.ID, Reason: markedShipped, Actor: env.Actor}), order, true}
	if lines := order.unshipped(); lines != nil {
		if refusal := marking.shipLines(&Shipment{ID: env.ID, Order: order.ID, Reference: markedShipped}, lines); refusal != nil {
			return nil, refusal
		}
	}
	for i := range order.Lines {
		line := &order.Lines[i]
		if units := line.uncounted(); units > 0 {
			if !line.Unlimited {
				at := Allocation{SKU: line.SKU, Location: wire.DefaultLocation}
				marking.lose(at, units-marking.takePresumed(order, at, units, true))
			}
			for j := range line.Allocations {
				if a := &line.Allocations[j]; a.Location == wire.DefaultLocation {
					line.Allocations = slices.Clone(line.Allocations)
					line.Allocations[j].Lost += units
				}
			}
			line.Lost += units
		}
	}
	for _, done := range marking.moved {
		for at := range done.movement.Elsewhere.all(done.movement.units()) {
			if at.Shipped != 0 {
				marking.outdateCounts(done.sku.ID, at.Location, env.Now)
			}
		}
	}
	marking.finish()
	put(changes, order.ID, order)
	changes.Result = order
	return changes, nil
}

const markedShipped = "marked as shipped earlier"
