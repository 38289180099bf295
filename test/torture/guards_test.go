//go:build unix

package torture

import (
	"flag"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
)

var allGuards = flag.Bool("all-guards", false, "remove each of several guards in turn, and not only the row locks")

// removal takes a guard out of one source file.
type removal struct {
	name, file, guard, without string
	strategy                   string
	// faultsEach is 0 if the damage shows without a fault.
	faultsEach int
	caughtBy   []check
}

var removals = []removal{
	{
		name: "row locks", strategy: "batch", caughtBy: []check{inHistory, inAudit},
		file: "internal/engine/strategy.go", guard: "Control{Lock: true}", without: "Control{}",
	},
	{
		name: "version checks", strategy: "optimistic", caughtBy: []check{inHistory, inAudit},
		file: "internal/engine/strategy.go", guard: "Control{CheckVersions: true}", without: "Control{}",
	},
	{
		name: "a lost commit is unknown", strategy: "batch", faultsEach: 1, caughtBy: []check{inHistory, inFeed},
		file: "internal/engine/worker.go", guard: "case err == nil:", without: "case err == nil, c.storing && errors.Is(err, db.ErrUnavailable):",
	},
	{
		name: "a void spends its key", strategy: "batch", caughtBy: []check{inHistory},
		file: "internal/ops/void.go", guard: "Key: key, ", without: "",
	},
	{
		name: "a count keeps what arrived after it", strategy: "batch", caughtBy: []check{inHistory},
		file: "internal/shop/count.go", guard: "now.Arrived-then.Arrived", without: "int64(0)",
	},
	{
		name: "events are numbered in order", strategy: "batch", caughtBy: []check{inFeed},
		file: "internal/outbox/number.go", guard: "from pending_events order by id", without: "from pending_events order by id desc",
	},
}

func TestRemovedGuardIsCaught(t *testing.T) {
	t.Parallel()
	chosen := removals[:1]
	if *allGuards {
		chosen = removals
	}
	for _, r := range chosen {
		t.Run(r.name, func(t *testing.T) {
			// A race is a matter of chance, though one round is nearly always enough.
			const mostRounds = 5
			missed := map[check]bool{}
			for _, by := range r.caughtBy {
				missed[by] = true
			}
			p := plan{
				program: buildChanged(t, r.file, r.guard, r.without), engine: db.PostgreSQL, strategies: [instanceCount]string{r.strategy, r.strategy, r.strategy},
				faultsEach: r.faultsEach, writesBetween: 60, sweptWithin: time.Second,
			}
			for ; len(missed) > 0 && p.seed < mostRounds; p.seed++ {
				for by, found := range runRound(t, p, newSummary()).by {
					t.Logf("%s has %d findings, such as: %.200s", by, len(found), found[0])
					delete(missed, by)
				}
			}
			for by := range missed {
				t.Errorf("the %s check found nothing in %d rounds", by, mostRounds)
			}
		})
	}
}
