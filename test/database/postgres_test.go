package database

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func TestPostgresOverrulesUnsafeDefaults(t *testing.T) {
	d := dbtest.Open(t, dbtest.New(t, db.PostgreSQL)+"&synchronous_commit=off&default_transaction_isolation=serializable")
	const settings, want = "current_setting('synchronous_commit') || ', ' || current_setting('transaction_isolation')", "on, read committed"
	check := func(row db.Row) error {
		if row.Text(0) != want {
			t.Errorf("the settings are %s, want %s", row.Text(0), want)
		}
		return nil
	}
	must(t, commit(t, d, db.Statement{Template: &db.Template{Table: "stockade", Fields: []db.Field{{Name: settings}}}, Each: check}))
	must(t, d.Write(t.Context(), func(q db.Querier) error { return q.Each(check, "select "+settings) }))
}

func TestPostgresLocksLetAForeignKeyBeChecked(t *testing.T) {
	d := dbtest.Open(t, dbtest.New(t, db.PostgreSQL))
	must(t, commit(t, d, insert("a")))
	holding(t, d, func() { exec(t, d, "select from profiles for key share nowait") }, statement(locking, texts("a")))
}

func TestAPostgresServerOfItsOwn(t *testing.T) {
	t.Parallel()
	server := dbtest.StartPostgres(t)

	t.Run("encodings", func(t *testing.T) {
		must(t, server.Exec("create database latin template template0 encoding 'LATIN1'", "create database bytes template template0 encoding 'SQL_ASCII'"))
		wantRefused(t, strings.Replace(server.URL, "/postgres?", "/latin?", 1), "LATIN1")
		d := dbtest.Open(t, strings.Replace(server.URL, "/postgres?", "/bytes?", 1))
		if must(t, commit(t, d, insert("티셔츠"))); stored(t, d)["티셔츠"].text != "티셔츠" {
			t.Error("SQL_ASCII changed a name")
		}
	})

	t.Run("PgBouncer", func(t *testing.T) {
		d := dbtest.Open(t, server.StartPgBouncer(t))
		var clients errgroup.Group
		for i := range 40 {
			k := strconv.Itoa(i)
			clients.Go(func() error {
				return errors.Join(commit(t, d, insert(k)), commit(t, d, statement(locking, texts(k))), d.Ready(t.Context()))
			})
		}
		must(t, clients.Wait())
		if got := value(t, d, "select count(*) || ' ' || current_setting('lock_timeout') from profiles"); got != "40 0" {
			t.Errorf("the rows and the lock timeout that is left on the session are %s, want 40 0", got)
		}
	})

	t.Run("fsync turned off", func(t *testing.T) {
		d := open(t, server.URL, db.Options{Connections: 1})
		must(t, server.Exec("alter system set fsync = off", "select pg_reload_conf()"))
		must(t, server.Await("current_setting('fsync') = 'off'"))
		wantRefused(t, server.URL, "fsync")
		wantError(t, d.Ready(t.Context()), db.ErrUnavailable)
		wantError(t, commit(t, d, insert("unsynced")), db.ErrUnavailable)
		wantError(t, d.Write(t.Context(), func(db.Querier) error { return nil }), db.ErrUnavailable)
		must(t, d.Batch(t.Context(), db.BatchOptions{ReadOnly: true}, func(b db.Batch) error { return b.Send(statement(reading, texts("a"))) }))
		must(t, server.Exec("alter system reset fsync", "select pg_reload_conf()"))
		eventually(t, func() error { return d.Ready(t.Context()) })
	})

	t.Run("read-only", func(t *testing.T) {
		d := open(t, server.URL, db.Options{Connections: 1})
		before := value(t, d, "select pg_backend_pid()")
		must(t, server.Exec("alter system set default_transaction_read_only = on", "select pg_reload_conf()"))
		must(t, server.Await("current_setting('transaction_read_only') = 'on'"))
		wantError(t, d.Ready(t.Context()), db.ErrUnavailable)
		wantError(t, commit(t, d, insert("a")), db.ErrUnavailable)
		stored(t, open(t, server.URL, db.Options{MustExist: true}))
		must(t, server.Exec("alter system reset default_transaction_read_only", "select pg_reload_conf()"))
		eventually(t, func() error { return d.Ready(t.Context()) })
		if value(t, d, "select pg_backend_pid()") == before {
			t.Error("the connection to the read-only server was kept")
		}
	})
}

