// Package redistest starts real Redis servers for tests.
// A package that uses URL needs daemon.Main as its TestMain.
package redistest

import (
	"context"
	"os"
	"os/exec"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/stockade/stockade/internal/daemon"
)

// Server is a throwaway Redis server. It saves nothing, so a restart loses every key.
type Server struct {
	URL           string
	program, port string
	flags         []string
	process       *daemon.Process
}

// Start starts a server of the test's own, which it may stop and start. The flags are redis-server's.
func Start(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	s := &Server{program: daemon.Find(tb, "redis-server"), flags: flags}
	tb.Cleanup(s.Stop)
	if err := s.Start(); err != nil {
		tb.Fatal(err)
	}
	return s
}

// Start starts the server, again on the same port, and waits until it answers.
func (s *Server) Start() (err error) {
	if s.port == "" {
		if s.port, err = daemon.FreePort(); err != nil {
			return err
		}
		s.URL = "redis://127.0.0.1:" + s.port
	}
	flags := append([]string{"--bind", "127.0.0.1", "--port", s.port, "--save", "", "--appendonly", "no"}, s.flags...)
	process, err := daemon.Start(exec.Command(s.program, flags...))
	if err != nil {
		return err
	}
	s.process = process
	return process.Await(func() error {
		client := s.Client()
		defer client.Close()
		return client.Ping(context.Background()).Err()
	})
}

// Client returns a new connection, to look at the keys or tamper with them.
func (s *Server) Client() *redis.Client {
	return redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + s.port, MaxRetries: -1, DialerRetries: 1})
}

// Stop kills the server, if it runs.
func (s *Server) Stop() {
	if s.process != nil {
		s.process.Stop(os.Kill)
	}
}

var shared = daemon.Share(func(tb testing.TB) *Server { return Start(tb) })

// URL returns the address of the server that a package's tests share.
func URL(tb testing.TB) string { return shared(tb).URL }
