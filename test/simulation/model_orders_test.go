package simulation

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

const second = 1_000_000

// stockFaults judges an order that has no units at the moment.
func (m *model) stockFaults(o *order) (f faults) {
	for _, l := range o.lines {
		s := m.skus[l.sku]
		if s == nil {
			f.when(l.sku != "", wire.UnknownSKU)
			continue
		}
		ofSKU := sum(o.lines, func(other line) int64 { return only(other.sku == l.sku, other.quantity) })
		ofProduct := sum(o.lines, func(other line) int64 {
			return only(m.skus[other.sku] != nil && m.skus[other.sku].product == s.product, other.quantity)
		})
		over := func(by limit, wanted int64, counts func(line) bool) bool {
			bought := m.units(func(earlier *order, l line) bool {
				return earlier.member == o.member && earlier.placed >= by.since && counts(l)
			})
			return by.most > 0 && o.placed >= by.since && bought+wanted > by.most
		}
		p := m.products[s.product]
		f.when(s.paused || p.paused || !m.within(s.opens, s.closes), wire.NotForSale)
		f.when(!s.unlimited && ofSKU > m.available(l.sku), wire.OutOfStock)
		f.when(over(s.limit, ofSKU, func(other line) bool { return other.sku == l.sku }), wire.PurchaseLimit)
		f.when(over(p.limit, ofProduct, func(other line) bool { return other.product == s.product }), wire.PurchaseLimit)
	}
	return f
}

func (m *model) take(o *order, c *claim) {
	for i, l := range o.lines {
		if s := m.skus[l.sku]; s != nil {
			o.lines[i].product, o.lines[i].unlimited = s.product, s.unlimited
		}
	}
	if c != nil {
		if c.usedBy, o.claim = o, c; c.madeByOrder {
			m.claims = append(m.claims, c)
		}
	}
}

// worth returns what an offer takes off an order, and what each line weighs in that.
func (m *model) worth(o *order, by offer) (off int64, weights []int64, f faults) {
	var eligible int64
	for _, l := range o.lines {
		weight := only(l.discount > 0 || m.skus[l.sku] != nil && !m.skus[l.sku].fullPrice, l.amount())
		weights, eligible = append(weights, weight), eligible+weight
	}
	if eligible < by.minimum {
		return 0, weights, faults{wire.CouponMinimum}
	}
	off, _ = fraction(eligible, by.percent, 100)
	if off += by.amount; by.cap > 0 {
		off = min(off, by.cap)
	}
	return min(off, eligible), weights, nil
}

// covers reports whether a claim gives the discount that the order has so far.
func (m *model) covers(o *order, c *claim) bool {
	off, _, _ := m.worth(o, c.offer)
	return off >= o.discount()
}

func (m *model) discount(o *order, by offer) faults {
	off, weights, f := m.worth(o, by)
	for i, part := range apportion(off, weights) {
		o.lines[i].discount = part
	}
	f.when(f == nil && off == 0, wire.CouponNotApplicable)
	return f
}

func (m *model) place(id int64, r wire.OrderRequest) faults {
	o := &order{id: id, placed: m.now, member: r.Member, code: r.Coupon, status: wire.Confirmed, paid: true}
	if r.HoldSeconds != nil {
		o.status, o.paid, o.deadline = wire.Held, false, m.now+*r.HoldSeconds*second
	}
	for _, sent := range r.Lines {
		l := line{sku: sent.SKU, quantity: *sent.Quantity}
		if s := m.skus[l.sku]; s != nil {
			l.price = s.price
		} else if l.sku == "" {
			l.price = *sent.UnitPrice
		}
		o.lines = append(o.lines, l)
	}
	f := m.stockFaults(o)
	var c *claim
	if o.code != "" {
		var refused faults
		if c, refused = m.claimFor(o); refused == nil {
			refused = m.discount(o, c.offer)
		}
		f = append(f, refused...)
	}
	points := r.Points + only(r.PayInPoints, o.total())
	f.when(r.ExpectedTotal != nil && *r.ExpectedTotal != o.total(), wire.TotalChanged)
	f.when(points > o.total(), wire.PointsExceedTotal)
	f.when(points > m.balance(o.member), wire.InsufficientPoints)
	if f != nil {
		return f
	}
	var weights []int64
	for _, l := range o.lines {
		weights = append(weights, l.amount()-l.discount)
	}
	for i, part := range apportion(points, weights) {
		o.lines[i].points = part
	}
	m.take(o, c)
	m.orders = append(m.orders, o)
	return nil
}

