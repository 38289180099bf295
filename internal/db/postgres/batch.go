package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/stockade/stockade/internal/db"
)

var batchSetup = "select " + hasStandby + ", " + syncsToDisk + ", " + writeSettings + planSettings + ", " + db.FenceCheck

// batch pipelines each group of statements, with their values as arrays.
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

func (b *batch) send(statements []db.Statement, commit bool) (err error) {
	var steps []step
	if !b.begun {
		// A pipeline is a transaction by itself, and reads need no longer one. That spares the round trip to end it.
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
	if commit {
		steps = append(steps, step{sql: "commit", awaitsGuards: true})
	}
	for i := 0; b.dialect.prepares && i < len(steps); i++ {
		if steps[i].prepared, err = b.conn.Prepare(b.ctx, steps[i].sql, steps[i].sql); err != nil {
			return err
		}
	}
	return runPipeline(b.ctx, b.conn.PgConn(), steps)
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
