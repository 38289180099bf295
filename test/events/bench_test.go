package events_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

// An operation is one order. Give these a count, such as -benchtime 100000x. A follower keeps up if its
// behind-ms, the time from the last order to its last event, does not grow with the count.

func eachEngine(b *testing.B, run func(*testing.B, string)) {
	for _, engine := range dbtest.Engines {
		b.Run(string(engine), func(b *testing.B) { run(b, dbtest.New(b, engine)) })
	}
}

// rush places b.N orders on one SKU as fast as the engine takes them, without HTTP.
func rush(b *testing.B, s shop) {
	const buyers = 256
	var placed atomic.Int64
	var buying sync.WaitGroup
	body := wire.OrderRequest{Member: "m", Lines: []wire.LineRequest{wire.Item("tee", 1)}}
	b.ResetTimer()
	for range buyers {
		buying.Go(func() {
			for placed.Add(1) <= int64(b.N) {
				if _, err := s.Service.PlaceOrder(b.Context(), ops.Call{Key: rand.Text()}, body); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	buying.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "orders/s")
}

// catchUp waits for a follower after the rush.
func catchUp(b *testing.B, seen func() int64) {
	rushed := b.Elapsed()
	eventually(b, "the follower has caught up", func() bool { return seen() >= int64(b.N) })
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "events/s")
	b.ReportMetric(float64((b.Elapsed() - rushed).Milliseconds()), "behind-ms")
}

func BenchmarkOrdersAlone(b *testing.B) {
	eachEngine(b, func(b *testing.B, location string) { rush(b, open(b, location).stock("tee")) })
}

func BenchmarkOrdersWithADeadReceiver(b *testing.B) {
	for name, receiver := range map[string]func(testing.TB) string{
		"failing": func(tb testing.TB) string {
			return listen(tb, func(w http.ResponseWriter, _ post) { w.WriteHeader(http.StatusBadGateway) }).URL
		},
		"hanging": func(tb testing.TB) string { return listen(tb, hang).URL },
	} {
		b.Run(name, func(b *testing.B) {
			eachEngine(b, func(b *testing.B, location string) {
				s := open(b, location).stock("tee")
				s.webhook(receiver(b))
				rush(b, s)
			})
		})
	}
}

func BenchmarkOrdersWithAFeedReader(b *testing.B) {
	eachEngine(b, func(b *testing.B, location string) {
		s := open(b, location).stock("tee")
		var seen atomic.Int64
		go func() {
			for seen.Load() < int64(b.N) {
				page := get[struct{ Items []struct{} }](s, fmt.Sprint("/v1/events?limit=1000&wait=5&after=", seen.Load()))
				seen.Add(int64(len(page.Items)))
			}
		}()
		rush(b, s)
		catchUp(b, seen.Load)
	})
}

func BenchmarkOrdersWithAWebhook(b *testing.B) {
	eachEngine(b, func(b *testing.B, location string) {
		var seen atomic.Int64
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(io.Discard, r.Body); err == nil {
				seen.Add(1)
			}
		}))
		b.Cleanup(receiver.Close)
		s := open(b, location).stock("tee")
		s.webhook(receiver.URL)
		rush(b, s)
		catchUp(b, seen.Load)
	})
}

func BenchmarkOrdersWithNATS(b *testing.B) {
	eachEngine(b, func(b *testing.B, location string) {
		nats := startNATS(b)
		rush(b, linked(b, location, nats).stock("tee"))
		catchUp(b, func() int64 { return int64(nats.size("STOCKADE_EVENTS")) })
	})
}

func BenchmarkOrdersParkedInNATS(b *testing.B) {
	eachEngine(b, func(b *testing.B, location string) {
		nats := startNATS(b)
		nats.declareQueue(jetstream.ConsumerConfig{AckWait: time.Minute})
		nats.park("tee", b.N)
		open(b, location).stock("tee").Close()
		b.ResetTimer()
		linked(b, location, nats)
		eventually(b, "all are answered", func() bool { return nats.size("STOCKADE_RESULTS") >= b.N })
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "orders/s")
	})
}
