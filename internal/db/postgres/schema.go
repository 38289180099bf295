package postgres

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/stockade/stockade/internal/db"
)

var columnTypes = strings.NewReplacer(
	"$ID", `text collate "C"`, "$WORD", `text collate "C"`, "$NAME", `text collate "C"`, "$TEXT", `text collate "C"`, "$INT", "bigint", "$FLAG", "smallint",
	"$SERIAL", "bigint generated always as identity primary key",
	// Room on each database page keeps an update there, so that it writes no index entry.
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

func (*dialect) Schema() db.SchemaDialect {
	return db.SchemaDialect{
		// A catalog query sees a table that another instance has just committed; to_regclass may not.
		Tables: "select tablename, 1 from pg_tables where schemaname = any(current_schemas(false))",
		Render: func(statement string) string {
			return columnTypes.Replace(dropConstantColumn(db.WithoutIndexTable(statement)))
		},
		Mismatch: func(err error) bool {
			failure, ok := errors.AsType[*pgconn.PgError](err)
			// undefined_table, undefined_column, cardinality_violation
			return ok && slices.Contains([]string{"42P01", "42703", "21000"}, failure.Code)
		},
		Lock:       lockSchema,
		StopUpkeep: stopVacuum,
		Drain:      func(table string) string { return "lock table " + table + " in access exclusive mode" },
		BuildIndex: buildIndex,
		Tune:       compressQuickly,
	}
}

// lockSchema takes a lock that ends with the transaction, so that it also works behind a pooler.
func lockSchema(q db.Querier) error {
	_, err := q.Exec("select pg_advisory_xact_lock(hashtext('stockade ' || current_schema()))")
	if err == nil {
		err = waitBriefly(q)
	}
	return err
}

// stopVacuum waits for longer than a migration otherwise may, because autovacuum gives way only after
// deadlock_timeout. Reads and writes pass a lock of this mode.
func stopVacuum(q db.Querier, tables []string) error {
	_, err := q.Exec("select set_config('lock_timeout', (setting::bigint + ?)::text, true) from pg_settings where name = 'deadlock_timeout'",
		db.LockWait.Milliseconds())
	if err == nil {
		_, err = q.Exec("lock table " + strings.Join(tables, ", ") + " in share update exclusive mode")
	}
	if err == nil {
		err = waitBriefly(q)
	}
	return err
}

func waitBriefly(q db.Querier) error {
	_, err := q.Exec("select set_config('lock_timeout', ?, true), set_config('statement_timeout', '0', true)", milliseconds(db.SchemaLockWait))
	return err
}

// buildIndex works outside any transaction, as it must, while q's keeps other migrations out. It first
// drops what an interrupted build has left.
func buildIndex(ctx context.Context, q db.Querier, pool *sql.DB, name, statement string) error {
	// This also closes q's last query, for whose snapshot the build would wait.
	if _, err := q.Exec("set local idle_in_transaction_session_timeout = 0"); err != nil {
		return err
	}
	if _, err := pool.ExecContext(ctx, "drop index concurrently if exists "+name); err != nil {
		return err
	}
	_, err := pool.ExecContext(ctx, strings.Replace(statement, " index ", " index concurrently ", 1))
	return err
}

// compressQuickly has the packed columns use LZ4 where the server has it. The default method is several times slower.
func compressQuickly(q db.Querier) error {
	available, err := q.Int("select count(*) from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)")
	for _, column := range []string{"outbox alter events", "stock_history alter entries", "point_history alter entries", "orders alter line_items"} {
		if err == nil && available > 0 {
			_, err = q.Exec("alter table " + column + " set compression lz4")
		}
	}
	return err
}
