package engine

import (
	"context"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

// LongestWait bounds a request's time before its transaction begins.
const LongestWait = 10 * time.Second

var (
	errQueueFull  = wire.Problemf(wire.Busy, "The queue is full. Send the request again shortly, with the same key.")
	errWaitedLong = wire.Problemf(wire.Busy, "The request waited too long for its turn. Send it again, with the same key.")
	errLocked     = wire.Problemf(wire.Busy, "A row that the request needs stayed locked for %s. Send it again, with the same key.", db.LockWait)
	errContended  = wire.Problemf(wire.Busy, "Other requests kept changing the same rows. Send it again, with the same key.")
	errClosed     = wire.Problemf(wire.Unavailable, "This instance is shutting down. Send the request again, with the same key.")
)

// job is a request on its way through the engine. One goroutine at a time owns it.
type job struct {
	Request
	ctx     context.Context
	arrived time.Time
	// impatient jobs fail rather than wait for a stuck row.
	impatient bool
	// inOrder jobs are decided after the earlier ones with the same done, unless a stuck row holds those up.
	inOrder bool
	// begun is set for the further steps of a request, which go ahead of new ones.
	begun bool
	// interim jobs heed their key, and leave it to a later step to spend it.
	interim bool
	// control, if set, overrules the worker's for the job's transaction.
	control *Control
	// decided, if set, is called between the decision and the commit.
	decided func()
	reloads int

	result Result
	done   *sync.WaitGroup
}

// begin starts the jobs' clocks, and returns what waits for all their answers.
func begin(ctx context.Context, jobs []*job) *sync.WaitGroup {
	done, now := &sync.WaitGroup{}, time.Now()
	done.Add(len(jobs))
	for _, j := range jobs {
		j.ctx, j.arrived, j.done = ctx, now, done
	}
	return done
}

func (j *job) weight() int { return 1 + j.Extra }

func (j *job) hasOwnControl() bool { return j.control != nil }

func weigh(jobs []*job) (weight int) {
	for _, j := range jobs {
		weight += j.weight()
	}
	return weight
}

func (j *job) finish(result Result) {
	j.result = result
	j.done.Done()
}

func fail(jobs []*job, err error) {
	for _, j := range jobs {
		j.finish(Result{Err: err})
	}
}

// failOlder fails the jobs that have waited longer than limit or whose caller has gone, and returns the others.
func failOlder(jobs []*job, limit time.Duration, err error) []*job {
	now, kept := time.Now(), make([]*job, 0, len(jobs))
	for _, j := range jobs {
		if now.Sub(j.arrived) >= limit || j.ctx.Err() != nil {
			j.finish(Result{Err: err})
		} else {
			kept = append(kept, j)
		}
	}
	return kept
}
