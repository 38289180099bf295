//go:build unix

package torture

import "github.com/stockade/stockade/wire"

type lineState struct {
	sku                                         int
	quantity, price, discount, points, refunded int64
}

func (l lineState) amount() int64 { return l.quantity * l.price }

type orderState struct {
	status   wire.OrderStatus
	version  int64
	deadline instant
	member   int
	// lines past the last have no quantity.
	lines            [maxLines]lineState
	coupon, ownClaim bool

	refundedPoints, refundedAmount int64
}

func (o *orderState) totals() (t wire.Totals) {
	for _, line := range o.lines {
		t.Subtotal += line.amount()
		t.Discount += line.discount
		t.Points += line.points
	}
	t.Total = t.Subtotal - t.Discount
	t.AmountDue = t.Total - t.Points
	return t
}

func (o *orderState) units() (units [skuCount]int64) {
	for _, line := range o.lines {
		if line.sku != charge {
			units[line.sku] += line.quantity
		}
	}
	return units
}

func (o *orderState) become(status wire.OrderStatus) {
	o.status = status
	o.version++
}

func (o *orderState) shownAs(got *wire.Order) bool {
	if got == nil || got.Status != o.status || got.Version != o.version || got.Totals != o.totals() ||
		got.RefundedPoints != o.refundedPoints || got.RefundedAmount != o.refundedAmount || len(got.Lines) > maxLines {
		return false
	}
	var lines [maxLines]lineState
	for i, l := range got.Lines {
		lines[i] = lineState{o.lines[i].sku, l.Quantity, l.UnitPrice, l.Discount, l.Points, l.RefundedQuantity}
	}
	return lines == o.lines
}

// apportion rounds each part down, and hands out the rest one by one to the largest remainder.
func apportion(total int64, weights [maxLines]int64) (parts [maxLines]int64) {
	var sum int64
	for _, weight := range weights {
		sum += weight
	}
	if sum == 0 {
		return parts
	}
	left := total
	for i, weight := range weights {
		parts[i] = total * weight / sum
		left -= parts[i]
	}
	for ; left > 0; left-- {
		owed, most := func(i int) int64 { return total*weights[i] - parts[i]*sum }, 0
		for i := range parts {
			if owed(i) > owed(most) {
				most = i
			}
		}
		parts[most]++
	}
	return parts
}

// price returns the order that the cart would make.
func (s *state) price(p place) orderState {
	o := orderState{member: p.member, coupon: p.coupon}
	var weights [maxLines]int64
	var discountable int64
	for i, item := range p.items {
		line := lineState{sku: item.sku, quantity: item.quantity, price: chargePrice}
		if item.sku != charge {
			line.price = s.skus[item.sku].value
		}
		if p.coupon && item.sku != charge && item.sku != unlimitedSKU {
			weights[i] = line.amount()
			discountable += line.amount()
		}
		o.lines[i] = line
	}
	for i, part := range apportion(discountable*s.percentOff/100, weights) {
		o.lines[i].discount = part
		weights[i] = o.lines[i].amount() - part
	}
	points := min(p.points, o.totals().Total)
	if p.payInPoints {
		points = o.totals().Total
	}
	for i, part := range apportion(points, weights) {
		o.lines[i].points = part
	}
	return o
}

// take gives an order its stock, coupon and points, on hold.
func (s *state) take(o *orderState, c *call, v *verdict) {
	member := &s.members[o.member]
	var owned int64
	for i, units := range o.units() {
		member.units[i] += units
		owned += member.units[i]
		if units == 0 {
			continue
		}
		v.must(s.skus[i].paused || s.product.paused, wire.NotForSale)
		v.must(i == 0 && s.skuLimit > 0 && member.units[i] > s.skuLimit, wire.PurchaseLimit)
		if i != unlimitedSKU {
			s.needStock(c, v, i, units)
			s.skus[i].available -= units
			s.skus[i].held += units
		}
	}
	v.must(s.productLimit > 0 && owned > s.productLimit, wire.PurchaseLimit)

	if o.coupon {
		v.must(s.coupon.paused, wire.CouponNotValid)
		if o.ownClaim = member.unused == 0; o.ownClaim {
			v.must(!s.claimOnOrder, wire.CouponNotHeld)
			s.claim(v, member)
		} else {
			member.unused--
		}
		s.used++
	}
	points := o.totals().Points
	v.must(points > member.balance, wire.InsufficientPoints)
	member.balance -= points
	member.held += points
}

// sell turns what an order has on hold into a sale.
func (s *state) sell(o *orderState) {
	for i, units := range o.units() {
		if sku := &s.skus[i]; i == unlimitedSKU {
			sku.unlimited += units
		} else {
			sku.held -= units
			sku.sold += units
		}
	}
	s.members[o.member].held -= o.totals().Points
	o.become(wire.Confirmed)
}

// drop gives back what an order has on hold.
func (s *state) drop(o *orderState, status wire.OrderStatus) {
	member := &s.members[o.member]
	for i, units := range o.units() {
		member.units[i] -= units
		if i != unlimitedSKU {
			s.skus[i].held -= units
			s.skus[i].available += units
		}
	}
	member.held -= o.totals().Points
	member.balance += o.totals().Points
	s.end(o, status)
}

// repay takes back sold units of one line.
func (s *state) repay(o *orderState, index int, units int64, restock bool) (points, amount int64) {
	line, member := &o.lines[index], &s.members[o.member]
	if units == 0 {
		return 0, 0
	}
	part := func(paid int64) int64 {
		return paid*(line.refunded+units)/line.quantity - paid*line.refunded/line.quantity
	}
	points, amount = part(line.points), part(line.amount()-line.discount-line.points)
	line.refunded += units
	o.refundedPoints += points
	o.refundedAmount += amount
	member.balance += points
	if restock && line.sku != charge {
		member.units[line.sku] -= units
		if sku := &s.skus[line.sku]; line.sku == unlimitedSKU {
			sku.unlimited -= units
		} else {
			sku.sold -= units
			sku.available += units
		}
	}
	return points, amount
}

// end closes an order that is wholly undone, which gives its coupon back.
func (s *state) end(o *orderState, status wire.OrderStatus) {
	o.become(status)
	if !o.coupon {
		return
	}
	s.used--
	if member := &s.members[o.member]; o.ownClaim {
		member.claims--
		s.claimed--
	} else {
		member.unused++
	}
}

// needLive refuses an order that was cancelled or is past its deadline.
func (o *orderState) needLive(c *call, v *verdict) {
	v.must(o.status == wire.Cancelled, wire.OrderCancelled)
	v.must(o.status == wire.Expired || o.surelyOverdue(c), wire.OrderExpired)
	v.may(o.status == wire.Held && c.end >= o.deadline-clockSlack, wire.OrderExpired)
}

func (o *orderState) surelyOverdue(c *call) bool {
	return o.status == wire.Held && c.start-clockSlack >= o.deadline
}

func (o *orderState) paid() bool { return o.status == wire.Confirmed || o.status == wire.Refunded }
