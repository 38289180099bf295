package race

import (
	"context"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/strategies"
)

// wrongDesign is a design with a flaw, the workload that brings it out, and how to find it in a recording.
type wrongDesign struct {
	engine.Strategy
	flaw     string
	workload Workload
	find     func(*recording) (trace []Step, moral string)
}

var wrongDesigns = []wrongDesign{
	{strategies.NoLock, "Stock is read, checked and written back with no lock.", lastUnits, (*recording).lostUpdate},
	{strategies.UnlockBeforeCommit, "The lock is released before the commit, so the next lock owner reads old stock.", lastUnits, (*recording).lostUpdate},
	{strategies.UnorderedLocks, "Rows are locked in the order of the cart.", oppositeCarts, (*recording).deadlock},
}

func (w wrongDesign) exhibit(ctx context.Context, config *Config) (Exhibit, error) {
	var recorded recording
	result, err := heat{config, w.workload, engine.Options{Strategy: w.Strategy, Trace: recorded.add}, true}.run(ctx)
	e := Exhibit{Result: result, Flaw: w.flaw, Caught: len(result.Faults) > 0}
	e.Trace, e.Moral = w.find(&recorded)
	return e, err
}

// cannotShow says why the flaw can do no harm in this setup, if that is so.
func (w wrongDesign) cannotShow(s Setup) string {
	switch {
	case s.Buyers == 1:
		return "one buyer has nobody to race"
	case w.NeedsRowLocks && s.Connections == 1:
		return s.Database + " has a single writer here, which cannot deadlock; race on PostgreSQL or MySQL, with several connections"
	}
	return ""
}
