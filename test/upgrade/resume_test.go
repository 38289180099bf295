package upgrade_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/migrate"
)

// numbers returns a table of the numbers from 0 to below a power of ten, in the column n.
func numbers(digits int) string {
	const digit = "(select 0 as d union all select 1 union all select 2 union all select 3 union all select 4 " +
		"union all select 5 union all select 6 union all select 7 union all select 8 union all select 9)"
	sum, tables := "0", make([]string, digits)
	for i := range tables {
		sum, tables[i] = fmt.Sprintf("(%s) * 10 + t%d.d", sum, i), fmt.Sprintf("%s t%d", digit, i)
	}
	return "(select " + sum + " as n from " + strings.Join(tables, ", ") + ") numbers"
}

// killedOn names the variable with which this test runs itself, as a migration to be killed.
const killedOn = "STOCKADE_TEST_MIGRATES"

func TestAKilledBackfillGoesOnWhereItWas(t *testing.T) {
	t.Parallel()
	plan := func(afterBatch func()) *migrate.Plan {
		return trial(t, next, addNote, migrate.Backfill{
			Name: "like", Table: "like_counts", Key: db.Field{Name: "product", IsText: true}, Rows: 300,
			Fill: func(b migrate.Batch) error {
				defer afterBatch()
				return b.Update("likes = likes + 1", "") // so that a row which is filled twice shows
			},
		})
	}
	batches := 0
	if location := os.Getenv(killedOn); location != "" {
		upgrade(t, location, plan(func() {
			if batches++; batches == 3 {
				self, _ := os.FindProcess(os.Getpid())
				must(t, self.Kill())
				select {}
			}
		}))
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		dbtest.Open(t, location)
		raw := openRaw(t, location)
		raw.exec("insert into like_counts select concat('p', n), 0 from " + numbers(3))
		killed := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAKilledBackfill")
		killed.Env = append(os.Environ(), killedOn+"="+location)
		if output, err := killed.CombinedOutput(); err == nil || raw.number("select sum(likes) from like_counts") != 600 {
			t.Fatalf("the backfill was not killed in its third batch: %v: %s", err, output)
		}
		left := 0
		upgrade(t, location, plan(func() { left++ }))
		if filled := raw.number("select count(*) from like_counts where likes = 1"); filled != 1000 || left != 2 {
			t.Errorf("%d rows were filled once, the last of them in %d batches, want 1000 and 2", filled, left)
		}
	})
}

func TestAFailedStepIsNeverTakenForDone(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		dbtest.Open(t, location)
		raw := openRaw(t, location)
		raw.exec("insert into like_counts values ('a', 1), ('b', 1)")
		plan := trial(t, db.SchemaVersion, addNote+"\ncreate unique index one_each on like_counts (likes);")
		for range 2 {
			wantNaming(t, tryUpgrade(t, location, plan), "one_each")
		}
		// Whoever mends the fault may well change the table too.
		raw.exec("delete from like_counts where product = 'b'")
		raw.exec("create index by_hand on like_counts (product, likes)")
		upgrade(t, location, plan)
		if _, err := raw.Exec("insert into like_counts values ('c', 1)"); err == nil {
			t.Error("the unique index is missing")
		}
	})
}

func TestAFuncRunsOnceAndOnANewDatabaseToo(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		failure := errors.New("the first run fails")
		plan := trial(t, db.SchemaVersion, addNote, migrate.Func{Name: "like", Run: func(q db.Querier) error {
			_, err := q.Exec("insert into like_counts values ('once', 1)")
			return errors.Join(err, failure)
		}})
		database, err := connect.Open(t.Context(), location, db.Options{Bare: true})
		must(t, err)
		defer database.Close()
		_, err = plan.Create(t.Context(), database)
		wantNaming(t, err, failure.Error())
		failure = nil
		_, err = plan.Create(t.Context(), database)
		must(t, err)
		upgrade(t, location, plan)
		if rows := openRaw(t, location).number("select count(*) from like_counts"); rows != 1 {
			t.Errorf("the step has left %d rows", rows)
		}
	})
}

// startTogether opens the database from several instances at once, and returns how many of them created it.
func startTogether(t *testing.T, location string, opts db.Options) int64 {
	var created atomic.Int64
	var starting errgroup.Group
	for range 4 {
		starting.Go(func() error {
			database, err := connect.Open(t.Context(), location, opts)
			if err != nil {
				return err
			}
			if database.Created {
				created.Add(1)
			}
			return errors.Join(database.Ready(t.Context()), database.Close())
		})
	}
	must(t, starting.Wait())
	return created.Load()
}

func TestInstancesThatStartTogetherTakeTurns(t *testing.T) {
	t.Parallel()
	upgradeTogether := func(t *testing.T, direct, location string) {
		raw, _ := thaw(t, direct)
		if startTogether(t, location, db.Options{Migrate: true, Connections: 1}) != 0 {
			t.Error("an old database was called new")
		}
		if reserved := raw.number("select sum(reserved) from skus"); reserved != 8 {
			t.Errorf("%d units are reserved, want 8", reserved)
		}
	}
	dbtest.Each(t, func(t *testing.T, location string) { upgradeTogether(t, location, location) })
	t.Run("new", func(t *testing.T) {
		dbtest.Each(t, func(t *testing.T, location string) {
			if created := startTogether(t, location, db.Options{}); created != 1 {
				t.Errorf("%d instances say that they created the database", created)
			}
		})
	})
	t.Run("PgBouncer", func(t *testing.T) {
		t.Parallel()
		server := dbtest.StartPostgres(t)
		pooled := server.StartPgBouncer(t)
		upgradeTogether(t, server.URL, pooled)
		upgrade(t, pooled, trial(t, db.SchemaVersion, "create index claims_by_code on claims (code);"))
		if locks := openRaw(t, server.URL).number("select count(*) from pg_locks where locktype = 'advisory'"); locks != 0 {
			t.Errorf("%d locks are left on the pooler's connections", locks)
		}
	})
}
