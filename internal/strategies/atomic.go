package strategies

import (
	"errors"
	"fmt"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/store"
)

// Atomic reads without locks, and moves counters by conditional deltas: available - n where available >= n.
// Buyers of one SKU do not conflict until it runs out. All else is version-checked, and a miss runs
// the cycle again.
var Atomic = engine.Strategy{
	Name:        "atomic",
	Control:     engine.Control{CheckVersions: true, BeforeWrite: moveCounters},
	Workers:     severalWorkers,
	BatchWeight: 1,
}

var errOvertaken = fmt.Errorf("%w: the rows no longer allow what was decided", db.ErrConflict)

// moveCounters sends the deltas of the cycle's one command, and decides it again on the rows as the deltas found them.
func moveCounters(c *engine.Cycle, batch db.Batch) error {
	moved, err := store.Move(batch, c.Set())
	switch {
	case errors.Is(err, store.ErrBeyondDeltas):
		return engine.ErrNeedsLocks
	case err != nil:
		return err
	case !c.DecideAgain(moved.Now):
		return errOvertaken
	}
	return moved.Check()
}
