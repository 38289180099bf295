package audit

import (
	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

type refundLine struct {
	Line     int64 `json:"line"`
	Quantity int64 `json:"quantity"`
	Restock  bool  `json:"restock"`
	Shipped  bool  `json:"shipped"`
	Points   int64 `json:"points"`
	Amount   int64 `json:"amount"`
}

func newRefundBook(kind, what string) *book {
	return &book{kind: "refund." + kind, of: ofOrder, text: "line {n} of {order} by {member} has {stored} " + what + ", and its refunds add up to {derived}"}
}

var (
	refundedUnits  = newRefundBook("quantity", "units refunded")
	restockedUnits = newRefundBook("restock", "units restocked")
	returnedUnits  = newRefundBook("shipped", "shipped units refunded")
	refundedPoints = newRefundBook("points", "points due back")
	refundedAmount = newRefundBook("amount", "due back in money")
)

// postReturns records what an order says has come back, and what that is worth by its stored shares.
func (a *auditor) postReturns(o *order) {
	var allPoints, allAmount int64
	for i, l := range o.lines {
		if l.Refunded == 0 {
			continue
		}
		points := portion(l.Points, l.Refunded, l.Quantity)
		amount := portion(l.Quantity*l.Price-l.Discount-l.Points, l.Refunded, l.Quantity)
		postReturn(a.stored, o.id, o.member, refundLine{Line: int64(i + 1), Quantity: l.Refunded, Points: points, Amount: amount}, l.Restocked, l.Returned)
		allPoints, allAmount = allPoints+points, allAmount+amount
	}
	a.compare(o, "refunded_points", o.refundedPoints, allPoints)
	a.compare(o, "refunded_amount", o.refundedAmount, allAmount)
}

func postReturn(side func(account, int64), order int64, member string, l refundLine, restocked, returned int64) {
	in := func(b *book) account { return account{book: b, member: member, order: order, n: l.Line} }
	side(in(refundedUnits), l.Quantity)
	side(in(restockedUnits), restocked)
	side(in(returnedUnits), returned)
	side(in(refundedPoints), l.Points)
	side(in(refundedAmount), l.Amount)
}

func (a *auditor) postRefunds() error {
	var lines []refundLine
	return a.scan("refunds", "id, order_id, member_id, points, amount, line_items", func(row db.Row) {
		id := "refund " + shown(refundPrefix, row.Int(0)) + " of order " + shown(orderPrefix, row.Int(1))
		if json.Unmarshal(row.Bytes(5), &lines) != nil || len(lines) == 0 {
			a.fault(subject{}, "refund.lines", "%s has no readable lines", id)
			return
		}
		var points, amount int64
		for _, l := range lines {
			var restocked, returned int64
			if l.Restock {
				restocked = l.Quantity
			}
			if l.Shipped {
				returned = l.Quantity
			}
			postReturn(a.derived, row.Int(1), row.Text(2), l, restocked, returned)
			points, amount = points+l.Points, amount+l.Amount
		}
		if points != row.Int(3) || amount != row.Int(4) {
			a.fault(subject{}, "refund.total", "%s has %d points and the amount %d, and its lines add up to %d and %d", id, row.Int(3), row.Int(4), points, amount)
		}
	})
}
