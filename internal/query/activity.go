package query

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// These reads say what a shop is doing now. Each touches a bounded number of the newest rows, so its
// cost does not grow with the shop's history.

// Now returns the database's clock.
func (r *Reader) Now(ctx context.Context) (shop.Time, error) {
	var now int64
	err := r.db.Read(ctx, func(q db.Querier) (err error) {
		now, err = q.Now()
		return err
	})
	return shop.Time(now), err
}

// OrdersPlaced counts the orders of each second that begins at one of the times.
func (r *Reader) OrdersPlaced(ctx context.Context, starts []shop.Time) ([]int64, error) {
	var bounds []any
	for _, start := range starts {
		bounds = append(bounds, int64(shop.FirstID(start)), int64(shop.FirstID(start+shop.Second)))
	}
	columns := slices.Repeat([]string{"(select count(*) from orders where id >= ? and id < ?)"}, len(starts))
	counts := make([]int64, len(starts))
	return counts, r.db.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			for i := range counts {
				counts[i] = row.Int(i)
			}
			return nil
		}, "select "+strings.Join(columns, ", "), bounds...)
	})
}

// OpenHolds counts the held orders, and stops at most.
func (r *Reader) OpenHolds(ctx context.Context, most int) (holds int64, err error) {
	err = r.db.Read(ctx, func(q db.Querier) (err error) {
		holds, err = q.Int("select count(*) from (select id from orders where status = 'held' order by expires_at, id limit ?) open_holds", most)
		return err
	})
	return holds, err
}

// recentHistoryRows is how far back HottestSKUs looks. It is not a period, so a sale stays in view after it ends.
const recentHistoryRows = 1_000

// HottestSKUs returns up to n SKUs that have been ordered, those with the most recent movements first.
func (r *Reader) HottestSKUs(ctx context.Context, n int) ([]wire.SKU, error) {
	moves := map[string]int64{}
	err := r.db.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			var owners []string
			var sizes []int64
			err := errors.Join(json.Unmarshal(row.Bytes(0), &owners), json.Unmarshal(row.Bytes(1), &sizes))
			for i := range min(len(owners), len(sizes)) {
				moves[owners[i]] += sizes[i]
			}
			return err
		}, "select owners, sizes from stock_history order by id desc limit ?", recentHistoryRows)
	})
	if err != nil || len(moves) == 0 {
		return nil, err
	}
	byHeat := func(a, b string) int { return cmp.Or(cmp.Compare(moves[b], moves[a]), cmp.Compare(a, b)) }
	ids := slices.SortedFunc(maps.Keys(moves), byHeat)
	// Some of them were only stocked, so more are read than are wanted.
	page, err := r.SKUs(ctx, SKUFilter{SKUs: ids[:min(len(ids), wire.DefaultPageSize)]}, Paging{})
	hot := slices.DeleteFunc(page.Items, func(s wire.SKU) bool { return s.Held+s.Sold+s.SoldUnlimited == 0 })
	slices.SortFunc(hot, func(a, b wire.SKU) int { return byHeat(a.SKU, b.SKU) })
	return hot[:min(len(hot), n)], err
}
