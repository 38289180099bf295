package shop

import (
	"encoding/json"
	"slices"

	"github.com/stockade/stockade/wire"
)

// Order is a placed order. It records everything that undoing it needs, so that later edits of the
// catalog cannot change what comes back.
type Order struct {
	ID          ID
	Member      string
	Status      wire.OrderStatus
	ExpiresAt   Time
	ConfirmedAt Time

	Subtotal       int64
	Discount       int64
	Points         int64
	RefundedPoints int64
	RefundedAmount int64

	// Coupon is the code as its coupon spells it.
	Coupon string
	// Claim is 0 once a refund has given it back, if the order still has other units.
	Claim ID
	// Limited says that the order came under a limit per member. It tells the audit whose counts to check.
	Limited bool

	Reference        string
	PaymentReference string
	Metadata         string
	// Locations are those that the order may take from, if it named them.
	Locations []string
	Lines     []Line
	Versioned
}

// RowKey implements Changeable.
func (o *Order) RowKey() ID { return o.ID }

// SaveTo implements Row.
func (o *Order) SaveTo(to Writer) { to.PutOrder(o) }

func (o *Order) total() int64 { return o.Subtotal - o.Discount }

func (o *Order) couponMember() CouponMember {
	return CouponMember{Coupon: Fold(o.Coupon), Member: o.Member}
}

func (o *Order) overdue(now Time) bool { return o.Status == wire.Held && o.ExpiresAt.passed(now) }

// unitsKept returns how many of the line's units are held or sold.
func (o *Order) unitsKept(line *Line) int64 {
	if o.Status != wire.Held && o.ConfirmedAt == 0 {
		return 0
	}
	return line.Quantity - line.Restocked
}

// Resource returns the order as users see it.
func (o *Order) Resource() wire.Order {
	order := wire.Order{
		ID: KindOrder.Format(o.ID), Member: o.Member, Status: o.Status, Version: o.Version,
		CreatedAt: o.ID.Time().UTC(), ExpiresAt: o.ExpiresAt.optional(), ConfirmedAt: o.ConfirmedAt.optional(),
		Totals:         wire.Totals{Subtotal: o.Subtotal, Discount: o.Discount, Total: o.total(), Points: o.Points, AmountDue: o.total() - o.Points},
		RefundedPoints: o.RefundedPoints, RefundedAmount: o.RefundedAmount,
		Coupon: o.Coupon, Reference: o.Reference, PaymentReference: o.PaymentReference,
		Locations: o.Locations, Lines: make([]wire.Line, len(o.Lines)),
	}
	allocations := make([]wire.Allocation, 0, len(o.Lines))
	if o.Metadata != "" {
		order.Metadata = json.RawMessage(o.Metadata)
	}
	for i := range o.Lines {
		line := &o.Lines[i]
		order.Lines[i] = wire.Line{
			Line: i + 1, Name: line.Name, Quantity: line.Quantity, UnitPrice: line.UnitPrice,
			Discount: line.Discount, Points: line.Points, RefundedQuantity: line.Refunded, ShippedQuantity: line.Shipped, Metadata: line.Metadata,
		}
		if line.SKU != "" {
			order.Lines[i].SKU = &line.SKU
		}
		first := len(allocations)
		for a := range line.allocated() {
			allocations = append(allocations, a.resource(line.SKU))
		}
		if len(allocations) > first {
			order.Lines[i].Allocations = slices.Clip(allocations[first:])
		}
	}
	return order
}

// changedWithLines is changed, for a command that also writes to the lines.
func changedWithLines(old *Order) *Order {
	order := changed(old)
	order.Lines = slices.Clone(old.Lines)
	return order
}

// record writes the order as the command's result, and announces it before what followed from it.
func (c *Changes) record(order *Order, event wire.EventType) {
	put(c, order.ID, order)
	c.Result = order
	c.Events = slices.Insert(c.Events, 0, Event{Type: event, Data: new(order.Resource())})
}
