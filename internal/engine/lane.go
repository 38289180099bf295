package engine

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/workset"
)

const (
	// reconnects bounds the tries on connections that broke while they were idle.
	reconnects = 3
	maxReloads = 20
	maxBackoff = 20 * time.Millisecond
	// lockAfter is how many races a transaction loses before it locks its rows. On a hot row somebody
	// always loses, and a slow or large transaction would lose every time.
	lockAfter = 10
)

// lane is how a goroutine runs its transactions.
type lane struct {
	guard    Guard
	lockWait time.Duration
	// aside marks the side lane, which has other duties and so never waits twice in a row.
	aside bool
}

func (e *Engine) runLane() {
	l := lane{guard: e.Strategy.Guard, lockWait: db.SharedLockWait}
	if l.guard.unordered {
		l.lockWait = db.LockWait // PostgreSQL looks for a deadlock only after a second
	}
	for {
		e.streaks.RLock()
		jobs := e.queue.take(e.Strategy.BatchWeight)
		e.settle(jobs, l)
		due := len(jobs) >= streakBatch && e.streakIsDue()
		e.streaks.RUnlock()
		switch {
		case len(jobs) == 0:
			return
		case due:
			e.runStreak(l)
		}
	}
}

// guardFor returns the guard of the jobs' next transaction.
func (l lane) guardFor(jobs []*job, attempt int) Guard {
	if i := slices.IndexFunc(jobs, (*job).hasOwnGuard); i >= 0 {
		return *jobs[i].guard
	}
	if l.guard.CheckVersions && attempt > lockAfter {
		return Locking
	}
	return l.guard
}

// settle runs the cycle until every job is answered or has moved to the side lane.
func (e *Engine) settle(jobs []*job, l lane) {
	for attempt := 1; ; attempt++ {
		if jobs = failOlder(jobs, longestWait, errWaitedLong); len(jobs) == 0 {
			return
		}
		c, err := e.runCycle(jobs, l.guardFor(jobs, attempt), l.lockWait)
		switch {
		case err == nil:
			e.answer(c, l)
			return

		case errors.Is(err, db.ErrConflict), errors.Is(err, db.ErrDeadlock):
			if attempt >= e.Strategy.Attempts {
				e.split(jobs, l, errContended)
				return
			}
			time.Sleep(backoff(attempt))

		case errors.Is(err, db.ErrLockTimeout):
			e.side.probe(c.set)
			jobs = failOlder(jobs, db.LockWait, errLocked)
			if c.storing || l.aside {
				e.side.isolate(jobs)
				return
			}

		case errors.Is(err, db.ErrUnavailable):
			if c.mayHaveCommitted(err) || attempt >= reconnects {
				e.failUnavailable(jobs, err)
				return
			}

		default:
			e.split(jobs, l, err)
			return
		}
		e.counters.retries.Add(1)
	}
}

func (e *Engine) failUnavailable(jobs []*job, err error) {
	e.Log.Warn("the database is unavailable", "requests", len(jobs), "error", err)
	fail(jobs, err)
}

// split halves the jobs until the one that causes the error is alone, so that it does not fail its neighbours.
func (e *Engine) split(jobs []*job, l lane, err error) {
	if len(jobs) == 1 {
		fail(jobs, err)
		return
	}
	e.settle(jobs[:len(jobs)/2], l)
	e.settle(jobs[len(jobs)/2:], l)
}

// backoff is random, so that the losers of a race do not meet again. The first retry goes at once.
func backoff(attempt int) time.Duration {
	if attempt == 1 {
		return 0
	}
	return rand.N(min(maxBackoff, 100*time.Microsecond<<min(attempt, 16)))
}

// answer tells a committed cycle's decisions, and sees to the jobs that it could not decide.
func (e *Engine) answer(c *cycle, l lane) {
	var again, blocked []*job
	untried := 0
	for i, j := range c.jobs {
		switch d := c.decisions[i]; {
		case d.verdict == workset.Complete:
			j.finish(d.Result)
		case d.verdict == workset.Blocked:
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
	e.side.park(blocked, c.stuck)
	// As many as fitted this time will probably fit the next, and so may those that were not tried.
	for chunk := range slices.Chunk(again, max(1, len(c.jobs)-len(again), untried/2)) {
		e.settle(chunk, l)
	}
}
