// Package postgres keeps the database on a PostgreSQL server.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/stockade/stockade/internal/db"
)

// writeSettings sets up a transaction that writes. The settings are local to it, so they hold behind
// a pooler. The timeouts end the transaction of a frozen instance.
var writeSettings = `set_config('lock_timeout', $1::bigint::text, true),
	set_config('idle_in_transaction_session_timeout', '` + milliseconds(db.FrozenAfter) + `', true), ` + durableCommit

// beginSetup selects only whether the server syncs. The planner keeps the rest, whose functions are volatile.
var beginSetup = "select " + syncsToDisk + " from (select " + writeSettings + ", " + barrier + ") settings"

const clock = "(extract(epoch from clock_timestamp()) * 1000000)::bigint" // now() predates lock waits

type dialect struct {
	db.StandardDeleter
	rendered
	// prepares is false behind a pooler, which may not keep prepared statements.
	prepares bool
	// needsPrimary refuses a server that is read-only.
	needsPrimary bool
	// durableStorage accepts a server that does not sync.
	durableStorage bool
}

func (*dialect) Traits() db.Traits {
	return db.Traits{Engine: db.PostgreSQL, ChecksVersionsCheaply: true}
}

// Plain has each query planned for its arguments: a plan kept from an empty table can stay a sequential scan.
func (*dialect) Plain(query string, args []any) (string, []any) {
	return numberMarks(query), append([]any{pgx.QueryExecModeExec}, args...)
}

// numberMarks turns each ? into $1, $2 and so on, and fills in the clock.
func numberMarks(query string) string {
	var numbered strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(query, "$NOW", clock), "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(max(1, d.Milliseconds()), 10) }

func (p *dialect) Begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	if !write {
		return conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	}
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	var syncs bool
	err = tx.QueryRowContext(ctx, beginSetup, pgx.QueryExecModeExec, db.LockWait.Milliseconds()).Scan(&syncs)
	if err = cmp.Or(err, p.checkDurable(syncs)); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

func (*dialect) Classify(err error) error {
	failure, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		if pgconn.SafeToRetry(err) || pgconn.Timeout(err) || errors.Is(err, pgconn.ErrConnClosed) {
			return db.ErrUnavailable
		}
		return nil
	}
	if isRecoveryConflict(failure) {
		return errRecoveryConflict
	}
	switch failure.Code {
	case "23505", "40001": // unique_violation, serialization_failure
		return db.ErrConflict
	case "40P01":
		return db.ErrDeadlock
	case "55P03":
		return db.ErrLockTimeout
	case "25006":
		return db.ErrReadOnly
	case "25P03", "25P04": // the transaction timeouts
		return db.ErrUnavailable
	}
	switch failure.Code[:2] {
	case "08", "53", "57", "58": // connection, resources, operator intervention, system error
		return db.ErrUnavailable
	}
	return nil
}

func (p *dialect) Batch(ctx context.Context, pooled *sql.Conn, opts db.BatchOptions, do func(db.Batch) error) error {
	return withPgx(pooled, func(conn *pgx.Conn) error {
		b := &batch{ctx: ctx, dialect: p, conn: conn, opts: opts}
		defer b.rollback()
		if err := do(b); err != nil {
			return err
		}
		return b.awaitStandby()
	})
}
