package shop

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stockade/stockade/wire"
)

// Shipment is units of an order that have left.
type Shipment struct {
	ID        ID
	Order     ID
	Location  string
	Reference string
	Lines     []ShipmentLine
}

// ShipmentLine is one line's part of a shipment.
type ShipmentLine struct {
	Line     int64        `json:"line"`
	SKU      string       `json:"sku"`
	Quantity int64        `json:"quantity"`
	From     []Allocation `json:"from,omitzero"`
}

// SaveTo implements Row.
func (s *Shipment) SaveTo(to Writer) { to.AddShipment(s) }

// Resource returns the shipment as users see it.
func (s *Shipment) Resource() wire.Shipment {
	shipment := wire.Shipment{
		ID: KindShipment.Format(s.ID), Order: KindOrder.Format(s.Order), Location: s.Location, Reference: s.Reference, CreatedAt: s.ID.Time().UTC(),
	}
	for _, line := range s.Lines {
		resource := wire.ShipmentLine{Line: line.Line, SKU: line.SKU, Quantity: line.Quantity}
		for _, a := range line.From {
			resource.Allocations = append(resource.Allocations, a.resource(line.SKU))
		}
		shipment.Lines = append(shipment.Lines, resource)
	}
	return shipment
}

// ShipOrder reports that units of a confirmed order have left.
type ShipOrder struct {
	id      ID
	Request wire.ShipmentRequest
}

// NewShipOrder validates a shipment.
func NewShipOrder(id ID, r wire.ShipmentRequest) (*ShipOrder, error) {
	var c check
	r.Location = c.location("location", r.Location)
	c.text("reference", r.Reference, wire.MaxReferenceChars)
	if r.Lines != nil {
		c.lineCount(len(r.Lines))
	}
	for i := 0; i < len(r.Lines) && c.refusal == nil; i++ {
		c.between("line", r.Lines[i].Line, 1, wire.MaxLines)
		if c.between("quantity", r.Lines[i].Quantity, 1, wire.MaxUnits); c.refusal != nil {
			c.within(fmt.Sprintf("lines[%d]", i))
		}
	}
	return &ShipOrder{id: id, Request: r}, c.err()
}

// Needs implements Command.
func (s *ShipOrder) Needs(v View) {
	if order := v.Order(s.id); order != nil && order.Status == wire.Confirmed {
		needParts(v, order)
		_ = checkLocation(v, s.Request.Location)
	}
}

// Decide implements Command.
func (s *ShipOrder) Decide(v View, env Env) (*Changes, *Refusal) {
	old, refusal := findOrder(v, s.id)
	if refusal != nil {
		return nil, refusal
	}
	id, lines := KindOrder.Format(s.id), s.Request.Lines
	if old.Status != wire.Confirmed && old.Status != wire.Refunded {
		return nil, wire.Problemf(wire.OrderNotConfirmed, "%s is %s, and only a confirmed order can be shipped.", id, old.Status)
	}
	if lines == nil {
		if lines = old.unshipped(); lines == nil {
			return nil, wire.Problemf(wire.ShipmentExceedsOrder, "%s has nothing left to ship.", id)
		}
	}
	if refusal := old.checkShippable(lines); refusal != nil {
		return nil, refusal
	}
	if refusal := checkLocation(v, s.Request.Location); refusal != nil {
		return nil, refusal
	}
	order, changes := changedWithLines(old), &Changes{Made: Ref{KindShipment, KindShipment.Format(env.ID)}}
	shipment := &Shipment{ID: env.ID, Order: order.ID, Location: s.Request.Location, Reference: s.Request.Reference}
	packing := shipper{mover: changes.mover(v, Movement{Cause: wire.ByShipment, Order: order.ID, Actor: env.Actor}), order: order}
	if refusal := packing.shipLines(shipment, eachLineOnce(lines)); refusal != nil {
		return nil, refusal
	}
	packing.finish()
	changes.record(order, wire.EventOrderShipped)
	changes.Result = shipment
	return changes, nil
}

// unshipped returns every unit that can still be shipped.
func (o *Order) unshipped() (lines []wire.ShipmentLineRequest) {
	for i := range o.Lines {
		if line := &o.Lines[i]; line.SKU != "" && line.open() > 0 {
			lines = append(lines, wire.ShipmentLineRequest{Line: int64(i + 1), Quantity: line.open()})
		}
	}
	return lines
}

func (o *Order) checkLineNumber(index int, number int64) *Refusal {
	if number > int64(len(o.Lines)) {
		return wire.Invalidf(fmt.Sprintf("lines[%d].line", index), "is %d, and the order has %d lines", number, len(o.Lines))
	}
	return nil
}

