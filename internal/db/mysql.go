package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	mysqlClock = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(6))"
	// mysqlSnapshotWait lets a snapshot's reader be slow. It holds no row lock.
	mysqlSnapshotWait = 24 * time.Hour
	// mysqlIdle closes a pooled connection before the server takes its silence for a frozen instance.
	mysqlIdle = frozenAfter - 2*time.Second
)

// mysqlDialect serves MySQL and MariaDB.
type mysqlDialect struct{}

func openMySQL(location string, opts Options) (dialect, pools, error) {
	config, err := parseMySQL(location)
	if err != nil {
		return nil, pools{}, err
	}
	if config.DBName == "" && !opts.Bare {
		return nil, pools{}, errors.New("the MySQL URL names no database: end it with /DATABASE")
	}
	config.Timeout = LockWait
	config.Collation = "binary" // even utf8mb4_bin ignores trailing spaces
	config.MaxAllowedPacket = 0 // ask the server
	config.ClientFoundRows, config.MultiStatements, config.InterpolateParams, config.RejectReadOnly = true, true, true, true
	config.Logger = &mysql.NopLogger{} // what it would log is also returned
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, pools{}, err
	}
	pool := sql.OpenDB(mysqlConnector{Connector: connector, allowReadOnly: opts.MustExist})
	pool.SetConnMaxIdleTime(mysqlIdle)
	return mysqlDialect{}, onePool(pool, opts), nil
}

func (mysqlDialect) engine() Engine { return MySQL }

func (mysqlDialect) plain(query string, args []any) (string, []any) {
	return strings.ReplaceAll(query, "$NOW", mysqlClock), args
}

func (mysqlDialect) element(list, index string) string {
	// MySQL takes no binary string for JSON, and both columns and literals are binary here.
	return "cast(json_extract(convert(" + list + " using utf8mb4), convert(concat('$[', " + index + ", ']') using utf8mb4)) as signed)"
}

// mysqlWaits bounds, in whole seconds, the server's waits for a lock and for the client: between
// statements, in the middle of one, and with results unread. MySQL has no limit for transactions
// alone, so these outlast the transaction, and each one sets its own.
func mysqlWaits(lock, client time.Duration) string {
	seconds := func(d time.Duration) int64 { return max(1, int64((d+time.Second-1)/time.Second)) }
	return fmt.Sprintf("set innodb_lock_wait_timeout = %[1]d, lock_wait_timeout = %[1]d, "+
		"wait_timeout = %[2]d, net_read_timeout = %[2]d, net_write_timeout = %[2]d", seconds(lock), seconds(client))
}

func (mysqlDialect) begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	clientWait, opts := frozenAfter, sql.TxOptions{}
	if !write {
		clientWait, opts = mysqlSnapshotWait, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	if _, err := conn.ExecContext(ctx, mysqlWaits(LockWait, clientWait)); err != nil {
		return nil, err
	}
	return conn.BeginTx(ctx, &opts)
}

func (mysqlDialect) writable(q Querier) error {
	return q.Each(func(row Row) error {
		if row.Text(1) != "OFF" {
			return errReadOnly
		}
		return nil
	}, "show global variables like 'read_only'")
}

var (
	indexCondition = regexp.MustCompile(`^(create (?:unique )?index .*\)) where .*$`)
	mysqlTypes     = strings.NewReplacer(
		// A key may have 3,072 bytes. 128 characters take 512, and up to 768 without their letter case.
		"$ID", "varbinary(768)", "$WORD", "varbinary(32)", "$NAME", "varbinary(1024)", "$TEXT", "longblob", "$INT", "bigint", "$FLAG", "tinyint",
		"$SERIAL", "bigint auto_increment primary key", "$BY_ID", mysqlTable, "$BY_KEY", mysqlTable, "$HOT", mysqlTable,
	)
)

const (
	mysqlTable  = "engine = InnoDB row_format = dynamic"
	mysqlTables = "from information_schema.tables where table_schema = database()"
)

func (mysqlDialect) schema() schemaDialect {
	return schemaDialect{
		exists: "select count(*) " + mysqlTables + " and table_name = 'stockade'",
		lock:   []string{"do get_lock(left(concat('stockade ', database()), 64), 31536000)"},
		render: func(statement string) string {
			return mysqlTypes.Replace(indexCondition.ReplaceAllString(statement, "$1"))
		},
		alreadyDone: func(err error) bool {
			failure, ok := errors.AsType[*mysql.MySQLError](err)
			return ok && slices.Contains([]uint16{1050, 1060, 1061, 1062}, failure.Number) // the table, column, index or row exists
		},
		inspect: inspectMySQL,
		finish: func(q Querier) error {
			_, err := q.Exec("do release_all_locks()")
			return err
		},
	}
}

// inspectMySQL refuses tables without transactions, and another program's tables, which a migration
// would take for its own earlier work.
func inspectMySQL(q Querier) error {
	ours, err := tableNames()
	if err != nil {
		return err
	}
	var found string
	err = q.Each(func(row Row) error {
		if !slices.Contains(ours, row.Text(0)) {
			return nil
		}
		if found = row.Text(0); row.Text(1) != "InnoDB" {
			return fmt.Errorf("the table %s is not an InnoDB table, so it has no transactions", found)
		}
		return nil
	}, "select table_name, engine "+mysqlTables)
	if err != nil || found == "" {
		return err
	}
	if begun, err := q.Int(q.dialect.schema().exists); err != nil || begun > 0 {
		return err
	}
	return fmt.Errorf("the table %s is not Stockade's, whose tables need a database of their own", found)
}

func (mysqlDialect) classify(err error) error {
	failure, fromServer := errors.AsType[*mysql.MySQLError](err)
	if !fromServer {
		if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, mysql.ErrPktSync) {
			return ErrUnavailable
		}
		return nil
	}
	switch failure.Number {
	case 1062, 1020: // a duplicate key, a row changed since it was read
		return ErrConflict
	case 1213:
		return ErrDeadlock
	case 1205, 1969, 3024: // InnoDB's limit, and MariaDB's and MySQL's on a statement
		return ErrLockTimeout
	case 1021, 1114, 1026, 1030, 1598, // a full disk or table, a failed write
		1037, 1038, 1041, 1206, // out of memory
		1180, 1181, // a failed commit or rollback
		1317, 1927, 4031: // killed, or silent for too long
		return ErrUnavailable
	}
	if string(failure.SQLState[:2]) == "08" { // connection
		return ErrUnavailable
	}
	return nil
}

func (mysqlDialect) batch(ctx context.Context, pooled *sql.Conn, opts BatchOptions, do func(Batch) error) error {
	return pooled.Raw(func(driverConn any) error {
		conn, ok := driverConn.(*mysqlConn)
		if !ok {
			return fmt.Errorf("unexpected MySQL connection %T", driverConn)
		}
		batch := &mysqlBatch{ctx: ctx, conn: conn, lockWait: opts.LockWait}
		defer batch.rollback()
		return do(batch)
	})
}
