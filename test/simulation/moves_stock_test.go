package simulation

import (
	"slices"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// location is now and then one that does not exist.
func (d *dice) location() string {
	switch {
	case d.oneIn(60):
		return "nowhere"
	case d.oneLocation:
		return wire.DefaultLocation
	}
	return among(d, wire.DefaultLocation, "annex", "store")
}

// locationOrNone names a location one time in n.
func (d *dice) locationOrNone(n int) string {
	if d.oneIn(n) {
		return d.location()
	}
	return ""
}

func (d *dice) preferredLocations() (names []string) {
	for range among(d, 0, 0, 0, 0, 1, 2, 4) {
		if name := d.location(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (d *dice) editLocation(id string) move {
	l := &location{priority: among[int64](d, -1, 0, 0, 1), status: wire.Active}
	if d.oneIn(4) && !d.oneLocation {
		l.status = among(d, wire.Paused, wire.Archived)
	}
	fields := wire.LocationFields{Name: wire.Set("Shelves"), Priority: wire.Set(l.priority), Status: wire.Set(l.status)}
	return move{must(shop.NewEditLocation(id, d.editOf(d.locations[id] != nil), fields)), func() faults {
		d.locations[id] = l
		return nil
	}}
}

// components are mostly sound, and now and then a bundle or no SKU at all.
func (d *dice) components(bundle string) (parts []part, field wire.Optional[[]wire.Component]) {
	field.Sent = true
	isUsual := bundle == d.prefix+"set" || bundle == d.prefix+"kit"
	if d.oneIn(8) == isUsual {
		return nil, field
	}
	for range among(d, 1, 2, 3) {
		p := part{sku: d.bundleOrSKU(12), each: among[int64](d, 1, 1, 2)}
		if d.oneIn(30) {
			p.sku = d.prefix + "unknown"
		}
		if p.sku != bundle && !slices.ContainsFunc(parts, func(other part) bool { return other.sku == p.sku }) {
			parts, field.Value = append(parts, p), append(field.Value, wire.Component{SKU: p.sku, Quantity: p.each})
		}
	}
	return parts, field
}

func (d *dice) adjustStock(id, location string, delta int64) move {
	r := wire.StockAdjustment{Delta: &delta, Location: location}
	if d.oneIn(5) {
		expected := max(0, d.books()[spot{id, location}].free()) + d.sometimes(3, 1)
		r = wire.StockAdjustment{SetAvailable: new(max(0, expected+delta)), Expected: &expected, Location: location}
	}
	return move{must(shop.NewAdjustStock(id, r)), func() faults { return d.adjust(id, r) }}
}

func (d *dice) transferStock() move {
	r := wire.Transfer{SKU: d.bundleOrSKU(20), From: d.location(), To: d.location(), Quantity: among[int64](d, 1, 2, 5)}
	if r.From == r.To {
		return d.adjustStock(r.SKU, r.To, r.Quantity)
	}
	return move{must(shop.NewTransferStock(r)), func() faults { return d.transfer(r) }}
}

func isUnsent(l line) bool { return l.sku != "" && l.left() > 0 }

// lineWith mostly returns the number of such a line, if the order has one.
func (d *dice) lineWith(o *order, wanted func(line) bool) int64 {
	i := d.even(len(o.lines))
	if first := slices.IndexFunc(o.lines, wanted); first >= 0 && !wanted(o.lines[i]) && !d.oneIn(6) {
		i = first
	}
	return int64(i + 1)
}

func (d *dice) shipOrder(o *order) move {
	r := wire.ShipmentRequest{Location: d.locationOrNone(3)}
	for range among(d, 0, 1, 1, 1, 2) {
		r.Lines = append(r.Lines, wire.ShipmentLineRequest{Line: d.lineWith(o, isUnsent), Quantity: among[int64](d, 1, 1, 1, 2)})
	}
	return move{must(shop.NewShipOrder(shop.ID(o.id), r)), func() faults { return d.ship(o, r) }}
}

func (d *dice) refundOrder(o *order) move {
	var returns []wire.RefundLineRequest
	for range among(d, 1, 1, 2) {
		number := d.lineWith(o, func(l line) bool { return l.refunded < l.quantity })
		r := wire.RefundLineRequest{Line: number, Quantity: among[int64](d, 1, 1, 1, 2), Restock: new(d.oneIn(2))}
		if o.hasShipment() && !d.oneIn(3) || d.reporting && d.oneIn(8) {
			r.Shipped = new(d.oneIn(2))
		}
		if *r.Restock {
			r.Location = d.locationOrNone(3)
		}
		returns = append(returns, r)
	}
	return move{must(shop.NewRefundOrder(shop.ID(o.id), wire.RefundRequest{Lines: returns})), func() faults { return d.refund(o, returns) }}
}

// inTheWarehouse does something of which the books are not told.
func (d *dice) inTheWarehouse() {
	at := spot{d.bundleOrSKU(20), d.location()}
	switch roll := d.even(8); {
	case roll < 2:
		d.shelf(at).units = max(0, d.shelf(at).units+among[int64](d, -20, -3, -1, 1, 4))
	case roll < 5:
		d.counts = append(d.counts, d.look(at))
	case !d.reporting && len(d.orders) > 0:
		d.sendSilently(d.orderWith(isUnsent))
	}
}

// lateCount sends one of the counts that were taken, whether or not it was sent before.
func (s *simulation) lateCount() move {
	c := among(&s.dice, s.counts[max(0, len(s.counts)-among(&s.dice, 1, 3, 9)):]...)
	// If more has left than was counted, only reported shipments can tell the books so.
	if !c.reporting && s.shelf(c.spot).since(c) < 0 {
		c = s.look(c.spot)
	}
	mayLeaveOut := c.reporting || s.needsUnshipped(c) && s.oneIn(4)
	return s.sendCount(c, !mayLeaveOut || s.oneIn(6))
}

func (s *simulation) sendCount(c count, hasUnshipped bool) move {
	item := wire.CountItem{SKU: c.sku, Location: c.location, OnHand: &c.onHand}
	if hasUnshipped {
		item.Unshipped = &c.unshipped
	}
	command := must(shop.NewCountStock(shop.Time(c.asOf), item))
	command.Then = s.trafficAt(c.sku, c.asOf)
	return move{command, func() faults {
		found, stale, f := s.applyCount(c, hasUnshipped)
		if changes := s.played[len(s.played)-1].changes; f == nil && changes != nil {
			s.checkCount(c, changes, found, stale)
		}
		return f
	}}
}

// trafficAt does in memory what the store does with a SKU's history.
func (s *simulation) trafficAt(id string, asOf int64) shop.Traffic {
	traffic := s.rows.SKU(id).Traffic()
	for _, p := range slices.Backward(s.played) {
		if p.changes == nil || p.at.Now <= shop.Time(asOf) {
			continue
		}
		for movement := range shop.RowsOf[*shop.Movement](p.changes) {
			if movement.SKU == id {
				traffic.Rewind(movement, shop.Time(asOf))
			}
		}
	}
	return traffic
}

// startReporting marks as shipped the orders that have left, the oldest first. If the books lack an
// order's units, the shop counts them and tries again.
func (s *simulation) startReporting() {
	for _, o := range slices.SortedFunc(slices.Values(s.orders), func(a, b *order) int { return int(a.confirmed - b.confirmed) }) {
		mark := func() move {
			return move{shop.MarkShipped{ID: shop.ID(o.id)}, func() faults { return s.markShipped(o) }}
		}
		if o.sentSilently {
			s.play(mark)
		}
		if o.sentSilently {
			for _, u := range o.units() {
				s.play(func() move { return s.sendCount(s.look(u.spot), true) })
			}
			s.play(mark)
		}
	}
	s.reporting = true
}

// next draws a move for the stock one time in three, and otherwise one for the trade.
func (s *simulation) next() move {
	switch roll := s.even(33); {
	case roll < 4 && len(s.counts) > 0:
		return s.lateCount()
	case roll >= 4 && roll < 8 && s.reporting && len(s.orders) > 0:
		return s.shipOrder(s.orderWith(isUnsent))
	case roll == 8, roll == 11:
		return s.adjustStock(s.bundleOrSKU(10), s.locationOrNone(2), among[int64](&s.dice, -9, -1, 2, 5, 20))
	case roll == 9:
		return s.transferStock()
	case roll == 10 && !s.oneLocation:
		return s.editLocation(among(&s.dice, wire.DefaultLocation, "annex", "store"))
	}
	return s.trade()
}
