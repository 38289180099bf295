// Package dbtest gives each test an empty database of its own, on real servers that it starts.
// The servers are the first on PATH, so the suite can run on any build.
// A package that uses it needs daemon.Main as its TestMain.
package dbtest

import (
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
)

// Engines lists the databases that Stockade runs on.
var Engines = []db.Engine{db.SQLite, db.PostgreSQL, db.MySQL}

var (
	sharedPostgres = daemon.Share(StartPostgres)
	sharedMariaDB  = daemon.Share(func(tb testing.TB) *MariaDB { return StartMariaDB(tb) })
	databases      atomic.Int64
)

// New returns the location of an empty database, as --db takes it.
func New(tb testing.TB, engine db.Engine) string {
	tb.Helper()
	name := fmt.Sprint("test_", databases.Add(1))
	switch engine {
	case db.PostgreSQL:
		server := sharedPostgres(tb)
		must(tb, server.Exec("create schema "+name))
		return server.URL + "&search_path=" + name
	case db.MySQL:
		server := sharedMariaDB(tb)
		must(tb, server.Exec("create database "+name))
		return server.urlOf(name)
	default:
		return filepath.Join(tb.TempDir(), "shop.db")
	}
}

// Each runs the test on an empty database of each engine, in parallel.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	for _, engine := range Engines {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, New(t, engine))
		})
	}
}

// Open opens and migrates a database until the test ends.
func Open(tb testing.TB, location string) *db.DB {
	tb.Helper()
	database, err := connect.Open(tb.Context(), location, db.Options{})
	must(tb, err)
	tb.Cleanup(func() {
		if err := database.Close(); err != nil {
			tb.Error(err)
		}
	})
	return database
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
