package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/stockade/stockade/internal/db"
)

var batchSetup = "select " + hasStandby + ", " + syncsToDisk + ", " + writeSettings + planSettings + ", " + db.FenceCheck

// batch sends each group of statements in one round trip, with their values as arrays.
type batch struct {
	ctx     context.Context
	dialect *dialect
	conn    *pgx.Conn
	opts    db.BatchOptions
	begun   bool
	// hasStandby says that commits wait for a synchronous standby.
	hasStandby bool
}

func (b *batch) Send(statements ...db.Statement) error { return b.send(statements, false) }

func (b *batch) Commit(statements ...db.Statement) error { return b.send(statements, true) }

func (b *batch) send(statements []db.Statement, commit bool) error {
	var steps []step
	if !b.begun {
		// A round trip is a transaction by itself, and reads need no longer one. That spares the one to end it.
		if b.begun = !b.opts.ReadOnly; b.begun {
			steps = append(steps, step{sql: "begin isolation level read committed"})
		}
		steps = append(steps, step{sql: batchSetup, Statement: db.Statement{
			Params: []int64{max(1, b.opts.LockWait.Milliseconds())},
			Each: func(row db.Row) error {
				b.hasStandby = row.Int(0) != 0
				return b.dialect.checkDurable(b.opts.ReadOnly || row.Int(1) != 0)
			},
		}})
	}
	if b.dialect.prepares && plansAreOld(b.conn.PgConn(), statements) {
		steps = append(steps, step{sql: "discard plans"})
	}
	for _, s := range statements {
		steps = append(steps, step{sql: b.dialect.sql(s.Template, render), Statement: s})
	}
	if !commit {
		return b.run(steps)
	}
	// An update that matches no row is no error to the server, so a commit must not be queued behind a guard.
	if slices.ContainsFunc(statements, func(s db.Statement) bool { return s.MustMatch }) {
		if err := b.run(steps); err != nil {
			return err
		}
		steps = nil
	}
	return b.run(append(steps, step{sql: "commit"}))
}

// step is a statement with its SQL.
type step struct {
	sql string
	// Statement has no template for those that begin and end the transaction.
	db.Statement
}

// flushFrom is the size of a statement that is sent at once. The server then works on it while the next is encoded.
const flushFrom = 8 << 10

var allBinary = []int16{pgx.BinaryFormatCode}

// run takes one round trip. The server stops at the first step that fails.
func (b *batch) run(steps []step) (err error) {
	prepared := make([]*pgconn.StatementDescription, len(steps))
	for i := 0; b.dialect.prepares && i < len(steps); i++ {
		if prepared[i], err = b.conn.Prepare(b.ctx, steps[i].sql, steps[i].sql); err != nil {
			return err
		}
	}
	p := parameterPool.Get().(*parameters)
	defer parameterPool.Put(p)
	pipeline := b.conn.PgConn().StartPipeline(b.ctx)
	for i := 0; i < len(steps) && err == nil; i++ {
		if p.encode(&steps[i].Statement); prepared[i] != nil {
			pipeline.SendQueryStatement(prepared[i], p.values, allBinary, allBinary)
		} else {
			pipeline.SendQueryParams(steps[i].sql, p.values, p.types, allBinary, allBinary)
		}
		if len(p.bytes) >= flushFrom {
			err = pipeline.Flush()
		}
	}
	err = cmp.Or(err, pipeline.Sync())
	for i := 0; i < len(steps) && err == nil; i++ {
		results, failed := pipeline.GetResults()
		if result, ok := results.(*pgconn.ResultReader); ok {
			err = steps[i].read(result)
		} else {
			err = cmp.Or(failed, fmt.Errorf("unexpected PostgreSQL result %T", results))
		}
	}
	return cmp.Or(err, pipeline.Close()) // what follows a missed guard may fail for that reason
}

func (s *step) read(result *pgconn.ResultReader) (err error) {
	for s.Each != nil && err == nil && result.NextRow() {
		err = s.Each(resultRow{result})
	}
	tag, closing := result.Close()
	if err = cmp.Or(closing, err); err != nil || s.Template == nil {
		return err
	}
	return s.CheckMatched(tag.RowsAffected())
}

// awaitStandby ends a batch that wrote nothing, once the standby has all that the batch read.
func (b *batch) awaitStandby() error {
	if !b.hasStandby || b.opts.ReadOnly || b.conn.PgConn().TxStatus() == idle {
		return nil
	}
	_, err := b.conn.Exec(b.ctx, "rollback; select "+durableCommit+", "+barrier)
	return err
}

const idle = 'I'

// rollback ends a transaction that did not commit. If it cannot, it drops the connection, which does.
func (b *batch) rollback() {
	if b.conn.IsClosed() || b.conn.PgConn().TxStatus() == idle {
		return
	}
	if _, err := b.conn.Exec(b.ctx, "rollback"); err != nil {
		_ = b.conn.Close(b.ctx)
	}
}
