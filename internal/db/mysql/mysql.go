// Package mysql keeps the database on a MySQL or MariaDB server.
package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/stockade/stockade/internal/db"
)

const (
	clock = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(6))"
	// snapshotWait lets a snapshot's reader be slow. It holds no row lock.
	snapshotWait = 24 * time.Hour
	// idleFor closes a pooled connection before the server takes its silence for a frozen instance.
	idleFor = db.FrozenAfter - 2*time.Second
)

// dialect serves MySQL and MariaDB.
type dialect struct{}

// Open connects to the server of a mysql:// URL.
func Open(location string, opts db.Options) (*db.DB, error) {
	config, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	if config.DBName == "" && !opts.Bare {
		return nil, errors.New("the MySQL URL names no database: end it with /DATABASE")
	}
	config.Timeout = db.LockWait
	config.Collation = "binary" // even utf8mb4_bin ignores trailing spaces
	config.MaxAllowedPacket = 0 // ask the server
	config.ClientFoundRows, config.MultiStatements, config.InterpolateParams, config.RejectReadOnly = true, true, true, true
	config.Logger = &mysql.NopLogger{} // what it would log is also returned
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(checkingConnector{Connector: connector, allowReadOnly: opts.MustExist})
	pool.SetConnMaxIdleTime(idleFor)
	return db.New(dialect{}, db.OnePool(pool, opts), opts), nil
}

// Traits does not call a version check cheap, because the commit must wait a round trip for its result.
func (dialect) Traits() db.Traits { return db.Traits{Engine: db.MySQL} }

func (dialect) Review(*sql.Conn) error { return nil }

func (dialect) DeleteWhere(table, condition string) string {
	return "delete " + table + " from " + table + byPrimaryKey + " where " + condition
}

// DeleteIDs joins, which looks each row up. MariaDB scans in spite of the hint if a list has nearly every row.
func (dialect) DeleteIDs(table string, count int) string {
	listed := "(select ? as id" + strings.Repeat(" union all select ?", count-1) + ") listed"
	return "delete " + table + " from " + listed + " straight_join " + table + byPrimaryKey + " on " + table + ".id = listed.id"
}

func (dialect) Plain(query string, args []any) (string, []any) {
	return strings.ReplaceAll(query, "$NOW", clock), args
}

// setWaits bounds, in whole seconds, the server's waits for a lock and for the client: between
// statements, in the middle of one, and with results unread. MySQL has no limit for transactions
// alone, so these outlast the transaction, and each one sets its own.
func setWaits(lock, client time.Duration) string {
	seconds := func(d time.Duration) int64 { return max(1, int64((d+time.Second-1)/time.Second)) }
	return fmt.Sprintf("set innodb_lock_wait_timeout = %[1]d, lock_wait_timeout = %[1]d, "+
		"wait_timeout = %[2]d, net_read_timeout = %[2]d, net_write_timeout = %[2]d", seconds(lock), seconds(client))
}

func (dialect) Begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	clientWait, opts := db.FrozenAfter, sql.TxOptions{}
	if !write {
		clientWait, opts = snapshotWait, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	if _, err := conn.ExecContext(ctx, setWaits(db.LockWait, clientWait)); err != nil {
		return nil, err
	}
	return conn.BeginTx(ctx, &opts)
}

func (dialect) Writable(q db.Querier) error {
	return q.Each(func(row db.Row) error {
		if row.Text(1) != "OFF" {
			return db.ErrReadOnly
		}
		return nil
	}, "show global variables where variable_name in ("+readOnlyVariables+")")
}

func (dialect) Classify(err error) error {
	failure, fromServer := errors.AsType[*mysql.MySQLError](err)
	if !fromServer {
		if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, mysql.ErrPktSync) {
			return db.ErrUnavailable
		}
		return nil
	}
	switch failure.Number {
	case 1062, 1020: // a duplicate key, a row changed since it was read
		return db.ErrConflict
	case 1036, 1874: // a table or InnoDB is read-only; the driver itself drops a connection for the other such errors
		return db.ErrReadOnly
	case 1213:
		return db.ErrDeadlock
	case 1205, 1969, 3024: // InnoDB's limit, and MariaDB's and MySQL's on a statement
		return db.ErrLockTimeout
	case 1021, 1114, 1026, 1030, 1598, // a full disk or table, a failed write
		1037, 1038, 1041, 1206, // out of memory
		1180, 1181, // a failed commit or rollback
		1317, 1927, 4031: // killed, or silent for too long
		return db.ErrUnavailable
	}
	if string(failure.SQLState[:2]) == "08" { // connection
		return db.ErrUnavailable
	}
	return nil
}

func (dialect) Batch(ctx context.Context, pooled *sql.Conn, opts db.BatchOptions, do func(db.Batch) error) error {
	return pooled.Raw(func(driverConn any) error {
		conn, ok := driverConn.(*connection)
		if !ok {
			return fmt.Errorf("unexpected MySQL connection %T", driverConn)
		}
		b := &batch{ctx: ctx, conn: conn, lockWait: opts.LockWait}
		defer b.rollback()
		return do(b)
	})
}