func (m *model) late(o *order) bool {
	return o.status == wire.Expired || o.status == wire.Held && m.now >= o.deadline
}

// standing returns what refuses a command that the order's status does not allow.
func (m *model) standing(o *order) faults {
	switch {
	case m.late(o):
		return faults{wire.OrderExpired}
	case o.status == wire.Held:
		return faults{wire.OrderNotConfirmed}
	case o.status == wire.Cancelled:
		return faults{wire.OrderCancelled}
	}
	return faults{wire.OrderConfirmed}
}

func (m *model) confirm(o *order, reacquire bool, payment string) faults {
	switch {
	case o.status == wire.Cancelled, m.late(o) && !reacquire:
		return m.standing(o)
	case o.paid && payment != "" && o.payment != "" && payment != o.payment:
		return faults{wire.PaymentMismatch}
	case o.paid:
		return nil
	case o.status == wire.Expired:
		var c *claim
		var refused faults
		if o.code != "" {
			c, refused = m.claimFor(o)
		}
		if refused != nil || m.stockFaults(o) != nil || sum(o.lines, func(l line) int64 { return l.points }) > m.balance(o.member) {
			return faults{wire.OrderExpired}
		}
		m.take(o, c)
	}
	o.status, o.paid, o.deadline, o.payment = wire.Confirmed, true, 0, payment
	return nil
}

func (m *model) extend(o *order, seconds int64) faults {
	if o.status != wire.Held || m.late(o) {
		return m.standing(o)
	}
	o.deadline = m.now + seconds*second
	return nil
}

func (m *model) end(o *order, cause wire.Cause) faults {
	switch {
	case m.late(o) && cause != wire.ByCancel:
		m.close(o, wire.Expired)
	case cause == wire.ByExpiry, o.status == wire.Cancelled:
	case cause == wire.ByRelease && o.paid:
		return faults{wire.OrderConfirmed}
	case o.status != wire.Refunded:
		for i, l := range o.lines {
			rest := only(o.paid, l.quantity-l.refunded)
			o.lines[i].refunded, o.lines[i].restocked = l.refunded+rest, l.restocked+rest
		}
		o.deadline = 0
		m.close(o, wire.Cancelled)
	}
	return nil
}

func (m *model) refund(o *order, returns []wire.RefundLineRequest) faults {
	if !o.paid || o.status == wire.Cancelled {
		return m.standing(o)
	}
	lines := slices.Clone(o.lines)
	for _, r := range returns {
		l := &lines[r.Line-1]
		if l.refunded, l.restocked = l.refunded+r.Quantity, l.restocked+only(*r.Restock, r.Quantity); l.refunded > l.quantity {
			return faults{wire.RefundExceedsOrder}
		}
	}
	if o.lines = lines; sum(lines, func(l line) int64 { return l.quantity - l.refunded }) == 0 {
		m.close(o, wire.Refunded)
	}
	if !slices.ContainsFunc(lines, func(l line) bool { return l.discount > 0 && l.refunded < l.quantity }) {
		m.freeClaim(o)
	}
	return nil
}

func (m *model) close(o *order, status wire.OrderStatus) {
	o.status = status
	m.freeClaim(o)
}

// freeClaim frees the claim that an order uses, or undoes the one that it made.
func (m *model) freeClaim(o *order) {
	m.claims = slices.DeleteFunc(m.claims, func(c *claim) bool { return c.usedBy == o && c.madeByOrder })
	for _, c := range m.claims {
		if c.usedBy == o {
			c.usedBy = nil
		}
	}
}
