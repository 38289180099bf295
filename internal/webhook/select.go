package webhook

import (
	"cmp"
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// pageOf lists rows by a rising integer key, which is the last argument of from.
func pageOf[R, T any](
	ctx context.Context, r *Registry, paging query.Paging, list shop.Kind, columns db.Columns[R], from string, args []any,
	key func(*R) int64, resource func(db.Querier, *R) (T, error),
) (wire.Page[T], error) {
	page := wire.Page[T]{Items: []T{}}
	limit := cmp.Or(paging.Limit, wire.DefaultPageSize)
	after, ok := list.Parse(paging.Cursor)
	if !ok && paging.Cursor != "" {
		return page, wire.Invalidf("cursor", "is not one that this list returned")
	}
	err := r.db.Read(ctx, func(q db.Querier) error {
		rows, err := selectAll(q, columns, from+" limit ?", append(args, int64(after), limit+1)...)
		if err != nil {
			return err
		}
		if len(rows) > limit {
			rows, page.NextCursor = rows[:limit], new(list.Format(shop.ID(key(rows[limit-1]))))
		}
		for _, row := range rows {
			item, err := resource(q, row)
			if err != nil {
				return err
			}
			page.Items = append(page.Items, item)
		}
		return nil
	})
	return page, err
}

func selectAll[R any](q db.Querier, columns db.Columns[R], from string, args ...any) (rows []*R, err error) {
	err = q.Each(func(from db.Row) error {
		row, err := columns.Decode(from)
		rows = append(rows, row)
		return err
	}, "select "+columns.Names()+" from "+from, args...)
	return rows, err
}