func TestPostgresAnswersNothingThatTheStandbyMayLack(t *testing.T) {
	t.Parallel()
	pair := dbtest.StartPostgresPair(t)
	d := dbtest.Open(t, pair.URL+"&client_min_messages=error") // which hides the only sign of a cancelled wait
	must(t, d.Ready(t.Context()))
	pair.Standby.Crash()

	// PostgreSQL reports success for a commit whose wait is cancelled, and others then see it.
	const waiting = "from pg_stat_activity where wait_event = 'SyncRep'"
	for name, write := range map[string]func() error{
		"a batch": func() error { return commit(t, d, insert("a")) },
		"a replay": func() error {
			return batch(t, d, func(b db.Batch) error { return b.Send(statement(reading, texts("a"))) })
		},
		"a check of readiness":               func() error { return d.Ready(t.Context()) },
		"a plain write that changes nothing": func() error { return d.Write(t.Context(), func(db.Querier) error { return nil }) },
	} {
		answer := make(chan error, 1)
		go func() { answer <- write() }()
		for len(answer) == 0 {
			must(t, pair.Primary.Exec("select pg_cancel_backend(pid) "+waiting))
			time.Sleep(20 * time.Millisecond)
		}
		if err := <-answer; !errors.Is(err, db.ErrUnavailable) {
			t.Errorf("without the standby, %s gave %v", name, err)
		}
	}
	if len(stored(t, d)) != 1 {
		t.Error("the commit that was cancelled is not on the primary, so this test shows nothing")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	wantError(t, d.Ready(ctx), db.ErrUnavailable)

	must(t, pair.Standby.Start())
	eventually(t, func() error { return d.Ready(t.Context()) })
	holding(t, d, func() {}, statement(reading, texts("a")))
	must(t, pair.Failover())
	eventually(t, func() error { return commit(t, d, statement(locking, texts("a"))) })
	if len(stored(t, d)) != 1 {
		t.Error("the failover lost a row that a replay had answered for")
	}
}

func TestAReadThatAReplicaEndsIsNoLostRace(t *testing.T) {
	t.Parallel()
	pair := dbtest.StartPostgresPair(t)
	dbtest.Open(t, pair.URL)
	must(t, pair.Standby.Exec("alter system set max_standby_streaming_delay = 0", "select pg_reload_conf()"))
	must(t, pair.Standby.Await("to_regclass('profiles') is not null"))
	replica := open(t, pair.Standby.URL, db.Options{MustExist: true})
	err := replica.Snapshot(t.Context(), func(q db.Querier) error {
		_, err := q.Int("select count(*) from profiles")
		must(t, err)
		must(t, pair.Primary.Exec("truncate profiles"))
		_, err = q.Exec("select pg_sleep(60)")
		return err
	})
	if !errors.Is(err, db.ErrUnavailable) || errors.Is(err, db.ErrConflict) || !strings.Contains(err.Error(), "max_standby_streaming_delay") {
		t.Errorf("the error is %v, want one that names the replica's setting", err)
	}
}

func TestPostgresWritesNothingIfItCannotBegin(t *testing.T) {
	t.Parallel()
	d := open(t, dbtest.New(t, db.PostgreSQL), db.Options{Connections: 1})
	must(t, commit(t, d, insert("a")))
	var begin string
	must(t, d.Pool().QueryRowContext(t.Context(), "select name from pg_prepared_statements where statement like 'begin%'").Scan(&begin))
	_, err := d.Pool().ExecContext(t.Context(), `deallocate "`+begin+`"`)
	must(t, err)
	if err := commit(t, d, statement(swapping, ints(1), texts("a"), texts("a"), ints(0)), insert("b")); err == nil {
		t.Error("the commit succeeded")
	}
	if rows := stored(t, d); len(rows) != 1 {
		t.Errorf("the rows are %v", rows)
	}
}
