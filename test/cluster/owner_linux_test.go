package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/server/binary"
)

// serviceUser runs commands in a folder of its own, as a user that permissions apply to.
type serviceUser struct {
	t      *testing.T
	folder string
}

func newServiceUser(t *testing.T) serviceUser {
	folder, err := os.MkdirTemp("", "stockade-service-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	must(t, os.Link(binary.Path(t), filepath.Join(folder, "stockade")))
	return serviceUser{t, folder}
}

// sh runs a script, and wants its exit status and a text in its output.
func (u serviceUser) sh(script string, status int, naming string) {
	u.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	must(u.t, daemon.Unprivileged(cmd, u.folder))
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), naming) {
		u.t.Errorf("%s gave %v and %q, want the status %d and %q", script, err, output, status, naming)
	}
}

// Without root, this still checks the modes.
func TestWhatRootLeavesBesideTheDatabaseBelongsToTheService(t *testing.T) {
	t.Parallel()
	service := newServiceUser(t)
	service.sh("./stockade keys create", 0, "Created")
	location := filepath.Join(service.folder, "stockade.db")
	binary.Serve(t, location).Stop(os.Kill)

	database, err := os.Stat(location)
	must(t, err)
	for _, suffix := range []string{"-wal", "-shm"} {
		left, err := os.Stat(location + suffix)
		must(t, err)
		if owner := left.Sys().(*syscall.Stat_t).Uid; owner != database.Sys().(*syscall.Stat_t).Uid || left.Mode() != database.Mode() {
			t.Errorf("%s has the owner %d and the mode %s, unlike the database", left.Name(), owner, left.Mode())
		}
	}
	service.sh("./stockade keys create", 0, "Created")
}

func TestAFileThatIsInTheWayIsNamed(t *testing.T) {
	t.Parallel()
	service := newServiceUser(t)
	service.sh("./stockade keys create; echo 'These notes are no database.' > notes.txt", 0, "")
	service.sh("./stockade audit --db notes.txt", 2, "notes.txt")
	for _, file := range []string{"stockade.db", "stockade.db-wal", "stockade.db-shm"} {
		service.sh("touch "+file+"; chmod 0 "+file+"; ./stockade keys create", 2, file+": permission denied")
		service.sh("chmod 600 "+file, 0, "")
	}
}

func TestABackupIsAuditedAndRestoredFromAReadOnlyPlace(t *testing.T) {
	t.Parallel()
	for name, protect := range map[string]string{"folder": "chmod 500 vault", "file": "chmod 400 vault/shop.db"} {
		t.Run(name, func(t *testing.T) {
			service := newServiceUser(t)
			service.sh("./stockade keys create", 0, "")
			instance := binary.Serve(t, filepath.Join(service.folder, "stockade.db"))
			c := apitest.New(t, instance.URL)
			c.Stock("tee", 1, `{"price": 100}`)
			order := buy(c, "one").ID()

			service.sh("mkdir vault; ./stockade backup vault/shop.db; "+protect, 0, "")
			defer service.sh("chmod 700 vault", 0, "")
			service.sh("./stockade audit --db vault/shop.db", 0, "Orders: 1.")
			service.sh("./stockade export orders --db vault/shop.db", 0, order)
			service.sh("./stockade keys create --db vault/shop.db", 2, "cannot write to")
			service.sh("./stockade backup --db vault/shop.db restored.db; ./stockade keys create --db restored.db", 0, "Created")
			wantFiles(t, filepath.Join(service.folder, "vault"), 1)
			wantKept(apitest.New(t, binary.Serve(t, filepath.Join(service.folder, "restored.db")).URL), map[string]string{"one": order})
		})
	}
}

// The order is still in the log, which a read of the one file would miss.
func TestAReadOnlyDatabaseIsNotReadWithoutItsLog(t *testing.T) {
	t.Parallel()
	service := newServiceUser(t)
	service.sh("./stockade keys create", 0, "")
	instance := binary.Serve(t, filepath.Join(service.folder, "stockade.db"))
	c := apitest.New(t, instance.URL)
	c.Stock("tee", 1, `{"price": 100}`)
	buy(c, "one")
	instance.Stop(os.Kill)
	service.sh("chmod 400 stockade.db*; ./stockade audit", 2, "stockade.db: permission denied")
}
