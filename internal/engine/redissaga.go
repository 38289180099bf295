package engine

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/stockade/stockade/internal/shop"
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
