package postgres

import (
	"database/sql"
	"fmt"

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
	// durableCommit overrules a setting under which a commit would wait for neither disk nor standby.
	durableCommit = `case when current_setting('synchronous_commit') in ('off', 'local') then set_config('synchronous_commit', 'on', true) end`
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
func (*dialect) Writable(q db.Querier) error {
	readOnly, err := q.Int("select current_setting('transaction_read_only')::bool::int")
	if err != nil {
		return err
	}
	if readOnly != 0 {
		return db.ErrReadOnly
	}
	_, err = q.Exec("select " + durableCommit + ", " + barrier)
	return err
}
