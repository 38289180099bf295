package conformance

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/server"
)

// TestAPIInstance has what needs a database to itself. The last part ruins it.
func TestAPIInstance(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		t.Run("refusals write nothing", func(t *testing.T) { refusalsWriteNothing(t, location) })
		t.Run("full queue", func(t *testing.T) { fullQueue(t, location) })
		t.Run("currency", func(t *testing.T) { currencyIsSetOnce(t, location) })
		t.Run("newer schema", func(t *testing.T) { newerSchema(t, location) })
	})
}

// writeCounters sums what any write would move: the rows of the tables that grow, and the others' versions.
func writeCounters(t *testing.T, database *db.DB) (sums []int64) {
	t.Helper()
	err := database.Snapshot(t.Context(), func(q db.Querier) error {
		for _, from := range []string{
			"count(*) from idempotency_keys", "count(*) from orders", "count(*) from claims", "count(*) from claim_counts", "count(*) from likes",
			"count(*) from profiles", "count(*) from stock_history", "count(*) from point_history",
			"sum(version) from skus", "sum(version) from products", "sum(version) from wallets", "sum(version) from coupons",
		} {
			sum, err := q.Int("select " + from)
			if err != nil {
				return err
			}
			sums = append(sums, sum)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sums
}

func wantNoWrites(t *testing.T, database *db.DB, requests func()) {
	t.Helper()
	before := fmt.Sprint(writeCounters(t, database))
	requests()
	if after := fmt.Sprint(writeCounters(t, database)); after != before {
		t.Errorf("the tables went from %s to %s", before, after)
	}
}

func refusalsWriteNothing(t *testing.T, location string) {
	instance, c := serve(t, server.Config{DB: location})
	c.Stock("gone", 0, `{"price": 100, "limit_per_member": 1}`)
	c.Stock("left", 1, `{"price": 100}`)
	c.Coupon("promo", `{"amount_off": 1, "claim_on_order": true}`)
	c.Coupon("none", `{"amount_off": 1, "quantity": 0}`)
	events := len(feed(c))
	wantNoWrites(t, instance.DB, func() {
		c.WantOutcomes(together(20, func(i int) *answer {
			return c.Buy(fmt.Sprint(i), "gone", 1, `"coupon": "promo"`)
		}), outcomes{"out_of_stock": 20})
		c.Buy("new", "left", 1, `"points": 1, "coupon": "promo"`).Refused(409, "insufficient_points")
		c.Claim("none", "new").Refused(409, "coupon_sold_out")
		c.Do("POST /v1/members/new/points", `{"delta": -1}`).Refused(409, "insufficient_points")
		c.Do("POST /v1/orders/quote", `{"member": "new", "coupon": "promo", "lines": [{"sku": "left", "quantity": 1}]}`).Has(`{"total": 99}`)
	})
	if all := feed(c); len(all) != events+1 {
		t.Errorf("the feed has gained %d events, want only its marker", len(all)-events)
	}
}

// fullQueue stops every worker at the end of a transaction, so that nothing leaves the queue meanwhile.
func fullQueue(t *testing.T, location string) {
	const room, buyers = 3, 30
	var gate sync.RWMutex
	var stopped atomic.Int64
	instance, c := serve(t, server.Config{DB: location, Engine: engine.Options{QueueSize: room, Observer: engine.Observer{
		Transaction: func(engine.Transaction) {
			stopped.Add(1)
			gate.RLock()
			stopped.Add(-1)
			gate.RUnlock()
		},
	}}})
	c.Stock("hot", 100, `{"price": 100}`)
	hold := c.Buy("payer", "hot", 1, `"hold_seconds": 600`).ID()

	gate.Lock()
	open := sync.OnceFunc(gate.Unlock)
	defer open()
	answers := make(chan *answer, buyers)
	buy := func() { answers <- c.Once().Buy("buyer", "hot", 1) }
	workers := engine.Batch.Workers(instance.DB.Writers())
	for worker := range workers {
		go buy()
		await(t, "a worker has stopped", func() bool { return stopped.Load() > int64(worker) })
	}
	for range buyers {
		go buy()
	}
	await(t, "every buyer is queued or answered", func() bool { return instance.Engine.Stats().QueueDepth+len(answers) >= buyers })
	if queued := instance.Engine.Stats().QueueDepth; queued != room {
		t.Fatalf("%d buyers are queued, want %d", queued, room)
	}
	for range buyers - room {
		if a := (<-answers).Refused(503, "busy"); a.Header.Get("Retry-After") == "" {
			t.Error("busy has no Retry-After")
		}
	}
	confirmed := make(chan *answer, 1)
	go func() { confirmed <- c.Once().Act(hold, "confirm") }()
	await(t, "the confirm is queued", func() bool { return instance.Engine.Stats().QueueDepth == room+1 || len(confirmed) > 0 })
	open()
	(<-confirmed).Has(`{"status": "confirmed"}`)
	for range workers + room {
		(<-answers).Is(201)
	}
	c.Get("/v1/skus/hot").Has(`{"held": 0, "sold": %d}`, 1+workers+room)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > apitest.Patience {
			t.Fatal("gave up waiting until", what)
		}
	}
}

// startError returns why an instance does not start.
func startError(t *testing.T, config server.Config) error {
	config.Listen, config.AdminKey = "127.0.0.1:0", apitest.AdminKey
	instance, err := server.Start(t.Context(), config)
	if err != nil {
		return err
	}
	return instance.Close()
}

func currencyIsSetOnce(t *testing.T, location string) {
	for _, start := range []struct{ currency, refusal string }{
		{"EURO", "ISO 4217"}, {"krw", ""}, {"KRW", ""}, {"", ""}, {"EUR", "KRW"},
	} {
		err := startError(t, server.Config{DB: location, Currency: start.currency})
		if (err == nil) != (start.refusal == "") || err != nil && !strings.Contains(err.Error(), start.refusal) {
			t.Errorf("a start with the currency %q gave %v, want %q", start.currency, err, start.refusal)
		}
	}
}

func newerSchema(t *testing.T, location string) {
	instance, c := serve(t, server.Config{DB: location})
	c.Stock("old", 5, `{"price": 100}`)
	execute(t, instance.DB, "update stockade set schema_version = schema_version + 1, oldest_writer = oldest_writer + 1")
	wantNoWrites(t, instance.DB, func() {
		c.Buy("m", "old", 1).Refused(503, "unavailable")
		c.Do("PUT /v1/skus/new", `{"price": 100}`).Refused(503, "unavailable")
		c.Do("PUT /v1/products/old/likes/m", "").Refused(503, "unavailable")
		c.Do("PUT /v1/members/m", `{"name": "Kim"}`).Refused(503, "unavailable")
		c.Do("POST /v1/idempotency-keys/k/void", "").Refused(503, "unavailable")
	})
	c.Get("/readyz").Refused(503, "unavailable")
	c.Get("/healthz").Is(200)
	if err := startError(t, server.Config{DB: location}); !errors.Is(err, db.ErrNewerSchema) {
		t.Errorf("a start gave %v, want %v", err, db.ErrNewerSchema)
	}
}
