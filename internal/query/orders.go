package query

import (
	"context"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var (
	orders  = source[shop.Order, wire.Order]{"order", store.Orders.Select, store.Orders.Columns, (*shop.Order).Resource}
	refunds = source[shop.Refund, wire.Refund]{"refund", store.Refunds.Select, store.Refunds.Columns, (*shop.Refund).Resource}
)

func (s source[R, T]) getByID(ctx context.Context, r *Reader, kind shop.Kind, text string) (item T, err error) {
	id, ok := kind.Parse(text)
	if !ok {
		return item, shop.NotFound(s.name, text)
	}
	return s.get(ctx, r, "id", int64(id), text)
}

// Order returns one order.
func (r *Reader) Order(ctx context.Context, id string) (wire.Order, error) {
	return orders.getByID(ctx, r, shop.KindOrder, id)
}

// OrderFilter narrows a list of orders. Its period is of their creation.
type OrderFilter struct {
	Member    string
	Status    wire.OrderStatus
	Reference string
	Period
}

// Orders lists orders, newest first.
func (r *Reader) Orders(ctx context.Context, by OrderFilter, p Paging) (wire.Page[wire.Order], error) {
	var in input
	var f filter
	f.equal("member_id", in.optionalIdentifier("member", by.Member))
	// A planner uses a partial index only when the query repeats its condition.
	if by.Reference != "" {
		f.add("reference <> '' and reference = ?", in.text("reference", by.Reference))
	}
	switch by.Status {
	case "":
	case wire.Held, wire.Cancelled, wire.Expired, wire.Refunded, wire.Confirmed:
		if by.Status != wire.Confirmed && len(f.conditions) == 0 {
			f.add("status <> 'confirmed'")
		}
		f.equal("status", string(by.Status))
	default:
		in.err = wire.Invalidf("status", "must be held, confirmed, cancelled, expired or refunded")
	}
	if in.err != nil {
		return wire.Page[wire.Order]{}, in.err
	}
	return orders.newestFirst(ctx, r, &f, p, by.Period, func(o *shop.Order) shop.ID { return o.ID })
}

// Refund returns one refund.
func (r *Reader) Refund(ctx context.Context, id string) (wire.Refund, error) {
	return refunds.getByID(ctx, r, shop.KindRefund, id)
}

// RefundFilter narrows a list of refunds.
type RefundFilter struct {
	Order string
	Period
}

// Refunds lists refunds, newest first.
func (r *Reader) Refunds(ctx context.Context, by RefundFilter, p Paging) (wire.Page[wire.Refund], error) {
	var f filter
	if by.Order != "" {
		id, ok := shop.KindOrder.Parse(by.Order)
		if !ok {
			return wire.Page[wire.Refund]{}, wire.Invalidf("order", "is not an order's id")
		}
		f.add("order_id = ?", int64(id))
	}
	return refunds.newestFirst(ctx, r, &f, p, by.Period, func(r *shop.Refund) shop.ID { return r.ID })
}
