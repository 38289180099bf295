package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// checkRuns needs no figure to be good. Every answer is checked as it comes, so a tiny run shows that
// the scenarios still fit the product.
func checkRuns(t *testing.T, engine db.Engine, only string, stored int) {
	t.Parallel()
	opts := options{
		DB: []string{dbtest.New(t, engine)}, Only: regexp.MustCompile(only), Stored: stored, Binary: binary.Path(t), JSON: true,
		Duration: time.Millisecond, Rounds: 1, Connections: 2, Crowd: 5, Counts: 20, Movements: 100, Holds: 10, Members: 20, SKUs: 6,
	}
	var stdout bytes.Buffer
	var got report
	if err := run(t.Context(), opts, &stdout, t.Output()); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(stdout.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	for _, s := range opts.chosen() {
		if r := got.Results[s.name]; r.Median == 0 && r.Note == "" {
			t.Errorf("%s has no result", s.name)
		}
	}
}

func TestWrites(t *testing.T) {
	checkRuns(t, db.SQLite, `^(http/([^f]|f[^a])|bulk|stock|client|webhook|cli/audit)`, 0)
}

func TestReadsOfAStoredShop(t *testing.T) {
	checkRuns(t, db.SQLite, `^(sql|empty|get|list|console|cli)/`, 300)
}

func TestWhatDiffersOnServers(t *testing.T) {
	for _, engine := range []db.Engine{db.PostgreSQL, db.MySQL} {
		t.Run(string(engine), func(t *testing.T) { checkRuns(t, engine, `^(sql/(cart|get)|http/(hot|far))$`, 0) })
	}
}

func TestQueue(t *testing.T) {
	daemon.Find(t, "nats-server")
	checkRuns(t, db.SQLite, `^nats/`, 0)
}
