package postgres

import (
	"log/slog"
	"time"

	"github.com/stockade/stockade/internal/db"
)

const watchEvery = 2 * time.Second

// endFrozenSQL ends the transactions of instances that froze halfway through sending statements,
// or with results unread. The server counts those as active, so its idle timeout passes over them.
var endFrozenSQL = `select count(pg_terminate_backend(pid)) from pg_stat_activity
	where datname = current_database() and usename = current_user and application_name like 'stockade%'
	and backend_xid is not null and state = 'active' and wait_event_type = 'Client'
	and state_change < clock_timestamp() - interval '` + milliseconds(db.FrozenAfter) + ` ms'`

// endFrozen is how each instance watches the others.
func endFrozen(q db.Querier) error {
	ended, err := q.Int(endFrozenSQL)
	if ended > 0 {
		slog.Warn("ended the transactions of a frozen instance", "transactions", ended)
	}
	return err
}
