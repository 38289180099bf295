package sheet

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// Points are worth a minor unit each, and are exported as whole points.

func exportOrders(e *exporter) error {
	if e.Lines {
		return exportOrderLines(e)
	}
	type order = *shop.Order
	return eachCreated(e, store.Orders, 0, writer(e,
		text("id", func(o order) string { return shop.KindOrder.Format(o.ID) }),
		timestamp("created_at", func(o order) shop.Time { return o.ID.Time() }),
		timestamp("confirmed_at", func(o order) shop.Time { return o.ConfirmedAt }),
		text("status", func(o order) string { return string(o.Status) }),
		text("member", func(o order) string { return o.Member }),
		text("reference", func(o order) string { return o.Reference }),
		text("payment_reference", func(o order) string { return o.PaymentReference }),
		text("coupon", func(o order) string { return o.Coupon }),
		currencyCode[order](e),
		amount(e, "subtotal", func(o order) int64 { return o.Subtotal }),
		amount(e, "discount", func(o order) int64 { return o.Discount }),
		amount(e, "total", func(o order) int64 { return o.Subtotal - o.Discount }),
		number("points", func(o order) int64 { return o.Points }),
		amount(e, "amount_due", func(o order) int64 { return o.Subtotal - o.Discount - o.Points }),
		number("refunded_points", func(o order) int64 { return o.RefundedPoints }),
		amount(e, "refunded_amount", func(o order) int64 { return o.RefundedAmount }),
	))
}

func exportOrderLines(e *exporter) error {
	type line struct {
		order *shop.Order
		index int
		*shop.Line
		allocations []wire.Allocation
	}
	write := writer(e,
		text("order", func(l line) string { return shop.KindOrder.Format(l.order.ID) }),
		timestamp("created_at", func(l line) shop.Time { return l.order.ID.Time() }),
		timestamp("confirmed_at", func(l line) shop.Time { return l.order.ConfirmedAt }),
		text("status", func(l line) string { return string(l.order.Status) }),
		text("member", func(l line) string { return l.order.Member }),
		number("line", func(l line) int64 { return int64(l.index + 1) }),
		text("sku", func(l line) string { return l.SKU }),
		text("name", func(l line) string { return l.Name }),
		number("quantity", func(l line) int64 { return l.Quantity }),
		currencyCode[line](e),
		amount(e, "unit_price", func(l line) int64 { return l.UnitPrice }),
		amount(e, "discount", func(l line) int64 { return l.Discount }),
		number("points", func(l line) int64 { return l.Points }),
		amount(e, "amount_due", func(l line) int64 { return l.Quantity*l.UnitPrice - l.Discount - l.Points }),
		number("refunded_quantity", func(l line) int64 { return l.Refunded }),
		number("shipped_quantity", func(l line) int64 { return l.Shipped }),
		text("allocations", func(l line) string { return allocationsText(l.allocations) }),
	)
	return eachCreated(e, store.Orders, 0, func(o *shop.Order) (err error) {
		shown := o.Resource().Lines
		for i := 0; i < len(o.Lines) && err == nil; i++ {
			err = write(line{o, i, &o.Lines[i], shown[i].Allocations})
		}
		return err
	})
}

func exportRefunds(e *exporter) error {
	// part is a line of a refund, or all of it.
	type part struct {
		refund *shop.Refund
		shop.RefundLine
		sku string
	}
	columns := []column[part]{
		text("id", func(p part) string { return shop.KindRefund.Format(p.refund.ID) }),
		timestamp("created_at", func(p part) shop.Time { return p.refund.ID.Time() }),
		text("order", func(p part) string { return shop.KindOrder.Format(p.refund.Order) }),
		text("member", func(p part) string { return p.refund.Member }),
		text("kind", func(p part) string { return string(p.refund.Cause) }),
		text("reason", func(p part) string { return p.refund.Reason }),
		currencyCode[part](e),
		number("points", func(p part) int64 { return p.Points }),
		amount(e, "amount", func(p part) int64 { return p.Amount }),
	}
	if !e.Lines {
		write := writer(e, columns...)
		return eachCreated(e, store.Refunds, 0, func(r *shop.Refund) error {
			return write(part{refund: r, RefundLine: shop.RefundLine{Points: r.Points, Amount: r.Amount}})
		})
	}
	write := writer(e, append(columns,
		number("line", func(p part) int64 { return p.Line }),
		number("quantity", func(p part) int64 { return p.Quantity }),
		flag("restock", func(p part) bool { return p.Restock }),
		text("sku", func(p part) string { return p.sku }),
		flag("shipped", func(p part) bool { return p.Shipped }),
		text("location", func(p part) string { return p.Location }),
	)...)
	// A refund stores only its lines' numbers, so the order's lines are read beside it.
	stored := store.Refunds.Columns
	clause, args := e.created(0)
	return e.q.Each(func(from db.Row) error {
		r, err := stored.Decode(from)
		if err != nil {
			return err
		}
		var ordered []struct {
			SKU string `json:"sku"`
		}
		err = json.Unmarshal(from.Bytes(len(stored)), &ordered)
		for i := 0; i < len(r.Lines) && err == nil; i++ {
			line := r.Lines[i]
			if line.Line < 1 || line.Line > int64(len(ordered)) {
				return fmt.Errorf("%s has a line that its order lacks: run stockade audit", shop.KindRefund.Format(r.ID))
			}
			err = write(part{r, line, ordered[line.Line-1].SKU})
		}
		return err
	}, "select "+stored.Names()+", (select line_items from orders where orders.id = refunds.order_id) from refunds "+clause, args...)
}

func exportPoints(e *exporter) error {
	type segment = store.Segment[shop.PointEntry]
	type entry struct {
		segment *segment
		*shop.PointEntry
	}
	write := writer(e,
		timestamp("created_at", func(n entry) shop.Time { return n.segment.CreatedAt }),
		text("member", func(n entry) string { return n.segment.Owner }),
		text("kind", func(n entry) string { return string(n.Cause) }),
		number("delta", func(n entry) int64 { return n.Delta }),
		number("balance_after", func(n entry) int64 { return n.Balance }),
		text("order", func(n entry) string { return shop.KindOrder.Format(n.Order) }),
		text("reason", func(n entry) string { return n.Reason }),
		text("api_key", func(n entry) string { return n.Actor }),
	)
	// A large transaction's history rows have ids that run a few microseconds past its time.
	return eachCreated(e, store.PointHistory.Table, shop.Second, func(row *store.HistoryRow[shop.PointEntry]) error {
		if row.CreatedAt < e.From || e.To != 0 && row.CreatedAt >= e.To {
			return nil
		}
		segments, err := row.Segments()
		for _, s := range segments {
			for i := 0; i < len(s.Entries) && err == nil; i++ {
				err = write(entry{&s, s.Entries[i]})
			}
		}
		return err
	})
}
