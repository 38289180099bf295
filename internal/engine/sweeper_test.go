package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

func (in *instance) hold(times int, sku string) {
	order := cart(sku)
	order.HoldSeconds = new(int64(600))
	repeat(in.t, in.engine, times, must(shop.NewPlaceOrder(order)))
}

func TestASweepReportsTheErrorOfAFullBatchAndGoesOn(t *testing.T) {
	t.Parallel()
	const holds = engine.SweepSize + 1
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{NoExpiry: true})
		in.stock(holds, "tee")
		in.hold(holds, "tee")
		in.exec("update orders set expires_at = 1")
		in.exec("update orders set line_items = 'damaged' where id = " + in.text("select min(id) from orders"))
		if err := in.engine.Sweep(t.Context()); err == nil || !strings.Contains(err.Error(), "line_items") {
			t.Errorf("the sweep reported %v, want the damaged order", err)
		}
		in.wantStock("tee", holds-1, 1, 0)
	})
}

// The hold falls due only after the sweep has begun on the sagas.
func TestABacklogInOneTableDoesNotDelayAnother(t *testing.T) {
	t.Parallel()
	const sagas = 4 * engine.SweepSize
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{NoExpiry: true})
		in.stock(sagas+1, "tee")
		in.hold(1, "tee")
		requests := make([]engine.Request, sagas)
		for i := range requests {
			requests[i].Command = shop.ReserveStock{Key: fmt.Sprint(i), Taken: shop.Taken{SKU: "tee", Units: 1}}
		}
		in.engine.DoAll(t.Context(), requests)
		in.exec("update sagas set deadline = 1")

		var batches []int
		sweeping := start(t, location, engine.Options{NoExpiry: true, Observer: engine.Observer{Transaction: func(ended engine.Transaction) {
			if ended.Err != nil {
				return
			}
			if batches = append(batches, ended.Commands); len(batches) == 1 {
				in.exec("update orders set expires_at = 1")
				time.Sleep(engine.SweepEvery)
			}
		}}})
		if err := sweeping.engine.Sweep(t.Context()); err != nil {
			t.Fatal(err)
		}
		if full := engine.SweepSize; !slices.Equal(batches, []int{full, full, 1, full, full}) {
			t.Errorf("the batches were %v, want the hold among the sagas", batches)
		}
		in.wantStock("tee", sagas+1, 0, 0)
	})
}

// emptying takes a SKU's units one step at a time.
type emptying struct{ chain }

func (e emptying) Decide(v shop.View, env shop.Env) (*shop.Changes, *shop.Refusal) {
	changes, refusal := e.chain.Decide(v, env)
	if refusal == nil {
		changes.Unfinished = shop.ResultOf[*shop.SKU](changes).Available > 0
	}
	return changes, refusal
}

func TestLongOverdueWorkMakesOneStepInEachBatch(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{NoExpiry: true})
	in.stock(3, "tee")
	due := []shop.Command{emptying{chain{"tee"}}}
	batch := in.engine.SweepTable(t.Context(), store.Overdue{Next: func(db.Querier, int) (next []shop.Command, _ error) {
		next, due = due, nil
		return next, nil
	}})
	for _, left := range []int64{2, 1, 0} {
		if more := must(batch()); more != (left > 0) {
			t.Errorf("with %d units left, more is %t", left, more)
		}
		in.wantStock("tee", left, 0, 0)
	}
}
