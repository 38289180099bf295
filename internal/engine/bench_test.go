package engine_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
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

// benchShop starts an engine on a shop with plenty of one SKU.
func benchShop(b *testing.B, kind db.Engine, observer engine.Observer) *engine.Engine {
	e := must(engine.Start(dbtest.Open(b, dbtest.New(b, kind)), engine.Options{Observer: observer}))
	b.Cleanup(e.Close)
	repeat(b, e, 1, must(shop.NewEditSKU("tee", shop.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](100)})))
	repeat(b, e, 1, must(shop.NewAdjustStock("tee", wire.StockAdjustment{Delta: new(int64(1e9))})))
	return e
}

// BenchmarkLongHistory times 100 concurrent orders by one member, of a SKU with a limit. It also reports the
// longest transaction, which is how long any other order can be held up.
func BenchmarkLongHistory(b *testing.B) {
	const earlier, plenty = 100_000, 1e9
	for _, kind := range dbtest.Engines {
		b.Run(string(kind), func(b *testing.B) {
			var mu sync.Mutex
			var longest time.Duration
			e := benchShop(b, kind, engine.Observer{Transaction: func(ended engine.Transaction) {
				mu.Lock()
				defer mu.Unlock()
				longest = max(longest, ended.Took)
			}})
			var serial atomic.Int64
			measure := func(name string, prepare func()) {
				b.Run(name, func(b *testing.B) {
					longest = 0
					for b.Loop() {
						b.StopTimer()
						prepare()
						b.StartTimer()
						var orders sync.WaitGroup
						for range 100 {
							orders.Go(func() {
								if err := e.Do(b.Context(), request(fmt.Sprint(serial.Add(1)), cart("tee"))).Err; err != nil {
									b.Error(err)
								}
							})
						}
						orders.Wait()
					}
					b.ReportMetric(longest.Seconds()*1000, "longest-ms")
				})
			}
			backdate := func() {
				repeat(b, e, 1, limitSince("tee", plenty, longAgo.Add(time.Duration(serial.Add(1))*time.Second)))
			}

			repeat(b, e, 1, must(shop.NewEditSKU("tee", shop.Edit{}, wire.SKUFields{LimitPerMember: wire.Set[int64](plenty)})))
			measure("new-member", func() {})
			repeat(b, e, earlier, must(shop.NewPlaceOrder(cart("tee"))))
			measure("limit-set-before", func() {})
			measure("just-backdated", backdate)
			measure("backdated-and-counted", func() {})
		})
	}
}

// BenchmarkUnusedClaims times one order with a coupon, by a member who has few or many claims of it.
func BenchmarkUnusedClaims(b *testing.B) {
	for _, kind := range dbtest.Engines {
		for _, claims := range []int{1, 10_000} {
			b.Run(fmt.Sprint(kind, "/", claims), func(b *testing.B) {
				e := benchShop(b, kind, engine.Observer{})
				terms := wire.CouponFields{AmountOff: wire.Set[int64](1), LimitPerMember: wire.Set(int64(claims))}
				repeat(b, e, 1, must(shop.NewEditCoupon("sale", shop.Edit{Replace: true}, terms)))
				repeat(b, e, claims, claim("sale", "ann"))
				order := must(shop.NewPlaceOrder(withCoupon("sale")))
				for b.Loop() {
					placed := shop.ResultOf[*shop.Order](repeat(b, e, 1, order)[0].Changes)
					b.StopTimer()
					repeat(b, e, 1, shop.EndOrder{ID: placed.ID, Cause: wire.ByCancel})
					b.StartTimer()
				}
			})
		}
	}
}
