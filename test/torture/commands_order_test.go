//go:build unix

package torture

import (
	"context"
	"slices"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

// command is something that Stockade can be asked, and what the model says of it.
type command interface {
	// send asks an instance, and leaves the resource in the call's answer.
	send(context.Context, *client.Client, *shop, *call) error
	// apply changes the state as if the command succeeded, and gives the reasons why it would not.
	apply(*state, *call, *verdict)
	// agrees reports whether the answer shows the state.
	agrees(*state, *call) bool
}

// keep returns a function that stores a client's result.
func keep[T any](to **T) func(T, error) error {
	return func(resource T, err error) error {
		*to = &resource
		return err
	}
}

const (
	shortHold = 1
	longHold  = 3600
	// impossible is the verdict on an order of events that cannot be. No answer has it as its code.
	impossible wire.Code = "impossible"
)

type item struct {
	sku      int
	quantity int64
}

type place struct {
	member                             int
	items                              []item
	choice                             choice
	coupon, payInPoints                bool
	points, holdSeconds, expectedTotal int64
}

func (p place) request(s *shop, reference string) wire.OrderRequest {
	r := wire.OrderRequest{Member: s.member(p.member), Points: p.points, PayInPoints: p.payInPoints, Reference: reference}
	for _, item := range p.items {
		if item.sku == charge {
			r.Lines = append(r.Lines, wire.Charge("Shipping", chargePrice))
		} else {
			r.Lines = append(r.Lines, wire.Item(s.sku(item.sku), item.quantity))
		}
	}
	if p.choice != byPriority {
		for _, location := range p.choice.locations() {
			r.Locations = append(r.Locations, locationIDs[location])
		}
	}
	if p.coupon {
		r.Coupon = s.name
	}
	if p.holdSeconds > 0 {
		r.HoldSeconds = &p.holdSeconds
	}
	if p.expectedTotal > 0 {
		r.ExpectedTotal = &p.expectedTotal
	}
	return r
}

func (p place) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Order)(to.PlaceOrder(ctx, c.key.text, p.request(s, c.key.text)))
}

func (p place) apply(s *state, c *call, v *verdict) {
	o := &s.change(c.key).order
	*o = s.price(p)
	v.must(p.expectedTotal > 0 && p.expectedTotal != o.totals().Total, wire.TotalChanged)
	v.must(p.points > o.totals().Total, wire.PointsExceedTotal)
	v.must(p.coupon && o.totals().Discount == 0, wire.CouponNotApplicable)
	s.take(o, c, v)
	if p.holdSeconds == 0 {
		s.sell(o)
		return
	}
	o.become(wire.Held)
	if o.deadline = never; p.holdSeconds == shortHold && c.key.made != nil {
		o.deadline = instant(c.key.made.Order.CreatedAt.Add(shortHold * time.Second).UnixNano())
	}
}

func (place) agrees(s *state, c *call) bool { return s.slots[c.key.slot].order.shownAs(c.answer.Order) }

// quote has no effect, and reads many rows with no lock, so only its prices are checked.
type quote struct{ cart place }

func (q quote) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Quote)(to.Quote(ctx, q.cart.request(s, "")))
}

func (quote) apply(*state, *call, *verdict) {}

func (q quote) agrees(s *state, c *call) bool {
	order := s.price(q.cart)
	return order.totals().Subtotal == c.answer.Quote.Subtotal
}

// onOrder names an order that an answer has shown.
type onOrder struct {
	placed *key
	id     string
}

// find returns nil if the order has not been placed yet.
func (t onOrder) find(s *state, v *verdict) *orderState {
	if slot := s.slots[t.placed.slot]; slot == nil || slot.voided {
		v.must(true, impossible)
		return nil
	}
	return &s.change(t.placed).order
}

func (t onOrder) agrees(s *state, c *call) bool {
	return s.slots[t.placed.slot].order.shownAs(c.answer.Order)
}

type readOrder struct{ onOrder }

func (r readOrder) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	return keep(&c.answer.Order)(to.Order(ctx, r.id))
}

func (r readOrder) apply(s *state, _ *call, v *verdict) { r.find(s, v) }

type confirm struct {
	onOrder
	reacquire bool
	payment   string
}

func (f confirm) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	return keep(&c.answer.Order)(to.ConfirmOrder(ctx, f.id, wire.ConfirmRequest{Reacquire: f.reacquire, PaymentReference: f.payment}))
}

func (f confirm) apply(s *state, c *call, v *verdict) {
	o := f.find(s, v)
	switch {
	case o == nil:
		return
	case o.paid():
		v.must(f.payment != "" && o.payment != "" && f.payment != o.payment, wire.PaymentMismatch)
		return
	case !f.reacquire || o.status == wire.Cancelled:
		o.needLive(c, v)
	case o.status == wire.Expired:
		var again verdict
		s.take(o, c, &again)
		v.must(again.refused, wire.OrderExpired)
		v.may(len(again.codes) > 0, wire.OrderExpired)
	}
	o.payment = f.payment
	s.sell(o)
}

