package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/db"
)

// batchRows keeps a transaction to some tens of milliseconds, which is how long an order may wait for it.
const batchRows = 2000

// Backfill goes through a table in batches, by its primary key. Each batch commits with the record of
// how far it came, so each row is filled exactly once, whatever is killed. A new database skips it.
//
// If older releases may still write, rows change behind it and are added after it. The new release
// must then cope with rows that are not filled.
type Backfill struct {
	Name  string
	Table string
	// Key is the primary key, or its first column.
	Key  db.Field
	Fill func(Batch) error
	// Rows is the size of a batch, if not the usual one.
	Rows int64
}

// Batch is some rows of a backfill's table, in their transaction.
type Batch struct {
	db.Querier
	// Since is when the schema's tables were changed, in microseconds. It is the same for every batch,
	// and later than all that a release which is fenced off has written.
	Since int64

	table, within string
	bounds        []any
}

// Update sets columns in those of the batch's rows that meet the condition, or in all if it is empty.
// The arguments are for both, in that order.
func (b Batch) Update(set, condition string, args ...any) error {
	_, err := b.Exec(fmt.Sprintf("update %s set %s where (%s) and %s", b.table, set, cmp.Or(condition, "1 = 1"), b.within), slices.Concat(args, b.bounds)...)
	return err
}

// Select streams columns of the batch's rows. The connection is busy meanwhile, so each must not query.
func (b Batch) Select(columns string, each func(db.Row) error) error {
	return b.Each(each, fmt.Sprintf("select %s from %s where %s", columns, b.table, b.within), b.bounds...)
}

func (f Backfill) step() (step, error) {
	if f.Name == "" || f.Table == "" || f.Key.Name == "" || f.Fill == nil {
		return step{}, errors.New("a Backfill needs Name, Table, Key and Fill")
	}
	return step{name: f.Name, backfill: &f}, nil
}

// advance fills the next batch.
func (f *Backfill) advance(q db.Querier, reached *record) (err error) {
	b := Batch{Querier: q, table: f.Table, within: "1 = 1"}
	if b.Since, err = q.Int("select finished_at from migration_steps where step = ?", reached.step-reached.step%stepsPerSchema); err != nil {
		return err
	}
	if reached.done > 0 {
		b.within, b.bounds = f.Key.Name+" > ?", []any{f.bound(reached.resumeFrom)}
	}
	size := cmp.Or(f.Rows, batchRows)
	var last string
	var rows int64
	err = q.Each(func(row db.Row) error {
		last, rows = row.Text(0), row.Int(1)
		return nil
	}, fmt.Sprintf("select max(%[1]s), count(*) from (select %[1]s from %[2]s where %[3]s order by %[1]s limit %[4]d) batch", f.Key.Name, f.Table, b.within, size), b.bounds...)
	if err == nil && rows > 0 {
		b.within, b.bounds = b.within+" and "+f.Key.Name+" <= ?", append(b.bounds, f.bound(last))
		err = f.Fill(b)
	}
	switch {
	case err != nil:
		return err
	case rows < size:
		return reached.finish(q, reached.done+rows)
	}
	return reached.save(q, reached.done+rows, last)
}

// bound gives a key its type again. MySQL would compare an id with text as floating point.
func (f *Backfill) bound(key string) any {
	if id, err := strconv.ParseInt(key, 10, 64); err == nil && !f.Key.IsText {
		return id
	}
	return key
}

// CountRows counts a backfill's table, for as long as that takes. One that is not made yet has none.
func CountRows(ctx context.Context, database *db.DB, table string) (rows int64, err error) {
	err = database.Snapshot(ctx, func(q db.Querier) error {
		tables, err := q.Tables()
		if _, exists := tables[table]; exists {
			rows, err = q.Int("select count(*) from " + table)
		}
		return err
	})
	return rows, err
}
