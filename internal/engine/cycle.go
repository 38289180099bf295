package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/internal/workset"
)

// maxBatch leaves half of a moment's ids for the random start that keeps instances apart.
const maxBatch = shop.IDsPerMoment / 2

// cycle is one transaction: load, decide, store.
type cycle struct {
	jobs  []*job
	set   *workset.Set
	stuck *store.Stuck
	// decisions has one for each job. None may be told before the commit, not even a refusal: it
	// may rest on a neighbour's change.
	decisions []decision
	// storing says that the error, if there is one, came after the rows were loaded.
	storing bool
}

type decision struct {
	Result
	verdict workset.Verdict
}

func (e *Engine) runCycle(jobs []*job, l lane) (c *cycle, err error) {
	c = &cycle{jobs: jobs, set: &workset.Set{}, stuck: e.side.stuck.Load()}
	report, start := Transaction{Commands: len(jobs)}, time.Now()
	defer func() {
		// One bad command must not take the process, and its neighbours, with it.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		report.Took, report.Err = time.Since(start), err
		e.observe(report)
	}()
	// The transaction serves many callers, so none of their contexts may end it.
	return c, e.db.Batch(context.Background(), db.BatchOptions{LockWait: l.lockWait}, func(batch db.Batch) error {
		now, err := store.Load(batch, c.set, store.LoadOptions{Lock: l.guard.Lock, Stuck: c.stuck}, c.needs)
		report.Loading = time.Since(start)
		if err != nil {
			return err
		}
		c.decide(now)
		c.storing = true
		return store.Commit(batch, c.set, now, store.CommitOptions{CheckVersions: l.guard.CheckVersions})
	})
}

func (c *cycle) needs() {
	for _, j := range c.jobs {
		if j.Key != "" {
			c.set.Receipt(j.Key)
		}
		j.Command.Needs(c.set)
	}
}

func (c *cycle) decide(now shop.Time) {
	c.decisions = make([]decision, len(c.jobs))
	firstID := shop.FirstID(now) + rand.N[shop.ID](maxBatch)
	for i, j := range c.jobs {
		result := c.decideOne(j, shop.Moment{Now: now, ID: firstID + shop.ID(i), Actor: j.Actor})
		verdict := c.set.Verdict()
		c.decisions[i] = decision{result, verdict}
		if verdict != workset.Complete || result.Changes == nil {
			continue
		}
		c.set.Apply(result.Changes)
		if j.Key != "" {
			c.set.Keep(&shop.Receipt{Key: j.Key, Fingerprint: j.Fingerprint, Made: result.Changes.Made})
		}
	}
}

// decideOne sees the receipts of earlier jobs too, which merges twins within a batch.
func (c *cycle) decideOne(j *job, at shop.Moment) Result {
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
