// Package engine runs commands through the cycle: load their rows, decide in memory, and store the
// changes, history, events and idempotency keys in one transaction. Package strategies has the
// ways to run it other than Batch.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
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
	Trace func(Trace)
	Log   *slog.Logger
}

// Engine runs commands on one database. Any number of engines can share that database.
type Engine struct {
	db *db.DB
	Options
	queue    *queue
	parking  *parking
	overlaps overlaps
	counters counters
	// wrapper is nil unless the strategy has one.
	wrapper Wrapper

	stopSweeper, stopParking context.CancelFunc
	sweeper, workers         sync.WaitGroup
}

// Start starts an engine, which runs until Close.
func Start(database *db.DB, opts Options) (*Engine, error) {
	if opts.Strategy.Name == "" {
		opts.Strategy = Batch
	}
	opts.QueueSize = cmp.Or(opts.QueueSize, DefaultQueueSize)
	opts.Log = cmp.Or(opts.Log, slog.Default())
	e := &Engine{db: database, Options: opts, queue: newQueue(opts.QueueSize)}
	e.parking = &parking{engine: e}
	if opts.Strategy.NewWrapper != nil {
		var err error
		if e.wrapper, err = opts.Strategy.NewWrapper(database, opts); err != nil {
			return nil, err
		}
	}

	for range opts.Strategy.Workers(database.Writers()) {
		e.workers.Go(e.runWorker)
	}
	var parking, sweeper context.Context
	parking, e.stopParking = context.WithCancel(context.Background())
	sweeper, e.stopSweeper = context.WithCancel(context.Background())
	e.workers.Go(func() { e.parking.run(parking) })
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
	e.stopParking()
	e.workers.Wait()
	if e.wrapper != nil {
		e.wrapper.Close()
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

// Result is the answer to a request. It has one of Changes, Repeat and Err.
type Result struct {
	Changes *shop.Changes
	// Events are those of Changes as JSON. They are left out of a batch that is very large.
	Events []store.Event
	// Repeat is what the request's key had already made.
	Repeat *shop.Ref
	// Err is a *shop.Refusal if nothing changed. Any other error leaves the outcome unknown.
	Err error
}

// IsUnknown reports whether the result leaves it open if the transaction committed.
func (r Result) IsUnknown() bool {
	_, refused := errors.AsType[*shop.Refusal](r.Err)
	return r.Err != nil && !refused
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
	if e.wrapper != nil && e.runWrapped(jobs[0]) {
		return
	}
	if refusal := e.queue.admit(jobs); refusal != nil {
		fail(jobs, refusal)
		return
	}
	defer e.queue.accepted.Done()
	done.Wait()
}

var errPeekedTooFar = fmt.Errorf("%w: the rows changed while they were read", db.ErrConflict)

// Peek loads what needs looks at without locking it, and calls look on that view. If look meets a row
// that needs did not, the error is a db.ErrConflict.
func (e *Engine) Peek(ctx context.Context, needs func(shop.View), look func(shop.View, shop.Env)) error {
	return e.db.Batch(ctx, db.BatchOptions{LockWait: db.LockWait, ReadOnly: true}, func(batch db.Batch) error {
		set := store.NewSet()
		now, err := store.Load(batch, set, store.LoadOptions{}, needs)
		if err != nil {
			return err
		}
		view := set.View()
		if look(view, shop.Env{Now: now, ID: shop.FirstID(now)}); view.Missing() != store.Nothing {
			return errPeekedTooFar
		}
		return nil
	})
}
