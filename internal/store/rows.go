package store

import "slices"

// rows is what one transaction knows of one table.
type rows[K comparable, R any] struct {
	table *Table[K, R]
	slots map[K]slot[R]
	// wanted keys are still to be loaded, and asked ones have been. changed is in the order of first change.
	wanted, asked, changed []K
	// locked says that the rows need no version check, though they were loaded without locks.
	locked bool
}

type slot[R any] struct {
	// stored is the row as it was loaded, and row as it stands. Nil is no row.
	stored, row *R
	history     historyHead
	state       slotState
}

type slotState uint8

const (
	unnamed slotState = iota
	wanted
	loaded
	// A postponed row is left to a later transaction, to bound this one's memory.
	postponed
	blocked
)

func (t *Table[K, R]) in(set *Set) *rows[K, R] {
	p := set.part(t.entry)
	if own, ok := p.(*lockableRows[K, R]); ok {
		return &own.rows
	}
	return p.(*rows[K, R])
}

// get returns a row as it stands. If it is not loaded, it is wanted from now on.
func (t *Table[K, R]) get(v *View, key K) *R {
	r := t.in(v.set)
	s := r.slots[key]
	switch {
	case s.state == loaded || v.set.whole:
		return s.row
	case s.state == blocked:
		v.miss(Blocked)
	case s.state == unnamed:
		if r.slots == nil {
			r.slots, r.wanted = make(map[K]slot[R], v.set.commands), make([]K, 0, v.set.commands)
		}
		r.want(key)
	}
	v.miss(Unloaded)
	return nil
}

func (t *Table[K, R]) isWanted(set *Set) bool { return len(t.in(set).wanted) > 0 }

// put changes a row, or adds it.
func (t *Table[K, R]) put(set *Set, row *R) {
	r := t.in(set)
	if r.slots == nil {
		r.slots = make(map[K]slot[R], set.commands)
	}
	r.put(row)
}

func (r *rows[K, R]) put(row *R) {
	key := *r.table.key.of(row)
	s := r.slots[key]
	if s.row == s.stored {
		r.changed = append(r.changed, key)
	}
	s.row, s.state = row, loaded
	r.set(key, s)
}

func (r *rows[K, R]) set(key K, s slot[R]) {
	if r.slots == nil {
		r.slots = map[K]slot[R]{}
	}
	r.slots[key] = s
}

func (r *rows[K, R]) want(key K) {
	r.set(key, slot[R]{state: wanted})
	r.wanted = append(r.wanted, key)
}

// fill records a row as the database has it.
func (r *rows[K, R]) fill(row *R, history historyHead) {
	r.set(*r.table.key.of(row), slot[R]{stored: row, row: row, history: history, state: loaded})
}

// keys returns the keys that were asked for and whose slots pass a test, in the order of their locks.
func (r *rows[K, R]) keys(test func(slot[R]) bool) []K {
	keys := slices.DeleteFunc(slices.Clone(r.asked), func(key K) bool { return !test(r.slots[key]) })
	slices.SortFunc(keys, r.table.key.compare)
	return slices.Compact(keys)
}

func (s slot[R]) isLoaded() bool { return s.state == loaded }
func (s slot[R]) wasFound() bool { return s.stored != nil }
func (s slot[R]) isAbsent() bool { return s.state == loaded && s.stored == nil }

func (r *rows[K, R]) isEmpty() bool   { return len(r.slots) == 0 }
func (r *rows[K, R]) isChanged() bool { return len(r.changed) > 0 }

func (r *rows[K, R]) rewind() {
	for _, key := range r.changed {
		s := r.slots[key]
		s.row = s.stored
		r.slots[key] = s
	}
	r.changed = nil
}

// lockableRows is rows that have locks of their own.
type lockableRows[K comparable, R any] struct{ rows[K, R] }
