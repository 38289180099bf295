package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/wire"
)

type ordersView struct {
	wire.Page[wire.Order]
	Statuses []wire.OrderStatus
}

func (c *Console) ordersPage(v *visit) error {
	filter := query.OrderFilter{Status: wire.OrderStatus(v.Asked("status"))}
	wanted := v.Asked("q")
	if _, err := c.Service.Order(v.ctx, wanted); err == nil {
		return v.redirect(link("order", wanted))
	} else if !hasCode(err, wire.NotFound) {
		return err
	}
	if v.Asked("by") == "member" {
		filter.Member = wanted
	} else {
		filter.Reference = wanted
	}
	found, err := c.Service.Orders(v.ctx, filter, v.paging("cursor"))
	if err != nil {
		return err
	}
	return show(v, "orders", "Orders", ordersView{found, []wire.OrderStatus{wire.Held, wire.Confirmed, wire.Cancelled, wire.Expired, wire.Refunded}})
}

type orderView struct {
	wire.Order
	// Steps is oldest first. Older says that there are more than a page holds.
	Steps []step
	Older bool
}

// step is a shipment or a refund, in an order's story.
type step struct {
	at       time.Time
	Shipment *wire.Shipment
	Refund   *wire.Refund
}

// HasShipped reports whether it is too late to cancel the order.
func (o orderView) HasShipped() bool {
	return slices.ContainsFunc(o.Lines, func(l wire.Line) bool { return l.ShippedQuantity > 0 })
}

// WasHeld reports whether the order began as a hold.
func (o orderView) WasHeld() bool { return o.ConfirmedAt == nil || o.ConfirmedAt.After(o.CreatedAt) }

// Line returns a line by its number.
func (o orderView) Line(number int64) wire.Line { return o.Lines[number-1] }

func (c *Console) orderPage(v *visit) error {
	order, err := c.Service.Order(v.ctx, v.id())
	if err != nil {
		return err
	}
	refunds, err := c.Service.Refunds(v.ctx, query.RefundFilter{Order: order.ID}, query.Paging{})
	if err != nil {
		return err
	}
	shipments, err := c.Service.Shipments(v.ctx, order.ID, query.Period{}, query.Paging{})
	if err != nil {
		return err
	}
	data := orderView{Order: order, Older: refunds.NextCursor != nil || shipments.NextCursor != nil}
	for _, shipment := range slices.Backward(shipments.Items) {
		data.Steps = append(data.Steps, step{at: shipment.CreatedAt, Shipment: &shipment})
	}
	for _, refund := range slices.Backward(refunds.Items) {
		data.Steps = append(data.Steps, step{at: refund.CreatedAt, Refund: &refund})
	}
	slices.SortStableFunc(data.Steps, func(a, b step) int { return a.at.Compare(b.at) })
	return show(v, "order", order.ID, data)
}

// releaseHold is apart from cancelOrder, so that a page that still shows a hold cannot undo a payment.
func (c *Console) releaseHold(v *visit) error {
	_, err := c.Service.ReleaseHold(v.ctx, v.Key.ID, v.id())
	return err
}

func (c *Console) cancelOrder(v *visit) error {
	_, err := c.Service.CancelOrder(v.ctx, v.Key.ID, v.id())
	return err
}

func (c *Console) refundOrder(v *visit) error {
	order, err := c.Service.Order(v.ctx, v.id())
	if err != nil {
		return err
	}
	refund := wire.RefundRequest{Reason: v.Typed("reason")}
	for _, line := range order.Lines {
		field := fmt.Sprint("units", line.Line)
		if v.Typed(field) == "" {
			continue
		}
		units, err := v.number(field, fmt.Sprint("The units of line ", line.Line))
		if err != nil {
			return err
		}
		if units != 0 {
			returned := wire.RefundLineRequest{Line: int64(line.Line), Quantity: units, Restock: new(v.Typed(fmt.Sprint("restock", line.Line)) != "")}
			if shipped := v.Typed(fmt.Sprint("shipped", line.Line)); shipped != "" {
				returned.Shipped = new(shipped == "yes")
			}
			refund.Lines = append(refund.Lines, returned)
		}
	}
	if refund.Lines == nil {
		return wire.Problemf(wire.InvalidRequest, "Enter how many units to refund on at least one line.")
	}
	_, err = c.Service.RefundOrder(v.ctx, v.call(), order.ID, refund)
	if problem, ok := errors.AsType[*wire.Problem](err); ok && strings.HasSuffix(problem.Field, ".shipped") {
		return wire.Problemf(wire.InvalidRequest, "A line has both shipped and unshipped units. Choose which of them to refund.")
	}
	return err
}
