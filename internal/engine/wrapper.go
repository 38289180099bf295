package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// Wrapper sees requests through as one or more steps, each a transaction of its own. It waits in the
// caller's goroutine, so those who wait for one hot SKU take no worker and no connection from the others.
type Wrapper interface {
	// Wrap returns what runs the request, or nil to have it queued and run under row locks.
	Wrap(Request) func(Call) Result
	// Close is called once every request has been answered.
	Close()
}

// Call is a request in a wrapper's hands.
type Call struct {
	Request
	engine  *Engine
	ctx     context.Context
	arrived time.Time
}

// Step is one transaction of a call.
type Step struct {
	Command shop.Command
	// Control, if set, overrules the strategy's.
	Control *Control
	// Interim steps heed the call's key, and leave it to a later step to use it.
	Interim bool
	// Begun steps go ahead of new requests.
	Begun bool
	// Impatient steps fail rather than wait for a stuck row.
	Impatient bool
	// Decided, if set, is called between the decision and the commit.
	Decided func()
}

// runWrapped answers the job, unless the wrapper leaves it to the queue.
func (e *Engine) runWrapped(j *job) (answered bool) {
	run := e.wrapper.Wrap(j.Request)
	if run == nil {
		j.control = &Locking
		return false
	}
	if refusal := e.queue.enter(j); refusal != nil {
		j.finish(Result{Err: refusal})
		return true
	}
	defer e.queue.leave(j)
	j.finish(run(Call{Request: j.Request, engine: e, ctx: j.ctx, arrived: j.arrived}))
	return true
}

// Cleanup returns an urgent call without a key, which goes on even if the caller has gone.
func (c Call) Cleanup() Call {
	return Call{Request: Request{Urgent: true}, engine: c.engine, ctx: context.Background(), arrived: time.Now()}
}

// Run queues a step, and waits for its result.
func (c Call) Run(step Step) Result {
	j := &job{
		Request: c.Request, ctx: c.ctx, arrived: c.arrived, done: &sync.WaitGroup{},
		control: step.Control, interim: step.Interim, begun: step.Begun, impatient: step.Impatient, decided: step.Decided,
	}
	j.Command = step.Command
	j.done.Add(1)
	c.engine.queue.resume([]*job{j})
	j.done.Wait()
	return j.result
}

// OutsideLocks takes locks outside the database for a step, waiting no longer than ctx. Its release is
// called even after an error.
type OutsideLocks func(ctx context.Context, step *Step) (release func(), err error)

// RunUnder runs a step while it has the locks. If one of its rows is stuck it waits without them,
// or it would stall the orders for its other SKUs.
func (c Call) RunUnder(locks OutsideLocks, step Step) Result {
	step.Impatient = true
	for parking := c.engine.parking; ; {
		stuck := parking.stuck.Load()
		result := c.runOnceUnder(locks, step)
		if !errors.Is(result.Err, errLocked) {
			return result
		}
		for waiting := true; waiting; waiting = stuck != nil && stuck == parking.stuck.Load() {
			if time.Since(c.arrived) >= db.LockWait || !background.Pause(c.ctx, parkingTick) {
				return result
			}
		}
	}
}

func (c Call) runOnceUnder(locks OutsideLocks, step Step) Result {
	ctx, cancel := context.WithDeadline(c.ctx, c.arrived.Add(LongestWait))
	defer cancel()
	release, err := locks(ctx, &step)
	defer release()
	if err == nil {
		return c.Run(step)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		c.engine.counters.lockTimeouts.Add(1)
	}
	return Result{Err: err}
}
