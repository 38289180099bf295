package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/internal/workset"
)

// maxBatch leaves half of a moment's ids for the random start that keeps instances apart.
const maxBatch = shop.IDsPerMicrosecond / 2

// cycle is one transaction: load, decide, store.
type cycle struct {
	jobs  []*job
	guard Guard
	set   *workset.Set
	stuck *store.Stuck
	// recent is nil except on a streak.
	recent *store.Recent
	now    shop.Time
	// decisions has one for each job. None may be told before the commit, not even a refusal: it
	// may rest on a neighbour's change.
	decisions []decision
	// drafted says that the decision is not in the set, and awaits its deltas.
	drafted bool
	// storing says that the error, if there is one, came after the rows were loaded.
	storing bool

	serial  int64
	start   time.Time
	loading time.Duration
	tracer  func(Step)
}

type decision struct {
	Result
	verdict workset.Verdict
	// behind says that the job was not tried, because an earlier one of its group must run again.
	behind bool
}

func (d decision) changes() bool { return d.verdict == workset.Complete && d.Changes != nil }

func (e *Engine) newCycle(jobs []*job, guard Guard) *cycle {
	return &cycle{
		jobs: jobs, guard: guard, set: &workset.Set{}, stuck: e.side.stuck.Load(),
		serial: e.counters.transactions.Add(1), start: time.Now(), tracer: e.Trace,
	}
}

func (e *Engine) endCycle(c *cycle, err error) {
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

func (e *Engine) runCycle(jobs []*job, guard Guard, lockWait time.Duration) (*cycle, error) {
	c := e.newCycle(jobs, guard)
	err := contained(func() error { return e.transact(c, lockWait) })
	e.endCycle(c, err)
	return c, err
}

func (e *Engine) transact(c *cycle, lockWait time.Duration) error {
	// The transaction serves many callers, so none of their contexts may end it.
	ctx, writing := context.Background(), db.BatchOptions{LockWait: lockWait}
	if !c.guard.Lock && e.db.Engine() == db.SQLite {
		// To begin a write there is to lock everything, so a guard that reads without locks reads a snapshot first.
		if err := e.readAhead(c, lockWait); err != nil || !c.writes() {
			return err
		}
		c.beforeWrite()
		return e.db.Batch(ctx, writing, c.write)
	}
	return e.db.Batch(ctx, writing, func(batch db.Batch) error {
		switch err := c.read(batch); {
		case err != nil:
			return err
		case c.writes():
			c.beforeWrite()
			return c.write(batch)
		case c.guard.CheckVersions:
			return store.Recheck(batch, c.set)
		}
		return nil
	})
}

// readAhead reads and decides in a transaction of its own, which locks nothing.
func (e *Engine) readAhead(c *cycle, lockWait time.Duration) error {
	return e.db.Batch(context.Background(), db.BatchOptions{LockWait: lockWait, ReadOnly: true, Ahead: true}, c.read)
}

// mayHaveCommitted reports that the writes were sent and not answered. Only the callers' repeats can find out.
func (c *cycle) mayHaveCommitted(err error) bool {
	return c.storing && errors.Is(err, db.ErrUnavailable)
}

// read loads the jobs' rows, and decides.
func (c *cycle) read(batch db.Batch) (err error) {
	if c.guard.unordered {
		if err := c.lockAsListed(batch); err != nil {
			return err
		}
	}
	c.now, err = store.Load(batch, c.set, store.LoadOptions{Lock: c.guard.Lock, Stuck: c.stuck, Recent: c.recent}, c.needs)
	c.loading = time.Since(c.start)
	if err != nil {
		return err
	}
	c.trace(Loaded)
	c.decide()
	return c.adoptSagas(batch)
}

func (c *cycle) writes() bool { return c.drafted || c.set.Changed() }

func (c *cycle) beforeWrite() {
	c.storing = true
	if decided := c.jobs[0].decided; decided != nil {
		c.trace(Unlocked)
		decided()
	}
	c.trace(Committing)
}

func (c *cycle) write(batch db.Batch) (err error) {
	opts := store.EncodeOptions{CheckVersions: c.guard.CheckVersions}
	if c.drafted {
		if opts.Moved, err = c.moveCounters(batch); err != nil {
			return err
		}
	}
	statements, err := store.Encode(c.set, c.now, opts)
	if err != nil {
		return err
	}
	return batch.Commit(statements...)
}

func (c *cycle) needs() {
	for _, j := range c.jobs {
		if j.Key != "" {
			c.set.Receipt(j.Key)
		}
		j.Command.Needs(c.set)
	}
}

func (c *cycle) decide() {
	c.decisions = make([]decision, len(c.jobs))
	firstID := shop.FirstID(c.now) + rand.N[shop.ID](maxBatch)
	var waiting []*sync.WaitGroup // the groups in which a job must run again
	for i, j := range c.jobs {
		if slices.Contains(waiting, j.done) {
			c.decisions[i] = decision{verdict: workset.Incomplete, behind: true}
			continue
		}
		result := c.decideOne(j, shop.Env{Now: c.now, ID: firstID + shop.ID(i), Actor: j.Actor})
		c.decisions[i] = decision{Result: result, verdict: c.set.Verdict()}
		if j.inOrder && c.decisions[i].verdict == workset.Incomplete {
			waiting = append(waiting, j.done)
		}
		if !c.decisions[i].changes() {
			continue
		}
		// No counter moves without an event.
		if c.guard.Deltas && !c.drafted && result.Changes.Events != nil {
			c.drafted = true
			return
		}
		c.set.Apply(result.Changes)
		if j.Key != "" && !j.interim {
			c.set.Keep(&shop.Receipt{Key: j.Key, Fingerprint: j.Fingerprint, Made: result.Changes.Made})
		}
	}
}

// decideOne sees the receipts of earlier jobs too, which merges twins within a batch.
func (c *cycle) decideOne(j *job, at shop.Env) Result {
	if j.Key != "" {
		if receipt := c.set.Receipt(j.Key); receipt != nil {
			_, voids := j.Command.(shop.VoidKey)
			if refusal := receipt.Admit(j.Fingerprint); refusal != nil && !voids {
				return Result{Err: refusal}
			}
			return Result{Repeat: &receipt.Made}
		}
	}
	changes, refusal := j.Command.Decide(c.set, at)
	if refusal != nil {
		return Result{Err: refusal}
	}
	return Result{Changes: changes}
}
