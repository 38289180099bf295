package engine

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// batchBytes is where a batch leaves its remaining jobs to the next.
const batchBytes = 16 << 20

type decision struct {
	Result
	missing store.Missing
	// behind says that the job was not tried, because the batch was full or an earlier one of its group must run again.
	behind bool
}

func (d decision) changes() bool { return d.missing == store.Nothing && d.Changes != nil }

func (d decision) isUnfinished() bool { return d.changes() && d.Changes.Unfinished }

func (c *Cycle) needs(v shop.View) {
	for _, j := range c.jobs {
		if j.Key != "" {
			v.UsedKey(j.Key)
		}
		j.Command.Needs(v)
	}
}

// decide runs the jobs in their order. Each sees the changes of those before it.
func (c *Cycle) decide() {
	c.decisions = make([]decision, len(c.jobs))
	views := slices.Repeat([]store.View{*c.set.View()}, len(c.jobs))
	id := shop.FirstID(c.now) + rand.N[shop.ID](maxBatch)
	var encoder eventEncoder
	size := 0
	var waiting []*sync.WaitGroup // the groups in which a job must run again
	for i, j := range c.jobs {
		if size > batchBytes || slices.Contains(waiting, j.done) {
			c.decisions[i] = decision{missing: store.Unloaded, behind: true}
			continue
		}
		// Commands that take several ids each may run a few microseconds past the clock.
		result := j.decide(&views[i], shop.Env{Now: id.Time(), ID: id, Actor: j.Actor})
		d := decision{Result: result, missing: views[i].Missing()}
		if d.changes() {
			var err error
			if d.Events, err = encoder.encode(d.Changes.Events, len(c.jobs)-1-i); err != nil {
				d.Result = Result{Err: err}
			}
		}
		if c.decisions[i] = d; j.inOrder && (d.missing == store.Unloaded || d.isUnfinished()) {
			waiting = append(waiting, j.done)
		}
		if !d.changes() {
			continue
		}
		id, size = id+1+d.Changes.MoreIDs, size+d.Changes.Bytes()
		c.set.Apply(d.Changes)
		c.set.AddEvents(d.Events)
		if j.Key != "" && !j.interim && !d.isUnfinished() {
			c.set.UseKey(&shop.UsedKey{Key: j.Key, Fingerprint: j.Fingerprint, Made: d.Changes.Made})
		}
	}
	for i := 0; i < len(c.decisions) && encoder.data.Len() > sharedEventBytes; i++ {
		c.decisions[i].Events = nil
	}
}

// decide sees the keys of earlier jobs too, which merges repeats within a batch.
func (j *job) decide(v shop.View, env shop.Env) Result {
	if j.Key != "" {
		if used := v.UsedKey(j.Key); used != nil {
			_, voids := j.Command.(shop.VoidKey)
			if refusal := used.Admit(j.Fingerprint); refusal != nil && !voids {
				return Result{Err: refusal}
			}
			return Result{Repeat: &used.Made}
		}
	}
	changes, refusal := j.Command.Decide(v, env)
	if refusal != nil {
		return Result{Err: refusal}
	}
	return Result{Changes: changes}
}
