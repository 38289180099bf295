package upgrade_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/migrate"
	"github.com/stockade/stockade/internal/db/migrations"
)

// next is the version of a trial schema.
const next = db.SchemaVersion + 1

func current(tb testing.TB) *migrate.Plan {
	plan, err := migrations.Plan()
	must(tb, err)
	return plan
}

// trial is the plan of a release to come, which has one more schema.
func trial(tb testing.TB, oldestWriter int64, sql string, steps ...migrate.Step) *migrate.Plan {
	files := fstest.MapFS{fmt.Sprintf("%04d/trial.sql", next): {Data: []byte(sql)}}
	names, err := fs.Glob(migrations.Files, "*/*.sql")
	must(tb, err)
	for _, name := range names {
		files[name] = &fstest.MapFile{}
		files[name].Data, err = migrations.Files.ReadFile(name)
		must(tb, err)
	}
	plan, err := migrate.Load(files, append(slices.Clone(migrations.Schemas), migrate.Schema{OldestWriter: oldestWriter, Steps: steps})...)
	must(tb, err)
	return plan
}

func tryUpgrade(tb testing.TB, location string, plan *migrate.Plan) error {
	return connect.Upgrade(tb.Context(), location, db.Options{}, plan, func(migrate.Progress) {})
}

func upgrade(tb testing.TB, location string, plan *migrate.Plan) {
	tb.Helper()
	must(tb, tryUpgrade(tb, location, plan))
}

// background is an upgrade under way.
type background struct {
	tb     testing.TB
	waited chan struct{}
	ended  chan error
}

func startUpgrade(tb testing.TB, location string, plan *migrate.Plan) background {
	b := background{tb, make(chan struct{}, 1), make(chan error, 1)}
	go func() {
		b.ended <- connect.Upgrade(tb.Context(), location, db.Options{}, plan, func(p migrate.Progress) {
			if p.Waiting && len(b.waited) == 0 {
				b.waited <- struct{}{}
			}
		})
	}()
	return b
}

// awaitLockWait returns once the upgrade has waited for a lock in vain.
func (b background) awaitLockWait() {
	b.tb.Helper()
	select {
	case <-b.waited:
	case err := <-b.ended:
		b.tb.Fatalf("the upgrade did not wait, and ended with %v", err)
	case <-time.After(apitest.Patience):
		b.tb.Fatal("the upgrade's wait for a lock does not end")
	}
}

func eachServer(t *testing.T, test func(t *testing.T, location string)) {
	for _, engine := range []db.Engine{db.PostgreSQL, db.MySQL} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, dbtest.New(t, engine))
		})
	}
}

func await(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > apitest.Patience {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}

func wantNaming(tb testing.TB, err error, naming string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), naming) {
		tb.Fatalf("got %v, want an error with %q", err, naming)
	}
}
