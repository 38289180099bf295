package engine_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// occupyWorker keeps the one worker that batch has on SQLite busy, so that requests queue.
func (in *instance) occupyWorker() (free func()) {
	in.stock(1, "blocker")
	stop := in.stopAt(engine.Committed, "blocker", 0)
	in.buy("blocker", "blocker")
	receive(in.t, stop.reached)
	return stop.resume
}

func TestAFullQueueRefusesOrdersButNotPayments(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{QueueSize: 2})
	in.stock(10, "tee")
	hold := cart("tee")
	hold.HoldSeconds = new(int64(600))
	held := want(t, in.send(t.Context(), "hold", hold), placed)

	free := in.occupyWorker()
	first, second := in.buy("1", "tee"), in.buy("2", "tee")
	in.awaitDepth(2)
	want(t, in.buy("3", "tee"), wire.Busy)
	confirmed := later(func() wire.Order { return must(in.ConfirmOrder(t.Context(), "", held, wire.ConfirmRequest{})) })
	in.awaitDepth(3)
	free()
	want(t, first, placed)
	want(t, second, placed)
	receive(t, confirmed)
	in.wantStock("tee", 7, 0, 3)
}

func TestARequestWhoseCallerHasGoneIsDropped(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{})
	in.stock(10, "tee")
	free := in.occupyWorker()
	ctx, leave := context.WithCancel(t.Context())
	gone, staying := in.send(ctx, "gone", cart("tee")), in.buy("staying", "tee")
	in.awaitDepth(2)
	leave()
	free()
	want(t, gone, wire.Busy)
	want(t, staying, placed)
	in.wantStock("tee", 9, 0, 1)
}

func TestCloseAnswersWhatWasAccepted(t *testing.T) {
	t.Parallel()
	for _, strategy := range []engine.Strategy{engine.Batch, strategies.RedisLock, strategies.RedisSaga} {
		t.Run(strategy.Name, func(t *testing.T) {
			in := start(t, audited(t, db.SQLite), engine.Options{Strategy: strategy})
			in.stock(10, "tee")
			stop := in.stopAt(engine.Committed, "first", 0)
			accepted := []<-chan answer{in.buy("first", "tee")}
			receive(t, stop.reached)
			depth := in.engine.Stats().QueueDepth
			for i := range 5 {
				accepted = append(accepted, in.buy(fmt.Sprint(i), "tee"))
			}
			in.awaitDepth(depth + 5)

			closed := later(func() bool { in.engine.Close(); return true })
			await(t, "the engine began to close", in.engine.Closing)
			want(t, in.buy("late", "tee"), wire.Unavailable)
			stop.resume()
			for _, answer := range accepted {
				want(t, answer, placed)
			}
			receive(t, closed)
			in.wantStock("tee", 4, 0, 6)
		})
	}
}

func TestRepeatsInOneBatchMakeOneOrder(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{NoExpiry: true})
	in.stock(1, "tee")
	misuse := request("repeat", cart("tee"))
	misuse.Fingerprint++
	before := in.engine.Stats().Transactions
	results := in.engine.DoAll(t.Context(), []engine.Request{request("repeat", cart("tee")), request("repeat", cart("tee")), misuse})
	if n := in.engine.Stats().Transactions - before; n != 1 {
		t.Errorf("%d transactions, want 1", n)
	}
	if results[0].Changes == nil || results[1].Repeat == nil || *results[1].Repeat != results[0].Changes.Made {
		t.Errorf("the repeats got %+v and %+v", results[0], results[1])
	}
	if code := (answer{err: results[2].Err}).code(); code != wire.IdempotencyKeyReused {
		t.Errorf("another body under the key got %s", code)
	}
}

func TestARequestThatMustRunAgainIsNotOvertakenByItsGroup(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{})
	in.stock(1, "tee")
	// The first order needs rows for the new SKU's limit, which the transaction did not know to load.
	create := must(shop.NewEditSKU("new", shop.Edit{Replace: true}, wire.SKUFields{
		Price: wire.Set[int64](1), Unlimited: wire.Set(true), LimitPerMember: wire.Set[int64](1),
	}))
	results := in.engine.DoAll(t.Context(), []engine.Request{{Command: create}, request("first", cart("new", "tee")), request("second", cart("tee"))})
	if results[1].Err != nil || results[2].Err == nil {
		t.Errorf("the first order got the error %v, and the second %v", results[1].Err, results[2].Err)
	}
}

// faulty is a command with a bug.
type faulty func(tee shop.SKU) *shop.Changes

func (faulty) Needs(v shop.View) { v.SKU("tee") }

func (f faulty) Decide(v shop.View, _ shop.Env) (*shop.Changes, *shop.Refusal) {
	return f(*v.SKU("tee")), nil
}

