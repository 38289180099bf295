package db

import (
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A commit is on the primary's disk before it waits for the standby. If that wait is cancelled, as
// the driver does at a deadline, or if the primary restarts, others see a commit that a failover may
// still lose. So nothing is answered on the strength of a read alone: a commit of one's own must
// follow it, and the standby confirms that only after everything before it.
const (
	postgresHasStandby = `current_setting('synchronous_standby_names') <> ''`
	// postgresBarrier gives a transaction something to replicate, without touching a row.
	postgresBarrier = `case when ` + postgresHasStandby + ` then pg_logical_emit_message(true, 'stockade', ''::text) end`
	// postgresDurable overrules a setting under which a commit would wait for neither disk nor standby.
	postgresDurable = `case when current_setting('synchronous_commit') in ('off', 'local') then set_config('synchronous_commit', 'on', true) end`
)

var errNotReplicated = fmt.Errorf("%w: a commit's wait for the standby was cancelled", ErrUnavailable)

const cancelledWait = "cancelled wait"

// noteCancelledWait catches the warning with which such a commit succeeds. Its text depends on the
// server's language, and it has no code of its own.
func noteCancelledWait(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[cancelledWait] = true
	}
}

func (p *postgres) review(pooled *sql.Conn) (fault error) {
	_ = withPgx(pooled, func(conn *pgx.Conn) error { // a connection that is gone has given its own error
		server := conn.PgConn()
		if _, cancelled := server.CustomData()[cancelledWait]; cancelled {
			delete(server.CustomData(), cancelledWait)
			fault = errNotReplicated
		}
		if p.needsPrimary && (server.ParameterStatus("in_hot_standby") == "on" || server.ParameterStatus("default_transaction_read_only") == "on") {
			fault = errReadOnly
		}
		return nil
	})
	return fault
}

// writable waits for the standby as an order would. It asks the server itself, because a pooler may
// not pass on what review goes by.
func (*postgres) writable(q Querier) error {
	readOnly, err := q.Int("select current_setting('transaction_read_only')::bool::int")
	if err != nil {
		return err
	}
	if readOnly != 0 {
		return errReadOnly
	}
	_, err = q.Exec("select " + postgresDurable + ", " + postgresBarrier)
	return err
}
