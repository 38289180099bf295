package store

import (
	"slices"
	"sync"

	"github.com/stockade/stockade/internal/db"
)

// extent says which columns an update must set, besides the state and the version.
type extent struct {
	terms, rare bool
	// counters has a bit for each one that moved.
	counters uint64
}

// widen makes the extent cover one more row.
func (t *Table[K, R]) widen(e *extent, old, row *R) {
	e.terms = e.terms || t.edited != nil && t.edited(old, row)
	e.rare = e.rare || t.rareChanged != nil && t.rareChanged(old, row)
	for i, c := range t.counters {
		if *c.field(old) != *c.field(row) {
			e.counters |= 1 << i
		}
	}
}

// isEdited reports a change to more than the counters and the state.
func (t *Table[K, R]) isEdited(old, row *R) bool {
	var e extent
	t.widen(&e, old, row)
	return e.terms || e.rare
}

// update sets some columns of rows that are locked, or of rows whose version is as it was read.
type update[R any] struct {
	columns             db.Columns[R]
	withHistory         bool
	locked, ifUnchanged *db.Template
}

// updates has a table's updates, each made when it is first needed.
type updates[R any] struct {
	mu       sync.Mutex
	byExtent map[extent]update[R]
}

func (t *Table[K, R]) updateOf(e extent) update[R] {
	t.updates.mu.Lock()
	defer t.updates.mu.Unlock()
	u, known := t.updates.byExtent[e]
	if known {
		return u
	}
	columns := slices.Clone(t.state)
	if e.terms {
		columns = append(columns, t.terms...)
	}
	if e.rare {
		columns = append(columns, t.rare...)
	}
	for i, c := range t.counters {
		if e.counters&(1<<i) != 0 {
			columns = append(columns, db.Int(c.name, c.field))
		}
	}
	u = t.newUpdate(columns, t.hasHistory)
	t.updates.byExtent[e] = u
	return u
}

func (t *Table[K, R]) newUpdate(columns db.Columns[R], withHistory bool) update[R] {
	columns = columns.Writable()
	if t.version != nil {
		columns = append(columns, db.Int("version", t.version))
	}
	by, byVersion, fields := t.key.columns.Fields(), t.checked.Fields(), fieldsOf(columns, withHistory)
	for i := len(by); i < len(byVersion); i++ {
		byVersion[i].Checked = true
	}
	return update[R]{
		columns: columns, withHistory: withHistory,
		locked:      &db.Template{Verb: db.Update, Table: t.name, Fields: fields, By: by},
		ifUnchanged: &db.Template{Verb: db.Update, Table: t.name, Fields: fields, By: byVersion, MustMatch: true},
	}
}

func fieldsOf[R any](columns db.Columns[R], withHistory bool) []db.Field {
	if withHistory {
		return append(columns.Fields(), historyHeadFields...)
	}
	return columns.Fields()
}