func (o *Order) checkShippable(lines []wire.ShipmentLineRequest) *Refusal {
	wanted := make([]int64, len(o.Lines))
	for i, sent := range lines {
		if refusal := o.checkLineNumber(i, sent.Line); refusal != nil {
			return refusal
		}
		line := &o.Lines[sent.Line-1]
		if line.SKU == "" {
			return wire.Invalidf(fmt.Sprintf("lines[%d].line", i), "is a charge, which is not shipped")
		}
		if wanted[sent.Line-1] += sent.Quantity; wanted[sent.Line-1] > line.open() {
			return exceedsLine(wire.ShipmentExceedsOrder, i, sent.Line, "left to ship", line.open(), wanted[sent.Line-1])
		}
	}
	return nil
}

// eachLineOnce adds up the entries that name the same line, because each goes through all of that line's allocations.
func eachLineOnce(lines []wire.ShipmentLineRequest) (once []wire.ShipmentLineRequest) {
	index := make(map[int64]int, len(lines))
	for _, sent := range lines {
		if i, found := index[sent.Line]; found {
			once[i].Quantity += sent.Quantity
		} else {
			index[sent.Line], once = len(once), append(once, sent)
		}
	}
	return once
}

func exceedsLine(code wire.Code, index int, number int64, what string, has, wanted int64) *Refusal {
	refusal := wire.Problemf(code, "Line %d has %d units %s, and %d are wanted.", number, has, what, wanted)
	refusal.Field, refusal.Wanted, refusal.Available = fmt.Sprintf("lines[%d].quantity", index), &wanted, &has
	return refusal
}

// shipper books an order's units as shipped.
type shipper struct {
	mover
	order *Order
	// longAgo says that they left some time ago, so a count has probably presumed it.
	longAgo bool
}

func (s *shipper) shipLines(shipment *Shipment, lines []wire.ShipmentLineRequest) *Refusal {
	for _, sent := range lines {
		line := &s.order.Lines[sent.Line-1]
		all, shipped := slices.Collect(line.allocated()), ShipmentLine{Line: sent.Line, SKU: line.SKU, Quantity: sent.Quantity}
		for p := range line.parts() {
			if p.Unlimited {
				continue
			}
			if refusal := s.shipPart(&all, &shipped, p.SKU, p.Quantity*sent.Quantity, shipment.Location); refusal != nil {
				return refusal
			}
		}
		line.setAllocations(all)
		line.Shipped += sent.Quantity
		shipment.Lines = append(shipment.Lines, shipped)
	}
	s.changes.Rows = append(s.changes.Rows, shipment)
	return nil
}

// shipPart ships so many units of one SKU of a line, from the named location or else from where they are allocated.
func (s *shipper) shipPart(all *[]Allocation, shipped *ShipmentLine, sku string, units int64, named string) *Refusal {
	if named != "" {
		*all = addAllocation(*all, Allocation{SKU: sku, Location: named})
	}
	var gone int64 // from the named location, which a refusal must not count as missing
	// First come the units that are where they are needed. Only the rest can move, or be refused.
	for _, easy := range [...]bool{true, false} {
		for i := range *all {
			a := &(*all)[i]
			from, n := cmp.Or(named, a.Location), min(units, a.Open)
			if a.SKU != sku || easy && from != a.Location {
				continue
			}
			if easy && named == "" {
				n = min(n, s.sku(sku).unitsAt(from).onHand())
			}
			if n <= 0 {
				continue
			}
			presumed := s.takePresumed(s.order, *a, n, s.longAgo)
			leaving := n - presumed
			if onHand := s.sku(sku).unitsAt(from).onHand(); leaving > max(0, onHand) {
				return outOfStockAt(s.sku(sku), from, "on hand", max(0, onHand)+gone, units-presumed+gone)
			}
			if named != "" {
				gone += leaving
			}
			a.Quantity, a.Open, a.Out, units = a.Quantity-leaving, a.Open-n, a.Out+presumed, units-n
			addAllocation(*all, Allocation{SKU: sku, Location: from, Quantity: leaving, Out: leaving}) // it is in the list
			if presumed > 0 {
				shipped.From = addAllocation(shipped.From, Allocation{SKU: sku, Location: a.Location, Quantity: presumed})
			}
			if leaving > 0 {
				shipped.From = addAllocation(shipped.From, Allocation{SKU: sku, Location: from, Quantity: leaving})
				s.shift(sku, a.Location, Units{Free: leaving, Sold: -leaving})
				s.shift(sku, from, Units{Free: -leaving, Sold: leaving, Shipped: leaving})
			}
		}
	}
	return nil
}

// lose books sold units as gone from the shelf.
func (m *mover) lose(at Allocation, units int64) {
	if units > 0 {
		m.shift(at.SKU, at.Location, Units{Shipped: units})
	}
}
