package store

import (
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// deadline says when a table's rows fall due. An index should have its column, and then the key.
type deadline[K comparable] struct {
	// column has the time, in the rows that the filter selects.
	column, filter string
	// command deals with a row. It must check that the row is still due, and may run twice.
	command func(K) shop.Command
}

// dueRows is a deadline for a table of any type.
type dueRows struct {
	// earliest selects the first deadline, and next the rows that are due after a given one.
	earliest, next string
	// reader returns a function that goes on, at each call, after the last row that it returned.
	reader func(now shop.Time) func(q db.Querier, most int) ([]shop.Command, error)
}

func newDueRows[K comparable, R any](t *Table[K, R]) *dueRows {
	d := t.due
	if d == nil {
		return nil
	}
	from := " from " + t.name + " where " + d.filter
	// The condition for a row after (deadline, key) is a > ? or a = ? and (b > ? or ...).
	order := append([]db.Field{{Name: d.column}}, t.key.columns.Fields()...)
	after := "1 = 0"
	for _, f := range slices.Backward(order) {
		after = "(" + f.Name + " > ? or " + f.Name + " = ? and " + after + ")"
	}
	query := "select " + t.key.columns.Names() + ", " + d.column + from + " and " + d.column + " between ? and ? and " + after +
		" order by " + d.column + ", " + t.key.columns.Names() + " limit ?"

	reader := func(now shop.Time) func(db.Querier, int) ([]shop.Command, error) {
		var lastTime int64
		var lastKey K
		return func(q db.Querier, most int) (commands []shop.Command, err error) {
			args := []any{lastTime, int64(now), lastTime, lastTime}
			for _, v := range t.key.vectors([]K{lastKey}) {
				if v.Texts != nil {
					args = append(args, v.Texts[0], v.Texts[0])
				} else {
					args = append(args, v.Ints[0], v.Ints[0])
				}
			}
			err = q.Each(func(found db.Row) error {
				lastTime = found.Int(len(t.key.columns))
				return decoding(t.key.columns, func(row *R) {
					lastKey = *t.key.of(row)
					commands = append(commands, d.command(lastKey))
				})(found)
			}, query, append(args, most)...)
			return commands, err
		}
	}
	return &dueRows{earliest: "(select " + d.column + from + " order by " + d.column + " limit 1)", next: query, reader: reader}
}

// Overdue is the rows of one table whose deadlines have passed.
type Overdue struct {
	Table string
	// Late is how long ago the first of them fell due.
	Late time.Duration
	// Next returns the commands for the next rows, oldest first. It steps over those that it has returned
	// before, so a row that is stuck holds up no other.
	Next func(q db.Querier, most int) ([]shop.Command, error)
}

// FindOverdue returns an element for each table that has overdue rows. It takes one query for all.
func FindOverdue(q db.Querier) (overdue []Overdue, err error) {
	selects := []string{"$NOW"}
	var tables []*entry
	for _, e := range registry {
		if e.due != nil {
			selects, tables = append(selects, e.due.earliest), append(tables, e)
		}
	}
	err = q.Each(func(row db.Row) error {
		now := shop.Time(row.Int(0))
		for i, table := range tables {
			if first := shop.Time(row.Int(i + 1)); first != 0 && first <= now {
				overdue = append(overdue, Overdue{Table: table.name, Late: now.UTC().Sub(first.UTC()), Next: table.due.reader(now)})
			}
		}
		return nil
	}, "select "+strings.Join(selects, ", "))
	return overdue, err
}
