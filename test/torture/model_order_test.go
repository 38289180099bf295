//go:build unix

package torture

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/wire"
)

type lineState struct {
	sku                                         int
	quantity, price, discount, points, refunded int64
	// returned is the shipped units that were refunded.
	shipped, returned int64
	from              [stockedSKUs]allocations
}

func (l lineState) amount() int64 { return l.quantity * l.price }

// out and open count as an allocation's do.
func (l lineState) out() int64  { return l.shipped - l.returned }
func (l lineState) open() int64 { return l.quantity - l.refunded - l.out() }

// units returns what so many units of the line come to, of its SKU and of a bundle's components.
func (l lineState) units(quantity int64) (units [skuCount]int64) {
	for sku, each := range takes(l.sku) {
		units[sku] = each * quantity
	}
	if l.sku != charge {
		units[l.sku] = quantity
	}
	return units
}

func (l lineState) shownAs(got wire.Line) bool {
	var unshown [stockedSKUs][locationCount]int64
	for sku, all := range l.from {
		for _, a := range all {
			unshown[sku][a.location] += a.quantity
		}
	}
	for _, a := range got.Allocations {
		unshown[skuNumber(allocatedSKU(got, a))][slices.Index(locationIDs[:], a.Location)] -= a.Quantity
	}
	return unshown == [stockedSKUs][locationCount]int64{} &&
		l == lineState{l.sku, got.Quantity, got.UnitPrice, got.Discount, got.Points, got.RefundedQuantity, got.ShippedQuantity, l.returned, l.from}
}

func allocatedSKU(line wire.Line, a wire.Allocation) string { return cmp.Or(a.SKU, *line.SKU) }

// choice is the locations that an order allows.
type choice int

const (
	byPriority choice = iota
	eastFirst
	eastOnly
)

func (c choice) locations() []int {
	return [...][]int{byPriority: {home, east}, eastFirst: {east, home}, eastOnly: {east}}[c]
}

type orderState struct {
	status   wire.OrderStatus
	version  int64
	deadline instant
	member   int
	choice   choice
	payment  string
	// lines past the last have no quantity.
	lines [maxLines]lineState
	// coupon is unset once the coupon has come back from a sale.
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
		for sku, n := range line.units(line.quantity) {
			units[sku] += n
		}
	}
	return units
}

func (o *orderState) become(status wire.OrderStatus) {
	o.status = status
	o.version++
}

func (o *orderState) shownAs(got *wire.Order) bool {
	if got == nil || got.Status != o.status || got.Version != o.version || got.Totals != o.totals() || got.PaymentReference != o.payment ||
		got.RefundedPoints != o.refundedPoints || got.RefundedAmount != o.refundedAmount || len(got.Lines) > maxLines {
		return false
	}
	for i, line := range o.lines {
		if i < len(got.Lines) && !line.shownAs(got.Lines[i]) || i >= len(got.Lines) && line.quantity > 0 {
			return false
		}
	}
	return true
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
	o := orderState{member: p.member, choice: p.choice, coupon: p.coupon}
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
		if i != bundleSKU {
			owned += member.units[i]
		}
		if units == 0 {
			continue
		}
		v.must(s.skus[i].paused || s.product.paused, wire.NotForSale)
		v.must(i == plainSKU && s.skuLimit > 0 && member.units[i] > s.skuLimit, wire.PurchaseLimit)
		if i < stockedSKUs {
			s.needStock(c, v, i, units, func(sku skuState) int64 { return sku.room(o.choice.locations(), s.backorderLimit) })
		}
	}
	s.allocate(o)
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
	s.skus[unlimitedSKU].unlimited += o.units()[unlimitedSKU]
	s.eachAllocation(o, func(at *shelf, units int64) { at.held, at.sold = at.held-units, at.sold+units })
	s.members[o.member].held -= o.totals().Points
	o.become(wire.Confirmed)
}

// drop gives back what an order has on hold.
func (s *state) drop(o *orderState, status wire.OrderStatus) {
	member := &s.members[o.member]
	for i, units := range o.units() {
		member.units[i] -= units
	}
	s.eachAllocation(o, func(at *shelf, units int64) { at.held, at.free = at.held-units, at.free+units })
	member.held -= o.totals().Points
	member.balance += o.totals().Points
	s.end(o, status)
}

// returned says how units come back.
type returned struct {
	shipped, restock bool
	location         int
}

// repay takes back sold units of one line.
func (s *state) repay(o *orderState, index int, units int64, r returned) (points, amount int64) {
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
	if s.takeBack(line, units, r); r.shipped {
		line.returned += units
	}
	if r.restock {
		for sku, n := range line.units(units) {
			member.units[sku] -= n
		}
		s.skus[unlimitedSKU].unlimited -= line.units(units)[unlimitedSKU]
	}
	return points, amount
}

// end closes an order that is wholly undone, which gives its coupon back.
func (s *state) end(o *orderState, status wire.OrderStatus) {
	o.become(status)
	s.returnCoupon(o)
}

func (s *state) returnCoupon(o *orderState) {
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
