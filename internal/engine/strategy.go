package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Guard is what keeps two transactions from changing one row on the same reading of it.
type Guard struct {
	// Lock locks rows as they are loaded.
	Lock bool
	// CheckVersions refuses to write a row that has changed since it was loaded.
	CheckVersions bool
	// Deltas exempts counters from that check: they move by guarded deltas. It takes one request at a time.
	Deltas bool
	// unordered first locks an order's SKUs as its lines name them.
	unordered bool
}

var (
	// Locking is the guard that locks rows in the global order.
	Locking = Guard{Lock: true}
	// Versions is the guard that locks nothing before it writes, and then checks every row that it read.
	Versions = Guard{CheckVersions: true}
)

// Strategy is a way to guard and schedule the cycle. Every writer raises the versions of the rows
// that it changes, so instances with different strategies can share a database.
type Strategy struct {
	Name  string
	Guard Guard
	// Lanes returns how many transactions run at once, given how many can.
	Lanes func(writers int) int
	// BatchWeight bounds the requests in one transaction, up to maxBatch. One request always fits.
	BatchWeight int
	// Streaks lets large batches skip their locks while nobody else writes the same rows.
	Streaks bool
	// Attempts bounds the runs of a transaction that keeps losing races.
	Attempts int
	// NeedsRedis says that Options.Redis must be set.
	NeedsRedis bool
	// NeedsRowLocks marks a wrong design whose fault cannot happen on a database with a single writer.
	NeedsRowLocks bool
	// wrap, if set, sees a request that names SKUs through, in its caller's goroutine. BatchWeight is then 1.
	wrap wrapper
}

func laneEach(writers int) int { return writers }

// overlappingLanes is for guards that read without a lock, and so can read while SQLite's one writer commits.
func overlappingLanes(writers int) int { return max(writers, 4) }

// Strategies lists those that serve may use.
var Strategies = []Strategy{Batch, Pessimistic, Optimistic, Atomic, RedisLock, RedisMultilock, RedisSaga}

// StrategyNamed returns one of Strategies.
func StrategyNamed(name string) (Strategy, error) {
	if slices.ContainsFunc(WrongDesigns, func(wrong Strategy) bool { return wrong.Name == name }) {
		return Strategy{}, fmt.Errorf("%s is a wrong design, which no shop may run: see it fail with `stockade race`", name)
	}
	var names []string
	for _, strategy := range Strategies {
		if strategy.Name == name {
			return strategy, nil
		}
		names = append(names, strategy.Name)
	}
	return Strategy{}, fmt.Errorf("there is no strategy %q: choose from %s", name, strings.Join(names, ", "))
}
