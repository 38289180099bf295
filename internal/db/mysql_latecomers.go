package db

import (
	"fmt"
	"slices"
)

// InnoDB looks for an insert's duplicate under that row's lock. If another transaction has made the
// row since this one found it missing, the insert would wait for it out of the global order, and
// could deadlock. So a plain read looks first.

func (b *mysqlBatch) countMissing(s *Statement) {
	missing, each := b.missing[s.Shape], s.Each
	if missing == nil {
		missing = new(int)
		b.missing[s.Shape] = missing
	}
	*missing += s.rows()
	s.Each = func(row Row) error {
		*missing--
		return each(row)
	}
}

// refuseLatecomers sends what is queued, if any insert among the statements needs that read. In a
// transaction that locks what it loads, rows that are only read are covered by their parents' locks.
func (b *mysqlBatch) refuseLatecomers(statements []Statement) error {
	guarded := anyGuarded(statements)
	var reads []Statement
	for load, missing := range b.missing {
		if *missing <= 0 || load.Lock != WaitLock && !guarded || load.Filter != "" || len(load.By) == 0 {
			continue
		}
		for _, s := range statements {
			if key := load.By; s.Verb == Insert && s.Table == load.Table && slices.Equal(s.Fields[:len(key)], key) {
				reads = append(reads, Statement{
					Shape: &Shape{Table: s.Table, Fields: key, By: key}, Values: s.Values[:len(key)],
					Each: func(Row) error { return fmt.Errorf("%w: it made a row of %s first", ErrConflict, s.Table) },
				})
			}
		}
	}
	if reads == nil {
		return nil
	}
	return b.Send(reads...)
}
