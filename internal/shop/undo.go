package shop

import "github.com/stockade/stockade/wire"

// EndOrder releases, expires or cancels an order. With nothing left to do, it changes nothing.
type EndOrder struct {
	ID ID
	// Cause is ByRelease, which refuses a confirmed order; ByExpiry, which ends only an overdue hold;
	// or ByCancel, which ends anything.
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
	switch {
	case refusal != nil:
		return nil, refusal
	case order.overdue(env.Now):
		// The deadline decides how a hold ends, not who notices it first.
		return giveBack(v, order, order.remaining(), wire.ByExpiry, "", env)
	case e.Cause == wire.ByExpiry:
	case order.Status == wire.Held, order.Status == wire.Confirmed && e.Cause == wire.ByCancel:
		return giveBack(v, order, order.remaining(), e.Cause, "", env)
	case e.Cause == wire.ByRelease && (order.Status == wire.Confirmed || order.Status == wire.Refunded):
		return nil, order.refuseStatus(env.Now)
	}
	return &Changes{Result: order}, nil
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
	if order.Coupon != "" {
		of := order.couponMember()
		v.Coupon(of.Coupon)
		v.ClaimCount(of)
		v.Claim(order.Claim)
	}
}

// giveBack is the one way that stock, points and a coupon return, for a release, an expiry, a
// cancellation and a refund alike. It follows what the order recorded, never the catalog.
func giveBack(v View, old *Order, returns []RefundLine, cause wire.Cause, reason string, env Env) (*Changes, *Refusal) {
	order, changes := changedWithLines(old), &Changes{}
	from, points, heldPoints := onHold, order.Points, order.Points
	if old.Status != wire.Held {
		refund := order.repay(returns, cause, reason, env)
		changes.Rows = append(changes.Rows, refund)
		from, points, heldPoints = withBuyer, refund.Points, 0
	}

	restocked := make([]int64, len(order.Lines))
	for _, r := range returns {
		if line := &order.Lines[r.Line-1]; r.Restock && line.SKU != "" {
			restocked[r.Line-1] += r.Quantity
			changes.countReturned(v, order, line, r.Quantity)
		}
	}
	changes.transfer(v, order, demandsOf(order.Lines, func(i int) int64 { return restocked[i] }), from, onShelf, cause)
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
	if order.Status != wire.Confirmed && order.Coupon != "" {
		changes.returnClaim(v, order)
	}
	changes.record(order, event)
	return changes, nil
}
