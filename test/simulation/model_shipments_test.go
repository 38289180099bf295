package simulation

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/wire"
)

// out is the line's quantity that is shipped and not refunded, and left is the one that is neither.
func (l line) out() int64  { return l.shipped - l.returned }
func (l line) left() int64 { return l.quantity - l.refunded - l.out() }

func (o *order) hasShipment() bool {
	return slices.ContainsFunc(o.lines, func(l line) bool { return l.shipped > 0 })
}

func (o *order) leftToShip() (lines []wire.ShipmentLineRequest) {
	for i, l := range o.lines {
		if l.sku != "" && l.left() > 0 {
			lines = append(lines, wire.ShipmentLineRequest{Line: int64(i + 1), Quantity: l.left()})
		}
	}
	return lines
}

func (m *model) ship(o *order, r wire.ShipmentRequest) faults {
	if !o.paid || o.status == wire.Cancelled {
		return faults{wire.OrderNotConfirmed}
	}
	if r.Lines == nil {
		r.Lines = o.leftToShip()
	}
	f, b, lines, leaving := m.locationFaults(r.Location), m.books(), slices.Clone(o.lines), map[spot]int64{}
	f.when(r.Lines == nil, wire.ShipmentExceedsOrder)
	for _, sent := range r.Lines {
		l := &lines[sent.Line-1]
		f.when(l.sku == "", wire.InvalidRequest)
		f.when(sent.Quantity > l.left(), wire.ShipmentExceedsOrder)
		l.shipped, l.units = l.shipped+sent.Quantity, slices.Clone(l.units)
		for _, p := range l.parts() {
			for range only(!p.unlimited, p.each*sent.Quantity) {
				from, ok := l.shipOne(p.sku, r.Location, func(at spot) bool { return b[at].received-b[at].reported > leaving[at] })
				leaving[from]++
				f.when(!ok, wire.OutOfStock)
			}
		}
	}
	if f == nil {
		o.lines, m.hasShipments = lines, true
		for at, units := range leaving {
			m.receive(at, 0)
			m.shelf(at).move(-units)
		}
	}
	return f
}

// shipOne ships a unit from the named location, or else from its own. It moves the unit only if it must.
func (l *line) shipOne(id, named string, isOnHand func(spot) bool) (from spot, ok bool) {
	for _, moves := range []bool{false, true} {
		for i, u := range l.units {
			from = spot{id, cmp.Or(named, u.location)}
			switch {
			case u.sku != id || u.state != open || !isOnHand(from):
			case from == u.spot:
				l.units[i].state = shipped
				return from, true
			case moves:
				l.units = slices.Delete(l.units, i, i+1)
				l.add(unit{from, shipped})
				return from, true
			}
		}
	}
	return from, false
}

// openUnits counts an order's units that are neither shipped nor refunded.
func (o *order) openUnits() map[spot]int64 {
	units := map[spot]int64{}
	for _, u := range o.units() {
		if u.state == open {
			units[u.spot]++
		}
	}
	return units
}

// markShipped reports an order that was sent without a word. Nothing moves, so older counts would mislead.
func (m *model) markShipped(o *order) (f faults) {
	b := m.books()
	for at, units := range o.openUnits() {
		f.when(units > m.presumed[at] && units > b[at].received-b[at].reported, wire.OutOfStock)
	}
	if f != nil {
		return f
	}
	for at, units := range o.openUnits() {
		if units > m.presumed[at] {
			m.shelf(at).correct(0, m.now)
		}
	}
	for _, sent := range o.leftToShip() {
		l := &o.lines[sent.Line-1]
		l.shipped, m.hasShipments = l.shipped+sent.Quantity, true
		for i, u := range l.units {
			if u.state == open {
				l.units[i].state = shipped
			}
		}
	}
	o.sentSilently = false
	return nil
}

// takeBack refunds so many of a line's shipped units, or of its others. The least preferred location goes first.
func (m *model) takeBack(o *order, l *line, quantity int64, wasShipped, restock bool, location string) {
	l.refunded, l.restocked, l.returned = l.refunded+quantity, l.restocked+only(restock, quantity), l.returned+only(wasShipped, quantity)
	state := open
	if wasShipped {
		state = shipped
	}
	for _, p := range l.parts() {
		todo := p.each * quantity
		for i, u := range slices.Backward(l.units) {
			if todo == 0 || u.sku != p.sku || u.state != state {
				continue
			}
			todo--
			to := spot{u.sku, cmp.Or(location, u.location)}
			if !wasShipped && to != u.spot {
				if f := m.books()[u.spot]; f.received <= f.reported {
					to = u.spot // it was never there
				}
			}
			if !wasShipped && !o.sentSilently {
				m.shelf(u.spot).move(-1)
			}
			if l.units[i].state = lost; restock {
				l.units[i].state = restocked
				m.received[u.spot]--
				m.receive(spot{u.sku, cmp.Or(location, u.location)}, 0)
				m.receive(to, 1)
			}
		}
	}
}
