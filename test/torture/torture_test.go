//go:build unix

package torture

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/internal/strategies"
)

var (
	long = flag.Duration("long", 0, "run longer rounds, with random strategies, until each database has been under load for this long")
	seed = flag.Uint64("seed", 1, "the seed of the first round")
)

func TestMain(m *testing.M) { daemon.Main(m) }

// shortRun has every strategy, and needs no server for SQLite.
var shortRun = map[db.Engine][instanceCount]string{
	db.SQLite:     {"batch", "pessimistic", "optimistic"},
	db.PostgreSQL: {"batch", "atomic", "redis-multilock"},
	db.MySQL:      {"batch", "redis-lock", sagaStrategy},
}

func TestTorture(t *testing.T) {
	t.Parallel()
	// This load is too light for overlapping batches, so a round with an odd seed runs a build in which any batch overlaps the next.
	eager := buildChanged(t, "internal/engine/overlap.go", "overlapBatch = 32", "overlapBatch = 1", "overlapRest = time.Second", "overlapRest = 20 * time.Millisecond")
	for _, database := range dbtest.Engines {
		t.Run(string(database), func(t *testing.T) {
			t.Parallel()
			p := plan{
				engine: database, strategies: shortRun[database], seed: *seed,
				faultsEach: 1, longestFault: 200 * time.Millisecond, writesBetween: 15, sweptWithin: patience,
			}
			total := newSummary()
			for ; ; p.seed++ {
				if *long > 0 {
					p = lengthen(p)
				}
				if p.program = eager; p.seed%2 == 0 {
					p.program = binary.Path(t)
				}
				passed := t.Run(fmt.Sprint("seed=", p.seed), func(t *testing.T) {
					t.Log("strategies:", p.strategies)
					runRound(t, p, total).report(t)
				})
				if total.rounds++; !passed || total.loaded >= *long || total.shops == 0 {
					break
				}
			}
			t.Log(total)
		})
	}
}

// lengthen makes a round with more and longer faults, whose strategies follow from its seed.
func lengthen(p plan) plan {
	r := rand.New(rand.NewPCG(p.seed, 0))
	for i := range p.strategies {
		p.strategies[i] = strategies.All[r.IntN(len(strategies.All))].Name
	}
	if p.seed%2 == 1 {
		p.strategies[0] = engine.Batch.Name
	}
	p.faultsEach, p.longestFault, p.writesBetween = 3, 8*time.Second, 100
	return p
}

func (c *summary) String() string {
	return fmt.Sprintf(`%d rounds, %v under load, %d shops, %d events
calls: %d done, %d refused, %d unknown; %d more were failed reads or never sent
keys with an unknown outcome: %d had made something, %d were voided
faults: %s
done: %s
refused: %s`, c.rounds, c.loaded.Round(time.Second), c.shops, c.events, c.outcomes[done], c.outcomes[refused], c.outcomes[unknown], c.outcomes[moot],
		c.made, c.voided, describe(c.faults), describe(c.commands), describe(c.codes))
}
