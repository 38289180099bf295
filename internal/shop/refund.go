package shop

import (
	"fmt"

	"github.com/stockade/stockade/wire"
)

// Refund is what a return, or the cancellation of a confirmed order, gave back.
type Refund struct {
	ID     ID
	Order  ID
	Member string
	Cause  wire.Cause
	Points int64
	Amount int64
	Reason string
	Lines  []RefundLine
}

// SaveTo implements Row.
func (r *Refund) SaveTo(to Writer) { to.AddRefund(r) }

// RefundLine is one line's part of a refund.
type RefundLine struct {
	Line     int64 `json:"line"`
	Quantity int64 `json:"quantity"`
	Restock  bool  `json:"restock"`
	Points   int64 `json:"points"`
	Amount   int64 `json:"amount"`
}

// Resource returns the refund as users see it.
func (r *Refund) Resource() wire.Refund {
	refund := wire.Refund{
		ID: KindRefund.Format(r.ID), Order: KindOrder.Format(r.Order), Member: r.Member, Kind: r.Cause,
		Points: r.Points, Amount: r.Amount, Reason: r.Reason, CreatedAt: r.ID.Time().UTC(),
	}
	for _, line := range r.Lines {
		refund.Lines = append(refund.Lines, wire.RefundLine(line))
	}
	return refund
}

// repay books the returns on the order, and works out their stored shares: points as points, and
// money as money.
func (o *Order) repay(returns []RefundLine, cause wire.Cause, reason string, env Env) *Refund {
	refund := &Refund{ID: env.ID, Order: o.ID, Member: o.Member, Cause: cause, Reason: reason}
	for _, r := range returns {
		line := &o.Lines[r.Line-1]
		r.Points = repaid(line.Points, line.Quantity, line.Refunded, r.Quantity)
		r.Amount = repaid(line.amount()-line.Discount-line.Points, line.Quantity, line.Refunded, r.Quantity)
		line.Refunded += r.Quantity
		if r.Restock {
			line.Restocked += r.Quantity
		}
		refund.Points += r.Points
		refund.Amount += r.Amount
		refund.Lines = append(refund.Lines, r)
	}
	o.RefundedPoints += refund.Points
	o.RefundedAmount += refund.Amount
	return refund
}

// RefundOrder returns some units of a confirmed order.
type RefundOrder struct {
	id      ID
	returns []RefundLine
	reason  string
}

// NewRefundOrder validates a refund. A line may appear twice, to restock only some of its units.
func NewRefundOrder(id ID, r wire.RefundRequest) (*RefundOrder, error) {
	var c check
	c.text("reason", r.Reason, wire.MaxTextChars)
	if c.lineCount(len(r.Lines)); c.refusal != nil {
		return nil, c.refusal
	}
	refund := &RefundOrder{id: id, reason: r.Reason}
	for i, line := range r.Lines {
		c.between("line", line.Line, 1, wire.MaxLines)
		c.between("quantity", line.Quantity, 1, wire.MaxUnits)
		if line.Restock == nil {
			c.fail("restock", "is required: true if the units can be sold again")
		}
		if c.refusal != nil {
			c.within(fmt.Sprintf("lines[%d]", i))
			return nil, c.refusal
		}
		refund.returns = append(refund.returns, RefundLine{Line: line.Line, Quantity: line.Quantity, Restock: *line.Restock})
	}
	return refund, nil
}

// Needs implements Command.
func (r *RefundOrder) Needs(v View) {
	if order := v.Order(r.id); order != nil && order.Status == wire.Confirmed {
		needUndo(v, order)
	}
}

// Decide implements Command.
func (r *RefundOrder) Decide(v View, env Env) (*Changes, *Refusal) {
	order, refusal := findOrder(v, r.id)
	if refusal != nil {
		return nil, refusal
	}
	if order.Status != wire.Confirmed && order.Status != wire.Refunded {
		return nil, order.refuseStatus(env.Now)
	}
	if refusal := r.checkUnits(order); refusal != nil {
		return nil, refusal
	}
	changes, refusal := giveBack(v, order, r.returns, wire.ByRefund, r.reason, env)
	if refusal != nil {
		return nil, refusal
	}
	for refund := range RowsOf[*Refund](changes) {
		changes.Result, changes.Made = refund, Ref{KindRefund, KindRefund.Format(refund.ID)}
	}
	return changes, nil
}

func (r *RefundOrder) checkUnits(order *Order) *Refusal {
	wanted := make([]int64, len(order.Lines))
	for i, returned := range r.returns {
		if returned.Line > int64(len(order.Lines)) {
			return wire.Invalidf(fmt.Sprintf("lines[%d].line", i), "is %d, and the order has %d lines", returned.Line, len(order.Lines))
		}
		index := returned.Line - 1
		wanted[index] += returned.Quantity
		if left := order.Lines[index].Quantity - order.Lines[index].Refunded; wanted[index] > left {
			refusal := wire.Problemf(wire.RefundExceedsOrder, "Line %d has %d units left to refund, and %d are wanted.", returned.Line, left, wanted[index])
			refusal.Field, refusal.Wanted, refusal.Available = fmt.Sprintf("lines[%d].quantity", i), &wanted[index], &left
			return refusal
		}
	}
	return nil
}
