package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/workset"
)

// wrapper sees a request through as one or more steps, each a job of its own. It waits in the
// caller's goroutine, so the waiters for one hot SKU take no lane and no connection from the others.
// The SKUs are those that the request names, sorted.
type wrapper func(e *Engine, j job, skus []string) Result

// runWrapped answers the job, unless it names no SKU. Such a job locks its rows in the database instead.
// That includes all that finish an order, so neither a stampede nor Redis can cost a paying customer the order.
func (e *Engine) runWrapped(j *job) (answered bool) {
	var named workset.Set
	j.Command.Needs(&named)
	skus := named.SKUs.TakeWanted(nil)
	if len(skus) == 0 {
		j.guard = &Locking
		return false
	}
	if refusal := e.queue.enter(j); refusal != nil {
		j.finish(Result{Err: refusal})
		return true
	}
	defer e.queue.leave(j)
	slices.Sort(skus)
	j.finish(e.Strategy.wrap(e, *j, skus))
	return true
}

func (e *Engine) runStep(step job) Result {
	step.done = &sync.WaitGroup{}
	step.done.Add(1)
	e.queue.addStep(&step)
	step.done.Wait()
	return step.result
}

// locking takes locks outside the database for a step, waiting no longer than ctx. Its release is
// called even after an error.
type locking func(ctx context.Context, step *job) (release func(), err error)

// underLocks runs a step while it has the locks. If one of its rows is stuck it waits without them,
// or it would stall the orders for its other SKUs.
func (e *Engine) underLocks(step job, lock locking) Result {
	step.impatient = true
	for {
		stuck := e.side.stuck.Load()
		result := e.runLocked(step, lock)
		if !errors.Is(result.Err, errLocked) {
			return result
		}
		for waiting := true; waiting; waiting = stuck != nil && stuck == e.side.stuck.Load() {
			if time.Since(step.arrived) >= db.LockWait || !background.Pause(step.ctx, sideTick) {
				return result
			}
		}
	}
}

func (e *Engine) runLocked(step job, lock locking) Result {
	ctx, cancel := context.WithDeadline(step.ctx, step.arrived.Add(longestWait))
	defer cancel()
	release, err := lock(ctx, &step)
	defer release()
	if err != nil {
		return Result{Err: err}
	}
	return e.runStep(step)
}
