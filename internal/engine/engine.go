// Package engine runs commands through the cycle: load their rows, decide in memory, and store the
// changes, history, events and idempotency keys in one transaction. A strategy is only the way that
// the cycle is guarded.
package engine

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/internal/workset"
)

// DefaultQueueSize has room for ten thousand buyers twice over.
const DefaultQueueSize = 20_000

// Options configures an engine.
type Options struct {
	// Strategy is Batch by default.
	Strategy Strategy
	// QueueSize bounds the weight of the requests that wait. Urgent requests have as much again.
	QueueSize int
	// Redis is the URL of the server that the redis strategies lock on.
	Redis string
	// NoExpiry leaves overdue holds to other instances, for a process that serves no orders.
	NoExpiry bool
	Observer Observer
	// Trace, if set, is called by each transaction at each of its points, and holds it up until it returns.
	Trace func(Step)
	Log   *slog.Logger
}

// Engine runs commands on one database. Any number of engines can share that database.
type Engine struct {
	db *db.DB
	Options
	queue    *queue
	side     *sideLane
	streaks  streaks
	counters counters
	// redis is nil unless the strategy needs it.
	redis *redisLocks
	// inProcess holds the locks of UnlockBeforeCommit.
	inProcess sync.Map

	stopSweeper, stopSide context.CancelFunc
	sweeper, workers      sync.WaitGroup
}

// Start starts an engine, which runs until Close.
func Start(database *db.DB, opts Options) (*Engine, error) {
	if opts.Strategy.Name == "" {
		opts.Strategy = Batch
	}
	opts.QueueSize = cmp.Or(opts.QueueSize, DefaultQueueSize)
	opts.Log = cmp.Or(opts.Log, slog.Default())
	e := &Engine{db: database, Options: opts, queue: newQueue(opts.QueueSize)}
	e.side = &sideLane{engine: e}
	if opts.Strategy.NeedsRedis {
		var err error
		if e.redis, err = openRedis(database, opts); err != nil {
			return nil, err
		}
	}

	for range opts.Strategy.Lanes(database.Writers()) {
		e.workers.Go(e.runLane)
	}
	var side, sweeper context.Context
	side, e.stopSide = context.WithCancel(context.Background())
	sweeper, e.stopSweeper = context.WithCancel(context.Background())
	e.workers.Go(func() { e.side.run(side) })
	if !opts.NoExpiry {
		e.sweeper.Go(func() { e.runSweeper(sweeper) })
	}
	return e, nil
}

// Close refuses new requests, answers those that were accepted, and stops.
func (e *Engine) Close() {
	e.stopSweeper()
	e.sweeper.Wait()
	e.queue.drain()
	e.stopSide()
	e.workers.Wait()
	if e.redis != nil {
		_ = e.redis.Close() // every lock has been released
	}
}

// Request is a command and how to run it.
type Request struct {
	Command shop.Command
	// Key is the idempotency key, if there is one, and Fingerprint tells its repeats from its misuse.
	Key         string
	Fingerprint int64
	Actor       string
	// Extra is the request's weight beyond that of a small order, which is 1.
	Extra int
	// Urgent requests finish an order, and have their own room in the queue.
	Urgent bool
}

// Result is the answer to a request. Exactly one field is set.
type Result struct {
	Changes *shop.Changes
	// Repeat is what the request's key had already made.
	Repeat *shop.Ref
	// Err is a *shop.Refusal if nothing changed. Any other error leaves the outcome unknown.
	Err error
}

// Do runs a request, and returns once its transaction has ended. It is dropped if ctx ends while it waits.
func (e *Engine) Do(ctx context.Context, request Request) Result {
	single := []*job{{Request: request}}
	e.await(ctx, single)
	return single[0].result
}

// DoAll runs the requests in their order, each on its own and as many to a transaction as the
// strategy allows.
func (e *Engine) DoAll(ctx context.Context, requests []Request) []Result {
	jobs := make([]*job, len(requests))
	for i, request := range requests {
		jobs[i] = &job{Request: request, inOrder: true}
	}
	for rest := jobs; len(rest) > 0; {
		n, weight := 1, rest[0].weight()
		for ; n < len(rest) && weight+rest[n].weight() <= e.Strategy.BatchWeight; n++ {
			weight += rest[n].weight()
		}
		e.await(ctx, rest[:n])
		rest = rest[n:]
	}
	results := make([]Result, len(jobs))
	for i, j := range jobs {
		results[i] = j.result
	}
	return results
}

func (e *Engine) await(ctx context.Context, jobs []*job) {
	done := begin(ctx, jobs)
	if e.Strategy.wrap != nil && e.runWrapped(jobs[0]) {
		return
	}
	if refusal := e.queue.admit(jobs); refusal != nil {
		fail(jobs, refusal)
		return
	}
	defer e.queue.accepted.Done()
	done.Wait()
}

// Peek loads what needs looks at without locking it, and calls look on that view.
func (e *Engine) Peek(ctx context.Context, needs func(shop.View), look func(shop.View, shop.Env)) error {
	return e.db.Batch(ctx, db.BatchOptions{LockWait: db.LockWait, ReadOnly: true}, func(batch db.Batch) error {
		set := &workset.Set{}
		now, err := store.Load(batch, set, store.LoadOptions{}, func() { needs(set) })
		if err == nil {
			look(set, shop.Env{Now: now, ID: shop.FirstID(now)})
		}
		return err
	})
}
