package audit

import (
	"math/bits"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

const maxAmount = 1<<53 - 1

type order struct {
	id                             int64
	member, status, coupon         string
	expiresAt, confirmedAt, claim  int64
	subtotal, discount, points     int64
	refundedPoints, refundedAmount int64
	// fromSchema1 says that the order is older than the column locations, which is never null since.
	fromSchema1 bool
	lines       []line
}

const orderColumns = `id, member_id, status, coupon, expires_at, confirmed_at, claim_id,
	subtotal, discount, points, refunded_points, refunded_amount, line_items, case when locations is null then 1 else 0 end`

// read reports whether the row's lines are fit to compute with.
func (o *order) read(row db.Row) bool {
	*o = order{
		row.Int(0), row.Text(1), row.Text(2), row.Text(3), row.Int(4), row.Int(5), row.Int(6),
		row.Int(7), row.Int(8), row.Int(9), row.Int(10), row.Int(11), row.Int(13) == 1, o.lines,
	}
	if json.Unmarshal(row.Bytes(12), &o.lines) != nil || len(o.lines) == 0 {
		return false
	}
	room := int64(maxAmount)
	for _, l := range o.lines {
		if !l.hasUnitsInRange() || l.Price < 0 || l.Price > room/l.Quantity ||
			!ascending(0, l.Discount, l.Quantity*l.Price) || !ascending(0, l.Points, l.Quantity*l.Price-l.Discount) {
			return false
		}
		room -= l.Quantity * l.Price
	}
	return true
}

func ascending(numbers ...int64) bool {
	for i := 1; i < len(numbers); i++ {
		if numbers[i-1] > numbers[i] {
			return false
		}
	}
	return true
}

// portion returns amount*part/whole, rounded down, for 0 <= part <= whole.
func portion(amount, part, whole int64) int64 {
	if part == 0 {
		return 0
	}
	high, low := bits.Mul64(uint64(amount), uint64(part))
	quotient, _ := bits.Div64(high, low, uint64(whole))
	return int64(quotient)
}

func (a *auditor) postOrders() error {
	var o order
	return a.scan("orders", orderColumns, func(row db.Row) {
		if !o.read(row) {
			a.orderFault(&o, "order.lines", "has a line that is unreadable, or whose quantities or shares are out of range")
			return
		}
		a.checkAmounts(&o)
		a.checkStatus(&o)
		a.postReturns(&o)
		a.checkCoupon(&o)
		a.postShipped(&o)
		a.postGoods(&o)
		if o.status == "held" {
			a.derived(account{book: heldPoints, name: o.member}, o.points)
		}
		if o.status == "held" || o.confirmedAt != 0 {
			a.derived(account{book: pointsOfOrder, name: o.member, order: o.id}, o.points-o.refundedPoints)
		}
		if o.claim != 0 && (o.status == "held" || o.status == "confirmed") {
			a.derived(account{book: claimUses, name: o.coupon, member: o.member, order: o.id, n: o.claim}, 1)
		}
	})
}

func (a *auditor) compare(o *order, field string, stored, derived int64) {
	if stored != derived {
		a.orderFault(o, "order."+field, "has %s %d, and its lines add up to %d", field, stored, derived)
	}
}

func (a *auditor) checkAmounts(o *order) {
	var subtotal, discount, points int64
	for _, l := range o.lines {
		subtotal, discount, points = subtotal+l.Quantity*l.Price, discount+l.Discount, points+l.Points
	}
	for i, l := range o.lines {
		if l.Discount > 0 && (l.SKU == "" || o.coupon == "") {
			a.orderFault(o, "order.shares", "has a discount on line %d, but that is a charge or there is no coupon", i+1)
		}
		if due := portion(points, l.Quantity*l.Price-l.Discount, subtotal-discount); !ascending(due, l.Points, due+1) {
			a.orderFault(o, "order.shares", "has %d points on line %d, whose share is %d", l.Points, i+1, due)
		}
	}
	a.compare(o, "subtotal", o.subtotal, subtotal)
	a.compare(o, "discount", o.discount, discount)
	a.compare(o, "points", o.points, points)
}

// checkCoupon makes sure that a live order has given up its claim exactly if all that the coupon discounted is
// refunded. Schema 1 kept the claim until the whole order was.
func (a *auditor) checkCoupon(o *order) {
	if o.coupon == "" || o.status != "held" && o.status != "confirmed" {
		return
	}
	undone := o.discount > 0 && !slices.ContainsFunc(o.lines, func(l line) bool { return l.Discount > 0 && l.Refunded < l.Quantity })
	switch {
	case o.claim == 0 && !undone:
		a.orderFault(o, "order.coupon", "still has its discount from coupon %q, and uses no claim", o.coupon)
	case o.claim != 0 && undone && !o.fromSchema1:
		a.orderFault(o, "order.coupon", "still uses its claim of coupon %q, though all that it discounted is refunded", o.coupon)
	}
}

func (a *auditor) checkStatus(o *order) {
	var returned, left int64
	for _, l := range o.lines {
		returned, left = returned+l.Refunded, left+l.Quantity-l.Refunded
	}
	var fits bool
	switch paid := o.confirmedAt != 0; o.status {
	case "held", "expired":
		fits = !paid && returned == 0 && o.expiresAt != 0
	case "confirmed":
		fits = paid && left > 0
	case "refunded":
		fits = paid && left == 0
	case "cancelled":
		fits = paid && left == 0 || !paid && returned == 0
	}
	if !fits {
		a.orderFault(o, "order.status", "has the status %q, which does not fit its times, or its %d units refunded and %d left", o.status, returned, left)
	}
}
