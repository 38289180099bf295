// Package store keeps the rows of one transaction in memory, loads those that commands look at, and
// turns what they changed into statements.
//
// Everything follows from one registry of tables, ordered by rank. Rows are locked and updated by
// their table's rank, and then by key. Inserts wait on unique indexes, so they come after every update,
// in the same order.
package store

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/internal/shop"
)

// entry is a table, a list or a history in the registry.
type entry struct {
	name string
	rank int
	// index is where a Set has its part.
	index   int
	newPart func() part
	// due is nil unless the rows have deadlines.
	due *dueRows
}

// registry is in the order of rank.
var registry []*entry

func register(name string, rank int, newPart func() part) *entry {
	e := &entry{name: name, rank: rank, index: len(registry), newPart: newPart}
	registry = append(registry, e)
	slices.SortStableFunc(registry, func(a, b *entry) int { return cmp.Compare(a.rank, b.rank) })
	return e
}

// part is what one transaction knows of one entry.
type part interface {
	// load adds to a round the selects that need no lock. They follow the round's locks.
	load(*round)
	isChanged() bool
	write(*writes)
	// rewind forgets the changes, and keeps what was loaded.
	rewind()
}

// lockablePart is the part of a table whose rows have locks of their own.
type lockablePart interface {
	part
	lock(*round)
	wantAgain(in *Set)
	recheck(*round)
	probe(r *round, known stuckRows) stuckRows
}

// lockable registers a table whose rows are locked, or have their versions checked.
//
// Ranks are the lock order, so those of released tables must keep their order. A table whose rows lead
// to another's should have the lower rank. The loader also copes with the opposite, at the price of a
// second transaction whenever such a row is in use.
func lockable[K comparable, R any, P shop.Changeable[K, R]](rank int, name string, key keyOf[K, R], l layout[K, R]) *Table[K, R] {
	t := newTable(name, key, l, func(row *R) *int64 { return P(row).VersionField() })
	t.lockable = true
	t.entry = register(name, rank, func() part { return &lockableRows[K, R]{rows[K, R]{table: t}} })
	t.entry.due = newDueRows(t)
	return t
}

// child registers a table whose rows change only with a parent in a lockable table. The parent's lock
// or version stands for them, so they are read after it.
func child[K comparable, R any, P shop.Changeable[K, R]](rank int, name string, key keyOf[K, R], l layout[K, R]) *Table[K, R] {
	t := newTable(name, key, l, func(row *R) *int64 { return P(row).VersionField() })
	t.entry = register(name, rank, func() part { return &rows[K, R]{table: t} })
	t.entry.due = newDueRows(t)
	return t
}

// insertOnly registers a table whose rows never change.
func insertOnly[K comparable, R any](rank int, name string, key keyOf[K, R], l layout[K, R]) *Table[K, R] {
	t := newTable(name, key, l, nil)
	t.entry = register(name, rank, func() part { return &rows[K, R]{table: t} })
	return t
}
