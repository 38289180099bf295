package engine_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// chain learns of each SKU from the one before, and takes a unit of the last.
type chain []string

func (c chain) Needs(v shop.View) {
	for _, id := range c {
		if v.SKU(id) == nil {
			return
		}
	}
}

func (c chain) Decide(v shop.View, env shop.Env) (*shop.Changes, *shop.Refusal) {
	return must(shop.NewAdjustStock(c[len(c)-1], wire.StockAdjustment{Delta: new(int64(-1))})).Decide(v, env)
}

func (in *instance) begin(key string, command shop.Command) <-chan engine.Result {
	return later(func() engine.Result { return in.engine.Do(in.t.Context(), engine.Request{Command: command, Key: key}) })
}

func wantChanges(t *testing.T, from <-chan engine.Result) {
	t.Helper()
	if got := receive(t, from); got.Changes == nil {
		t.Fatalf("the result is %+v, want changes", got)
	}
}

// startPatient starts an instance that waits for a lock in the database, so that a deadlock would show.
func startPatient(t *testing.T, location string) (in *instance, restarts *atomic.Int64) {
	strategy, restarts := strategies.Pessimistic, new(atomic.Int64)
	strategy.Control.LockWait = db.LockWait
	return start(t, location, engine.Options{Strategy: strategy, Observer: counting(restarts, store.ErrLockOrder)}), restarts
}

func TestAChainOfSKUsLoadsInOneTransaction(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		eachStrategy(t, location, func(in *instance, name string) {
			skus := chain{name + "-c", name + "-a", name + "-b"}
			in.stock(1, skus...)
			before := in.engine.Stats().Transactions
			in.do(skus)
			if n := in.engine.Stats().Transactions - before; n != 1 {
				in.t.Errorf("%d transactions, want 1", n)
			}
			in.wantStock(name+"-b", 0, 0, 0)
		})
		audittest.Check(t, location)
	})
}

// endless wants another row whenever it is asked.
type endless struct {
	shop.VoidKey
	looks atomic.Int64
}

func (e *endless) Needs(v shop.View) { v.SKU(fmt.Sprint(e.looks.Add(1))) }

func TestACommandThatNeverStopsWantingRowsFailsAlone(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{})
	in.stock(1, "tee")
	results := in.engine.DoAll(t.Context(), []engine.Request{{Command: &endless{}}, request("key", cart("tee"))})
	if results[0].Err == nil || results[1].Err != nil {
		t.Errorf("the endless command got the error %v, and its neighbour %v", results[0].Err, results[1].Err)
	}
}

func TestAChainStartsAgainInOrderWhenItsNextRowIsInUse(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, location string) {
		in, restarts := startPatient(t, location)
		in.stock(2, "a", "b")
		var chained <-chan engine.Result
		want(t, in.overtaken("order", cart("a"), func() {
			chained = in.begin("", chain{"b", "a"})
			await(t, "the chain met the row in use", func() bool { return restarts.Load() > 0 || len(chained) > 0 })
			time.Sleep(100 * time.Millisecond) // time for further attempts, if it did not wait in order now
		}), placed)
		wantChanges(t, chained)
		if n := restarts.Load(); n != 1 {
			t.Errorf("the chain started again %d times, want once", n)
		}
		in.wantStock("a", 0, 0, 1)
	})
}

func TestOppositeChainsDoNotDeadlock(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, location string) {
		in, restarts := startPatient(t, location)
		in.stock(1, "a", "b")
		var firstLocks sync.WaitGroup
		firstLocks.Add(2)
		meet := func() {
			firstLocks.Done()
			firstLocks.Wait()
		}
		ab := in.begin("", &meddling{Command: chain{"a", "b"}, meddle: meet})
		ba := in.begin("", &meddling{Command: chain{"b", "a"}, meddle: meet})
		wantChanges(t, ab)
		wantChanges(t, ba)
		if deadlocks := in.engine.Stats().Deadlocks; deadlocks != 0 || restarts.Load() == 0 {
			t.Errorf("%d deadlocks, and %d new starts", deadlocks, restarts.Load())
		}
		in.wantStock("a", 0, 0, 0)
		in.wantStock("b", 0, 0, 0)
	})
}

// The repeat finds its key unused, and only then learns of the SKU whose last unit its first attempt takes.
func TestARepeatThatFollowsAChainIsAReplay(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, location string) {
		in, restarts := startPatient(t, location)
		in.stock(1, "start", "free", "in-use")
		wantReplay := func(from <-chan engine.Result) {
			t.Helper()
			if got := receive(t, from); got.Repeat == nil {
				t.Errorf("the repeat got %+v, want a replay", got)
			}
		}

		wantReplay(in.begin("free", &meddling{Command: chain{"start", "free"}, meddle: func() { <-in.begin("free", chain{"free"}) }}))

		committing := in.stopAt(engine.Committing, "in-use", 0)
		first := in.begin("in-use", chain{"in-use"})
		receive(t, committing.reached)
		repeated := in.begin("in-use", chain{"start", "in-use"})
		await(t, "the repeat met the row in use", func() bool { return restarts.Load() > 0 || len(repeated) > 0 })
		committing.resume()
		wantChanges(t, first)
		wantReplay(repeated)
	})
}
