package upgrade_test

import (
	"context"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/migrate"
)

func TestAMigrationDoesNotWaitOutAutovacuum(t *testing.T) {
	t.Parallel()
	server := dbtest.StartPostgres(t)
	dbtest.Open(t, server.URL)
	must(t, server.Exec("alter system set autovacuum_naptime = 1", "select pg_reload_conf()",
		// So slow a vacuum takes many minutes.
		"alter table like_counts set (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)",
		"insert into like_counts select n, n from generate_series(1, 50000) n"))
	must(t, server.Await("exists (select from pg_locks where relation = 'like_counts'::regclass and mode = 'ShareUpdateExclusiveLock')"))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	plan := trial(t, db.SchemaVersion, "alter table like_counts add column note $INT not null default 0;")
	must(t, connect.Upgrade(ctx, server.URL, db.Options{}, plan, func(p migrate.Progress) {
		if p.Waiting {
			cancel()
		}
	}))
}
