package store

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
)

// listBytes bounds the text that one round decodes for a list that has its own columns and a limit.
const listBytes = 1 << 20

// list finds rows of a table by their owner, of the type O, and by further terms, of the type T.
// It has no lock: like a child table, it is guarded by a parent.
type list[O, T, K comparable, R any] struct {
	table *Table[K, R]
	owner keyOf[O, R]
	// ownerMayChange says that a row can move from one owner to another.
	ownerMayChange bool
	// columns, if set, are the only ones loaded. Such rows are for reading alone.
	columns db.Columns[R]
	// after, if set, is a table whose rows give the terms. A row that is not loaded yet looks absent,
	// so the list is not asked for until they are.
	after interface{ isWanted(*Set) bool }

	// filter, orderBy and index are a template's, and matches and compare say the same in Go, for the
	// rows that the transaction has changed.
	filter, orderBy, index string
	matches                func(*R, T) bool
	compare                func(a, b *R) int
	// params returns the filter's values, and with orderBy the most rows for each owner, if a round
	// has so many owners under all terms.
	params func(terms T, owners int) (params []int64, limit int64)

	entry    *entry
	template *db.Template
}

func newList[O, T, K comparable, R any](name string, l list[O, T, K, R]) *list[O, T, K, R] {
	l.template = &db.Template{
		Verb: db.Select, Table: l.table.name, Fields: l.selected().Fields(), By: l.owner.columns.Fields(),
		Filter: l.filter, OrderBy: l.orderBy, Index: l.index,
	}
	l.entry = register(name, l.table.entry.rank, func() part {
		return &listings[O, T, K, R]{list: &l, found: map[listKey[O, T]]*listing[R]{}}
	})
	return &l
}

func (l *list[O, T, K, R]) selected() db.Columns[R] {
	if l.columns != nil {
		return l.columns
	}
	return l.table.Columns
}

type listKey[O, T comparable] struct {
	owner O
	terms T
}

// listing is one owner's rows as they were loaded.
type listing[R any] struct {
	rows           []*R
	isLoaded, more bool
}

// listings is what one transaction knows of one list.
type listings[O, T, K comparable, R any] struct {
	*list[O, T, K, R]
	found  map[listKey[O, T]]*listing[R]
	wanted map[T][]O
	// changedBy has the first indexed of the table's changed keys, by owner.
	changedBy map[O][]K
	indexed   int
}

// get returns an owner's rows as they stand, in order, and whether the database has more after them.
func (l *list[O, T, K, R]) get(v *View, owner O, terms T) (found []*R, more bool) {
	p := v.set.part(l.entry).(*listings[O, T, K, R])
	stored := p.found[listKey[O, T]{owner, terms}]
	switch {
	case v.set.whole:
		stored = &listing[R]{}
	case stored == nil && l.after != nil && l.after.isWanted(v.set):
		v.miss(Unloaded)
		return nil, false
	case stored == nil:
		if p.wanted == nil {
			p.wanted = map[T][]O{}
		}
		p.found[listKey[O, T]{owner, terms}], p.wanted[terms] = &listing[R]{}, append(p.wanted[terms], owner)
		fallthrough
	case !stored.isLoaded:
		v.miss(Unloaded)
		return nil, false
	}
	table := l.table.in(v.set)
	if !table.isChanged() {
		return stored.rows, stored.more
	}
	changed := p.changedOf(table, owner)
	if len(changed) == 0 && !l.ownerMayChange {
		return stored.rows, stored.more
	}
	for _, row := range stored.rows {
		if s := table.slots[*l.table.key.of(row)]; s.row == s.stored {
			found = append(found, row)
		}
	}
	for _, key := range changed {
		// Past the last row that was loaded, others may come first.
		row := table.slots[key].row
		if l.matches(row, terms) && (!stored.more || len(stored.rows) > 0 && l.compare(row, stored.rows[len(stored.rows)-1]) <= 0) {
			found = append(found, row)
		}
	}
	slices.SortFunc(found, l.compare)
	return found, stored.more
}

func (p *listings[O, T, K, R]) changedOf(table *rows[K, R], owner O) []K {
	if p.changedBy == nil || p.ownerMayChange {
		p.changedBy, p.indexed = map[O][]K{}, 0
	}
	for _, key := range table.changed[p.indexed:] {
		its := *p.owner.of(table.slots[key].row)
		p.changedBy[its] = append(p.changedBy[its], key)
	}
	p.indexed = len(table.changed)
	return p.changedBy[owner]
}

func (p *listings[O, T, K, R]) load(r *round) {
	if len(p.wanted) == 0 {
		return
	}
	allOwners, room := 0, new(listBytes)
	for _, owners := range p.wanted {
		allOwners += len(owners)
	}
	for terms, owners := range p.wanted {
		r.progressed = true
		for _, owner := range owners {
			p.found[listKey[O, T]{owner, terms}].isLoaded = true
		}
		s := db.Statement{Template: p.template, Values: p.owner.sorted(owners)}
		if p.params != nil {
			s.Params, s.Limit = p.params(terms, allOwners)
		}
		s.Each = p.receiving(p.table.in(r.set), terms, owners, s.Limit, room)
		r.add(s)
	}
	p.wanted = nil
}

func (p *listings[O, T, K, R]) receiving(table *rows[K, R], terms T, owners []O, limit int64, room *int) func(db.Row) error {
	columns, cut := p.selected(), false
	return func(from db.Row) error {
		if *room < 0 {
			// Which owners the remaining rows have is not worth decoding them for.
			for i := 0; i < len(owners) && !cut; i++ {
				p.found[listKey[O, T]{owners[i], terms}].more = true
			}
			cut = true
			return nil
		}
		if p.columns != nil && limit > 0 {
			*room -= columns.TextBytes(from)
		}
		row, err := columns.Decode(from)
		if err != nil {
			return err
		}
		if key := *p.table.key.of(row); p.columns == nil && !table.slots[key].wasFound() {
			table.fill(row, historyHead{})
		}
		to := p.found[listKey[O, T]{*p.owner.of(row), terms}]
		to.rows = append(to.rows, row)
		to.more = int64(len(to.rows)) == limit
		return nil
	}
}

func (*listings[O, T, K, R]) isChanged() bool { return false }
func (*listings[O, T, K, R]) write(*writes)   {}
func (p *listings[O, T, K, R]) rewind()       { p.changedBy = nil }
