package store

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// writes gathers a transaction's statements, and the first error in making them.
type writes struct {
	set              *Set
	updates, inserts []db.Statement
	checkVersions    bool
	now              shop.Time
	// lastID is where the ids of history and outbox rows have got to. It starts at random, to keep instances apart.
	lastID shop.ID
	err    error
}

func (w *writes) nextID() shop.ID {
	w.lastID += SegmentsPerRow
	return w.lastID
}

func (w *writes) statements() ([]db.Statement, error) { return append(w.updates, w.inserts...), w.err }

// Encode returns the statements that write the set's changes, with their history, events and idempotency keys.
// For rows that were loaded without locks, checkVersions fails the commit with db.ErrConflict if one has
// changed since.
func Encode(set *Set, now shop.Time, checkVersions bool) ([]db.Statement, error) {
	w := &writes{set: set, checkVersions: checkVersions, now: now}
	w.lastID = shop.FirstID(now) + SegmentsPerRow*rand.N[shop.ID](shop.IDsPerMicrosecond/SegmentsPerRow)
	// Segments come first, because their owners' rows point to them.
	for _, p := range partsOf[interface{ appendSegments(*writes) }](set) {
		p.appendSegments(w)
	}
	for _, p := range partsOf[part](set) {
		p.write(w)
	}
	return w.statements()
}

func encode[R any](w *writes, columns db.Columns[R], rows []*R) []db.Vector {
	vectors, err := columns.Encode(rows)
	w.err = cmp.Or(w.err, err)
	return vectors
}

// rowsToWrite is rows as they were loaded and as they stand, in the order of their keys.
type rowsToWrite[R any] struct {
	before, after []*R
	histories     []historyHead
}

func (r *rowsToWrite[R]) add(s slot[R]) {
	r.before, r.after, r.histories = append(r.before, s.stored), append(r.after, s.row), append(r.histories, s.history)
}

func newRowsToWrite[R any](room int) rowsToWrite[R] {
	return rowsToWrite[R]{make([]*R, 0, room), make([]*R, 0, room), make([]historyHead, 0, room)}
}

// write adds the statements for the rows that changed.
func (l *rows[K, R]) write(w *writes) {
	t, keys, check := l.table, slices.Clone(l.changed), w.checkVersions && !l.locked
	if check && t.lockable {
		// Rows that were only read are written as they are, which checks and locks them in their order.
		for _, key := range l.asked {
			if s := l.slots[key]; s.wasFound() && s.row == s.stored {
				keys = append(keys, key)
			}
		}
	}
	if len(keys) == 0 {
		return
	}
	slices.SortFunc(keys, t.key.compare)
	keys = slices.Compact(keys)
	updated, added := newRowsToWrite[R](len(keys)), newRowsToWrite[R](len(keys))
	var removed []*R
	var written extent
	for _, key := range keys {
		s := l.slots[key]
		isOver := t.over != nil && t.over(s.row)
		if isOver && s.wasFound() {
			removed = append(removed, s.row)
		}
		switch {
		case !s.wasFound() && !isOver:
			added.add(s)
		case s.wasFound() && (!isOver || check): // a delete checks no version
			updated.add(s)
			t.widen(&written, s.stored, s.row)
		}
	}
	if len(updated.after) > 0 {
		t.update(w, t.updateOf(written), updated, check)
	}
	t.drop(w, removed)
	t.add(w, added)
}

func (t *Table[K, R]) update(w *writes, how update[R], rows rowsToWrite[R], checkVersions bool) {
	if len(rows.after) == 0 {
		return
	}
	template, by := how.locked, t.key.columns
	if checkVersions {
		template, by = how.ifUnchanged, t.checked
	}
	values := encode(w, how.columns, rows.after)
	if how.withHistory {
		values = append(values, historyHeadVectors(rows.histories)...)
	}
	w.updates = append(w.updates, db.Statement{Template: template, Values: append(values, encode(w, by, rows.before)...)})
}

func (t *Table[K, R]) drop(w *writes, rows []*R) {
	if len(rows) > 0 {
		w.updates = append(w.updates, db.Statement{Template: t.remove, Values: encode(w, t.key.columns, rows)})
	}
}

func (t *Table[K, R]) add(w *writes, rows rowsToWrite[R]) {
	if len(rows.after) == 0 {
		return
	}
	template := t.insertContested
	if t.freshKeys || t.entry != nil && !t.lockable && !w.checkVersions { // a child's parent is locked
		template = t.insert
	}
	values := encode(w, t.written, rows.after)
	if t.hasHistory {
		values = append(values, historyHeadVectors(rows.histories)...)
	}
	w.inserts = append(w.inserts, db.Statement{Template: template, Values: values})
}
