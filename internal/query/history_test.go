package query_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ledger(t *testing.T, r *query.Reader, member string, period query.Period, limit int) (all []wire.PointEntry) {
	t.Helper()
	for paging := (query.Paging{Limit: limit}); ; {
		page := must(r.PointEntries(t.Context(), member, period, paging))
		if all = append(all, page.Items...); page.NextCursor == nil {
			return all
		}
		paging.Cursor = *page.NextCursor
	}
}

// Members' segments share rows in every position, beside segments that are too large to share, and past several indexed ones.
func TestAHistoryHasItsOwnEntriesHoweverTheyShareRows(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		e := must(engine.Start(database, engine.Options{}))
		defer e.Close()
		random, deltas, delta := rand.New(rand.NewPCG(1, 2)), map[string][]int64{}, int64(0)
		for range 100 {
			var requests []engine.Request
			for range 1 + random.IntN(40) {
				member := `"m,` + strconv.Itoa(random.IntN(1+random.IntN(12)))
				delta++
				deltas[member] = slices.Insert(deltas[member], 0, delta)
				requests = append(requests, engine.Request{Command: must(shop.NewAdjustPoints(member, wire.PointsAdjustment{Delta: delta}))})
			}
			e.DoAll(t.Context(), requests)
		}

		r := query.NewReader(database)
		for member, want := range deltas {
			all := ledger(t, r, member, query.Period{}, wire.MaxPageSize)
			if !slices.EqualFunc(all, want, func(entry wire.PointEntry, delta int64) bool { return entry.Delta == delta }) {
				t.Fatalf("%s has the entries %v, want the deltas %v", member, all, want)
			}
			if got := ledger(t, r, member, query.Period{}, 70); !slices.Equal(got, all) {
				t.Errorf("in pages, %s has the entries %v, want %v", member, got, all)
			}
			from, to := all[len(all)*3/4].CreatedAt, all[len(all)/3].CreatedAt
			within := slices.DeleteFunc(slices.Clone(all), func(entry wire.PointEntry) bool {
				return entry.CreatedAt.Before(from) || !entry.CreatedAt.Before(to)
			})
			for _, limit := range []int{7, wire.MaxPageSize} {
				if got := ledger(t, r, member, query.Period{From: shop.TimeOf(from), To: shop.TimeOf(to)}, limit); !slices.Equal(got, within) {
					t.Errorf("in a period, %s has the entries %v, want %v", member, got, within)
				}
			}
		}
		audittest.Check(t, location)
	})
}
