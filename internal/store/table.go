// Package store loads the rows that commands need into a workset, and turns what they changed into statements.
//
// Rows are locked and updated in one global order: sagas, orders, wallets, coupons, SKUs, products,
// each ascending by key. Inserts wait on unique indexes, so they come after every update, in the same
// order, with idempotency keys last.
package store

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/workset"
)

// layout describes a table once; all its statements follow from that.
type layout[K comparable, R any] struct {
	name  string
	keys  keyKind[K]
	keyOf func(*R) K
	// terms are written by an insert, and again only when edited says so. state is written by every update.
	key, terms, state db.Columns[R]
	edited            func(old, row *R) bool
	// counters are more state, which can also move by deltas. Each stays at or above zero, and so do floors.
	counters []counter[R]
	floors   []floor[R]
	// guardsMore, if set, reports a row whose version also stands for other rows, so that no delta will do.
	guardsMore func(*R) bool
	// over, if set, reports a row that is to be deleted.
	over func(*R) bool
	// version is nil for a table whose rows never change.
	version func(*R) *int64
	// dependent rows change only with a row of another table, whose lock or version guards them too.
	dependent bool
	// named rows have keys that callers choose, so two transactions may make the same one.
	named bool
}

// Table is a table whose rows have the type R and keys of the type K.
type Table[K comparable, R any] struct {
	layout[K, R]
	// Columns is what Select selects.
	Columns db.Columns[R]
	Select  string

	read, lock, insert, insertContested, remove *db.Template
	// stamp is a row's key, version and counters. A counter that is mended by hand raises no version.
	stamp, all                           db.Columns[R]
	readStamps, tryLock                  *db.Template
	updateState, updateAll, checkVersion update[K, R]
	deltas                               deltas[R]
}

// update sets some columns of rows that are locked, or of rows whose version is as it was read.
type update[K comparable, R any] struct {
	columns         db.Columns[R]
	locked, guarded *db.Template
}

func (u update[K, R]) statement(w *writes, t *Table[K, R], before, after []*R) db.Statement {
	template, by := u.locked, t.key
	if w.checkVersions {
		template, by = u.guarded, t.stamp
	}
	return db.Statement{Template: template, Values: slices.Concat(encode(w, u.columns, after), encode(w, by, before))}
}

func newTable[K comparable, R any](l layout[K, R]) *Table[K, R] {
	t := &Table[K, R]{layout: l, deltas: newDeltas(l)}
	var version db.Columns[R]
	if l.version != nil {
		version = db.Columns[R]{db.Int("version", l.version)}
	}
	var counters db.Columns[R]
	for _, c := range l.counters {
		counters = append(counters, db.Int(c.name, c.field))
	}
	changing := slices.Concat(l.state, counters, version)
	t.stamp, t.all = slices.Concat(l.key, counters, version), slices.Concat(l.key, l.terms, changing)
	t.Columns = t.all.Readable()
	t.Select = "select " + t.Columns.Names() + " from " + t.name

	selecting := func(columns db.Columns[R], lock db.Lock) *db.Template {
		return &db.Template{Verb: db.Select, Table: t.name, Fields: columns.Fields(), By: t.key.Fields(), Lock: lock}
	}
	updating := func(columns db.Columns[R]) update[K, R] {
		return update[K, R]{
			columns: columns,
			locked:  &db.Template{Verb: db.Update, Table: t.name, Fields: columns.Fields(), By: t.key.Fields()},
			guarded: &db.Template{Verb: db.Update, Table: t.name, Fields: columns.Fields(), By: t.stamp.Fields(), MustMatch: true},
		}
	}
	t.read, t.lock = selecting(t.Columns, db.NoLock), selecting(t.Columns, db.WaitLock)
	t.readStamps, t.tryLock = selecting(t.stamp, db.NoLock), selecting(t.stamp, db.SkipLocked)
	t.insert = &db.Template{Verb: db.Insert, Table: t.name, Fields: t.all.Fields()}
	t.insertContested = &db.Template{Verb: db.Insert, Table: t.name, Fields: t.all.Fields(), Contested: t.key.Fields()}
	t.remove = &db.Template{Verb: db.Delete, Table: t.name, By: t.key.Fields()}
	t.updateState, t.updateAll, t.checkVersion = updating(changing), updating(slices.Concat(l.terms, changing)), updating(slices.Concat(counters, version))
	return t
}

func (t *Table[K, R]) sameStamp(a, b *R) bool {
	return *t.version(a) == *t.version(b) && !slices.ContainsFunc(t.counters, func(c counter[R]) bool { return *c.field(a) != *c.field(b) })
}

func (l *layout[K, R]) isEdited(old, row *R) bool { return l.edited != nil && l.edited(old, row) }

// decoding adapts a receiver of rows to a statement's Each.
func decoding[R any](columns db.Columns[R], receive func(*R)) func(db.Row) error {
	return func(from db.Row) error {
		row, err := columns.Decode(from)
		if err == nil {
			receive(row)
		}
		return err
	}
}

// load adds the select of the rows that are wanted and not stuck, if there are any.
func (t *Table[K, R]) load(to []db.Statement, rows *workset.Rows[K, R], lock bool, stuck versions[K]) []db.Statement {
	keys := rows.TakeWanted(stuck.has)
	if len(keys) == 0 {
		return to
	}
	template := t.read
	if lock {
		template = t.lock
	}
	fill := decoding(t.Columns, func(row *R) { rows.Fill(t.keyOf(row), row) })
	return append(to, db.Statement{Template: template, Values: t.keys.sorted(keys), Each: fill})
}

// write adds the statements for the rows that changed.
func (t *Table[K, R]) write(w *writes, rows *workset.Rows[K, R]) {
	keys := rows.Changed()
	if w.checkVersions && !t.dependent {
		// Rows that were only read are written as they are, which checks and locks them in their turn.
		keys = append(t.found(rows), keys...)
	}
	slices.SortFunc(keys, t.keys.compare)
	keys = slices.Compact(keys)
	var before, after, added, removed []*R
	how := t.updateState
	for _, key := range keys {
		switch stored, row := rows.Row(key); {
		case t.over != nil && t.over(row):
			removed = append(removed, row)
		case stored == nil:
			added = append(added, row)
		default:
			before, after = append(before, stored), append(after, row)
			if t.isEdited(stored, row) {
				how = t.updateAll
			}
		}
	}
	t.drop(w, removed)
	if moved := w.moved[t.name]; moved != nil {
		t.follow(w, after, moved)
	} else if after != nil {
		w.updates = append(w.updates, how.statement(w, t, before, after))
	}
	t.add(w, added)
}

// drop adds the delete of rows.
func (t *Table[K, R]) drop(w *writes, rows []*R) {
	if len(rows) > 0 {
		w.updates = append(w.updates, db.Statement{Template: t.remove, Values: encode(w, t.key, t.inOrder(rows))})
	}
}

func (t *Table[K, R]) inOrder(rows []*R) []*R {
	slices.SortFunc(rows, func(a, b *R) int { return t.keys.compare(t.keyOf(a), t.keyOf(b)) })
	return rows
}

// add adds the insert of new rows.
func (t *Table[K, R]) add(w *writes, rows []*R) {
	if len(rows) == 0 {
		return
	}
	template := t.insert
	if t.named && (w.checkVersions || !t.dependent) {
		template = t.insertContested
	}
	w.inserts = append(w.inserts, db.Statement{Template: template, Values: encode(w, t.all, t.inOrder(rows))})
}
