package upgrade_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/migrate"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
)

// releasedLoad reads what an order of the first release reads, and ends with the version as that does.
func releasedLoad(tb testing.TB, tx *sql.Tx) (version int64) {
	tb.Helper()
	for _, query := range []string{
		"select count(last_page) from wallets", "select count(claimed) from coupons", "select count(last_page) from skus",
		"select count(*) from tallies where coupon = '' and member_id = '' and claims = version",
		"select count(*) from receipts where idempotency_key = '' and fingerprint = 0 and kind = made",
		"select schema_version from stockade",
	} {
		must(tb, tx.QueryRow(query).Scan(&version))
	}
	return version
}

// The transactions of an order and of an audit.
var (
	writing  = sql.TxOptions{Isolation: sql.LevelReadCommitted}
	auditing = sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
)

func begin(raw rawDatabase, opts sql.TxOptions) *sql.Tx {
	if raw.engine == db.SQLite {
		opts.Isolation = sql.LevelDefault
	}
	tx, err := raw.BeginTx(context.Background(), &opts)
	must(raw.tb, err)
	raw.tb.Cleanup(func() { _ = tx.Rollback() })
	return tx
}

func TestTheFirstReleasesTransactionEndsBeforeAnythingChanges(t *testing.T) {
	t.Parallel()
	eachServer(t, func(t *testing.T, location string) {
		raw, _ := thaw(t, location)
		loaded := begin(raw, writing)
		must(t, loaded.QueryRow("select schema_version from stockade").Scan(new(int))) // the one table that all of them read
		upgrading := startUpgrade(t, location, current(t))
		upgrading.awaitLockWait()
		if version := raw.number("select schema_version from stockade"); version != 1 {
			t.Errorf("the fence is up, at version %d, although the migration cannot begin", version)
		}
		_, err := loaded.Exec(`insert into receipts values ('late', 1, 'order', 'x');
			insert into claims values (1, 'welcome', 'late', 'WELCOME', 1, 0, 0, 0, 0, 77, 0, 'unused', 0, 1)`)
		must(t, errors.Join(err, loaded.Commit(), <-upgrading.ended))
		if raw.number("select count(*) from idempotency_keys, claims where idempotency_key = 'late' and usable_until = 77") != 1 {
			t.Error("the migration has missed the last commit")
		}
	})
}

func TestTheFirstReleaseCommitsNothingAfterTheFence(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, _ := thaw(t, location)
		// Each batch of that release has one of these, also one that rests on an earlier transaction's load.
		writes := []string{
			"insert into receipts (idempotency_key, fingerprint, kind, made) values ('k', 1, 'order', 'x')",
			"insert into tallies (coupon, member_id, claims, version) values ('c', 'm', 1, 1)",
			"insert into unnumbered (parcel, created_at, size, bytes) values (1, 1, 1, 1)",
			"insert into stock_pages values (8, 1, '', '[]', '[]', '[]', '[]')",
			"update skus set folded = folded", "update products set folded = folded",
		}
		try := func(write string) error {
			tx := begin(raw, writing)
			_, err := tx.Exec(write)
			return errors.Join(err, tx.Rollback())
		}
		for _, write := range writes {
			must(t, try(write))
		}

		// The upgrade is stopped before its first backfill.
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		err := connect.Upgrade(ctx, location, db.Options{}, current(t), func(p migrate.Progress) {
			if p.Finished {
				stop()
			}
		})
		if err == nil || raw.number("select max(usable_until) from claims") != 0 {
			t.Fatalf("the upgrade was not stopped in time: %v", err)
		}
		for _, write := range writes {
			if try(write) == nil {
				t.Errorf("%q still works", write)
			}
		}
		if version := releasedLoad(t, begin(raw, writing)); version <= 1 {
			t.Errorf("its load finds the version %d, so it would not answer 503", version)
		}
	})
}

const addNote = "alter table claims add column note $INT not null default 0;"

func TestABatchWithoutAClockMeetsTheFence(t *testing.T) {
	t.Parallel()
	like := db.Statement{
		Template: &db.Template{Verb: db.Insert, Table: "like_counts", Fields: []db.Field{{Name: "product", IsText: true}, {Name: "likes"}}},
		Values:   []db.Vector{{Texts: []string{"p"}}, {Ints: []int64{1}}},
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		database, plan := dbtest.Open(t, location), trial(t, next, addNote)
		var upgrading background
		must(t, database.Batch(t.Context(), db.BatchOptions{LockWait: db.LockWait}, func(b db.Batch) error {
			must(t, b.Send(like))
			upgrading = startUpgrade(t, location, plan)
			upgrading.awaitLockWait()
			return b.Commit()
		}))
		must(t, <-upgrading.ended)

		late := db.Statement{Template: like.Template, Values: []db.Vector{{Texts: []string{"late"}}, {Ints: []int64{1}}}}
		err := database.Batch(t.Context(), db.BatchOptions{LockWait: db.LockWait}, func(b db.Batch) error { return b.Commit(late) })
		if rows := openRaw(t, location).number("select count(*) from like_counts"); rows != 1 || !errors.Is(err, db.ErrNewerSchema) {
			t.Errorf("a batch after the fence gave %v, and there are %d rows, want %v and 1", err, rows, db.ErrNewerSchema)
		}
	})
}

