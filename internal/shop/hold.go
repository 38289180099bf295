package shop

import "github.com/stockade/stockade/wire"

// OrderID parses an order's id. One that is malformed names no order.
func OrderID(text string) (ID, error) {
	id, ok := KindOrder.Parse(text)
	if !ok {
		return 0, NotFound("order", text)
	}
	return id, nil
}

func findOrder(v View, id ID) (*Order, *Refusal) {
	if order := v.Order(id); order != nil {
		return order, nil
	}
	return nil, NotFound("order", KindOrder.Format(id))
}

// needGoods looks at the wallet and the SKUs that an order took from.
func needGoods(v View, order *Order) {
	if order.Points > 0 {
		v.Wallet(order.Member)
	}
	needParts(v, order)
}

func needParts(v View, order *Order) {
	for i := range order.Lines {
		for p := range order.Lines[i].parts() {
			v.SKU(p.SKU)
		}
	}
}

// goods returns what an expired order asks for: the same components, from the same choice of locations.
func (o *Order) goods(v View) goods {
	return goods{lines: o.Lines, demands: demandsOf(o.Lines)}.find(v, o.Member, o.ID, o.Locations)
}

// refuseStatus refuses a command because of where the order stands.
func (o *Order) refuseStatus(now Time) *Refusal {
	id := KindOrder.Format(o.ID)
	switch {
	case o.Status == wire.Expired || o.overdue(now):
		return wire.Problemf(wire.OrderExpired, "The hold on %s ended at %s.", id, o.ExpiresAt)
	case o.Status == wire.Held:
		return wire.Problemf(wire.OrderNotConfirmed, "%s is only held. Release it instead.", id)
	case o.Status == wire.Cancelled:
		return wire.Problemf(wire.OrderCancelled, "%s is cancelled.", id)
	}
	return wire.Problemf(wire.OrderConfirmed, "%s was confirmed at %s. Cancel or refund it to undo the sale.", id, o.ConfirmedAt)
}

// ConfirmOrder turns a hold into a sale, at the held price.
type ConfirmOrder struct {
	id      ID
	request wire.ConfirmRequest
}

// NewConfirmOrder validates a confirmation.
func NewConfirmOrder(id ID, r wire.ConfirmRequest) (*ConfirmOrder, error) {
	var c check
	c.text("payment_reference", r.PaymentReference, wire.MaxReferenceChars)
	return &ConfirmOrder{id: id, request: r}, c.err()
}

// Needs implements Command.
func (c *ConfirmOrder) Needs(v View) {
	switch order := v.Order(c.id); {
	case order == nil:
	case order.Status == wire.Held:
		needGoods(v, order)
	case order.Status == wire.Expired && c.request.Reacquire:
		needGoods(v, order)
		order.goods(v).needCounts(v)
		if order.Coupon != "" {
			v.Claim(order.Claim)
			needClaims(v, order.couponMember(), order.givesAsMuch(v))
		}
	}
}

// Decide implements Command.
func (c *ConfirmOrder) Decide(v View, env Env) (*Changes, *Refusal) {
	old, refusal := findOrder(v, c.id)
	switch {
	case refusal != nil:
		return nil, refusal
	case old.Status == wire.Confirmed, old.Status == wire.Refunded:
		return old.confirmedAgain(c.request.PaymentReference)
	case old.Status == wire.Cancelled, !c.request.Reacquire && (old.Status == wire.Expired || old.overdue(env.Now)):
		return nil, old.refuseStatus(env.Now)
	}

	var g goods
	if old.Status == wire.Expired {
		g = old.goods(v)
		if step := countStep(v, g.limits); step != nil {
			return step, nil
		}
	}
	order := changedWithLines(old)
	order.Status, order.ConfirmedAt, order.ExpiresAt = wire.Confirmed, env.Now, 0
	order.PaymentReference = c.request.PaymentReference
	changes := &Changes{}
	if old.Status == wire.Held {
		changes.moveOrder(v, order, onHold, withBuyer, wire.ByConfirm)
		refusal = changes.movePoints(v, order.Member, -order.Points, PointEntry{})
	} else if problems := changes.reacquire(v, order, g, env); len(problems) > 0 {
		refusal = old.refuseStatus(env.Now)
		refusal.Detail += " It cannot be reacquired: " + problems[0].Detail
		refusal.Problems = problems
	}
	if refusal != nil {
		return nil, refusal
	}
	changes.record(order, wire.EventOrderConfirmed)
	return changes, nil
}

// confirmedAgain refuses a second payment, so that the shop learns of a double charge.
func (o *Order) confirmedAgain(payment string) (*Changes, *Refusal) {
	if payment == "" || o.PaymentReference == "" || CleanReference(payment) == CleanReference(o.PaymentReference) {
		return &Changes{Result: o}, nil
	}
	refusal := wire.Problemf(wire.PaymentMismatch, "%s was confirmed with the payment %q. If %q was charged too, refund it.",
		KindOrder.Format(o.ID), o.PaymentReference, payment)
	refusal.PaymentReference = o.PaymentReference
	return nil, refusal
}

// checkNoNewBundle refuses an order for a SKU that has become a bundle since, and so has no stock to take.
func checkNoNewBundle(v View, order *Order) (refusal *Refusal) {
	for i := range order.Lines {
		for p := range order.Lines[i].parts() {
			if sku := v.SKU(p.SKU); sku != nil && sku.isBundle() {
				refusal = outOfStock(refusal, sku, 0, p.Quantity*order.Lines[i].Quantity)
			}
		}
	}
	return refusal
}

// reacquire takes everything again for an expired order, under the rules for a new one.
func (c *Changes) reacquire(v View, order *Order, g goods, env Env) (problems refusals) {
	// Nothing is deleted, but a row that somebody else keeps locked looks absent.
	problems.add(checkKnown(v, g.demands))
	problems.add(checkNoNewBundle(v, order))
	problems.checkStock(v, order, g, env.Now)
	var claim *Claim
	if order.Coupon != "" {
		var refusal *Refusal
		claim, refusal = chooseClaimAgain(v, order, env)
		problems.add(refusal)
	}
	problems.add(checkPoints(v, order.Member, order.Points))
	if len(problems) == 0 {
		problems.add(c.take(v, order, g.limits, claim, env))
	}
	return problems
}

// ExtendHold gives a live hold a new deadline, counted from now.
type ExtendHold struct {
	id      ID
	seconds int64
}

// NewExtendHold validates an extension.
func NewExtendHold(id ID, r wire.ExtendRequest) (*ExtendHold, error) {
	var c check
	c.holdSeconds(r.HoldSeconds)
	return &ExtendHold{id: id, seconds: r.HoldSeconds}, c.err()
}

// Needs implements Command.
func (e *ExtendHold) Needs(v View) { v.Order(e.id) }

// Decide implements Command.
func (e *ExtendHold) Decide(v View, env Env) (*Changes, *Refusal) {
	old, refusal := findOrder(v, e.id)
	if refusal != nil {
		return nil, refusal
	}
	if old.Status != wire.Held || old.overdue(env.Now) {
		return nil, old.refuseStatus(env.Now)
	}
	order := changed(old)
	order.ExpiresAt = env.Now + Time(e.seconds)*Second
	changes := &Changes{}
	changes.record(order, wire.EventOrderExtended)
	return changes, nil
}
