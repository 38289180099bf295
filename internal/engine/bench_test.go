package engine_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/redislock/redistest"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// BenchmarkHotSKU has 32 buyers a processor order one SKU, without HTTP.
func BenchmarkHotSKU(b *testing.B) {
	for _, kind := range dbtest.Engines {
		for _, strategy := range strategies.All {
			b.Run(string(kind)+"/"+strategy.Name, func(b *testing.B) {
				database, opts := dbtest.Open(b, dbtest.New(b, kind)), engine.Options{Strategy: strategy}
				if strategy.NeedsRedis {
					opts.Redis = redistest.URL(b)
				}
				e := must(engine.Start(database, opts))
				defer e.Close()
				service := ops.New(database, e)
				must(service.EditSKU(b.Context(), "tee", shop.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](100)}))
				must(service.AdjustStock(b.Context(), ops.Call{Key: "stock"}, "tee", wire.StockAdjustment{Delta: new(int64(b.N))}))

				var orders atomic.Int64
				b.SetParallelism(32)
				b.ResetTimer()
				b.RunParallel(func(next *testing.PB) {
					for next.Next() {
						if err := e.Do(b.Context(), request(fmt.Sprint(orders.Add(1)), cart("tee"))).Err; err != nil {
							b.Error(err)
						}
					}
				})
				b.ReportMetric(float64(e.Stats().Retries)/float64(b.N), "retries/op")
			})
		}
	}
}
