package db

import (
	"context"
	"log/slog"
	"time"
)

const watchEvery = 2 * time.Second

// postgresEndFrozen ends the transactions of instances that froze halfway through sending a pipeline,
// or with results unread. The server counts those as active, so its idle timeout passes over them.
var postgresEndFrozen = `select count(pg_terminate_backend(pid)) from pg_stat_activity
	where datname = current_database() and usename = current_user and application_name like 'stockade%'
	and backend_xid is not null and state = 'active' and wait_event_type = 'Client'
	and state_change < clock_timestamp() - interval '` + milliseconds(frozenAfter) + ` ms'`

// watchForFrozen has this instance watch the others, until it is stopped.
func (d *DB) watchForFrozen() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(watchEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			_ = d.Poll(ctx, func(q Querier) error { // requests report an outage
				ended, err := q.Int(postgresEndFrozen)
				if ended > 0 {
					slog.Warn("ended the transactions of a frozen instance", "transactions", ended)
				}
				return err
			})
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}
