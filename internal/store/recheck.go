package store

import (
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// Recheck fails with db.ErrConflict if a row has changed since it was loaded. It is for a set that
// was loaded without locks and has nothing to write: each statement saw the database at another time,
// and a refusal must rest on rows that stood together.
func Recheck(batch db.Batch, set *Set) error {
	var r round
	for _, p := range partsOf[lockablePart](set) {
		p.recheck(&r)
	}
	// The clock keeps the round from being empty, as only a batch that has begun vouches for what was read.
	return batch.Send(append(r.statements, readClock(new(shop.Time)))...)
}

func (l *lockableRows[K, R]) recheck(r *round) {
	t, keys := l.table, l.keys(slot[R].isLoaded)
	if len(keys) == 0 {
		return
	}
	r.add(db.Statement{Template: t.readVersions, Values: t.key.vectors(keys), Each: func(from db.Row) error {
		row, err := t.checked.Decode(from)
		if err != nil {
			return err
		}
		if stored := l.slots[*t.key.of(row)].stored; stored == nil || !t.sameVersion(stored, row) {
			return fmt.Errorf("%w: a row of %s changed after it was read", db.ErrConflict, t.name)
		}
		return nil
	}})
}

func (t *Table[K, R]) sameVersion(a, b *R) bool {
	return *t.version(a) == *t.version(b) && !slices.ContainsFunc(t.counters, func(c counter[R]) bool { return *c.field(a) != *c.field(b) })
}
