package engine

import (
	"fmt"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/store"
)

// Atomic reads without locks, and moves counters by guarded deltas: available - n where available >= n.
// Buyers of one SKU do not conflict until it runs out. All else is version-checked, and a miss runs
// the cycle again.
var Atomic = Strategy{
	Name:        "atomic",
	Guard:       Guard{CheckVersions: true, Deltas: true},
	Lanes:       overlappingLanes,
	BatchWeight: 1,
	Attempts:    20,
}

var errOvertaken = fmt.Errorf("%w: the rows no longer allow what was drafted", db.ErrConflict)

// moveCounters sends the deltas of the cycle's one job, and decides it again on the rows as the deltas found them.
func (c *cycle) moveCounters(batch db.Batch) (*store.Moved, error) {
	moved, err := store.Move(batch, c.set, c.decisions[0].Changes)
	if err != nil {
		return nil, err
	}
	c.now = moved.Now
	if c.decide(); !c.decisions[0].changes() {
		return nil, errOvertaken
	}
	return moved, nil
}
