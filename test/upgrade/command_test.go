package upgrade_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func wantOutput(t *testing.T, location string, status int, saying string, args ...string) {
	t.Helper()
	if output := binary.Run(t, append(args, "--db", location)...); output.Status != status || !strings.Contains(output.Stdout+output.Stderr, saying) {
		t.Errorf("%v gave %+v, want the status %d and %q", args, output, status, saying)
	}
}

func TestOnlyServeAndMigrateTouchAnOlderDatabase(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "balances.csv")
	must(t, os.WriteFile(file, []byte(balancesCSV), 0o600))
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, _ := thaw(t, location)
		for _, args := range [][]string{{"keys", "create"}, {"import", "points", file}, {"audit"}} {
			wantOutput(t, location, 2, "run stockade migrate", args...)
		}
		wantOutput(t, location, 0, "count the units that sagas hold (rows: 2)", "migrate", "--dry-run")
		if _, err := raw.Exec("select 1 from migration_steps"); err == nil || raw.number("select schema_version from stockade") != 1 {
			t.Error("the database has been changed")
		}
		wantOutput(t, location, 0, "count the units that sagas hold: done, 2 rows", "migrate")
		wantOutput(t, location, 0, "needs no migration", "migrate")
		wantOutput(t, location, 0, "", "audit")
	})
}

func TestACommandSaysThatItMadeANewShop(t *testing.T) {
	t.Parallel()
	const made = "a new one was created"
	dbtest.Each(t, func(t *testing.T, location string) {
		wantOutput(t, location, 0, "would be created", "migrate", "--dry-run")
		if _, err := os.Stat(location); err == nil {
			t.Error("the dry run has made a file")
		}
		wantOutput(t, location, 0, made, "keys", "create")
		if output := binary.Run(t, "keys", "create", "--db", location); output.Status != 0 || strings.Contains(output.Stderr, made) {
			t.Errorf("the second key gave %+v", output)
		}
	})
	wantOutput(t, dbtest.New(t, db.SQLite), 0, made, "migrate")
}

func TestThePlanEndsAtThisReleasesSchema(t *testing.T) {
	if got := current(t).Version(); got != db.SchemaVersion {
		t.Errorf("the migrations end at %d, and db.SchemaVersion is %d", got, db.SchemaVersion)
	}
}
