package cluster

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func run(t *testing.T, args ...string) {
	t.Helper()
	if out := binary.Run(t, args...); out.Status != 0 {
		t.Fatalf("%s: %+v", args, out)
	}
}

func wantFailure(t *testing.T, naming string, args ...string) {
	t.Helper()
	if out := binary.Run(t, args...); out.Status != 2 || !strings.Contains(out.Stderr, naming) {
		t.Errorf("%s: %+v, want a failure with %q", args, out, naming)
	}
}

func wantFiles(t *testing.T, folder string, want int) {
	t.Helper()
	if files, err := os.ReadDir(folder); err != nil || len(files) != want {
		t.Errorf("%s holds %v (%v), want %d files", folder, files, err, want)
	}
}

func TestABackupTakenWhileOrdersFlowRestores(t *testing.T) {
	t.Parallel()
	location, backup := dbtest.New(t, db.SQLite), filepath.Join(t.TempDir(), "night #1.db")
	server := binary.Serve(t, location)
	orders := startFlow(t, apitest.New(t, server.URL))
	before := orders.progress()
	run(t, "backup", "--db", location, backup)
	wantFiles(t, filepath.Dir(backup), 1)
	if info, err := os.Stat(backup); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the backup is %v (%v), want it for its owner alone", info, err)
	}
	orders.progress()
	orders.stop()
	server.Stop(os.Kill)

	// The lost database's log would be applied to the restored file.
	must(t, os.Remove(location))
	wantFailure(t, "shop.db-wal exists", "backup", "--db", backup, location)
	must(t, os.Remove(location+"-wal"))
	run(t, "backup", "--db", backup, location)
	wantFiles(t, filepath.Dir(backup), 1)
	audittest.Check(t, location)
	restored := apitest.New(t, binary.Serve(t, location).URL)
	wantKept(restored, before)
	if buy(restored, "new").ID() == "" {
		t.Error("the restored shop takes no order")
	}
}

func TestABackupThatIsRefusedChangesNothing(t *testing.T) {
	t.Parallel()
	location, folder := dbtest.New(t, db.SQLite), t.TempDir()
	dbtest.Open(t, location)
	notes, fresh := filepath.Join(folder, "notes.txt"), filepath.Join(folder, "fresh.db")
	const text = "These notes are no database, and must stay as they are."
	must(t, os.WriteFile(notes, []byte(text), 0o600))

	wantFailure(t, "overwrites nothing", "backup", "--db", location, notes)
	wantFailure(t, "overwrites nothing", "backup", "--db", location, location)
	wantFailure(t, "not a database", "backup", "--db", notes, fresh)
	wantFailure(t, "missing.db", "backup", "--db", filepath.Join(folder, "missing.db"), fresh)
	wantFailure(t, "pg_dump", "backup", "--db", "postgres://127.0.0.1:1/shop", fresh)
	wantFailure(t, "mysqldump", "backup", "--db", "mysql://127.0.0.1:1/shop", fresh)
	wantFiles(t, folder, 1)
	if now, err := os.ReadFile(notes); string(now) != text {
		t.Errorf("the file now holds %q (%v)", now, err)
	}
}

func TestProcessesShareOneSQLiteFile(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.SQLite)
	c := apitest.New(t, binary.Serve(t, location).URL, binary.Serve(t, location).URL)
	orders := startFlow(t, c)
	for range 3 {
		orders.progress()
		run(t, "keys", "create", "--db", location)
	}
	orders.settle(c)
	audittest.Check(t, location)
}
