package workset

import (
	"iter"
	"slices"
)

// Versioned is a pointer to a row that can change.
type Versioned[R any] interface {
	*R
	RowVersion() int64
}

// Rows is what one transaction knows of one table.
type Rows[K comparable, R any] struct {
	slots   map[K]slot[R]
	wanted  []K
	changed []K
}

type slot[R any] struct {
	// stored is the row as it was loaded, and row as it stands. Nil is no row.
	stored, row *R
	state       state
}

type state uint8

const (
	unnamed state = iota
	wanted
	loaded
	blocked
)

func (r *Rows[K, R]) set(key K, s slot[R]) {
	if r.slots == nil {
		r.slots = map[K]slot[R]{}
	}
	r.slots[key] = s
}

func (r *Rows[K, R]) get(set *Set, key K) *R {
	s := r.slots[key]
	switch {
	case s.state == loaded || set.whole:
	case s.state == unnamed:
		r.set(key, slot[R]{state: wanted})
		r.wanted = append(r.wanted, key)
		set.verdict = max(set.verdict, Incomplete)
	case s.state == blocked:
		set.verdict = Blocked
	default:
		set.verdict = max(set.verdict, Incomplete)
	}
	return s.row
}

// TakeWanted returns the keys to load, which count as absent until they are filled. Those for which
// isBlocked is true are left out, and block every command that looks at them.
func (r *Rows[K, R]) TakeWanted(isBlocked func(K) bool) []K {
	keys := r.wanted[:0]
	for _, key := range r.wanted {
		if isBlocked != nil && isBlocked(key) {
			r.slots[key] = slot[R]{state: blocked}
		} else {
			r.slots[key] = slot[R]{state: loaded}
			keys = append(keys, key)
		}
	}
	r.wanted = nil
	return keys
}

// FillWanted fills in the wanted rows that are among the known ones.
func (r *Rows[K, R]) FillWanted(known map[K]*R) {
	r.wanted = slices.DeleteFunc(r.wanted, func(key K) bool {
		row := known[key]
		if row != nil {
			r.Fill(key, row)
		}
		return row != nil
	})
}

// All returns the rows that exist, as they stand.
func (r *Rows[K, R]) All() iter.Seq2[K, *R] {
	return func(yield func(K, *R) bool) {
		for key, s := range r.slots {
			if s.row != nil && !yield(key, s.row) {
				return
			}
		}
	}
}

// Fill records a row as the database has it.
func (r *Rows[K, R]) Fill(key K, row *R) { r.set(key, slot[R]{stored: row, row: row, state: loaded}) }

// Postpone leaves a row out after all, so that the commands that need it run in a later transaction.
func (r *Rows[K, R]) Postpone(key K) { r.set(key, slot[R]{state: wanted}) }

// Loaded returns the keys of the rows that were asked of the database.
func (r *Rows[K, R]) Loaded() []K {
	var keys []K
	for key, s := range r.slots {
		if s.state == loaded {
			keys = append(keys, key)
		}
	}
	return keys
}

// Found reports whether the database had the row.
func (r *Rows[K, R]) Found(key K) bool { return r.slots[key].stored != nil }

// Changed returns the keys of the rows that must be written.
func (r *Rows[K, R]) Changed() []K { return r.changed }

// Row returns a row as it was loaded and as it stands.
func (r *Rows[K, R]) Row(key K) (stored, row *R) {
	s := r.slots[key]
	return s.stored, s.row
}

// Put changes a row, or adds it.
func (r *Rows[K, R]) Put(key K, row *R) {
	s := r.slots[key]
	if s.row == s.stored {
		r.changed = append(r.changed, key)
	}
	r.set(key, slot[R]{stored: s.stored, row: row, state: loaded})
}

// put takes a row from a command's changes, unless the command only returned it.
func put[K comparable, R any, P Versioned[R]](r *Rows[K, R], key K, row P) {
	if _, old := r.Row(key); old == nil || P(old).RowVersion() != row.RowVersion() {
		r.Put(key, row)
	}
}
