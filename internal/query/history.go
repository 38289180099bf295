package query

import (
	"context"
	"math"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// history is a SKU's or a wallet's entries as a list, newest first.
type history[E, T any] struct {
	*store.History[E]
	// name is in the list's cursors.
	name string
	// head selects the owner's last segment.
	head     string
	resource func(*E, shop.Time) T
}

var (
	movements = history[shop.Movement, wire.Movement]{store.StockHistory, "stock_pages", "select last_page from skus where sku = ?", (*shop.Movement).Resource}
	entries   = history[shop.PointEntry, wire.PointEntry]{store.PointHistory, "point_pages", "select last_page from wallets where member_id = ?", (*shop.PointEntry).Resource}
)

func (h history[E, T]) list(ctx context.Context, r *Reader, owner string, p Paging, period Period) (wire.Page[T], error) {
	page := wire.Page[T]{Items: []T{}}
	limit, resume, err := p.start(h.name)
	if err != nil {
		return page, err
	}
	if period.To == 0 {
		period.To = math.MaxInt64
	}
	err = r.db.Read(ctx, func(q db.Querier) error {
		next, err := h.seek(q, owner, resume, period.To)
		if err != nil {
			return err
		}
		w := walk[E]{History: h.History, q: q, owner: owner, period: period, resume: resume}
		for next != 0 {
			segment, err := w.take(next, limit+1-len(page.Items))
			if err != nil || segment.CreatedAt < period.From {
				return err
			}
			for i, entry := range slices.Backward(segment.Entries) {
				if len(page.Items) == limit {
					page.NextCursor = position{List: h.name, Number: int64(segment.ID), Index: int64(i)}.cursor()
					return nil
				}
				page.Items = append(page.Items, h.resource(entry, segment.CreatedAt))
			}
			next = segment.Previous
		}
		return nil
	})
	return page, err
}

// seek returns the segment to walk back from: the cursor's, the first indexed one from the period's end
// on, or the owner's last.
func (h history[E, T]) seek(q db.Querier, owner string, resume *position, to shop.Time) (shop.ID, error) {
	if resume != nil {
		return shop.ID(resume.Number), nil
	}
	var id int64
	var err error
	if to != math.MaxInt64 {
		id, err = q.Int("select id from "+h.Name()+whereIndexed+" and created_at >= ? order by created_at limit 1", owner, int64(to))
	}
	if id == 0 && err == nil {
		id, err = q.Int(h.head, owner)
	}
	return shop.ID(id), err
}
