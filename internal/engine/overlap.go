package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/store"
)

const (
	// overlapBatch is the number of jobs from which an overlap saves more than its extra round trips cost.
	overlapBatch = 32
	// evenFrom is the weight below which a batch is not worth cutting short.
	evenFrom = 128
	// overlapLull is how many smaller batches in a row end an overlap.
	overlapLull = 3
	// overlapRest keeps the work that is lost to other writers near a hundredth.
	overlapRest = time.Second
)

// overlap is a run of large batches with no other writer in sight. Each is decided without locks, on the
// rows that the one before leaves, while that one is still being stored. It is stored only after that
// one has committed, and only if every row's version is as it was taken to be. The first batch that
// fails ends the overlap, and runs again with locks.
type overlap struct {
	*Engine
	worker worker
	recent *store.Recent
	// decided has no buffer: once a batch has gone through, all earlier ones have ended.
	decided chan *decided
	broken  atomic.Bool
}

// decided is a batch between its decision and its commit.
type decided struct {
	*Cycle
	// statements is nil if there is nothing to write.
	statements []db.Statement
	err        error
}

// overlaps gives a worker that overlaps its batches the engine to itself, as any other worker would break it.
type overlaps struct {
	// Workers share the lock, except during an overlap.
	sync.RWMutex
	notBefore time.Time
}

// overlapIsDue needs the lock of overlaps, shared or not.
func (e *Engine) overlapIsDue() bool {
	return e.Strategy.Overlaps && e.db.ChecksVersionsCheaply() && time.Now().After(e.overlaps.notBefore)
}

// runOverlap runs batches until they are small or one fails.
func (e *Engine) runOverlap(w worker) {
	e.overlaps.Lock()
	defer e.overlaps.Unlock()
	if !e.overlapIsDue() {
		return
	}
	o := &overlap{Engine: e, worker: w, recent: store.NewRecent(), decided: make(chan *decided)}
	var storing sync.WaitGroup
	storing.Go(o.storeAll)
	o.decideAll()
	close(o.decided)
	if storing.Wait(); o.broken.Load() {
		e.overlaps.notBefore = time.Now().Add(overlapRest)
	}
}

func (o *overlap) decideAll() {
	var last, beforeLast int
	for lull := 0; lull < overlapLull && !o.broken.Load(); {
		// Callers are being decided, stored or answered. With a third at each stage, no stage waits for another.
		third := (o.queue.depth() + last + beforeLast) / 3
		jobs := o.queue.take(min(max(third, evenFrom), o.Strategy.BatchWeight))
		last, beforeLast = weigh(jobs), last
		if lull++; len(jobs) >= overlapBatch {
			lull = 0
		}
		if jobs = failOlder(jobs, LongestWait, errWaitedLong); len(jobs) == 0 {
			continue
		}
		if o.broken.Load() || slices.ContainsFunc(jobs, (*job).hasOwnControl) {
			o.awaitStored()
			o.settle(jobs, o.worker)
			return
		}
		if o.recent.IsSpent() {
			o.awaitStored()
			o.recent = store.NewRecent()
		}
		batch, independent := o.decide(jobs)
		o.decided <- batch
		if !independent {
			o.awaitStored()
		}
	}
}

func (o *overlap) awaitStored() { o.decided <- nil }

// decide also reports whether the next batch can be decided before this one is stored.
func (o *overlap) decide(jobs []*job) (batch *decided, independent bool) {
	batch = &decided{Cycle: o.newCycle(jobs, Versions)}
	batch.load.Recent = o.recent
	batch.err = contained(func() (err error) {
		if err = o.readAhead(batch.Cycle, o.worker.lockWait); err == nil && batch.set.Changed() {
			batch.statements, err = store.Encode(batch.set, batch.now, true)
		}
		return err
	})
	return batch, batch.err == nil && o.recent.Remember(batch.set)
}

var errOverlapBroken = errors.New("the batch that it rested on did not commit")

func (o *overlap) storeAll() {
	for batch := range o.decided {
		if batch == nil {
			continue
		}
		err := batch.err
		if o.broken.Load() {
			err = errOverlapBroken
		}
		if err == nil {
			err = contained(func() error { return o.store(batch) })
		}
		o.broken.Store(err != nil)
		o.conclude(batch.Cycle, err)
	}
}

func (o *overlap) store(d *decided) error {
	return o.db.Batch(context.Background(), db.BatchOptions{LockWait: o.worker.lockWait}, func(batch db.Batch) error {
		if d.statements == nil {
			return store.Recheck(batch, d.set)
		}
		d.beforeWrite()
		return batch.Commit(d.statements...)
	})
}

// conclude answers the jobs, or leaves them to locks, which wait for a busy row and find a stuck one.
func (o *overlap) conclude(c *Cycle, err error) {
	switch o.endCycle(c, err); {
	case err == nil:
		o.queue.resume(o.answer(c, o.worker))
	case c.mayHaveCommitted(err):
		o.failUnavailable(c.jobs, err)
	default:
		o.counters.retries.Add(1)
		o.settle(c.jobs, o.worker)
	}
}
