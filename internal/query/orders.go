package query

import (
	"context"
	"slices"

	"github.com/stockade/stockade/internal/db"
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
	if err := r.withReference(ctx, &f, "reference", in.text("reference", by.Reference)); err != nil {
		return wire.Page[wire.Order]{}, err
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

// mostSpellings bounds a query. One that is left out is still found exactly as it was sent.
const mostSpellings = 1_000

// withReference narrows orders to those whose field has the reference, however it is spelled there.
func (r *Reader) withReference(ctx context.Context, f *filter, field, typed string) error {
	if typed == "" {
		return nil
	}
	clean := shop.CleanReference(typed)
	spellings := []string{clean, typed}
	err := r.db.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			spellings = append(spellings, row.Text(0))
			return nil
		}, "select distinct sent from reference_spellings where clean = ? and field = ? order by sent limit ?", clean, field, mostSpellings)
	})
	slices.Sort(spellings)
	// A planner uses a partial index only when the query repeats its condition.
	f.add(field + " <> ''")
	f.among(field, slices.Compact(spellings))
	return err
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
	f, err := ofOrder(by.Order)
	if err != nil {
		return wire.Page[wire.Refund]{}, err
	}
	return refunds.newestFirst(ctx, r, &f, p, by.Period, func(r *shop.Refund) shop.ID { return r.ID })
}
