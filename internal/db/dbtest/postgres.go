package dbtest

import (
	"context"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/stockade/stockade/internal/daemon"
)

// Postgres is a throwaway server, from the folder of the first initdb on PATH.
type Postgres struct{ server }

// StartPostgres starts a server of the test's own, which it may crash and start.
func StartPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	p := &Postgres{server{program: findPostgres(tb)}}
	tb.Cleanup(p.remove)
	must(tb, p.create())
	return p
}

func findPostgres(tb testing.TB) string {
	tb.Helper()
	initdb, err := filepath.EvalSymlinks(daemon.Find(tb, "initdb", "/usr/lib/postgresql/*/bin"))
	must(tb, err)
	return filepath.Join(filepath.Dir(initdb), "postgres")
}

func postgresURL(hosts string) string {
	return "postgres://postgres@" + hosts + "/postgres?sslmode=disable"
}

func (p *Postgres) tool(name string, args ...string) error {
	return p.run(filepath.Join(filepath.Dir(p.program), name), args...)
}

func (p *Postgres) reserveWithURL() error {
	err := p.reserve("postgres", syscall.SIGQUIT)
	p.URL = postgresURL("127.0.0.1:" + p.port)
	return err
}

func (p *Postgres) create() error {
	if err := p.reserveWithURL(); err != nil {
		return err
	}
	if err := p.tool("initdb", "-D", "data", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync"); err != nil {
		return err
	}
	return p.Start()
}

// Start starts the server, and waits until it answers. Its time zone is far from UTC, to catch code that minds.
func (p *Postgres) Start() error {
	return p.start(func() error { return p.Exec("select 1") }, "-D", "data", "-p", p.port, "-c", "listen_addresses=127.0.0.1",
		"-c", "unix_socket_directories=", "-c", "max_connections=500", "-c", "timezone=Pacific/Chatham")
}

// Exec runs statements as the superuser, each in a transaction of its own.
func (p *Postgres) Exec(statements ...string) error {
	conn, err := pgx.Connect(context.Background(), p.URL)
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	for _, statement := range statements {
		if _, err := conn.Exec(context.Background(), statement); err != nil {
			return err
		}
	}
	return nil
}

// Await waits until an SQL condition holds.
func (p *Postgres) Await(condition string) error {
	return p.process.Await(func() error {
		return p.Exec("do $do$ begin assert " + condition + ", $is$not yet: " + condition + "$is$; end $do$")
	})
}
