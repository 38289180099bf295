package query

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// hopPages bounds one query's recursion.
const hopPages = 250

// history is a SKU's or a wallet's entries as a list, newest first.
type history[E, T any] struct {
	*store.History[E]
	// name is in the list's cursors.
	name string
	// head selects the owner's last page.
	head     string
	resource func(*E, shop.Time) T
}

var (
	movements = history[shop.Movement, wire.Movement]{store.StockHistory, "stock_pages", "select last_page from skus where sku = ?", (*shop.Movement).Resource}
	entries   = history[shop.PointEntry, wire.PointEntry]{store.PointHistory, "point_pages", "select last_page from wallets where member_id = ?", (*shop.PointEntry).Resource}
)

func (h history[E, T]) list(ctx context.Context, r *Reader, owner string, p Paging, period Period) (wire.Page[T], error) {
	list := wire.Page[T]{Items: []T{}}
	limit, resume, err := p.start(h.name)
	if err != nil {
		return list, err
	}
	if period.To == 0 {
		period.To = math.MaxInt64
	}
	err = r.db.Read(ctx, func(q db.Querier) error {
		next, err := h.seek(q, owner, resume, period.To)
		for err == nil && next != 0 {
			var pages map[shop.ID]*store.Segment[E]
			if pages, err = h.hop(q, owner, next, limit+1-len(list.Items), period); pages[next] == nil && err == nil {
				return errCursor
			}
			for page := pages[next]; page != nil; page = pages[next] {
				if page.CreatedAt < period.From {
					return nil
				}
				for i := range slices.Backward(page.Entries) {
					switch {
					case page.CreatedAt >= period.To, resume != nil && resume.Number == int64(page.ID) && int64(i) > resume.Index:
					case len(list.Items) == limit:
						list.NextCursor = position{List: h.name, Number: int64(page.ID), Index: int64(i)}.cursor()
						return nil
					default:
						list.Items = append(list.Items, h.resource(page.Entries[i], page.CreatedAt))
					}
				}
				next = page.Previous
			}
		}
		return err
	})
	return list, err
}

// seek returns the page to walk back from: the cursor's, the first marked one from the period's end
// on, or the owner's last.
func (h history[E, T]) seek(q db.Querier, owner string, resume *position, to shop.Time) (shop.ID, error) {
	if resume != nil {
		return shop.ID(resume.Number), nil
	}
	var id int64
	var err error
	if to != math.MaxInt64 {
		id, err = q.Int("select id from "+h.Name()+" where indexed_owner = ? and indexed_owner <> '' and created_at >= ? order by created_at limit 1", owner, int64(to))
	}
	if id == 0 && err == nil {
		id, err = q.Int(h.head, owner)
	}
	return shop.ID(id), err
}

// hop follows the trail back from a page, until it has passed the wanted number of entries in the period.
func (h history[E, T]) hop(q db.Querier, owner string, from shop.ID, wanted int, period Period) (map[shop.ID]*store.Segment[E], error) {
	pages := map[shop.ID]*store.Segment[E]{}
	// A page is at the place in its bundle's lists that its id's remainder gives.
	first, next := strconv.Itoa(int(uint64(from)%store.SegmentsPerRow)), fmt.Sprint("back % ", store.SegmentsPerRow)
	err := q.Each(func(row db.Row) error {
		bundle, err := h.Columns.Decode(row)
		if err != nil {
			return err
		}
		all, err := bundle.Segments()
		if i := slices.Index(bundle.Owners, owner); i >= 0 && err == nil {
			pages[all[i].ID] = &all[i]
		}
		return err
	}, fmt.Sprintf(`with recursive trail (bundle, back, made_at, passed, depth) as (
			select id, %[4]s, created_at, id - id, 1 from %[1]s where id = ?
			union all
			select id, %[5]s, created_at, passed + case when created_at < ? then %[6]s else 0 end, depth + 1
			from trail join %[1]s on id = back - %[7]s where passed < ? and made_at >= ? and depth < %[2]d
		) %[3]s join trail on id = bundle`,
		h.Name(), hopPages, h.Select, q.Element("previous", first), q.Element("previous", next), q.Element("sizes", next), next),
		int64(from-from%store.SegmentsPerRow), int64(period.To), wanted, int64(period.From))
	return pages, err
}
