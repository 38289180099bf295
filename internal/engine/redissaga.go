package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// RedisSaga locks, takes and commits each SKU alone, and then commits the order. A failure puts the
// stock back, and so does any instance's sweeper after a crash. It never has two Redis locks, or two
// connections, at once.
var RedisSaga = Strategy{
	Name:        "redis-saga",
	Guard:       Locking,
	Lanes:       laneEach,
	BatchWeight: 1,
	Attempts:    20,
	NeedsRedis:  true,
	wrap:        runSaga,
}

// maxSteps bounds a saga's commits and its row. The order's own transaction takes any further SKUs.
const maxSteps = 64

func runSaga(e *Engine, j job, skus []string) Result {
	order, isOrder := j.Command.(*shop.PlaceOrder)
	if !isOrder || j.Key == "" {
		return lockEach(e, j, skus)
	}
	finish := shop.FinishSaga{Key: j.Key, Order: order}

	// An order that is bound to fail takes nothing from the others. This look needs no guard, because
	// only the last transaction can refuse.
	step := j
	step.Command, step.interim, step.guard = shop.Rehearsal{Command: finish}, true, &Guard{}
	result, began := e.runStep(step), false

	// If its steps took turns with new orders, a stampede would have every saga half done and none finished.
	step.guard, step.begun, j.begun = nil, true, true
	for _, reserve := range order.Steps(j.Key)[:min(len(skus), maxSteps)] {
		if result.Changes == nil {
			break
		}
		step.Command = reserve
		result = e.underRedis(step, []string{reserve.SKU})
		began = began || result.Changes != nil || outcomeUnknown(result.Err)
	}
	if result.Changes != nil || isFinalRefusal(result.Err) {
		j.Command = finish
		result = e.runStep(j)
	}
	if began && result.Changes == nil {
		return e.compensate(j, result)
	}
	return result
}

// compensate undoes a saga that placed no order, even if its caller has gone, and returns the answer.
func (e *Engine) compensate(j job, result Result) Result {
	refused := isFinalRefusal(result.Err)
	undone := e.runStep(job{
		Request: Request{Command: shop.UndoSaga{Key: j.Key}, Urgent: true},
		ctx:     context.Background(), arrived: time.Now(), impatient: !refused,
	})
	if undone.Err != nil && refused {
		// A refusal would say that nothing has changed, which is not so until a sweeper has been here.
		return undone
	}
	return result
}

// isFinalRefusal tells the rules' refusals from those that say to try again.
func isFinalRefusal(err error) bool {
	refusal, refused := errors.AsType[*shop.Refusal](err)
	return refused && refusal.Status < http.StatusInternalServerError
}

var errSagaFirst = fmt.Errorf("%w: a saga under the same key", db.ErrConflict)

// adoptSagas runs under every strategy. An order that lacks units which are held may be the twin or the
// retry of one whose saga holds them. The cycle then runs again, to finish that saga.
func (c *cycle) adoptSagas(batch db.Batch) error {
	var short []*job
	var keys []string
	for i, j := range c.jobs {
		if _, isOrder := j.Command.(*shop.PlaceOrder); isOrder && j.Key != "" && lacksHeldUnits(c.decisions[i].Err) {
			short, keys = append(short, j), append(keys, j.Key)
		}
	}
	if short == nil {
		return nil
	}
	sagas, err := store.SagasAmong(batch, keys)
	if err != nil || len(sagas) == 0 {
		return err
	}
	for _, j := range short {
		if sagas[j.Key] {
			j.Command, j.guard = shop.FinishSaga{Key: j.Key, Order: j.Command.(*shop.PlaceOrder)}, &Locking
		}
	}
	return errSagaFirst
}

func lacksHeldUnits(err error) bool {
	refusal, refused := errors.AsType[*shop.Refusal](err)
	return refused && refusal.Code == wire.OutOfStock && slices.ContainsFunc(refusal.SKUs, func(p wire.SKUProblem) bool { return *p.Held > 0 })
}

// undoAbandonedSagas is the sweeper's part. The cursor steps over sagas whose rows are stuck.
func (e *Engine) undoAbandonedSagas(ctx context.Context) error {
	for after := ""; ; {
		var undos []shop.Command
		err := e.db.Poll(ctx, func(q db.Querier) error {
			return q.Each(func(row db.Row) error {
				after = row.Text(0)
				undos = append(undos, shop.UndoSaga{Key: after, IfAbandoned: true})
				return nil
			}, "select idempotency_key from sagas where idempotency_key > ? and deadline <= $NOW order by idempotency_key limit ?", after, sweepSize)
		})
		if err == nil {
			err = e.runChores(ctx, undos)
		}
		if err != nil || len(undos) < sweepSize {
			return err
		}
	}
}
