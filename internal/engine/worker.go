package engine

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/store"
)

const (
	// reconnects bounds the tries on connections that broke while they were idle.
	reconnects = 3
	// attempts bounds the runs of a transaction that keeps losing races.
	attempts   = 20
	maxReloads = 20
	maxBackoff = 20 * time.Millisecond
	// lockAfter is how many races a transaction loses before it locks its rows. On a hot row somebody
	// always loses, and a slow or large transaction would lose every time.
	lockAfter = 10
)

// worker is how a goroutine runs its transactions.
type worker struct {
	control  Control
	lockWait time.Duration
	// aside is set for the parking area, which has other duties and so never waits twice in a row.
	aside bool
}

func (e *Engine) runWorker() {
	w := worker{control: e.Strategy.Control, lockWait: cmp.Or(e.Strategy.Control.LockWait, db.SharedLockWait)}
	for {
		e.overlaps.RLock()
		jobs := e.queue.take(e.Strategy.BatchWeight)
		e.settle(jobs, w)
		due := len(jobs) >= overlapBatch && e.overlapIsDue()
		e.overlaps.RUnlock()
		switch {
		case len(jobs) == 0:
			return
		case due:
			e.runOverlap(w)
		}
	}
}

// controlFor returns the control of the jobs' next transaction.
func (w worker) controlFor(jobs []*job, attempt int) Control {
	if i := slices.IndexFunc(jobs, (*job).hasOwnControl); i >= 0 {
		return *jobs[i].control
	}
	if w.control.CheckVersions && attempt > lockAfter {
		return Locking
	}
	return w.control
}

// settle runs the cycle until every job is answered, has moved to the parking area, or is queued for its next step.
func (e *Engine) settle(jobs []*job, w worker) { e.queue.resume(e.advance(jobs, w)) }

// advance is settle, but returns the jobs that wait for a further step of long work.
func (e *Engine) advance(jobs []*job, w worker) (unfinished []*job) {
	var earlier *store.Set
	for attempt := 1; ; attempt++ {
		if jobs = failOlder(jobs, LongestWait, errWaitedLong); len(jobs) == 0 {
			return nil
		}
		c := e.newCycle(jobs, w.controlFor(jobs, attempt))
		c.load.Earlier = earlier
		switch err := e.runCycle(c, w.lockWait); {
		case err == nil:
			return e.answer(c, w)

		case errors.Is(err, ErrNeedsLocks):
			jobs[0].control = &Locking

		case errors.Is(err, db.ErrConflict), errors.Is(err, db.ErrDeadlock):
			if errors.Is(err, store.ErrLockOrder) {
				earlier = c.set
			}
			if attempt >= attempts {
				return e.split(jobs, w, errContended)
			}
			time.Sleep(backoff(attempt))

		case errors.Is(err, db.ErrLockTimeout):
			e.parking.probe(c.set)
			jobs = failOlder(jobs, db.LockWait, errLocked)
			if c.storing || w.aside {
				e.parking.isolate(jobs)
				return nil
			}

		case errors.Is(err, db.ErrUnavailable):
			if c.mayHaveCommitted(err) || attempt >= reconnects {
				e.failUnavailable(jobs, err)
				return nil
			}

		default:
			return e.split(jobs, w, err)
		}
		e.counters.retries.Add(1)
	}
}

func (e *Engine) failUnavailable(jobs []*job, err error) {
	e.Log.Warn("the database is unavailable", "requests", len(jobs), "error", err)
	fail(jobs, err)
}

// split halves the jobs until the one that causes the error is alone, so that it does not fail its neighbours.
func (e *Engine) split(jobs []*job, w worker, err error) (unfinished []*job) {
	if len(jobs) == 1 {
		fail(jobs, err)
		return nil
	}
	return e.advanceInChunks(jobs, (len(jobs)+1)/2, w)
}

// advanceInChunks keeps a job that is to be decided in order behind an unfinished one of its group.
func (e *Engine) advanceInChunks(jobs []*job, size int, w worker) (unfinished []*job) {
	waiting := map[*sync.WaitGroup]bool{}
	for chunk := range slices.Chunk(jobs, size) {
		var free []*job
		for _, j := range chunk {
			if j.inOrder && waiting[j.done] {
				unfinished = append(unfinished, j)
			} else {
				free = append(free, j)
			}
		}
		for _, j := range e.advance(free, w) {
			unfinished, waiting[j.done] = append(unfinished, j), true
		}
	}
	return unfinished
}

// backoff is random, so that the losers of a race do not meet again. The first retry goes at once.
func backoff(attempt int) time.Duration {
	if attempt == 1 {
		return 0
	}
	return rand.N(min(maxBackoff, 100*time.Microsecond<<min(attempt, 16)))
}

// answer tells a committed cycle's decisions, and sees to the jobs that it could not decide. It returns
// those that wait for a further step.
func (e *Engine) answer(c *Cycle, w worker) []*job {
	var again, blocked []*job
	untried := 0
	// Jobs that could not be decided may be waiting for the same long work, and so wait with it.
	unfinished := slices.ContainsFunc(c.decisions, decision.isUnfinished)
	for i, j := range c.jobs {
		switch d := c.decisions[i]; {
		case d.isUnfinished(), unfinished && d.missing == store.Unloaded:
			again = append(again, j)
		case d.missing == store.Nothing:
			j.finish(d.Result)
		case d.missing == store.Blocked:
			blocked = append(blocked, j)
		case d.behind:
			again, untried = append(again, j), untried+1
		case j.reloads == maxReloads:
			j.finish(Result{Err: errContended})
		default:
			j.reloads++
			again = append(again, j)
		}
	}
	e.parking.park(blocked, c.load.Stuck)
	if unfinished {
		return again
	}
	// As many as fitted this time will probably fit the next, and so may those that were not tried.
	return e.advanceInChunks(again, max(1, len(c.jobs)-len(again), untried/2), w)
}
