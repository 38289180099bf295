package query_test

import (
	"fmt"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// BenchmarkHistory reads the longest walk that a page can need: each entry is a segment of its own.
func BenchmarkHistory(b *testing.B) {
	for _, kind := range dbtest.Engines {
		database := dbtest.Open(b, dbtest.New(b, kind))
		e := must(engine.Start(database, engine.Options{}))
		for range wire.MaxPageSize + 50 {
			e.DoAll(b.Context(), []engine.Request{{Command: must(shop.NewAdjustPoints("m", wire.PointsAdjustment{Delta: 1}))}})
		}
		e.Close()
		for _, limit := range []int{10, 100, 1000} {
			b.Run(fmt.Sprint(kind, "/", limit), func(b *testing.B) {
				for b.Loop() {
					if page := must(query.NewReader(database).PointEntries(b.Context(), "m", query.Period{}, query.Paging{Limit: limit})); len(page.Items) != limit {
						b.Fatalf("got %d entries", len(page.Items))
					}
				}
			})
		}
	}
}
