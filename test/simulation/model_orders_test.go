package simulation

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

const second = 1_000_000

// stockFaults judges an order that has no units now, and brings what it says of its SKUs up to date.
func (m *model) stockFaults(o *order) faults {
	f := m.locationFaults(o.locations...)
	f.when(m.lacksStock(o), wire.OutOfStock)
	var items []part
	for i := range o.lines {
		l := &o.lines[i]
		l.part, l.components = m.describe(l.part), slices.Clone(l.components)
		for j, p := range l.components {
			l.components[j] = m.describe(p)
		}
		for _, p := range l.parts() {
			f.when(m.skus[p.sku] != nil && m.skus[p.sku].components != nil, wire.OutOfStock) // it has become a bundle since
		}
		for _, p := range l.items() {
			p.each *= l.quantity
			items = append(items, p)
		}
	}
	over := func(by limit, counts func(part) bool) bool {
		if by.most == 0 || o.placed < by.since {
			return false
		}
		bought := m.taken(func(earlier *order, p part) bool {
			return earlier.member == o.member && earlier.placed >= by.since && counts(p)
		}, line.items)
		return bought+sum(items, func(p part) int64 { return only(counts(p), p.each) }) > by.most
	}
	for _, item := range items {
		s := m.skus[item.sku]
		if s == nil {
			f = append(f, wire.UnknownSKU)
			continue
		}
		p := m.products[s.product]
		f.when(s.paused || p.paused || !m.within(s.opens, s.closes), wire.NotForSale)
		f.when(over(s.limit, func(other part) bool { return other.sku == item.sku }), wire.PurchaseLimit)
		f.when(over(p.limit, func(other part) bool { return other.product == s.product }), wire.PurchaseLimit)
	}
	return f
}

// describe adds what the catalog says of a part now.
func (m *model) describe(p part) part {
	if s := m.skus[p.sku]; s != nil {
		p.product, p.unlimited = s.product, s.unlimited
	}
	return p
}

func (m *model) take(o *order, c *claim) {
	m.allocate(o)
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
	o := &order{id: id, placed: m.now, confirmed: m.now, locations: r.Locations, member: r.Member, code: r.Coupon, status: wire.Confirmed, paid: true}
	if r.HoldSeconds != nil {
		o.status, o.paid, o.deadline = wire.Held, false, m.now+*r.HoldSeconds*second
	}
	for _, sent := range r.Lines {
		l := line{part: part{sku: sent.SKU, each: 1}, quantity: *sent.Quantity}
		if s := m.skus[l.sku]; s != nil {
			l.price, l.components = s.price, s.components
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
	o.status, o.paid, o.confirmed, o.deadline, o.payment = wire.Confirmed, true, m.now, 0, payment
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
	case o.status == wire.Refunded:
	case o.hasShipment():
		return faults{wire.OrderShipped}
	default:
		for i, l := range o.lines {
			m.takeBack(o, &o.lines[i], only(o.paid, l.left()), false, true, "")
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
	var f faults
	lines, wereShipped := slices.Clone(o.lines), make([]int64, len(returns))
	for i, r := range returns {
		l := &lines[r.Line-1]
		if wereShipped[i] = min(r.Quantity, l.out()); r.Shipped != nil && l.sku != "" {
			wereShipped[i] = only(*r.Shipped, r.Quantity)
		}
		f = append(f, m.locationFaults(r.Location)...)
		f.when(r.Shipped == nil && l.out() > 0 && l.left() > 0 && r.Quantity < l.out()+l.left(), wire.InvalidRequest)
		f.when(wereShipped[i] > l.out() || r.Quantity-wereShipped[i] > l.left(), wire.RefundExceedsOrder)
		l.refunded, l.returned = l.refunded+r.Quantity, l.returned+wereShipped[i]
	}
	if f != nil {
		return f
	}
	for i, r := range returns {
		m.takeBack(o, &o.lines[r.Line-1], wereShipped[i], true, *r.Restock, r.Location)
		m.takeBack(o, &o.lines[r.Line-1], r.Quantity-wereShipped[i], false, *r.Restock, r.Location)
	}
	if sum(lines, func(l line) int64 { return l.quantity - l.refunded }) == 0 {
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
