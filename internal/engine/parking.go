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
)

// parkingTick is how often the parking area looks at its rows, and how long it waits for a lock.
const parkingTick = 25 * time.Millisecond

// parking keeps the jobs that somebody else's lock holds up, so that the others go on. Jobs wait
// here without a connection, for at most db.LockWait.
type parking struct {
	engine *Engine
	// stuck is the rows that every worker leaves alone. probing makes its writers take turns.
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
func (p *parking) park(jobs []*job, stuck *store.Stuck) {
	if len(jobs) == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	weight := weigh(jobs)
	if jobs[0].impatient || p.weight > 0 && p.weight+weight > p.engine.QueueSize {
		fail(jobs, errLocked)
		return
	}
	p.waiting, p.weight = append(p.waiting, waiting{jobs, stuck}), p.weight+weight
}

// isolate has each half of the jobs tried alone, until only those that are held up remain.
func (p *parking) isolate(jobs []*job) {
	p.park(jobs[:len(jobs)/2], nil)
	p.park(jobs[len(jobs)/2:], nil)
}

// probe renews the list of stuck rows, looking also at the rows of a transaction that timed out.
func (p *parking) probe(suspects *store.Set) {
	p.probing.Lock()
	defer p.probing.Unlock()
	var found *store.Stuck
	err := p.engine.db.Batch(context.Background(), db.BatchOptions{LockWait: parkingTick}, func(batch db.Batch) (err error) {
		found, err = store.Probe(batch, p.stuck.Load(), suspects)
		return err
	})
	// After any other error the list is dropped, and the jobs meet that error themselves.
	if !errors.Is(err, db.ErrLockTimeout) {
		p.stuck.Store(found)
	}
}

func (p *parking) run(ctx context.Context) {
	w := worker{control: p.engine.Strategy.Control, lockWait: parkingTick, aside: true}
	for busy := false; busy || background.Pause(ctx, parkingTick); {
		if p.stuck.Load() != nil {
			p.probe(nil)
		}
		suspects := p.review()
		if busy = suspects != nil; busy {
			p.engine.settle(suspects, w)
		}
	}
}

// review fails the jobs that have waited too long, puts back those whose row may be free, and returns
// the next group to try alone.
func (p *parking) review() (suspects []*job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var freed []*job
	stuck, all := p.stuck.Load(), p.waiting
	p.waiting, p.weight = nil, 0
	for _, w := range all {
		w.jobs = failOlder(w.jobs, db.LockWait, errLocked)
		switch {
		case len(w.jobs) == 0:
		case w.stuck != nil && w.stuck != stuck:
			freed = append(freed, w.jobs...)
		case w.stuck == nil && suspects == nil:
			suspects = w.jobs
		default:
			p.waiting, p.weight = append(p.waiting, w), p.weight+weigh(w.jobs)
		}
	}
	if freed != nil {
		slices.SortStableFunc(freed, func(a, b *job) int { return a.arrived.Compare(b.arrived) })
		p.engine.queue.putBack(freed)
	}
	return suspects
}
