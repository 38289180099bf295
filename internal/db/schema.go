package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// SchemaVersion is the version of the schema that this release reads and writes.
const SchemaVersion = 2

// SchemaLockWait is how long a migration waits for a lock before it tries again, because orders queue
// behind it. It outlasts SharedLockWait, so that an order which waits for the migration in turn gives way.
const SchemaLockWait = SharedLockWait + 50*time.Millisecond

var (
	// ErrNewerSchema keeps a release away from a schema that has fenced it off.
	ErrNewerSchema = fmt.Errorf("%w: its schema belongs to a newer release of Stockade, so upgrade this one", ErrUnavailable)
	// ErrOlderSchema is what a database that needs a migration gives without Options.Migrate.
	ErrOlderSchema = errors.New("the database has an older schema: take a backup, and run stockade migrate")
	// ErrNoSchema is what MustExist gives for a database that has no Stockade tables.
	ErrNoSchema = errors.New("the database has no Stockade tables")
)

// SchemaDialect is how an engine's migrations differ. Only the first three fields are required.
type SchemaDialect struct {
	// Tables selects each table's name, and 1 if it has transactions.
	Tables string
	// Render fills a statement's placeholders.
	Render func(statement string) string
	// Mismatch recognises the errors that a newer schema may cause: a table or column is missing, or FenceCheck failed.
	Mismatch func(error) bool
	// Lock keeps other migrations out of a transaction, and shortens its waits for other locks.
	// Unlock is the statement that lets them in again, if the transaction's end does not.
	Lock   func(Querier) error
	Unlock string
	// StopUpkeep takes tables from the server's own work in the background, without holding up orders.
	StopUpkeep func(q Querier, tables []string) error
	// Drain returns a statement that waits for every transaction that has used the table.
	Drain func(table string) string
	// Definition is for an engine whose DDL commits by itself. It describes a table, and is empty if there is none.
	Definition func(q Querier, table string) (string, error)
	// BuildIndex is for an engine whose plain "create index" stops writes. It may use another connection.
	BuildIndex func(ctx context.Context, q Querier, pool *sql.DB, name, statement string) error
	// Tune adjusts the tables of a new database.
	Tune func(Querier) error
}

// WithoutIndexTable takes from "drop index NAME on TABLE" the table, which only MySQL wants.
func WithoutIndexTable(statement string) string {
	if strings.HasPrefix(statement, "drop index ") {
		statement, _, _ = strings.Cut(statement, " on ")
	}
	return statement
}

// Schema returns how migrations run on this engine.
func (d *DB) Schema() SchemaDialect { return d.dialect.Schema() }

// ChangeSchema runs one transaction of a migration, while no other runs, for as long as ctx allows.
func (d *DB) ChangeSchema(ctx context.Context, do func(Querier) error) error {
	schema := d.Schema()
	return d.withConn(ctx, d.writers, nil, func(conn *sql.Conn) error {
		if schema.Unlock != "" {
			defer conn.ExecContext(context.WithoutCancel(ctx), schema.Unlock) //nolint:errcheck // a lost connection has no locks
		}
		return d.transact(ctx, conn, true, func(q Querier) error {
			if schema.Lock != nil {
				if err := schema.Lock(q); err != nil {
					return err
				}
			}
			return do(q)
		})
	})
}

// Tables returns the names of all tables, each with whether it has transactions.
func (q Querier) Tables() (map[string]bool, error) {
	tables := map[string]bool{}
	return tables, q.Each(func(row Row) error {
		tables[row.Text(0)] = row.Int(1) != 0
		return nil
	}, q.dialect.Schema().Tables)
}

// Clock selects the time and the oldest schema whose releases may write, which ReadClock takes apart.
var Clock = &Template{Verb: Select, Table: "stockade", Fields: []Field{{Name: "$NOW"}, {Name: "oldest_writer"}}}

// ReadClock returns the time from a row of Clock. It fails once a newer release has fenced this one off.
func ReadClock(row Row) (int64, error) {
	if row.Int(1) > SchemaVersion {
		return 0, ErrNewerSchema
	}
	return row.Int(0), nil
}

// FenceCheck is an expression for the start of every batch that writes. Once this release is fenced off
// it has two rows where one is allowed, so the server itself skips a commit that was sent along with it.
// Until the batch ends, its read of the table keeps a fence waiting.
var FenceCheck = "(select 1 union all select 1 from stockade where oldest_writer > " + strconv.Itoa(SchemaVersion) + ")"

func checkSchema(q Querier) error {
	return q.Each(func(row Row) error {
		_, err := ReadClock(row)
		return err
	}, Clock.OneRow())
}

// blameFence turns an error that may come from a newer schema into ErrNewerSchema, if there is one.
func (d *DB) blameFence(ctx context.Context, conn *sql.Conn, err error) error {
	if err != nil && d.Schema().Mismatch(err) && errors.Is(checkSchema(Querier{ctx, d.dialect, conn}), ErrNewerSchema) {
		return ErrNewerSchema
	}
	return err
}
