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
	// Shipped says that the units had been shipped, and Location is where they were restocked, if the request named one.
	Shipped  bool   `json:"shipped,omitzero"`
	Location string `json:"location,omitzero"`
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

// repay books a return on the order and its refund, and works out its stored shares: points as points,
// and money as money.
func (o *Order) repay(refund *Refund, r RefundLine) {
	line := &o.Lines[r.Line-1]
	r.Points = repaid(line.Points, line.Quantity, line.Refunded, r.Quantity)
	r.Amount = repaid(line.amount()-line.Discount-line.Points, line.Quantity, line.Refunded, r.Quantity)
	line.Refunded += r.Quantity
	if r.Restock {
		line.Restocked += r.Quantity
	} else if line.SKU != "" {
		line.Lost += r.Quantity
	}
	if r.Shipped {
		line.Returned += r.Quantity
	}
	refund.Points, o.RefundedPoints = refund.Points+r.Points, o.RefundedPoints+r.Points
	refund.Amount, o.RefundedAmount = refund.Amount+r.Amount, o.RefundedAmount+r.Amount
	refund.Lines = append(refund.Lines, r)
}

// RefundOrder returns some units of a confirmed order.
type RefundOrder struct {
	id     ID
	lines  []wire.RefundLineRequest
	reason string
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
		} else if line.Location = c.location("location", line.Location); line.Location != "" && !*line.Restock {
			c.fail("location", "is where units are restocked, and these are not")
		}
		if c.refusal != nil {
			c.within(fmt.Sprintf("lines[%d]", i))
			return nil, c.refusal
		}
		refund.lines = append(refund.lines, line)
	}
	return refund, nil
}

// Needs implements Command.
func (r *RefundOrder) Needs(v View) {
	if order := v.Order(r.id); order != nil && order.Status == wire.Confirmed {
		needUndo(v, order)
		for _, line := range r.lines {
			_ = checkLocation(v, line.Location)
		}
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
	returns, refusal := r.returns(v, order)
	if refusal != nil {
		return nil, refusal
	}
	changes, refusal := giveBack(v, order, returns, wire.ByRefund, r.reason, env)
	if refusal != nil {
		return nil, refusal
	}
	for refund := range RowsOf[*Refund](changes) {
		changes.Result, changes.Made = refund, Ref{KindRefund, KindRefund.Format(refund.ID)}
	}
	return changes, nil
}

// returns says of each unit whether it had been shipped.
func (r *RefundOrder) returns(v View, order *Order) (returns []RefundLine, refusal *Refusal) {
	type units struct{ open, out int64 }
	taken := make([]units, len(order.Lines))
	for i, sent := range r.lines {
		if refusal := order.checkLineNumber(i, sent.Line); refusal != nil {
			return nil, refusal
		}
		line, sum := &order.Lines[sent.Line-1], &taken[sent.Line-1]
		open, out := line.open()-sum.open, line.out()-sum.out
		shipped := min(out, sent.Quantity)
		switch {
		case sent.Quantity > open+out:
			return nil, exceedsLine(wire.RefundExceedsOrder, i, sent.Line, "left to refund", line.open()+line.out(), sum.open+sum.out+sent.Quantity)
		case line.SKU == "": // a charge is never shipped, whatever is said of it
		case sent.Shipped == nil && open > 0 && out > 0 && sent.Quantity < open+out:
			return nil, wire.Invalidf(fmt.Sprintf("lines[%d].shipped", i), "is required, because line %d has %d shipped units and %d unshipped", sent.Line, out, open)
		case sent.Shipped == nil:
		case *sent.Shipped && sent.Quantity > out:
			return nil, exceedsLine(wire.RefundExceedsOrder, i, sent.Line, "shipped and not refunded", line.out(), sum.out+sent.Quantity)
		case !*sent.Shipped && sent.Quantity > open:
			return nil, exceedsLine(wire.RefundExceedsOrder, i, sent.Line, "neither shipped nor refunded", line.open(), sum.open+sent.Quantity)
		case !*sent.Shipped:
			shipped = 0
		}
		if refusal := checkLocation(v, sent.Location); refusal != nil {
			return nil, refusal
		}
		sum.open, sum.out = sum.open+sent.Quantity-shipped, sum.out+shipped
		for _, part := range [...]RefundLine{{Quantity: shipped, Shipped: true}, {Quantity: sent.Quantity - shipped}} {
			if part.Line, part.Restock, part.Location = sent.Line, *sent.Restock, sent.Location; part.Quantity > 0 {
				returns = append(returns, part)
			}
		}
	}
	return returns, nil
}
