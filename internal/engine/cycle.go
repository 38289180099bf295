package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// maxBatch leaves half of a microsecond's ids for the random start that keeps instances apart.
const maxBatch = shop.IDsPerMicrosecond / 2

// Cycle is one transaction: load, decide, store.
type Cycle struct {
	jobs    []*job
	control Control
	set     *store.Set
	load    store.LoadOptions
	now     shop.Time
	// decisions has one for each job. None may be told before the commit, not even a refusal: it
	// may rest on a neighbour's change.
	decisions []decision
	// storing says that the error, if there is one, came after the rows were loaded.
	storing bool

	serial  int64
	start   time.Time
	loading time.Duration
	tracer  func(Trace)
}

func (e *Engine) newCycle(jobs []*job, control Control) *Cycle {
	set := store.NewSet()
	set.Expect(len(jobs))
	return &Cycle{
		jobs: jobs, control: control, set: set, load: store.LoadOptions{Lock: control.Lock, Stuck: e.parking.stuck.Load()},
		serial: e.counters.transactions.Add(1), start: time.Now(), tracer: e.Trace,
	}
}

func (e *Engine) endCycle(c *Cycle, err error) {
	took := time.Since(c.start)
	e.observe(Transaction{Commands: len(c.jobs), Loading: cmp.Or(c.loading, took), Took: took, Err: err})
	c.traceEnd(err)
}

// contained keeps one bad command from taking the process, and its neighbours, with it.
func contained(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}

func (e *Engine) runCycle(c *Cycle, lockWait time.Duration) error {
	err := contained(func() error { return e.transact(c, lockWait) })
	e.endCycle(c, err)
	return err
}

func (e *Engine) transact(c *Cycle, lockWait time.Duration) error {
	// The transaction serves many callers, so none of their contexts may end it.
	ctx, writing := context.Background(), db.BatchOptions{LockWait: lockWait}
	if !c.control.Lock && e.db.LocksWholeDatabase() {
		// To begin a write there is to lock everything, so a transaction that reads without locks reads a snapshot first.
		if err := e.readAhead(c, lockWait); err != nil || !c.set.Changed() {
			return err
		}
		c.beforeWrite()
		return e.db.Batch(ctx, writing, c.write)
	}
	return e.db.Batch(ctx, writing, func(batch db.Batch) error {
		switch err := c.read(batch); {
		case err != nil:
			return err
		case c.set.Changed():
			c.beforeWrite()
			return c.write(batch)
		case c.control.CheckVersions:
			return store.Recheck(batch, c.set)
		}
		return nil
	})
}

// readAhead reads and decides in a transaction of its own, which locks nothing.
func (e *Engine) readAhead(c *Cycle, lockWait time.Duration) error {
	return e.db.Batch(context.Background(), db.BatchOptions{LockWait: lockWait, ReadOnly: true, Ahead: true}, c.read)
}

// mayHaveCommitted reports that the writes were sent and not answered. Only the callers' repeats can find out.
func (c *Cycle) mayHaveCommitted(err error) bool {
	return c.storing && errors.Is(err, db.ErrUnavailable)
}

// read loads the jobs' rows, and decides.
func (c *Cycle) read(batch db.Batch) (err error) {
	if c.control.BeforeLoad != nil {
		if err := c.control.BeforeLoad(c, batch); err != nil {
			return err
		}
	}
	c.now, err = store.Load(batch, c.set, c.load, c.needs)
	c.loading = time.Since(c.start)
	if err != nil {
		return err
	}
	c.trace(Loaded)
	c.decide()
	return nil
}

func (c *Cycle) beforeWrite() {
	c.storing = true
	if decided := c.jobs[0].decided; decided != nil {
		c.trace(Unlocked)
		decided()
	}
	c.trace(Committing)
}

func (c *Cycle) write(batch db.Batch) error {
	if c.control.BeforeWrite != nil {
		if err := c.control.BeforeWrite(c, batch); err != nil {
			return err
		}
	}
	statements, err := store.Encode(c.set, c.now, c.control.CheckVersions)
	if err != nil {
		return err
	}
	return batch.Commit(statements...)
}

// Command returns the cycle's first command.
func (c *Cycle) Command() shop.Command { return c.jobs[0].Command }

// Set returns the cycle's rows.
func (c *Cycle) Set() *store.Set { return c.set }

// DecideAgain is for a set whose changes have been taken back. It reports whether the first command changes something again.
func (c *Cycle) DecideAgain(now shop.Time) bool {
	c.now = now
	c.decide()
	return c.decisions[0].changes()
}
