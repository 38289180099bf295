package engine_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/redislock/redistest"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// startSagas gives the instance one connection, which is all that a saga may need.
func startSagas(t *testing.T, location string, opts engine.Options) *instance {
	t.Helper()
	database := must(connect.Open(t.Context(), location, db.Options{Connections: 1}))
	t.Cleanup(func() { database.Close() })
	opts.Strategy, opts.NoExpiry = strategies.RedisSaga, true
	return startOn(t, database, opts)
}

// freeze starts an order, and stops it for as long as the test likes after that many commits. To every
// other instance that is a crash.
func (in *instance) freeze(ctx context.Context, commits int, key string, order wire.OrderRequest) (wake func() <-chan answer) {
	in.t.Helper()
	stop := in.stopAt(engine.Committed, key, commits-1)
	frozen := in.send(ctx, key, order)
	receive(in.t, stop.reached)
	return func() <-chan answer {
		stop.resume()
		return frozen
	}
}

func (in *instance) sagas() (n int64) {
	must(0, in.db.Read(in.t.Context(), func(q db.Querier) (err error) {
		n, err = q.Int("select count(*) from sagas")
		return err
	}))
	return n
}

// abandonSagas moves their deadlines to the past, and waits for the sweeper.
func (in *instance) abandonSagas() {
	in.t.Helper()
	in.exec("update sagas set deadline = 1")
	await(in.t, "the sagas were undone", func() bool { return in.sagas() == 0 })
}

func TestASagaThatCrashesAtAnyStepIsUndoneOnceAndMayWakeLate(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		sagas, other := startSagas(t, location, engine.Options{}), start(t, location, engine.Options{Strategy: strategies.Optimistic})
		for commits := 1; commits <= 2; commits++ {
			for _, unitsResold := range []bool{false, true} {
				key := fmt.Sprint(commits, unitsResold)
				a, b := "a"+key, "b"+key
				other.stock(1, a, b)
				wake := sagas.freeze(t.Context(), commits, key, cart(a, b))
				other.wantStock(a, 0, 1, 0)
				other.wantStock(b, int64(2-commits), int64(commits-1), 0)
				audittest.Check(t, location)

				other.abandonSagas()
				other.wantStock(a, 1, 0, 0)
				other.wantStock(b, 1, 0, 0)
				if unitsResold {
					want(t, other.buy("other"+key, a), placed)
					want(t, wake(), wire.OutOfStock)
					other.wantStock(b, 1, 0, 0)
				} else {
					want(t, wake(), placed)
					other.wantStock(b, 0, 0, 1)
				}
				other.wantStock(a, 0, 0, 1)
			}
		}

		other.stock(1, "a", "b")
		wake := sagas.freeze(t.Context(), 3, "placed", cart("a", "b"))
		if n := other.sagas(); n != 0 {
			t.Errorf("%d sagas outlive their orders", n)
		}
		if want(t, other.buy("placed", "a", "b"), replayed) != want(t, wake(), placed) {
			t.Error("the retry got another order")
		}
		audittest.Check(t, location)
	})
}

func TestARepeatUnderAnyStrategyFinishesTheSagaThatHoldsTheLastUnit(t *testing.T) {
	t.Parallel()
	location := audited(t, db.PostgreSQL)
	// On a server of its own, the frozen instance's locks are as good as lapsed.
	sagas := startSagas(t, location, engine.Options{Redis: redistest.Start(t).URL})
	for _, strategy := range strategies.All {
		repeat, key := start(t, location, engine.Options{Strategy: strategy, NoExpiry: true}), strategy.Name
		repeat.stock(1, key)
		wake := sagas.freeze(t.Context(), 1, key, cart(key))
		want(t, repeat.buy("stranger", key), wire.OutOfStock)
		if want(t, repeat.buy(key, key), placed) != want(t, wake(), replayed) {
			t.Errorf("%s: the repeats got different orders", key)
		}
		repeat.wantStock(key, 0, 0, 1)
	}
}

