package race

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
)

// maxEvents bounds a recording. A wrong design goes wrong within its first few transactions.
const maxEvents = 20_000

// recording is the start of what an engine did. It only watches: no interleaving is forced.
type recording struct {
	mu     sync.Mutex
	events []event
}

type event struct {
	engine.Trace
	at time.Time
	// index is its position in the recording.
	index int
}

func (r *recording) add(step engine.Trace) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.events) < maxEvents {
		r.events = append(r.events, event{step, time.Now(), len(r.events)})
	}
}

// transactions returns each transaction's events, by when it began.
func (r *recording) transactions() (all []transaction) {
	positions := map[int64]int{}
	for _, e := range r.events {
		position, seen := positions[e.Transaction]
		if !seen {
			position, positions[e.Transaction], all = len(all), len(all), append(all, nil)
		}
		all[position] = append(all[position], e)
	}
	return all
}

type transaction []event

func (t transaction) find(point engine.Point) (event, bool) {
	if i := slices.IndexFunc(t, func(e event) bool { return e.Point == point && len(e.SKUs) > 0 }); i >= 0 {
		return t[i], true
	}
	return event{}, false
}

// lostUpdate finds two transactions that both committed a change to one version of a SKU.
func (r *recording) lostUpdate() (trace []Step, moral string) {
	type version struct {
		sku    string
		number int64
	}
	writers := map[version]transaction{}
	for _, second := range r.transactions() {
		read, _ := second.find(engine.Loaded)
		written, committed := second.find(engine.Committed)
		if !committed || written.SKUs[0].Available == read.SKUs[0].Available {
			continue
		}
		was, now := read.SKUs[0], written.SKUs[0]
		first := writers[version{was.ID, was.Version}]
		// A read that was recorded only after the other's commit would make a misleading trace.
		if rival, found := first.find(engine.Committed); found && read.index < rival.index {
			return narrate(first, second), fmt.Sprintf("Two orders took a unit each, and the stock fell only from %s to %s.", whole(was.Available), whole(now.Available))
		}
		writers[version{was.ID, was.Version}] = second
	}
	return nil, ""
}

// wait is a transaction that holds one row and has asked for another, between two positions in a recording.
type wait struct {
	transaction
	holds, wants string
	from, until  int
}

func (t transaction) wait() (wait, bool) {
	for i := 1; i+1 < len(t); i++ {
		if t[i-1].Point == engine.Locked && t[i].Point == engine.Awaiting {
			return wait{t, t[i-1].SKUs[0].ID, t[i].SKUs[0].ID, t[i].index, t[i+1].index}, true
		}
	}
	return wait{}, false
}

// deadlock finds a transaction that the database ended, and the one that it was waiting for.
func (r *recording) deadlock() (trace []Step, moral string) {
	var waits []wait
	for _, t := range r.transactions() {
		if w, found := t.wait(); found {
			waits = append(waits, w)
		}
	}
	for _, victim := range waits {
		if !errors.Is(r.events[victim.until].Err, db.ErrDeadlock) {
			continue
		}
		for _, other := range waits {
			if other.holds == victim.wants && other.wants == victim.holds && other.from < victim.until && victim.from < other.until {
				return narrate(victim.transaction, other.transaction), "Each held the row that the other wanted, until the database ended one."
			}
		}
	}
	return nil, ""
}

// narrate tells two transactions in the order that things happened.
func narrate(a, b transaction) (trace []Step) {
	events := slices.SortedFunc(slices.Values(slices.Concat(a, b)), func(x, y event) int { return x.index - y.index })
	events = slices.DeleteFunc(events, func(e event) bool { return e.describe(a, b) == "" })
	for _, e := range events {
		step := Step{At: milliseconds(e.at.Sub(events[0].at)), Transaction: "T2", Did: e.describe(a, b)}
		if e.Transaction == events[0].Transaction {
			step.Transaction = "T1"
		}
		trace = append(trace, step)
	}
	return trace
}

// describe returns an event in words, or nothing if it has no part in the story.
func (e event) describe(a, b transaction) string {
	own := a
	if e.Transaction == b[0].Transaction {
		own = b
	}
	w, locks := own.wait()
	switch {
	case e.Point == engine.Aborted && errors.Is(e.Err, db.ErrDeadlock):
		return "is rolled back by the database: deadlock"
	case e.Point == engine.Aborted:
		return "is rolled back"
	case e.Point == engine.Locked && e.index < w.from:
		return "locks " + e.SKUs[0].ID
	case e.Point == engine.Awaiting && e.index == w.from:
		return "waits for " + e.SKUs[0].ID
	case e.Point == engine.Committed && locks:
		return "has got " + w.wants + ", and commits"
	case locks:
		return ""
	case e.Point == engine.Loaded:
		return fmt.Sprintf("reads %s: %s available", e.SKUs[0].ID, whole(e.SKUs[0].Available))
	case e.Point == engine.Unlocked:
		return "releases the lock, with its change not yet committed"
	case e.Point == engine.Committed:
		return fmt.Sprintf("commits its order, and %s available", whole(e.SKUs[0].Available))
	}
	return ""
}
