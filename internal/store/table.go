package store

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
)

// layout describes a table's columns, and where it differs from the usual. Its zero values are safe.
type layout[K comparable, R any] struct {
	// terms are written by an insert, and again only when edited says so. state is written by every update.
	terms, state db.Columns[R]
	edited       func(old, row *R) bool
	// rare is state that a plain order never changes. It is written again only when rareChanged says so.
	rare        db.Columns[R]
	rareChanged func(old, row *R) bool
	// counters are written when they move. They are checked with the version, which a repair by hand does not raise.
	counters []counter[R]
	// hasHistory gives the table the columns of a historyHead.
	hasHistory bool
	// over, if set, reports a row that is to be deleted.
	over func(*R) bool
	// due, if set, says when a row falls due, and what is done then.
	due *deadline[K]

	// leads says that the rows usually name rows of later tables, so that it pays to load those afterwards.
	leads bool
	// freshKeys says that a new row's key is an id, or is guarded by a unique index alone. Otherwise a
	// concurrent transaction may make the same row, and hold its lock.
	freshKeys bool
	// rereadAbsent looks again for the rows that were absent, whenever further rows have been locked.
	// Whoever had those locks may have made one.
	rereadAbsent bool
	// mostBytes, if set, bounds the text that one transaction decodes.
	mostBytes int

	overlap overlap
	// hasChildren, if set, reports a row whose change can outdate a list, though no row of the list changed.
	hasChildren func(*R) bool
}

type counter[R any] struct {
	name  string
	field func(*R) *int64
}

// Table is a table whose rows have the type R and keys of the type K.
type Table[K comparable, R any] struct {
	// Columns is what Select selects.
	Columns db.Columns[R]
	Select  string

	name string
	key  keyOf[K, R]
	layout[K, R]
	// entry is nil for a table outside the cycle.
	entry    *entry
	lockable bool
	// version is nil for a table whose rows never change.
	version func(*R) *int64

	// checked is a row's key, counters and version, and written is all that an insert gives.
	checked, written                 db.Columns[R]
	read, lock, lockIfFree           *db.Template
	readVersions, lockVersionsIfFree *db.Template
	insert, insertContested, remove  *db.Template
	checkVersion                     update[R]
	updates                          updates[R]
}

func newTable[K comparable, R any](name string, key keyOf[K, R], l layout[K, R], version func(*R) *int64) *Table[K, R] {
	t := &Table[K, R]{name: name, key: key, layout: l, version: version}
	var numbers db.Columns[R]
	for _, c := range l.counters {
		numbers = append(numbers, db.Int(c.name, c.field))
	}
	if version != nil {
		numbers = append(numbers, db.Int("version", version))
	}
	all := slices.Concat(key.columns, l.terms, l.rare, l.state, numbers)
	t.checked, t.written, t.Columns = slices.Concat(key.columns, numbers), all.Writable(), all.Readable()
	t.Select = "select " + t.Columns.Names() + " from " + name

	by := key.columns.Fields()
	selecting := func(fields []db.Field, lock db.Lock) *db.Template {
		return &db.Template{Verb: db.Select, Table: name, Fields: fields, By: by, Lock: lock}
	}
	whole, written := fieldsOf(t.Columns, l.hasHistory), fieldsOf(t.written, l.hasHistory)
	t.read, t.lock, t.lockIfFree = selecting(whole, db.NoLock), selecting(whole, db.WaitLock), selecting(whole, db.SkipLocked)
	t.readVersions, t.lockVersionsIfFree = selecting(t.checked.Fields(), db.NoLock), selecting(t.checked.Fields(), db.SkipLocked)
	t.insert = &db.Template{Verb: db.Insert, Table: name, Fields: written}
	t.insertContested = &db.Template{Verb: db.Insert, Table: name, Fields: written, Contested: by}
	t.remove = &db.Template{Verb: db.Delete, Table: name, By: by}
	t.checkVersion, t.updates.byExtent = t.newUpdate(nil, false), map[extent]update[R]{}
	return t
}

// Name returns the table's name.
func (t *Table[K, R]) Name() string { return t.name }

// decode reads a row of read, lock or lockIfFree.
func (t *Table[K, R]) decode(from db.Row) (row *R, history historyHead, err error) {
	if t.hasHistory {
		history = readHistoryHead(from, len(t.Columns))
	}
	row, err = t.Columns.Decode(from)
	return row, history, err
}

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
