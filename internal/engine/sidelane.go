package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/internal/workset"
)

// sideTick is how often the side lane looks at its rows, and how long it waits for a lock.
const sideTick = 25 * time.Millisecond

// sideLane keeps the jobs that somebody else's lock holds up, so that the others go on. Jobs wait
// here without a connection, for at most db.LockWait.
type sideLane struct {
	engine *Engine
	// stuck is the rows that every lane leaves alone. probing makes its writers take turns.
	stuck   atomic.Pointer[store.Stuck]
	probing sync.Mutex

	mu      sync.Mutex
	waiting []waiting
	weight  int
}

// waiting is jobs that need one of the stuck rows. If stuck is nil, one of them timed out on a lock
// that no probe can see, such as an uncommitted insert of the same key.
type waiting struct {
	jobs  []*job
	stuck *store.Stuck
}

// park keeps jobs until the list of stuck rows is no longer the one that blocked them.
func (s *sideLane) park(jobs []*job, stuck *store.Stuck) {
	if len(jobs) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	weight := weigh(jobs)
	if jobs[0].impatient || s.weight > 0 && s.weight+weight > s.engine.QueueSize {
		fail(jobs, errLocked)
		return
	}
	s.waiting, s.weight = append(s.waiting, waiting{jobs, stuck}), s.weight+weight
}

// isolate has each half of the jobs tried alone, until only those that are held up remain.
func (s *sideLane) isolate(jobs []*job) {
	s.park(jobs[:len(jobs)/2], nil)
	s.park(jobs[len(jobs)/2:], nil)
}

// probe renews the list of stuck rows, looking also at the rows of a transaction that timed out.
func (s *sideLane) probe(suspects *workset.Set) {
	s.probing.Lock()
	defer s.probing.Unlock()
	var found *store.Stuck
	err := s.engine.db.Batch(context.Background(), db.BatchOptions{LockWait: sideTick}, func(batch db.Batch) (err error) {
		found, err = store.Probe(batch, s.stuck.Load(), suspects)
		return err
	})
	// After any other error the list is dropped, and the jobs meet that error themselves.
	if !errors.Is(err, db.ErrLockTimeout) {
		s.stuck.Store(found)
	}
}

func (s *sideLane) run(ctx context.Context) {
	l := lane{guard: s.engine.Strategy.Guard, lockWait: sideTick, aside: true}
	for busy := false; busy || background.Pause(ctx, sideTick); {
		if s.stuck.Load() != nil {
			s.probe(nil)
		}
		suspects := s.review()
		if busy = suspects != nil; busy {
			s.engine.settle(suspects, l)
		}
	}
}

// review fails the jobs that have waited too long, puts back those whose row may be free, and returns
// the next group to try alone.
func (s *sideLane) review() (suspects []*job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var freed []*job
	stuck, all := s.stuck.Load(), s.waiting
	s.waiting, s.weight = nil, 0
	for _, w := range all {
		w.jobs = failOlder(w.jobs, db.LockWait, errLocked)
		switch {
		case len(w.jobs) == 0:
		case w.stuck != nil && w.stuck != stuck:
			freed = append(freed, w.jobs...)
		case w.stuck == nil && suspects == nil:
			suspects = w.jobs
		default:
			s.waiting, s.weight = append(s.waiting, w), s.weight+weigh(w.jobs)
		}
	}
	if freed != nil {
		slices.SortStableFunc(freed, func(a, b *job) int { return a.arrived.Compare(b.arrived) })
		s.engine.queue.putBack(freed)
	}
	return suspects
}