func TestABadCommandDoesNotFailItsNeighbours(t *testing.T) {
	t.Parallel()
	faults := map[string]faulty{
		"panic": func(shop.SKU) *shop.Changes { panic("a bug") },
		"broken constraint": func(tee shop.SKU) *shop.Changes {
			tee.Held, tee.Version = -1, tee.Version+1
			return &shop.Changes{Rows: []shop.Row{&tee}}
		},
		"endless conflict": func(shop.SKU) *shop.Changes {
			return &shop.Changes{Rows: []shop.Row{&shop.Wallet{Member: "ann", Versioned: shop.Versioned{Version: 1}}}}
		},
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(9, "tee")
		in.credit(1)
		for name, fault := range faults {
			requests := []engine.Request{request(name+"0", cart("tee")), {Command: fault}, request(name+"2", cart("tee")), request(name+"3", cart("tee"))}
			for i, result := range in.engine.DoAll(t.Context(), requests) {
				if (result.Err != nil) != (i == 1) {
					t.Errorf("%s: request %d got the error %v", name, i, result.Err)
				}
			}
		}
		in.wantStock("tee", 0, 0, 9)
		audittest.Check(t, location)
	})
}

// meddling runs something after a load's first round, which reads a product and its list of SKUs.
type meddling struct {
	shop.Command
	looks  atomic.Int64
	meddle func()
}

func (m *meddling) Needs(v shop.View) {
	if m.looks.Add(1) == 2 {
		m.meddle()
	}
	m.Command.Needs(v)
}

func TestAProductEditReachesASKUThatJoinsMeanwhile(t *testing.T) {
	t.Parallel()
	location := audited(t, db.PostgreSQL)
	other := start(t, location, engine.Options{})
	for _, strategy := range []engine.Strategy{strategies.Optimistic, strategies.Atomic} { // under locks none can join
		in, product := start(t, location, engine.Options{Strategy: strategy}), strategy.Name
		join := func(size string) {
			must(other.EditSKU(t.Context(), product+size, shop.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](1), Product: wire.Set(product)}))
		}
		join("-s")
		pause := must(shop.NewEditProduct(product, shop.Edit{}, wire.ProductFields{Status: wire.Set(wire.Paused)}))
		if err := in.engine.Do(t.Context(), engine.Request{Command: &meddling{Command: pause, meddle: func() { join("-m") }}}).Err; err != nil {
			t.Fatal(err)
		}
		want(t, in.buy(product, product+"-m"), wire.NotForSale)
	}
}

func TestManyLargeOrdersAreCancelledAtOnce(t *testing.T) {
	t.Parallel()
	const orders = 30
	in := start(t, audited(t, db.PostgreSQL), engine.Options{NoExpiry: true})
	in.stock(orders*20, "tee")
	large := wire.OrderRequest{Member: "ann"}
	for range 20 {
		line := wire.Item("tee", 1)
		line.Metadata = []byte(`{"note":"` + strings.Repeat("x", 4000) + `"}`)
		large.Lines = append(large.Lines, line)
	}
	var cancels []engine.Request
	for i := range orders {
		id := must(shop.OrderID(want(t, in.send(t.Context(), fmt.Sprint(i), large), placed)))
		cancels = append(cancels, engine.Request{Command: shop.EndOrder{ID: id, Cause: wire.ByCancel}, Urgent: true})
	}
	before := in.engine.Stats().Transactions
	for _, result := range in.engine.DoAll(t.Context(), cancels) {
		if result.Err != nil {
			t.Error(result.Err)
		}
	}
	if n := in.engine.Stats().Transactions - before; n < 2 || n > orders/3 {
		t.Errorf("%d transactions, want a few: 2.4 MB of orders are too much for one", n)
	}
	in.wantStock("tee", orders*20, 0, 0)
}

func TestManyHoldsExpireTogetherOnceEach(t *testing.T) {
	t.Parallel()
	const holds = 1100 // more than two sweeps' worth, many with the same deadline
	location := audited(t, db.PostgreSQL)
	in := start(t, location, engine.Options{NoExpiry: true})
	in.stock(holds, "tee")
	hold := cart("tee")
	hold.HoldSeconds = new(int64(1))
	requests := make([]engine.Request, holds)
	for i := range requests {
		requests[i] = request(fmt.Sprint(i), hold)
	}
	in.engine.DoAll(t.Context(), requests)
	in.wantStock("tee", 0, holds, 0)

	start(t, location, engine.Options{})
	start(t, location, engine.Options{Strategy: strategies.Optimistic})
	await(t, "every hold expired", func() bool { return in.counters("tee") == [3]int64{holds, 0, 0} })
	if n := in.events(wire.EventOrderExpired); n != holds {
		t.Errorf("%d holds expired, want %d", n, holds)
	}
}

func TestServeRefusesTheWrongDesigns(t *testing.T) {
	for _, wrong := range strategies.WrongDesigns {
		if _, err := strategies.Named(wrong.Name); err == nil || !strings.Contains(err.Error(), "stockade race") {
			t.Errorf("%s: the error is %v", wrong.Name, err)
		}
	}
}
