package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/db"
)

// sessionSetup overrules the server's defaults. REPEATABLE READ would lock gaps, and hide what the
// last owner of a lock committed. Without strict mode a value that does not fit is cut.
const sessionSetup = `set session transaction isolation level read committed;
	set names binary, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', autocommit = 1, completion_type = 0,
		sql_safe_updates = 0, sql_select_limit = 18446744073709551615;
	show global variables where variable_name in (` + readOnlyVariables + `, 'version', 'max_allowed_packet', 'wsrep_on',
		'innodb_flush_log_at_trx_commit', 'log_bin', 'sync_binlog', 'binlog_format',
		'group_replication_group_name', 'group_replication_single_primary_mode')`

// readOnlyVariables each keep a server from writing. Aurora's readers have only innodb_read_only on.
const readOnlyVariables = "'read_only', 'innodb_read_only', 'transaction_read_only', 'tx_read_only'"

// packetNeeded holds the largest order, with every character escaped.
const packetNeeded = 16 << 20

// checkingConnector checks the server at every connection, because a failover may put another behind its address.
type checkingConnector struct {
	driver.Connector
	allowReadOnly bool
}

// driverConn is what database/sql uses of the driver's connection.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.SessionResetter
	driver.Validator
}

type connection struct {
	driverConn
	isMariaDB bool
}

func (c checkingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	full, ok := opened.(driverConn)
	if !ok {
		return nil, errors.Join(fmt.Errorf("unexpected MySQL connection %T", opened), opened.Close())
	}
	conn, settings := &connection{driverConn: full}, variables{}
	err = conn.query(ctx, sessionSetup, []func(db.Row) error{func(row db.Row) error {
		settings[row.Text(0)] = row.Text(1)
		return nil
	}})
	if err == nil {
		err = settings.check(c.allowReadOnly)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	conn.isMariaDB = settings.isMariaDB()
	return conn, nil
}

// variables holds a server's variables. One that it lacks is empty.
type variables map[string]string

func (s variables) isMariaDB() bool { return strings.Contains(s["version"], "MariaDB") }

func (s variables) isReadOnly() bool {
	for name, value := range s {
		if strings.HasSuffix(name, "read_only") && value != "OFF" {
			return true
		}
	}
	return false
}

// check refuses a server on which an answer could be wrong, or could be lost in a power cut.
func (s variables) check(allowReadOnly bool) error {
	version, oldest := make([]int, 3), []int{8, 0, 16} // the first MySQL to enforce CHECK
	if s.isMariaDB() {
		oldest = []int{10, 11, 0}
	}
	_, _ = fmt.Sscanf(s["version"], "%d.%d.%d", &version[0], &version[1], &version[2]) // what is not a number stays 0
	packet, _ := strconv.Atoi(s["max_allowed_packet"])
	flush, logs := s["innodb_flush_log_at_trx_commit"], s["log_bin"] == "ON"
	switch {
	case slices.Compare(version, oldest) < 0:
		return fmt.Errorf("the server is version %s, and Stockade needs MySQL 8.0.16, MariaDB 10.11 or later", s["version"])
	case s["wsrep_on"] == "ON":
		return errors.New("the server is a Galera node (wsrep_on), whose row locks do not reach the other nodes: use one primary with replicas")
	case s["group_replication_group_name"] != "" && s["group_replication_single_primary_mode"] == "OFF":
		return errors.New("row locks do not reach a group's other primaries: set group_replication_single_primary_mode = ON")
	case s.isReadOnly() && allowReadOnly:
		return nil // the rest is about writing
	case s.isReadOnly():
		return db.ErrReadOnly
	case flush != "1" && flush != "3": // MariaDB's 3 syncs more often than 1
		return errors.New("the server could lose orders that it has committed: set innodb_flush_log_at_trx_commit = 1")
	case logs && s["sync_binlog"] != "1":
		return errors.New("after a power cut the server would roll back orders that its binary log lacks: set sync_binlog = 1")
	case logs && s["binlog_format"] == "STATEMENT":
		return errors.New("the server cannot log READ COMMITTED transactions as statements: set binlog_format = ROW")
	case packet < packetNeeded:
		return errors.New("the largest order would not fit a packet: set max_allowed_packet = 16M or more")
	}
	return nil
}

// query sends statements in one round trip. The server stops at the first that fails. Each one that
// returns rows has a reader.
func (c *connection) query(ctx context.Context, statements string, readers []func(db.Row) error) (err error) {
	result, err := c.QueryContext(ctx, statements, nil)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, result.Close()) }()
	rows, ok := result.(driver.RowsNextResultSet)
	if !ok {
		return fmt.Errorf("unexpected MySQL result %T", result)
	}
	for i, each := range readers {
		row := make(resultRow, len(rows.Columns()))
		for err = rows.Next(row); err == nil; err = rows.Next(row) {
			if err := each(&row); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			err = rows.NextResultSet()
		}
		if isLast := i == len(readers)-1; err != nil && (!isLast || !errors.Is(err, io.EOF)) {
			return err
		}
	}
	return nil
}

// resultRow holds what the driver makes of integer and binary columns.
type resultRow []driver.Value

func (r *resultRow) Text(column int) string { return string(r.Bytes(column)) }

func (r *resultRow) Bytes(column int) []byte {
	value, _ := (*r)[column].([]byte)
	return value
}

func (r *resultRow) Int(column int) int64 {
	value, _ := (*r)[column].(int64)
	return value
}
