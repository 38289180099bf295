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
	// streakBatch is the number of jobs from which a streak saves more than its extra round trips cost.
	streakBatch = 32
	// evenFrom is the weight below which a batch is not worth cutting short.
	evenFrom = 128
	// streakLull is how many smaller batches in a row end a streak.
	streakLull = 3
	// streakRest keeps the work that is lost to other writers near a hundredth.
	streakRest = time.Second
)

// streak is a run of large batches with no other writer in sight. Each is decided without locks, on the
// rows that the one before leaves, while that one is still being stored. It is stored only after that
// one has committed, and only if every row's version is as it was taken to be. The first batch that
// fails ends the streak, and runs again with locks.
type streak struct {
	*Engine
	lane   lane
	recent *store.Recent
	// decided has no buffer: once a batch has gone through, all earlier ones have ended.
	decided chan *decided
	broken  atomic.Bool
}

// decided is a batch between its decision and its commit.
type decided struct {
	*cycle
	// statements is nil if there is nothing to write.
	statements []db.Statement
	err        error
}

// streaks gives a lane that is on a streak the engine to itself, as any other lane would break it.
type streaks struct {
	// Lanes share the lock, except on a streak.
	sync.RWMutex
	notBefore time.Time
}

// streakIsDue needs the lock of streaks, shared or not. On MySQL, to check a version costs more than to load the row.
func (e *Engine) streakIsDue() bool {
	return e.Strategy.Streaks && e.db.Engine() != db.MySQL && time.Now().After(e.streaks.notBefore)
}

// runStreak runs batches until they are small or one fails.
func (e *Engine) runStreak(l lane) {
	e.streaks.Lock()
	defer e.streaks.Unlock()
	if !e.streakIsDue() {
		return
	}
	s := &streak{Engine: e, lane: l, recent: store.NewRecent(), decided: make(chan *decided)}
	var storing sync.WaitGroup
	storing.Go(s.storeAll)
	s.decideAll()
	close(s.decided)
	if storing.Wait(); s.broken.Load() {
		e.streaks.notBefore = time.Now().Add(streakRest)
	}
}

func (s *streak) decideAll() {
	var last, beforeLast int
	for lull := 0; lull < streakLull && !s.broken.Load(); {
		// Callers are being decided, stored or answered. With a third at each stage, no stage waits for another.
		third := (s.queue.depth() + last + beforeLast) / 3
		jobs := s.queue.take(min(max(third, evenFrom), s.Strategy.BatchWeight))
		last, beforeLast = weigh(jobs), last
		if lull++; len(jobs) >= streakBatch {
			lull = 0
		}
		if jobs = failOlder(jobs, longestWait, errWaitedLong); len(jobs) == 0 {
			continue
		}
		if s.broken.Load() || slices.ContainsFunc(jobs, (*job).hasOwnGuard) {
			s.awaitStored()
			s.settle(jobs, s.lane)
			return
		}
		if s.recent.IsSpent() {
			s.awaitStored()
			s.recent = store.NewRecent()
		}
		batch, whole := s.decide(jobs)
		s.decided <- batch
		if !whole {
			s.awaitStored()
		}
	}
}

func (s *streak) awaitStored() { s.decided <- nil }

// decide also reports whether the next batch can be decided before this one is stored.
func (s *streak) decide(jobs []*job) (batch *decided, whole bool) {
	batch = &decided{cycle: s.newCycle(jobs, Versions)}
	batch.recent = s.recent
	batch.err = contained(func() (err error) {
		if err = s.readAhead(batch.cycle, s.lane.lockWait); err == nil && batch.writes() {
			batch.statements, err = store.Encode(batch.set, batch.now, store.EncodeOptions{CheckVersions: true})
		}
		return err
	})
	return batch, batch.err == nil && s.recent.Remember(batch.set)
}

var errStreakBroken = errors.New("the batch that it rested on did not commit")

func (s *streak) storeAll() {
	for batch := range s.decided {
		if batch == nil {
			continue
		}
		err := batch.err
		if s.broken.Load() {
			err = errStreakBroken
		}
		if err == nil {
			err = contained(func() error { return s.store(batch) })
		}
		s.broken.Store(err != nil)
		s.conclude(batch.cycle, err)
	}
}

func (s *streak) store(d *decided) error {
	return s.db.Batch(context.Background(), db.BatchOptions{LockWait: s.lane.lockWait}, func(batch db.Batch) error {
		if d.statements == nil {
			return store.Recheck(batch, d.set)
		}
		d.beforeWrite()
		return batch.Commit(d.statements...)
	})
}

// conclude answers the jobs, or leaves them to locks, which wait for a busy row and find a stuck one.
func (s *streak) conclude(c *cycle, err error) {
	switch s.endCycle(c, err); {
	case err == nil:
		s.answer(c, s.lane)
	case c.mayHaveCommitted(err):
		s.failUnavailable(c.jobs, err)
	default:
		s.counters.retries.Add(1)
		s.settle(c.jobs, s.lane)
	}
}
