package conformance

import (
	"fmt"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/redislock/redistest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
	"github.com/stockade/stockade/internal/strategies"
)

type (
	client   = apitest.Client
	answer   = apitest.Answer
	outcomes = apitest.Outcomes
)

var together = apitest.Together

func TestMain(m *testing.M) {
	// The instances' zone is neither UTC nor the databases', to catch code that minds.
	time.Local = time.FixedZone("far west", -(9*60+30)*60)
	daemon.Main(m)
}

// cell is one way to deploy Stockade: two instances on one database.
type cell struct {
	strategies  [2]engine.Strategy
	connections int
}

func (c cell) String() string {
	switch first, second := c.strategies[0].Name, c.strategies[1].Name; {
	case first != second:
		return first + "+" + second
	case c.connections == db.DefaultConnections:
		return first + ",default-pool"
	default:
		return first
	}
}

// cellsOf returns the cells of the nth database.
func cellsOf(n int) []cell {
	all, databases := strategies.All, len(dbtest.Engines)
	cells := []cell{{[2]engine.Strategy{engine.Batch, engine.Batch}, db.DefaultConnections}}
	for i, strategy := range all {
		if !testing.Short() || i%databases == n {
			cells = append(cells, cell{[2]engine.Strategy{strategy, strategy}, 1})
		}
		// Neighbours in the list are alike, so a strategy meets the next but one. The servers share
		// these cells; SQLite has one writer, whatever the strategies.
		partner := all[(i+min(2, len(all)-1))%len(all)]
		if n == 1+i%(databases-1) && (!testing.Short() || i == 0) {
			cells = append(cells, cell{[2]engine.Strategy{strategy, partner}, 3})
		}
	}
	return cells
}

// deployment is a cell that runs.
type deployment struct {
	cell
	t         *testing.T
	location  string
	instances []*servertest.Instance
	client    *client
	// database is a connection of the test's own.
	database *db.DB
}

func (c cell) deploy(t *testing.T, location string) *deployment {
	d := &deployment{cell: c, t: t, location: location, database: dbtest.Open(t, location)}
	d.start()
	return d
}

func (d *deployment) start() {
	var urls []string
	for _, strategy := range d.strategies {
		options := engine.Options{Strategy: strategy}
		if strategy.NeedsRedis {
			options.Redis = redistest.URL(d.t)
		}
		instance := servertest.Start(d.t, server.Config{DB: d.location, Connections: d.connections, Engine: options})
		d.instances, urls = append(d.instances, instance), append(urls, instance.URL)
	}
	d.client = apitest.New(d.t, urls...)
}

func (d *deployment) stop() {
	d.client.Disconnect()
	for _, instance := range d.instances {
		instance.Close()
	}
}

// verify checks what must hold after any traffic.
func (d *deployment) verify() {
	for _, instance := range d.instances {
		if deadlocks := instance.Engine.Stats().Deadlocks; deadlocks > 0 {
			d.t.Errorf("%d deadlocks", deadlocks)
		}
	}
	everyChangeHasOneEvent(d.client)
	audittest.Check(d.t, d.location)
}

func member(i int) string { return fmt.Sprint("$m", i) }
