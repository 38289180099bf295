package postgres

import (
	"database/sql"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/stockade/stockade/internal/db"
)

// A commit is on the primary's disk before it waits for the standby. If that wait is cancelled, as
// the driver does at a deadline, or if the primary restarts, others see a commit that a failover may
// still lose. So nothing is answered on the strength of a read alone: a commit of one's own must
// follow it, and the standby confirms that only after everything before it.
const (
	hasStandby = `current_setting('synchronous_standby_names') <> ''`
	// barrier gives a transaction something to replicate, without touching a row.
	barrier = `case when ` + hasStandby + ` then pg_logical_emit_message(true, 'stockade', ''::text) end`
	// durableCommit overrules a setting under which a commit would wait for neither disk nor standby,
	// and one that would hide the warning of a cancelled wait.
	durableCommit = `case when current_setting('synchronous_commit') in ('off', 'local') then set_config('synchronous_commit', 'on', true) end,
		set_config('client_min_messages', 'warning', true)`
)

var errNotReplicated = fmt.Errorf("%w: a commit's wait for the standby was cancelled", db.ErrUnavailable)

const cancelledWait = "cancelled wait"

// noteCancelledWait catches the warning with which such a commit succeeds. Its text depends on the
// server's language, and it has no code of its own.
func noteCancelledWait(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[cancelledWait] = true
	}
}

func (p *dialect) Review(pooled *sql.Conn) (fault error) {
	_ = withPgx(pooled, func(conn *pgx.Conn) error { // a connection that is gone has given its own error
		server := conn.PgConn()
		if _, cancelled := server.CustomData()[cancelledWait]; cancelled {
			delete(server.CustomData(), cancelledWait)
			fault = errNotReplicated
		}
		if p.needsPrimary && (server.ParameterStatus("in_hot_standby") == "on" || server.ParameterStatus("default_transaction_read_only") == "on") {
			fault = db.ErrReadOnly
		}
		return nil
	})
	return fault
}

// Writable waits for the standby as an order would. It asks the server itself, because a pooler may
// not pass on what Review goes by.
func (p *dialect) Writable(q db.Querier) error {
	err := q.Each(func(row db.Row) error {
		if row.Int(0) != 0 {
			return db.ErrReadOnly
		}
		return p.checkDurable(row.Int(1) != 0)
	}, "select current_setting('transaction_read_only')::bool::int, "+syncsToDisk+"::int")
	if err != nil {
		return err
	}
	_, err = q.Exec("select " + durableCommit + ", " + barrier)
	return err
}

var errRecoveryConflict = fmt.Errorf("%w: the replica ended this read to keep up with its primary, "+
	"so raise its max_standby_streaming_delay, turn on hot_standby_feedback, or read from the primary", db.ErrUnavailable)

// isRecoveryConflict goes by where the error was raised, because it has the code of a lost race or a deadlock.
func isRecoveryConflict(failure *pgconn.PgError) bool {
	return strings.HasPrefix(failure.Code, "40") && (failure.Routine == "ProcessInterrupts" || strings.Contains(failure.Routine, "RecoveryConflict"))
}
