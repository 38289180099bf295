package shop

import (
	"cmp"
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
	Claim  ID
	// Limited marks an order that has a SKU under a limit.
	Limited bool

	Reference        string
	PaymentReference string
	Metadata         string
	Lines            []Line
	Versioned
}

// Line is a line of an order. A charge has no SKU.
type Line struct {
	SKU       string `json:"sku,omitzero"`
	Product   string `json:"product,omitzero"`
	Name      string `json:"name,omitzero"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"price"`
	Discount  int64  `json:"discount,omitzero"`
	Points    int64  `json:"points,omitzero"`
	// Unlimited says that the line took no stock.
	Unlimited bool            `json:"unlimited,omitzero"`
	Refunded  int64           `json:"refunded,omitzero"`
	Restocked int64           `json:"restocked,omitzero"`
	Metadata  json.RawMessage `json:"metadata,omitzero"`
}

func (l *Line) amount() int64 { return l.Quantity * l.UnitPrice }

func (o *Order) total() int64 { return o.Subtotal - o.Discount }

func (o *Order) holder() Holder { return Holder{Coupon: Fold(o.Coupon), Member: o.Member} }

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
		Lines: make([]wire.Line, len(o.Lines)),
	}
	if o.Metadata != "" {
		order.Metadata = json.RawMessage(o.Metadata)
	}
	for i := range o.Lines {
		line := &o.Lines[i]
		order.Lines[i] = wire.Line{
			Line: i + 1, Name: line.Name, Quantity: line.Quantity, UnitPrice: line.UnitPrice,
			Discount: line.Discount, Points: line.Points, RefundedQuantity: line.Refunded, Metadata: line.Metadata,
		}
		if line.SKU != "" {
			order.Lines[i].SKU = &line.SKU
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

// record makes the order the command's result, and announces it before what followed from it.
func (c *Changes) record(order *Order, event wire.EventType) {
	c.Order = order
	c.Events = slices.Insert(c.Events, 0, Event{Type: event, Data: new(order.Resource())})
}

// Announced returns the order as its event has it, with that JSON. An order that did not change has no event.
func (c *Changes) Announced() (order wire.Order, json string) {
	for _, event := range c.Events {
		if announced, isOrder := event.Data.(*wire.Order); isOrder {
			return *announced, event.JSON
		}
	}
	return c.Order.Resource(), ""
}

// demand is the units of one SKU over all of an order's lines.
type demand struct {
	sku       string
	units     int64
	unlimited bool
}

// demandsOf sums the units that count(line) gives by SKU, in the order of the SKUs' bytes.
func demandsOf(lines []Line, count func(index int) int64) []demand {
	demands := make([]demand, 0, len(lines))
	for i := range lines {
		if units := count(i); lines[i].SKU != "" && units > 0 {
			demands = append(demands, demand{sku: lines[i].SKU, units: units, unlimited: lines[i].Unlimited})
		}
	}
	slices.SortFunc(demands, func(a, b demand) int { return cmp.Compare(a.sku, b.sku) })
	merged := demands[:0]
	for _, d := range demands {
		if last := len(merged) - 1; last >= 0 && merged[last].sku == d.sku {
			merged[last].units += d.units
		} else {
			merged = append(merged, d)
		}
	}
	return merged
}

func allDemands(lines []Line) []demand {
	return demandsOf(lines, func(i int) int64 { return lines[i].Quantity })
}

// place says where an order's units are.
type place int

const (
	onShelf place = iota
	onHold
	withBuyer
)

// counters returns how the demand's units count while they are in a place.
func (d demand) counters(in place, sign int64) Stock {
	units := sign * d.units
	switch {
	case d.unlimited && in == withBuyer:
		return Stock{SoldUnlimited: units}
	case d.unlimited:
		return Stock{}
	case in == onShelf:
		return Stock{Available: units}
	case in == onHold:
		return Stock{Held: units}
	}
	return Stock{Sold: units}
}

// transfer moves an order's units from one place to another.
func (c *Changes) transfer(v View, order *Order, demands []demand, from, to place, cause wire.Cause) {
	c.SKUs, c.Movements = slices.Grow(c.SKUs, len(demands)), slices.Grow(c.Movements, len(demands))
	for _, d := range demands {
		delta := d.counters(from, -1)
		delta.add(d.counters(to, +1))
		c.move(v.SKU(d.sku), Movement{Cause: cause, Stock: delta, Order: order.ID})
	}
}
