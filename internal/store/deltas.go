package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

// counter is a column that can move by a delta.
type counter[R any] struct {
	name  string
	field func(*R) *int64
}

// floor is something that a delta must not take below zero, in SQL and in Go. Only the change in value
// is used, so it may leave out a constant.
type floor[R any] struct {
	sql   string
	value func(*R) int64
}

// deltas is how a table's counters move without a lock on what was read.
type deltas[R any] struct {
	// counters ends with the version, and floors has every counter.
	counters []counter[R]
	floors   []floor[R]
	// add is the guarded update, and follow sets the rest of the state afterwards.
	add, follow *db.Template
}

func newDeltas[K comparable, R any](l layout[K, R]) deltas[R] {
	d := deltas[R]{counters: append(slices.Clip(l.counters), counter[R]{"version", l.version}), floors: l.floors}
	d.add = &db.Template{Verb: db.Update, Table: l.name, By: l.key.Fields(), MustMatch: true}
	d.follow = &db.Template{Verb: db.Update, Table: l.name, Fields: l.state.Fields(), By: l.key.Fields()}
	for _, c := range d.counters {
		d.add.Fields = append(d.add.Fields, db.Field{Name: c.name, Adds: true})
	}
	for _, c := range l.counters {
		d.floors = append(d.floors, floor[R]{c.name, func(row *R) int64 { return *c.field(row) }})
	}
	for _, f := range d.floors {
		d.add.By = append(d.add.By, db.Field{Name: f.sql, AtLeast: true})
	}
	return d
}

// Moved is what Move did, for Encode to finish.
type Moved struct {
	// Now is the database's time once the rows were ours.
	Now shop.Time
	// counters has, for each table that moved, its rows' counters as the database now holds them.
	counters map[string][]int64
}

// Move applies a draft's changes to counters as guarded deltas, and checks the version of each other
// row that it rests on. A miss is db.ErrConflict.
//
// The draft was decided on rows that may be stale, and history must say what each counter really came
// to. So Move reads the moved rows back, and leaves them in the set as they were just before the
// deltas. The command is then decided again, and Encode refuses a decision that moves them otherwise.
func Move(batch db.Batch, set *workset.Set, draft *shop.Changes) (*Moved, error) {
	var drafted workset.Set
	drafted.Apply(draft)
	m := &move{Moved: Moved{counters: map[string][]int64{}}, writes: writes{checkVersions: true}}
	Orders.move(m, &set.Orders, &drafted.Orders)
	Wallets.move(m, &set.Wallets, &drafted.Wallets)
	Coupons.move(m, &set.Coupons, &drafted.Coupons)
	SKUs.move(m, &set.SKUs, &drafted.SKUs)
	Products.move(m, &set.Products, &drafted.Products)
	if m.err != nil {
		return nil, m.err
	}
	return &m.Moved, batch.Send(append(slices.Concat(m.updates, m.reads), readClock(&m.Now))...)
}

type move struct {
	Moved
	writes
	reads []db.Statement
}

// move adds one update of all the rows that were read, so that they are locked in order.
func (t *Table[K, R]) move(m *move, rows, drafted *workset.Rows[K, R]) {
	keys := t.found(rows)
	if len(keys) == 0 {
		return
	}
	before, after, byDeltas := make([]*R, len(keys)), make([]*R, len(keys)), t.counters != nil
	for i, key := range keys {
		before[i], _ = rows.Row(key)
		_, changed := drafted.Row(key)
		after[i] = cmp.Or(changed, before[i])
		byDeltas = byDeltas && !t.isEdited(before[i], after[i]) && (t.guardsMore == nil || !t.guardsMore(before[i]))
	}
	if !byDeltas {
		m.updates = append(m.updates, t.checkVersion.statement(&m.writes, t, before, before))
		return
	}

	differences := func(value func(*R) int64, from, to []*R) db.Vector {
		ints := make([]int64, len(keys))
		for i := range ints {
			ints[i] = value(to[i]) - value(from[i])
		}
		return db.Vector{Ints: ints}
	}
	var values []db.Vector
	for _, c := range t.deltas.counters {
		values = append(values, differences(func(row *R) int64 { return *c.field(row) }, before, after))
	}
	values = append(values, t.keys.vectors(keys)...)
	for _, f := range t.deltas.floors {
		values = append(values, differences(f.value, after, before))
	}
	m.updates = append(m.updates, db.Statement{Template: t.deltas.add, Values: values})

	counters, width := make([]int64, len(keys)*len(t.deltas.counters)), len(t.deltas.counters)
	m.counters[t.name] = counters
	m.reads = append(m.reads, db.Statement{Template: t.read, Values: t.keys.vectors(keys), Each: func(from db.Row) error {
		row, err := t.Columns.Decode(from)
		if err != nil {
			return err
		}
		i, _ := slices.BinarySearchFunc(keys, t.keyOf(row), t.keys.compare)
		if t.isEdited(before[i], row) {
			return fmt.Errorf("%w: a row of %s was edited after it was read", db.ErrConflict, t.name)
		}
		for column, c := range t.deltas.counters {
			counters[i*width+column] = *c.field(row)
			*c.field(row) -= values[column].Ints[i]
		}
		rows.Fill(keys[i], row)
		return nil
	}})
}

// follow adds the update of what goes with counters that have moved already.
func (t *Table[K, R]) follow(w *writes, rows []*R, moved []int64) {
	decided := make([]int64, 0, len(moved))
	for _, row := range rows {
		for _, c := range t.deltas.counters {
			decided = append(decided, *c.field(row))
		}
	}
	if !slices.Equal(decided, moved) {
		w.err = cmp.Or(w.err, fmt.Errorf("%w: the rows of %s called for other deltas than were drafted", db.ErrConflict, t.name))
	}
	if t.state != nil {
		w.updates = append(w.updates, db.Statement{Template: t.deltas.follow, Values: slices.Concat(encode(w, t.state, rows), encode(w, t.key, rows))})
	}
}
