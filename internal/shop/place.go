package shop

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

// PlaceOrder takes stock, a coupon and points together, or nothing.
type PlaceOrder struct {
	cart
	// Key is the idempotency key, if there is one. It names the order's saga.
	Key string
}

// NewPlaceOrder validates an order.
func NewPlaceOrder(r wire.OrderRequest) (*PlaceOrder, error) {
	cart, err := newCart(r, true)
	return &PlaceOrder{cart: cart}, err
}

// Needs implements Command.
func (p *PlaceOrder) Needs(v View) {
	if p.hasSaga(v, p.need(v)) {
		UndoSaga{Key: p.Key}.Needs(v)
	}
}

// Decide implements Command.
func (p *PlaceOrder) Decide(v View, env Env) (*Changes, *Refusal) {
	g := p.goods(v, env.ID)
	if p.hasSaga(v, g) {
		return FinishSaga{Key: p.Key, Order: p}.Decide(v, env)
	}
	if step := countStep(v, g.limits); step != nil {
		return step, nil
	}
	return p.place(&Changes{}, v, g, env)
}

func (p *PlaceOrder) place(changes *Changes, v View, g goods, env Env) (*Changes, *Refusal) {
	order, claim, problems := p.draft(v, g, env)
	if len(problems) > 0 {
		return nil, problems[0]
	}
	event := wire.EventOrderConfirmed
	if seconds := p.Request.HoldSeconds; seconds != nil {
		order.Status, order.ExpiresAt, event = wire.Held, env.Now+Time(*seconds)*Second, wire.EventOrderHeld
	} else {
		order.Status, order.ConfirmedAt = wire.Confirmed, env.Now
	}
	changes.Made = Ref{KindOrder, KindOrder.Format(order.ID)}
	if refusal := changes.take(v, order, g.limits, claim, env); refusal != nil {
		return nil, refusal
	}
	changes.record(order, event)
	return changes, nil
}

// QuoteOrder prices an order without placing it.
type QuoteOrder struct{ cart }

// NewQuoteOrder validates a quote, which needs no member.
func NewQuoteOrder(r wire.OrderRequest) (*QuoteOrder, error) {
	cart, err := newCart(r, false)
	return &QuoteOrder{cart}, err
}

// Quote returns the totals, and every problem that would refuse the order. It returns false instead
// if CountPurchases must run first.
func (q *QuoteOrder) Quote(v View, env Env) (wire.Quote, bool) {
	g := q.goods(v, env.ID)
	if q.Request.Member != "" && countStep(v, g.limits) != nil {
		return wire.Quote{}, false
	}
	draft, _, problems := q.draft(v, g, env)
	order := draft.Resource()
	return wire.Quote{Totals: order.Totals, Lines: order.Lines, Problems: append([]*Refusal{}, problems...)}, true
}

// Needs implements Command.
func (c *cart) Needs(v View) { c.need(v) }

func (c *cart) need(v View) goods {
	r := &c.Request
	if r.Member != "" && (r.Points > 0 || r.PayInPoints) {
		v.Wallet(r.Member)
	}
	if r.Coupon != "" {
		needClaims(v, CouponMember{Coupon: FindCouponKey(v, r.Coupon), Member: r.Member}, anyClaim)
	}
	g := c.goods(v, anyOrder)
	g.needCounts(v)
	return g
}

// refusals gathers an order's problems, the one to report first.
type refusals []*Refusal

func (r *refusals) add(refusal *Refusal) {
	if refusal != nil {
		*r = append(*r, refusal)
	}
}

// draft prices the order as far as it can, and applies every rule that can refuse it.
func (c *cart) draft(v View, g goods, env Env) (order *Order, claim *Claim, problems refusals) {
	r := &c.Request
	order = changed((*Order)(nil))
	order.ID, order.Member, order.Reference, order.Metadata = env.ID, r.Member, r.Reference, string(r.Metadata)
	order.Lines, order.Locations = slices.Clone(g.lines), r.Locations

	problems.add(checkKnown(v, g.demands))
	problems.add(order.price(v))
	var coupon *Coupon
	if r.Coupon != "" {
		if coupon = v.Coupon(FindCouponKey(v, r.Coupon)); coupon == nil {
			problems.add(unknownCoupon(r.Coupon))
		}
	}
	priced := len(problems) == 0
	problems.add(g.problem)
	problems.checkStock(v, order, g, env.Now)

	if coupon != nil {
		var refusal *Refusal
		if claim, refusal = chooseClaim(v, coupon, r.Member, env); refusal == nil {
			refusal = order.applyOffer(v, coupon, claim.Offer)
		}
		problems.add(refusal)
		priced = priced && refusal == nil
	}
	wanted := r.Points
	if r.PayInPoints {
		wanted = order.total()
	}
	order.applyPoints(min(wanted, order.total()))
	// A total that lacks a price or its discount would only mislead.
	if priced {
		problems.add(checkTotal(order.total(), r.ExpectedTotal))
		problems.add(checkPointsFit(order.total(), wanted))
	}
	if r.Member != "" {
		problems.add(checkPoints(v, r.Member, order.Points))
	}
	return order, claim, problems
}

func unknownCoupon(code string) *Refusal {
	refusal := wire.Problemf(wire.UnknownCoupon, "There is no coupon %q.", code)
	refusal.Coupon = code
	return refusal
}

func checkKnown(v View, demands []demand) (refusal *Refusal) {
	for _, d := range demands {
		if v.SKU(d.sku) != nil {
			continue
		}
		if refusal == nil {
			refusal = wire.Problemf(wire.UnknownSKU, "There is no SKU %q. Letter case matters.", d.sku)
		}
		refusal.SKUs = append(refusal.SKUs, wire.SKUProblem{SKU: d.sku, Wanted: d.units})
	}
	return refusal
}

func checkTotal(total int64, expected *int64) *Refusal {
	if expected == nil || *expected == total {
		return nil
	}
	refusal := wire.Problemf(wire.TotalChanged, "The total is %d now, not the %d expected. Show the buyer the new total.", total, *expected)
	refusal.Total, refusal.Expected = new(total), expected
	return refusal
}

func checkPointsFit(total, points int64) *Refusal {
	if points <= total {
		return nil
	}
	refusal := wire.Problemf(wire.PointsExceedTotal, "%d points are more than the total of %d.", points, total)
	refusal.Wanted, refusal.Total = new(points), new(total)
	return refusal
}