type extend struct{ onOrder }

func (e extend) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	return keep(&c.answer.Order)(to.ExtendHold(ctx, e.id, longHold))
}

func (e extend) apply(s *state, c *call, v *verdict) {
	if o := e.find(s, v); o != nil {
		v.must(o.paid(), wire.OrderConfirmed)
		o.needLive(c, v)
		o.deadline = never
		o.become(wire.Held)
	}
}

type release struct{ onOrder }

func (r release) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	return keep(&c.answer.Order)(to.ReleaseHold(ctx, r.id))
}

func (r release) apply(s *state, c *call, v *verdict) {
	o := r.find(s, v)
	if o == nil {
		return
	}
	v.must(o.paid(), wire.OrderConfirmed)
	v.must(o.surelyOverdue(c), impossible) // its expiry comes first, even if this call causes it
	if o.status == wire.Held {
		s.drop(o, wire.Cancelled)
	}
}

type cancel struct{ onOrder }

func (x cancel) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	return keep(&c.answer.Order)(to.CancelOrder(ctx, x.id))
}

func (x cancel) apply(s *state, _ *call, v *verdict) {
	switch o := x.find(s, v); {
	case o == nil:
	case o.status == wire.Held:
		s.drop(o, wire.Cancelled)
	case o.status == wire.Expired:
		o.become(wire.Cancelled)
	case o.status == wire.Confirmed:
		for i, line := range o.lines {
			v.must(line.shipped > 0, wire.OrderShipped)
			s.repay(o, i, line.open(), returned{restock: true, location: anywhere})
		}
		s.end(o, wire.Cancelled)
	}
}

// expire is never sent. It enters a history from the feed, between the deadline and the event's arrival.
type expire struct{ onOrder }

func (expire) send(context.Context, *client.Client, *shop, *call) error {
	panic("an expiry is not sent")
}

func (e expire) apply(s *state, c *call, v *verdict) {
	if o := e.find(s, v); o != nil {
		v.must(o.status != wire.Held || c.end < o.deadline-clockSlack, impossible)
		s.drop(o, wire.Expired)
	}
}

type refund struct {
	onOrder
	line     int
	quantity int64
	returned
	// saysShipped is unset if the request leaves that to be worked out.
	saysShipped bool
}

func (r refund) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	lines := []wire.RefundLineRequest{{Line: int64(r.line + 1), Quantity: r.quantity, Restock: &r.restock, Location: locationID(r.location)}}
	if r.saysShipped {
		lines[0].Shipped = &r.shipped
	}
	return keep(&c.answer.Refund)(to.RefundOrder(ctx, c.key.text, r.id, wire.RefundRequest{Lines: lines, Reason: c.key.text}))
}

func (r refund) apply(s *state, c *call, v *verdict) {
	o := r.find(s, v)
	if o == nil {
		return
	}
	v.must(o.status == wire.Held && !o.surelyOverdue(c), wire.OrderNotConfirmed)
	o.needLive(c, v)
	if !o.paid() {
		return
	}
	own, shipped := s.change(c.key), r.shippedUnits(o.lines[r.line], v)
	for i, units := range [...]int64{shipped, r.quantity - shipped} {
		points, amount := s.repay(o, r.line, units, returned{i == 0, r.restock, r.location})
		own.repaidPoints, own.repaidAmount = own.repaidPoints+points, own.repaidAmount+amount
	}
	if !slices.ContainsFunc(o.lines[:], func(l lineState) bool { return l.discount > 0 && l.refunded < l.quantity }) {
		s.returnCoupon(o)
		o.coupon = false
	}
	if slices.ContainsFunc(o.lines[:], func(l lineState) bool { return l.refunded < l.quantity }) {
		o.become(wire.Confirmed)
	} else {
		s.end(o, wire.Refunded)
	}
}

// shippedUnits returns how many of the refund's units had been shipped.
func (r refund) shippedUnits(line lineState, v *verdict) int64 {
	out, open := line.out(), line.open()
	switch {
	case !r.saysShipped || line.sku == charge:
		v.must(out > 0 && open > 0 && r.quantity < out+open, wire.InvalidRequest)
	case r.shipped:
		open = 0
	default:
		out = 0
	}
	v.must(r.quantity > out+open, wire.RefundExceedsOrder)
	return min(out, r.quantity)
}

func (r refund) agrees(s *state, c *call) bool {
	want, got := s.slots[c.key.slot], c.answer.Refund
	return got != nil && got.Order == r.id && got.Points == want.repaidPoints && got.Amount == want.repaidAmount
}

type voidKey struct{}

func (voidKey) send(ctx context.Context, to *client.Client, _ *shop, c *call) (err error) {
	c.answer.VoidResult, err = to.VoidKey(ctx, c.key.text)
	return err
}

func (voidKey) apply(*state, *call, *verdict) {}

func (voidKey) agrees(s *state, c *call) bool {
	if s.slots[c.key.slot].voided || c.answer.Voided {
		return s.slots[c.key.slot].voided == c.answer.Voided
	}
	return c.key.command.agrees(s, c)
}
