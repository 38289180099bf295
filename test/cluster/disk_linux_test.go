package cluster

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

// A limit on the size of a process's files stands in for a full disk.
func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.SQLite)
	server := binary.Serve(t, location)
	c := apitest.New(t, server.URL)
	orders := startFlow(t, c)
	orders.progress()

	var room unix.Rlimit
	pid := server.Process.Process.Pid
	must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &room))
	log, err := os.Stat(location + "-wal")
	must(t, err)
	must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(log.Size()) + 100_000, Max: room.Max}, nil))
	await(t, "the disk to fill", func() bool {
		orders.mu.Lock()
		defer orders.mu.Unlock()
		return len(orders.unknown) >= 20
	})
	c.Get("/v1/skus/tee").Is(http.StatusOK)

	must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &room, nil))
	orders.progress()
	orders.stop()
	server.Stop(os.Kill)
	orders.settle(apitest.New(t, binary.Serve(t, location).URL))
	audittest.Check(t, location)
}

func TestABackupOntoAFullDiskLeavesNoFile(t *testing.T) {
	t.Parallel()
	location, folder := dbtest.New(t, db.SQLite), t.TempDir()
	dbtest.Open(t, location)
	const limited = `ulimit -f 80 && exec "$@"` // blocks of 512 bytes
	output, err := exec.Command("sh", "-c", limited, "sh", binary.Path(t), "backup", "--db", location, filepath.Join(folder, "copy.db")).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "copy.db") {
		t.Errorf("the backup gave %v: %s", err, output)
	}
	wantFiles(t, folder, 0)
}
