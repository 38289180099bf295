//go:build unix

package cluster

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func moveFiles(t *testing.T, from, to string) {
	t.Helper()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		must(t, os.Rename(from+suffix, to+suffix))
	}
}

func TestNoOrderIsAcknowledgedIntoALostFile(t *testing.T) {
	t.Parallel()
	for logged, lose := range map[string]func(location, backup string) error{
		"shop.db was deleted or moved":     func(location, _ string) error { return os.Remove(location) },
		"shop.db-wal was deleted or moved": func(location, _ string) error { return os.Remove(location + "-wal") },
		"shop.db-shm was deleted or moved": func(location, _ string) error { return os.Remove(location + "-shm") },
		"shop.db was replaced":             func(location, backup string) error { return os.Rename(backup, location) },
		"shop.db was overwritten":          func(location, backup string) error { return copyFile(backup, location) },
	} {
		t.Run(logged, func(t *testing.T) {
			location, backup := dbtest.New(t, db.SQLite), filepath.Join(t.TempDir(), "backup.db")
			instance := binary.Serve(t, location)
			apitest.New(t, instance.URL).Stock("tee", plenty, `{"price": 100}`)
			run(t, "backup", "--db", location, backup)
			must(t, lose(location, backup))
			_, before := os.Stat(location)

			wantUnavailable(t, instance)
			await(t, "the log line", func() bool { return strings.Contains(instance.Log(), logged) })
			if _, after := os.Stat(location); before != nil && after == nil {
				t.Error("the instance made a new file")
			}
		})
	}
}

func copyFile(from, to string) error {
	bytes, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, bytes, 0o600)
}

func TestACleanStopSavesWhatWasInADeletedLog(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.SQLite)
	instance := binary.Serve(t, location)
	orders := startFlow(t, apitest.New(t, instance.URL))
	orders.progress()
	must(t, errors.Join(os.Remove(location+"-wal"), os.Remove(location+"-shm")))
	await(t, "the instance to notice", func() bool { return instance.Ready() != nil })
	orders.stop()
	instance.Stop(syscall.SIGTERM)
	orders.settle(apitest.New(t, binary.Serve(t, location).URL))
}

func TestOrdersGoOnOnceTheFilesAreBack(t *testing.T) {
	t.Parallel()
	location, away := dbtest.New(t, db.SQLite), dbtest.New(t, db.SQLite)
	instance := binary.Serve(t, location)
	c := apitest.New(t, instance.URL)
	orders := startFlow(t, c)
	orders.progress()
	moveFiles(t, location, away)
	await(t, "the instance to notice", func() bool { return instance.Ready() != nil })
	moveFiles(t, away, location)
	orders.progress()
	orders.settle(c)
	audittest.Check(t, location)
}

func TestAnInstanceThatIsLeftRunningThroughARestoreSellsAndHarmsNothing(t *testing.T) {
	t.Parallel()
	location, backup := dbtest.New(t, db.SQLite), filepath.Join(t.TempDir(), "backup.db")
	forgotten := binary.Serve(t, location)
	apitest.New(t, forgotten.URL).Stock("tee", 10, `{"price": 100}`)
	run(t, "backup", "--db", location, backup)
	moveFiles(t, location, dbtest.New(t, db.SQLite))
	run(t, "backup", "--db", backup, location)

	restored := binary.Serve(t, location)
	buy(apitest.New(t, restored.URL), "kept").Is(http.StatusCreated)
	wantUnavailable(t, forgotten)
	// A clean stop deletes the log by its name, which is now that of the restored shop's.
	forgotten.Stop(syscall.SIGTERM)
	must(t, restored.Ready())
	restored.Stop(os.Kill)
	apitest.New(t, binary.Serve(t, location).URL).WantStock("tee", 9, 0, 1)
}