func TestARepeatThatFindsNoSagaAtFirstStillJoinsIt(t *testing.T) {
	t.Parallel()
	location := audited(t, db.PostgreSQL)
	sagas, other := startSagas(t, location, engine.Options{}), start(t, location, engine.Options{NoExpiry: true})
	other.stock(1, "tee")
	repeat := request("key", cart("tee"))
	order := repeat.Command.(*shop.PlaceOrder)
	repeat.Fingerprint = must(ops.Fingerprint("place order", "", &order.Request))
	stop := sagas.stopAt(engine.Committed, "key", 0)
	var first <-chan answer
	repeat.Command = &meddling{Command: shop.FinishSaga{Key: "key", Order: order}, meddle: func() {
		first = sagas.buy("key", "tee")
		<-stop.reached
	}}
	if result := other.engine.Do(t.Context(), repeat); result.Changes == nil {
		t.Fatalf("the repeat got %+v", result)
	}
	stop.resume()
	want(t, first, replayed)
}

func TestASagaThatFailsLeavesTheCountersAsTheyWere(t *testing.T) {
	t.Parallel()
	location := audited(t, db.SQLite)
	sagas, other := startSagas(t, location, engine.Options{}), start(t, location, engine.Options{})
	for sku, test := range map[string]struct {
		meanwhile func(leave func())
		want      wire.Code
	}{
		"second SKU sold": {func(func()) { want(t, other.buy("rival", "z second SKU sold"), placed) }, wire.OutOfStock},
		"second SKU paused": {func(func()) {
			must(other.EditSKU(t.Context(), "z second SKU paused", shop.Edit{}, wire.SKUFields{Status: wire.Set(wire.Paused)}))
		}, wire.NotForSale},
		"key voided":  {func(func()) { must(other.VoidKey(t.Context(), "key voided")) }, wire.IdempotencyKeyVoided},
		"caller gone": {func(leave func()) { leave() }, wire.Busy},
	} {
		other.stock(1, sku, "z "+sku)
		ctx, leave := context.WithCancel(t.Context())
		wake := sagas.freeze(ctx, 1, sku, cart(sku, "z "+sku))
		test.meanwhile(leave)
		want(t, wake(), test.want)
		leave()
		other.wantStock(sku, 1, 0, 0)
		if n := other.sagas(); n != 0 {
			t.Errorf("%s: %d sagas are left", sku, n)
		}
	}
}

func TestAnOrderThatIsBoundToFailTakesNothing(t *testing.T) {
	t.Parallel()
	sagas := startSagas(t, audited(t, db.SQLite), engine.Options{})
	sagas.stock(1, "tee")
	order := cart("tee")
	order.Points = 1
	want(t, sagas.send(t.Context(), "key", order), wire.InsufficientPoints)
	if n := sagas.events(wire.EventStockSoldOut); n != 0 {
		t.Errorf("the SKU sold out %d times", n)
	}
	want(t, sagas.buy("key", "tee"), placed)
	if soldOut, restocked := sagas.events(wire.EventStockSoldOut), sagas.events(wire.EventStockRestocked); soldOut != 1 || restocked != 1 {
		t.Errorf("%d sold_out and %d restocked events, want one of the sale and one of the first stock", soldOut, restocked)
	}
}

func TestAFailedCompensationIsNoRefusalAndIsMadeUpFor(t *testing.T) {
	t.Parallel()
	location := audited(t, db.SQLite)
	other := start(t, location, engine.Options{})
	other.stock(1, "a", "b")
	var sold atomic.Bool
	sagas := startSagas(t, location, engine.Options{Trace: func(step engine.Trace) {
		switch {
		case step.Point == engine.Committed && !sold.Swap(true):
			<-other.buy("rival", "b")
		case step.Point == engine.Committing && step.Keys == nil:
			panic("the compensation fails")
		}
	}})
	if got := receive(t, sagas.buy("key", "a", "b")); got.err == nil || got.code() == wire.OutOfStock {
		t.Errorf("the answer is %s, while a unit is still held", got.code())
	}
	other.wantStock("a", 0, 1, 0)
	other.abandonSagas()
	other.wantStock("a", 1, 0, 0)
}

func TestALargeCartTakesABoundedNumberOfSteps(t *testing.T) {
	t.Parallel()
	location := audited(t, db.PostgreSQL)
	skus := make([]string, 80)
	for i := range skus {
		skus[i] = fmt.Sprint("sku", i)
	}
	start(t, location, engine.Options{}).stock(1, skus...)
	sagas := startSagas(t, location, engine.Options{})
	want(t, sagas.buy("key", skus...), placed)
	if transactions, soldOut := sagas.engine.Stats().Transactions, sagas.events(wire.EventStockSoldOut); transactions >= 80 || soldOut != 80 {
		t.Errorf("%d transactions sold out %d SKUs", transactions, soldOut)
	}
}
