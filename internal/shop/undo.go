package shop

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/wire"
)

// EndOrder releases, expires or cancels an order. With nothing left to do, it changes nothing.
type EndOrder struct {
	ID ID
	// Cause is ByRelease, which refuses a confirmed order; ByExpiry, which ends only an overdue hold;
	// or ByCancel, which ends anything that has not been shipped.
	Cause wire.Cause
}

// Needs implements Command.
func (e EndOrder) Needs(v View) {
	if order := v.Order(e.ID); order != nil && (order.Status == wire.Held || order.Status == wire.Confirmed && e.Cause == wire.ByCancel) {
		needUndo(v, order)
	}
}

// Decide implements Command.
func (e EndOrder) Decide(v View, env Env) (*Changes, *Refusal) {
	order, refusal := findOrder(v, e.ID)
	cancels := e.Cause == wire.ByCancel
	switch {
	case refusal != nil:
		return nil, refusal
	case order.overdue(env.Now) && !cancels:
		// The deadline decides how a hold ends, not who notices it first.
		return giveBack(v, order, nil, wire.ByExpiry, "", env)
	case e.Cause == wire.ByExpiry:
	case order.Status == wire.Held:
		return giveBack(v, order, nil, e.Cause, "", env)
	case order.Status == wire.Expired && cancels:
		// It has given everything back, and from now on cannot be reacquired.
		changes, cancelled := &Changes{}, changed(order)
		cancelled.Status, cancelled.ExpiresAt = wire.Cancelled, 0
		changes.record(cancelled, wire.EventOrderCancelled)
		return changes, nil
	case order.Status == wire.Confirmed && cancels:
		if order.hasLeft(v) {
			return nil, wire.Problemf(wire.OrderShipped, "Units of %s have left. Refund it instead, and say which come back.", KindOrder.Format(e.ID))
		}
		return giveBack(v, order, order.remaining(), e.Cause, "", env)
	case e.Cause == wire.ByRelease && (order.Status == wire.Confirmed || order.Status == wire.Refunded):
		return nil, order.refuseStatus(env.Now)
	}
	return &Changes{Result: order}, nil
}

// hasLeft reports whether a shipment took any of the order's units, or a count has said that some must have gone:
// it has more of them than were unshipped.
func (o *Order) hasLeft(v View) bool {
	type spot struct{ sku, location string }
	open := map[spot]int64{}
	for i := range o.Lines {
		if o.Lines[i].Shipped > 0 {
			return true
		}
		for a := range o.Lines[i].allocated() {
			sku, at := v.SKU(a.SKU), spot{a.SKU, a.Location}
			if sku == nil || len(sku.Counts) == 0 {
				continue
			}
			open[at] += a.Open
			if count := sku.lastCountAt(a.Location); o.ConfirmedAt <= count.PresumedAt && count.Presumed > 0 && open[at] > count.Unshipped {
				return true
			}
		}
	}
	return false
}

// remaining returns every unit that the order still has, to be restocked.
func (o *Order) remaining() []RefundLine {
	var returns []RefundLine
	for i := range o.Lines {
		if left := o.Lines[i].Quantity - o.Lines[i].Refunded; left > 0 {
			returns = append(returns, RefundLine{Line: int64(i + 1), Quantity: left, Restock: true})
		}
	}
	return returns
}

func needUndo(v View, order *Order) {
	needGoods(v, order)
	needCountsOf(v, order)
	if order.Claim != 0 {
		of := order.couponMember()
		v.Coupon(of.Coupon)
		v.ClaimCount(of)
		v.Claim(order.Claim)
	}
}

// giveBack is the one way that stock, points and a coupon return, for a release, an expiry, a
// cancellation and a refund alike. It follows what the order recorded, never the catalog. A hold gives
// back everything, and needs no returns.
func giveBack(v View, old *Order, returns []RefundLine, cause wire.Cause, reason string, env Env) (*Changes, *Refusal) {
	order, changes := changedWithLines(old), &Changes{}
	points, heldPoints := order.Points, order.Points
	if old.Status == wire.Held {
		returns = order.remaining()
		changes.moveOrder(v, order, onHold, onShelf, cause)
	} else {
		refund := &Refund{ID: env.ID, Order: order.ID, Member: order.Member, Cause: cause, Reason: reason}
		stock := changes.mover(v, Movement{Cause: cause, Order: order.ID})
		for _, r := range returns {
			stock.takeBack(order, r)
			order.repay(refund, r)
		}
		stock.finish()
		changes.Rows = append(changes.Rows, refund)
		points, heldPoints = refund.Points, 0
	}
	for _, r := range returns {
		if r.Restock {
			changes.countReturned(v, order, &order.Lines[r.Line-1], r.Quantity)
		}
	}
	entry := PointEntry{Cause: cause, Delta: points, Order: order.ID, Reason: reason, Actor: env.Actor}
	if refusal := changes.movePoints(v, order.Member, -heldPoints, entry); refusal != nil {
		return nil, refusal
	}

	event := wire.EventOrderRefunded
	switch {
	case cause == wire.ByExpiry:
		order.Status, event = wire.Expired, wire.EventOrderExpired
	case cause != wire.ByRefund:
		order.Status, order.ExpiresAt, event = wire.Cancelled, 0, wire.EventOrderCancelled
	case order.remaining() == nil:
		order.Status = wire.Refunded
	}
	if order.Claim != 0 && (order.Status != wire.Confirmed || order.discountIsUndone()) {
		changes.returnClaim(v, order)
		if order.Status == wire.Confirmed {
			order.Claim = 0 // so that it comes back only once
		}
	}
	changes.record(order, event)
	return changes, nil
}

// discountIsUndone reports whether every unit that the coupon discounted has been refunded.
func (o *Order) discountIsUndone() bool {
	return o.Discount > 0 && !slices.ContainsFunc(o.Lines, func(l Line) bool { return l.Discount > 0 && l.Refunded < l.Quantity })
}

// takeBack moves the units of a refund's line, which is not yet booked on the order. Units that are
// not restocked have left.
func (m *mover) takeBack(order *Order, r RefundLine) {
	line := &order.Lines[r.Line-1]
	all := slices.Collect(line.allocated())
	for p := range line.parts() {
		units := p.Quantity * r.Quantity
		if p.Unlimited && r.Restock {
			m.sellUnlimited(p.SKU, -units)
		}
		for i := range slices.Backward(all) { // the least preferred location first
			a, from := &all[i], &all[i].Open
			if r.Shipped {
				from = &a.Out
			}
			n := min(units, *from)
			if a.SKU != p.SKU || n == 0 {
				continue
			}
			*from, units = *from-n, units-n
			gone, missing := n, int64(0)
			if !r.Shipped {
				// A unit that was never there, such as a backorder's, cannot turn up at another location.
				sku := m.sku(a.SKU)
				missing = min(n, max(0, n-sku.unitsAt(a.Location).onHand()-sku.lastCountAt(a.Location).Presumed))
				// In a shop that reports no shipments, a refund is usually for goods that had left, and a cancellation not.
				gone = m.takePresumed(order, *a, n, m.like.Cause == wire.ByRefund)
				m.countUndone(*a, n-gone)
			}
			if r.Restock {
				m.shift(a.SKU, a.Location, Units{Free: missing, Sold: -n, Shipped: -gone})
				m.shift(a.SKU, cmp.Or(r.Location, a.Location), Units{Free: n - missing})
			} else {
				a.Lost += n
				m.lose(*a, n-gone)
			}
		}
	}
	line.setAllocations(all)
}