func TestAnInstanceThatIsFencedOffAnswers503(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		c := apitest.New(t, servertest.Start(t, server.Config{DB: location}).URL)
		c.Stock("tee", 5, `{"price": 100}`)
		upgrade(t, location, trial(t, next, "alter table skus rename column price to amount;"))
		c.Buy("m", "tee", 1).Refused(503, "unavailable")
		c.Get("/v1/skus/tee").Refused(503, "unavailable")
		c.Get("/readyz").Refused(503, "unavailable")
		if _, err := connect.Open(t.Context(), location, db.Options{Migrate: true}); !errors.Is(err, db.ErrNewerSchema) {
			t.Errorf("a start gave %v, want %v", err, db.ErrNewerSchema)
		}
	})
}

// sell has buyers order until the returned function is called. Every order must succeed at the first try.
func sell(c *apitest.Client, sold *atomic.Int64) (stop func()) {
	var stopped atomic.Bool
	var buyers sync.WaitGroup
	for buyer := range 4 {
		buyers.Go(func() {
			for !stopped.Load() && !c.Failed() {
				c.Once().Buy(fmt.Sprint("m", buyer), "tee", 1, `"coupon": "ALL"`).Is(201)
				sold.Add(1)
			}
		})
	}
	stop = func() {
		stopped.Store(true)
		buyers.Wait()
	}
	c.Cleanup(stop)
	return stop
}

func TestAnAdditiveSchemaRefusesNoOrder(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		c := apitest.New(t, servertest.Start(t, server.Config{DB: location}).URL)
		c.Stock("tee", 1_000_000, `{"price": 100}`)
		c.Coupon("ALL", `{"amount_off": 1, "claim_on_order": true, "limit_per_member": 1000000}`)
		var sold atomic.Int64
		stop := sell(c, &sold)
		sellMore := func() {
			before := sold.Load()
			await(t, "orders", func() bool { return sold.Load() > before+20 || t.Failed() })
		}
		sellMore()
		raw := openRaw(t, location)
		last := raw.number("select max(id) from claims")

		plan := trial(t, db.SchemaVersion, addNote+"\ncreate index claims_by_note on claims (note, id);",
			migrate.Backfill{Name: "note", Table: "claims", Key: db.Field{Name: "id"}, Rows: 16, Fill: func(b migrate.Batch) error {
				return b.Update("note = note + 1", "")
			}})
		must(t, connect.Upgrade(t.Context(), location, db.Options{}, plan, func(migrate.Progress) { sellMore() }))
		stop()
		if wrong := raw.number(fmt.Sprint("select count(*) from claims where note > 1 or note = 0 and id <= ", last)); wrong != 0 {
			t.Errorf("%d claims were not filled exactly once", wrong)
		}
		// This release also starts again on the newer schema.
		apitest.New(t, servertest.Start(t, server.Config{DB: location}).URL).Buy("m", "tee", 1).Is(201)
		audittest.Check(t, location)
	})
}

func TestOrdersFlowWhileAMigrationWaitsForAnAudit(t *testing.T) {
	t.Parallel()
	for name, oldestWriter := range map[string]int64{"additive": db.SchemaVersion, "fencing": next} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachServer(t, func(t *testing.T, location string) {
				c := apitest.New(t, servertest.Start(t, server.Config{DB: location}).URL)
				c.Stock("tee", 100, `{"price": 100}`)
				audit := begin(openRaw(t, location), auditing)
				must(t, audit.QueryRow("select count(*) from skus, orders").Scan(new(int)))
				upgrading := startUpgrade(t, location, trial(t, oldestWriter, "alter table skus add column note $INT not null default 0;"))
				for range 2 {
					upgrading.awaitLockWait()
					c.Once().Buy("m", "tee", 1).Is(201)
				}
				must(t, errors.Join(audit.Rollback(), <-upgrading.ended))
			})
		})
	}
}

func TestAMigrationOfOneTableIgnoresAnAuditOfOthers(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		dbtest.Open(t, location)
		audit := begin(openRaw(t, location), auditing)
		must(t, audit.QueryRow("select count(*) from stockade, orders, outbox, stock_history, point_history").Scan(new(int)))
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		must(t, connect.Upgrade(ctx, location, db.Options{}, trial(t, db.SchemaVersion, addNote), func(p migrate.Progress) {
			if p.Waiting {
				cancel()
			}
		}))
	})
}

func TestAnUpdateKeepsWhatALaterReleaseHasStored(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		c, raw := apitest.New(t, servertest.Start(t, server.Config{DB: location}).URL), openRaw(t, location)
		c.Stock("tee", 5, `{"price": 100}`)
		order := c.Buy("m", "tee", 2, `"hold_seconds": 600`).ID()
		const later = `"later":{"units":9007199254740993}`
		raw.exec(`update orders set line_items = replace(line_items, '"quantity"', '` + later + `,"quantity"'), version = version + 1`)
		c.Act(order, "confirm").Is(200)
		c.Refund(order, 1, 1, true).Is(201)
		if raw.number(`select count(*) from orders where line_items like '%`+later+`%' and line_items like '%"refunded":1%'`) != 1 {
			t.Error("the order's line has lost a field")
		}
	})
}
