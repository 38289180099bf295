package db

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// postgresWrite sets up a transaction that writes. The settings are local to it, so they hold behind
// a pooler. The timeouts end the transaction of a frozen instance.
var postgresWrite = `set_config('lock_timeout', $1::bigint::text, true),
	set_config('idle_in_transaction_session_timeout', '` + milliseconds(frozenAfter) + `', true), ` + postgresDurable

const postgresClock = "(extract(epoch from clock_timestamp()) * 1000000)::bigint" // now() predates lock waits

type postgres struct {
	rendered
	// prepares is false behind a pooler, which may not keep prepared statements.
	prepares bool
	// needsPrimary refuses a server that is read-only.
	needsPrimary bool
}

func (*postgres) engine() Engine { return PostgreSQL }

// plain has each query planned for its arguments: a plan kept from an empty table can stay a sequential scan.
func (*postgres) plain(query string, args []any) (string, []any) {
	return numberMarks(query), append([]any{pgx.QueryExecModeExec}, args...)
}

func (*postgres) element(list, index string) string {
	return "(" + list + "::json ->> (" + index + ")::int)::bigint"
}

// numberMarks turns each ? into $1, $2 and so on, and fills in the clock.
func numberMarks(query string) string {
	var numbered strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(query, "$NOW", postgresClock), "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(max(1, d.Milliseconds()), 10) }

func (*postgres) begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	if !write {
		return conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	}
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, "select "+postgresWrite+", "+postgresBarrier, pgx.QueryExecModeExec, LockWait.Milliseconds()); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

var postgresTypes = strings.NewReplacer(
	"$ID", `text collate "C"`, "$WORD", `text collate "C"`, "$NAME", `text collate "C"`, "$TEXT", `text collate "C"`, "$INT", "bigint", "$FLAG", "smallint",
	"$SERIAL", "bigint generated always as identity primary key",
	// Room on each page keeps an update there, so that it writes no index entry.
	"$BY_ID", "", "$BY_KEY", "", "$HOT", "with (fillfactor = 60)",
)

var partialIndex = regexp.MustCompile(`^(create index .* \()(\w+), (.*\) where (\w+) = .*)$`)

// dropConstantColumn takes from a partial index the leading column that its condition fixes. The planner
// leaves that condition out of a search, and without its first column would read the whole index.
func dropConstantColumn(statement string) string {
	if part := partialIndex.FindStringSubmatch(statement); part != nil && part[2] == part[4] {
		return part[1] + part[3]
	}
	return statement
}

func (*postgres) schema() schemaDialect {
	return schemaDialect{
		// A catalog query sees a table that another instance has just committed; to_regclass may not.
		exists: "select count(*) from pg_tables where schemaname = any(current_schemas(false)) and tablename = 'stockade'",
		lock:   []string{"set local lock_timeout = 0", "select pg_advisory_xact_lock(hashtext('stockade ' || current_schema()))"},
		render: func(statement string) string { return postgresTypes.Replace(dropConstantColumn(statement)) },
		finish: compressQuickly,
	}
}

// compressQuickly has the packed columns use LZ4 where the server has it. The default method is several times slower.
func compressQuickly(q Querier) error {
	available, err := q.Int("select count(*) from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)")
	for _, column := range []string{"outbox alter events", "stock_history alter entries", "point_history alter entries", "orders alter line_items"} {
		if err == nil && available > 0 {
			_, err = q.Exec("alter table " + column + " set compression lz4")
		}
	}
	return err
}

func (*postgres) classify(err error) error {
	failure, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		if pgconn.SafeToRetry(err) || pgconn.Timeout(err) || errors.Is(err, pgconn.ErrConnClosed) {
			return ErrUnavailable
		}
		return nil
	}
	switch failure.Code {
	case "23505", "40001": // unique_violation, serialization_failure
		return ErrConflict
	case "40P01":
		return ErrDeadlock
	case "55P03":
		return ErrLockTimeout
	case "25006":
		return errReadOnly
	case "25P03", "25P04": // the transaction timeouts
		return ErrUnavailable
	}
	switch failure.Code[:2] {
	case "08", "53", "57", "58": // connection, resources, operator intervention, system error
		return ErrUnavailable
	}
	return nil
}

func (p *postgres) batch(ctx context.Context, pooled *sql.Conn, opts BatchOptions, do func(Batch) error) error {
	return withPgx(pooled, func(conn *pgx.Conn) error {
		batch := &postgresBatch{ctx: ctx, dialect: p, conn: conn, opts: opts}
		defer batch.rollback()
		if err := do(batch); err != nil {
			return err
		}
		return batch.awaitStandby()
	})
}
