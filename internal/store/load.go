package store

import (
	"errors"
	"fmt"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// LoadOptions says how rows are loaded.
type LoadOptions struct {
	Lock bool
	// Stuck rows are left out, which blocks only the commands that need them.
	Stuck *Stuck
	// Recent, if set, supplies the rows that it remembers. They may be stale.
	Recent *Recent
	// Earlier is the set of an attempt that ended in ErrLockOrder. Its rows are locked in order this time.
	Earlier *Set
}

// ErrLockOrder means that one row led to another that is in use, and that comes before it in the lock
// order. To wait for that could deadlock.
var ErrLockOrder = fmt.Errorf("%w: a row that came to light out of the lock order is in use", db.ErrConflict)

// mostRounds ends a command that never stops wanting more.
const mostRounds = 64

// round is the statements of one round trip.
type round struct {
	LoadOptions
	set        *Set
	statements []db.Statement
	// lockedUpTo is the highest rank that has been locked, in this round or before.
	lockedUpTo int
	// progressed says that something wanted has been seen to, and parents that this was a lockable row.
	progressed, parents bool
	// led says that a table which leads is in this round, and deferred that lockable rows are left for the next.
	led, deferred bool
}

func (r *round) add(statements ...db.Statement) { r.statements = append(r.statements, statements...) }

// Load fills the set with the rows that needs looks at, until it looks at no new one. It returns the
// database's time once they are locked. A plain order takes one round trip.
func Load(batch db.Batch, set *Set, opts LoadOptions, needs func(shop.View)) (now shop.Time, err error) {
	if opts.Earlier != nil {
		for _, p := range partsOf[lockablePart](opts.Earlier) {
			p.wantAgain(set)
		}
	}
	lockedUpTo := 0
	for range mostRounds {
		needs(set.View())
		r := round{LoadOptions: opts, set: set, lockedUpTo: lockedUpTo}
		for _, p := range partsOf[lockablePart](set) {
			p.lock(&r)
		}
		lockedUpTo = r.lockedUpTo
		if !r.deferred {
			// What the locks guard is read by later statements, which see what their last owner committed.
			// Otherwise a repeat whose first attempt just took the last unit would hear "out of stock".
			for _, p := range partsOf[part](set) {
				p.load(&r)
			}
			if !r.progressed && now != 0 {
				return now, nil
			}
			r.add(readClock(&now))
		}
		if err := batch.Send(r.statements...); err != nil {
			return 0, err
		}
	}
	return 0, errors.New("a command's rows lead on and on")
}

func readClock(now *shop.Time) db.Statement {
	return db.Statement{Template: db.Clock, Each: func(row db.Row) error {
		micros, err := db.ReadClock(row)
		*now = shop.Time(micros)
		return err
	}}
}

// lock adds the select of the wanted rows.
func (l *lockableRows[K, R]) lock(r *round) {
	t := l.table
	switch {
	case len(l.wanted) == 0:
		return
	case r.led:
		r.deferred = true
		return
	}
	keys := l.takeWanted(r)
	r.parents, r.led = true, t.leads
	switch {
	case len(keys) == 0:
	case !r.Lock:
		r.add(l.selecting(t.read, keys))
	case t.entry.rank > r.lockedUpTo:
		r.lockedUpTo = t.entry.rank
		r.add(l.selecting(t.lock, keys))
	default:
		// A lock that is not waited for cannot deadlock, whatever its order.
		r.add(l.selecting(t.lockIfFree, keys), l.findingAbsent(keys, func(K) error { return ErrLockOrder }))
	}
}

func (l *lockableRows[K, R]) load(r *round) {
	if !l.table.rereadAbsent || !r.parents {
		return
	}
	if absent := l.keys(slot[R].isAbsent); len(absent) > 0 {
		r.add(l.findingAbsent(absent, func(key K) error {
			l.want(key)
			return nil
		}))
	}
}

func (l *lockableRows[K, R]) wantAgain(in *Set) {
	to := l.table.in(in)
	for key := range l.slots {
		to.want(key)
	}
}

func (l *rows[K, R]) load(r *round) {
	if l.table.rereadAbsent && r.parents {
		l.wanted = append(l.wanted, l.keys(slot[R].isAbsent)...)
	}
	if keys := l.takeWanted(r); len(keys) > 0 {
		r.add(l.selecting(l.table.read, keys))
	}
}

// takeWanted returns the keys to select, which count as absent until they are filled. It leaves out
// those that are stuck, and fills in those that are remembered.
func (l *rows[K, R]) takeWanted(r *round) []K {
	if len(l.wanted) == 0 {
		return nil
	}
	r.progressed = true
	stuck, remembered := l.table.stuckIn(r.Stuck), l.table.rememberedIn(r.Recent)
	keys := make([]K, 0, len(l.wanted))
	for _, key := range l.wanted {
		if _, isStuck := stuck[key]; isStuck {
			l.slots[key] = slot[R]{state: blocked}
			continue
		}
		s, isRemembered := remembered[key]
		if !isRemembered {
			keys = append(keys, key)
		}
		s.state = loaded
		l.slots[key], l.asked = s, append(l.asked, key)
	}
	l.wanted = nil
	return keys
}

func (l *rows[K, R]) selecting(template *db.Template, keys []K) db.Statement {
	t, room := l.table, l.table.mostBytes
	return db.Statement{Template: template, Values: t.key.sorted(keys), Each: func(from db.Row) error {
		if room < 0 {
			return decoding(t.key.columns, func(row *R) { l.slots[*t.key.of(row)] = slot[R]{state: postponed} })(from)
		}
		if t.mostBytes > 0 {
			room -= t.Columns.TextBytes(from)
		}
		row, history, err := t.decode(from)
		if err == nil {
			l.fill(row, history)
		}
		return err
	}}
}

// findingAbsent calls found for each of the keys that has a row, though the set has none.
func (l *rows[K, R]) findingAbsent(keys []K, found func(K) error) db.Statement {
	t := l.table
	return db.Statement{Template: t.readVersions, Values: t.key.vectors(keys), Each: func(from db.Row) error {
		row, err := t.checked.Decode(from)
		if err != nil || !l.slots[*t.key.of(row)].isAbsent() {
			return err
		}
		return found(*t.key.of(row))
	}}
}
