package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"

	"golang.org/x/sync/semaphore"
)

// Row is one row of a result. NULL reads as zero or empty.
type Row interface {
	Int(column int) int64
	Text(column int) string
	// Bytes is valid until the next row.
	Bytes(column int) []byte
}

// Querier runs plain SQL on one connection.
type Querier struct {
	ctx     context.Context
	dialect Dialect
	conn    interface {
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	}
}

// Read runs queries that each see the latest commits.
func (d *DB) Read(ctx context.Context, do func(Querier) error) error {
	return d.read(ctx, d.readSlots, do)
}

// Poll is Read for the few background loops, which must not queue behind users' reads.
func (d *DB) Poll(ctx context.Context, do func(Querier) error) error { return d.read(ctx, nil, do) }

func (d *DB) read(ctx context.Context, slots *semaphore.Weighted, do func(Querier) error) error {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	return d.withConn(ctx, d.readers, slots, func(conn *sql.Conn) error {
		return do(Querier{ctx, d.dialect, conn})
	})
}

// Snapshot runs queries that all see the same commits, for as long as ctx allows.
func (d *DB) Snapshot(ctx context.Context, do func(Querier) error) error {
	return d.withConn(ctx, d.readers, d.readSlots, func(conn *sql.Conn) error {
		return d.transact(ctx, conn, false, do)
	})
}

// Retry runs a transaction outside the cycle again while it loses races, a bounded number of times.
func Retry(transaction func() error) (err error) {
	const attempts = 20
	for range attempts {
		if err = transaction(); !errors.Is(err, ErrConflict) && !errors.Is(err, ErrDeadlock) {
			break
		}
	}
	return err
}

// Write runs a transaction outside the cycle. If it loses a race, or do returns ErrConflict, do runs again.
func (d *DB) Write(ctx context.Context, do func(Querier) error) error {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	return Retry(func() error {
		return d.withConn(ctx, d.writers, d.writeSlots, func(conn *sql.Conn) error {
			return d.transact(ctx, conn, true, func(q Querier) error {
				if err := checkSchema(q); err != nil {
					return err
				}
				return do(q)
			})
		})
	})
}

func (d *DB) transact(ctx context.Context, conn *sql.Conn, write bool, do func(Querier) error) error {
	tx, err := d.dialect.Begin(ctx, conn, write)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit, or on a connection that is lost anyway
	if err := do(Querier{ctx, d.dialect, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// Exec runs a statement, and returns how many rows it matched.
func (q Querier) Exec(query string, args ...any) (int64, error) {
	query, args = q.dialect.Plain(query, args)
	result, err := q.conn.ExecContext(q.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// ErrStop ends Each early, without an error.
var ErrStop = errors.New("stop reading rows")

// Each streams a query's rows. The connection is busy meanwhile, so each must not query.
func (q Querier) Each(each func(Row) error, query string, args ...any) error {
	query, args = q.dialect.Plain(query, args)
	rows, err := q.conn.QueryContext(q.ctx, query, args...)
	if err != nil {
		return err
	}
	if err := scan(rows, each); !errors.Is(err, ErrStop) {
		return err
	}
	return nil
}

// Int returns the first column of a query's first row, or 0 if there is none.
func (q Querier) Int(query string, args ...any) (n int64, err error) {
	err = q.Each(func(row Row) error {
		n = row.Int(0)
		return ErrStop
	}, query, args...)
	return n, err
}

// Now returns the database's clock, which all instances go by, in microseconds since 1970.
func (q Querier) Now() (int64, error) { return q.Int("select $NOW") }

func scan(rows *sql.Rows, each func(Row) error) error {
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	row := &textRow{values: make([]sql.RawBytes, len(columns))}
	targets := make([]any, len(columns))
	for i := range targets {
		targets[i] = &row.values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		err := each(row)
		if err = cmp.Or(row.err, err); err != nil {
			return err
		}
	}
	return rows.Err()
}

// textRow is a row of database/sql, which gives every value as text.
type textRow struct {
	values []sql.RawBytes
	err    error
}

func (r *textRow) Bytes(column int) []byte { return r.values[column] }
func (r *textRow) Text(column int) string  { return string(r.values[column]) }

func (r *textRow) Int(column int) int64 {
	if len(r.values[column]) == 0 {
		return 0
	}
	n, err := strconv.ParseInt(string(r.values[column]), 10, 64)
	if err != nil {
		r.err = err
	}
	return n
}
