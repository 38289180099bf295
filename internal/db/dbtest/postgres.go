package dbtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/stockade/stockade/internal/daemon"
)

// Postgres is a throwaway PostgreSQL server.
type Postgres struct {
	URL          string
	bin          string
	folder, port string
	process      *daemon.Process
}

// StartPostgres starts a server of the test's own, which it may stop and start.
func StartPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	p := &Postgres{bin: postgresFolder(tb)}
	tb.Cleanup(p.remove)
	if err := p.create(); err != nil {
		tb.Fatal(err)
	}
	return p
}

func postgresFolder(tb testing.TB) string {
	tb.Helper()
	initdb, err := filepath.EvalSymlinks(daemon.Find(tb, "initdb", "/usr/lib/postgresql/*/bin"))
	if err != nil {
		tb.Fatal(err)
	}
	return filepath.Dir(initdb)
}

func (p *Postgres) create() (err error) {
	if p.folder, err = os.MkdirTemp("", "stockade-postgres-"); err != nil {
		return err
	}
	if p.port, err = daemon.FreePort(); err != nil {
		return err
	}
	p.URL = "postgres://postgres@127.0.0.1:" + p.port + "/postgres?sslmode=disable"
	initdb := exec.Command(filepath.Join(p.bin, "initdb"), "-D", "data", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync")
	if err := daemon.Unprivileged(initdb, p.folder); err != nil {
		return err
	}
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, output)
	}
	return p.Start()
}

// Start starts the server, and waits until it answers. Its time zone is far from UTC, to catch code that minds.
func (p *Postgres) Start() (err error) {
	server := exec.Command(filepath.Join(p.bin, "postgres"), "-D", "data", "-p", p.port, "-c", "listen_addresses=127.0.0.1",
		"-c", "unix_socket_directories=", "-c", "max_connections=500", "-c", "timezone=Pacific/Chatham")
	if err := daemon.Unprivileged(server, p.folder); err != nil {
		return err
	}
	if p.process, err = daemon.Start(server); err != nil {
		return err
	}
	return p.process.Await(func() error { return p.exec("select 1") })
}

// Crash stops the server without a checkpoint, so that its next start must recover.
func (p *Postgres) Crash() { p.process.Stop(syscall.SIGQUIT) }

func (p *Postgres) remove() {
	if p.process != nil && p.process.Process != nil {
		p.Crash()
	}
	_ = os.RemoveAll(p.folder) // it is temporary
}

func (p *Postgres) exec(statement string) error {
	conn, err := pgx.Connect(context.Background(), p.URL)
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	_, err = conn.Exec(context.Background(), statement)
	return err
}

var sharedPostgres struct {
	Postgres
	once    sync.Once
	err     error
	schemas atomic.Int64
}

func newPostgresSchema(tb testing.TB) string {
	tb.Helper()
	shared, bin := &sharedPostgres, postgresFolder(tb)
	shared.once.Do(func() {
		shared.bin = bin
		daemon.AtExit(shared.remove)
		shared.err = shared.create()
	})
	if shared.err != nil {
		tb.Fatal(shared.err)
	}
	schema := fmt.Sprint("test_", shared.schemas.Add(1))
	if err := shared.exec("create schema " + schema); err != nil {
		tb.Fatal(err)
	}
	return shared.URL + "&search_path=" + schema
}
