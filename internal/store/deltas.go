package store

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// This file is the store's part of the atomic strategy. It names all that the strategy knows, so a new
// table needs no word here: a command that touches it is run with row locks.

// movers are the tables whose counters move by deltas.
var movers = map[*entry]mover{
	Wallets.entry: newDeltas(Wallets, nil),
	SKUs.entry:    newDeltas(SKUs, nil),
	Coupons.entry: newDeltas(Coupons, []floor[shop.Coupon]{
		{"claimed - used", func(c *shop.Coupon) int64 { return c.Claimed - c.Used }},
		// No command makes a billion claims, so that stands for no limit.
		{"case quantity when -1 then 1000000000 else quantity - claimed end", func(c *shop.Coupon) int64 { return -c.Claimed }},
	}),
	Orders.entry:   versionCheck[shop.ID, shop.Order]{Orders},
	Products.entry: versionCheck[string, shop.Product]{Products},
}

// besideDeltas are what may be read or written with them, though their parent's version is not checked.
var besideDeltas = []*entry{
	Claims.entry, claimCounts.entry, usableClaims.entry, endedClaims.entry,
	couponAliases.entry, spellings.entry,
	Refunds.entry, StockHistory.entry, PointHistory.entry, outbox, usedKeys.entry, locationsByStatus.entry,
}

// ErrBeyondDeltas means that a set has rows which deltas cannot guard.
var ErrBeyondDeltas = errors.New("deltas cannot guard these rows")

type mover interface{ move(*Moved) }

// Moved is counters that have moved by deltas.
type Moved struct {
	// Now is the database's time once the rows were ours.
	Now    shop.Time
	writes writes
	reads  []db.Statement
	// agree reports, for each table, whether the set has its counters as the database has them.
	agree []func() bool
}

// Move applies the set's changes to counters as conditional deltas, and checks the version of each other
// row that they rest on. A miss is db.ErrConflict.
//
// The changes were decided on rows that may be stale, and history must say what each counter really came
// to. So Move forgets them, reads the moved rows back, and leaves those in the set as they were just
// before the deltas. The command is then to be decided again, and Check called.
func Move(batch db.Batch, set *Set) (*Moved, error) {
	m := &Moved{writes: writes{set: set}}
	for e, p := range partsOf[part](set) {
		// A list makes a part for its table too, though no row of it is looked at.
		if table, isTable := p.(interface{ isEmpty() bool }); isTable && table.isEmpty() {
			continue
		}
		if mover := movers[e]; mover != nil {
			mover.move(m)
		} else if !slices.Contains(besideDeltas, e) {
			return nil, ErrBeyondDeltas
		}
	}
	if m.writes.err != nil {
		return nil, m.writes.err
	}
	for _, p := range partsOf[part](set) {
		p.rewind()
	}
	return m, batch.Send(append(slices.Concat(m.writes.updates, m.reads), readClock(&m.Now))...)
}

// Check fails unless the second decision has moved the counters as the deltas did.
func (m *Moved) Check() error {
	if slices.ContainsFunc(m.agree, func(agree func() bool) bool { return !agree() }) {
		return fmt.Errorf("%w: the rows called for other deltas than were sent", db.ErrConflict)
	}
	return nil
}

// versionCheck locks a table's rows, if they are as they were read.
type versionCheck[K comparable, R any] struct{ *Table[K, R] }

func (t versionCheck[K, R]) move(m *Moved) {
	l := t.in(m.writes.set)
	var unchanged rowsToWrite[R]
	for _, key := range l.keys(slot[R].wasFound) {
		unchanged.add(slot[R]{stored: l.slots[key].stored, row: l.slots[key].stored})
	}
	t.update(&m.writes, t.checkVersion, unchanged, true)
}

// floor is something that a delta must not take below zero, in SQL and in Go. Only the change in value
// is used, so it may leave out a constant.
type floor[R any] struct {
	sql   string
	value func(*R) int64
}

// deltas is how a table's counters move without a lock on what was read.
type deltas[K comparable, R any] struct {
	*Table[K, R]
	// moving ends with the version, and floors has every counter.
	moving   []counter[R]
	floors   []floor[R]
	template *db.Template
}

func newDeltas[K comparable, R any](t *Table[K, R], floors []floor[R]) deltas[K, R] {
	d := deltas[K, R]{Table: t, moving: append(slices.Clip(t.counters), counter[R]{"version", t.version}), floors: floors}
	d.template = &db.Template{Verb: db.Update, Table: t.name, By: t.key.columns.Fields(), MustMatch: true}
	for _, c := range d.moving {
		d.template.Fields = append(d.template.Fields, db.Field{Name: c.name, Adds: true})
	}
	for _, c := range t.counters {
		d.floors = append(d.floors, floor[R]{c.name, func(row *R) int64 { return *c.field(row) }})
	}
	for _, f := range d.floors {
		d.template.By = append(d.template.By, db.Field{Name: f.sql, AtLeast: true})
	}
	return d
}

// move adds one update of all the rows that were read, so that they are locked in order.
func (d deltas[K, R]) move(m *Moved) {
	l := d.in(m.writes.set)
	keys := l.keys(slot[R].wasFound)
	var drafted rowsToWrite[R]
	for _, key := range keys {
		s := l.slots[key]
		if drafted.add(s); d.isEdited(s.stored, s.row) {
			versionCheck[K, R]{d.Table}.move(m)
			return
		}
	}
	if len(keys) == 0 {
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
	for _, c := range d.moving {
		values = append(values, differences(func(row *R) int64 { return *c.field(row) }, drafted.before, drafted.after))
	}
	values = append(values, d.key.vectors(keys)...)
	for _, f := range d.floors {
		values = append(values, differences(f.value, drafted.after, drafted.before))
	}
	m.writes.updates = append(m.writes.updates, db.Statement{Template: d.template, Values: values})

	l.locked = true
	inDatabase := make([]R, len(keys))
	m.reads = append(m.reads, db.Statement{Template: d.read, Values: d.key.vectors(keys), Each: func(from db.Row) error {
		row, history, err := d.decode(from)
		if err != nil {
			return err
		}
		i, _ := slices.BinarySearchFunc(keys, *d.key.of(row), d.key.compare)
		if d.isEdited(drafted.before[i], row) {
			return fmt.Errorf("%w: a row of %s was edited after it was read", db.ErrConflict, d.name)
		}
		inDatabase[i] = *row
		for column, c := range d.moving {
			*c.field(row) -= values[column].Ints[i]
		}
		l.fill(row, history)
		return nil
	}})
	m.agree = append(m.agree, func() bool {
		for i, key := range keys {
			if !d.sameVersion(l.slots[key].row, &inDatabase[i]) {
				return false
			}
		}
		return true
	})
}
