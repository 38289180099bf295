// Package strategies has the ways to run the cycle other than the default, for comparison. The engine
// knows none of them, and a new feature need not: a strategy runs what it does not know under row locks.
package strategies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/engine"
)

// All lists the strategies that serve may use.
var All = []engine.Strategy{engine.Batch, Pessimistic, Optimistic, Atomic, RedisLock, RedisMultilock, RedisSaga}

// Pessimistic gives each request a transaction of its own, which locks its rows in the global order.
var Pessimistic = engine.Strategy{Name: "pessimistic", Control: engine.Locking, Workers: workerEach, BatchWeight: 1}

// Optimistic reads without locks, and commits only if no row that it read has changed since.
// Otherwise the whole cycle runs again, after a random pause.
var Optimistic = engine.Strategy{Name: "optimistic", Control: engine.Versions, Workers: severalWorkers, BatchWeight: 1}

func workerEach(writers int) int { return writers }

// severalWorkers is for strategies that read without a lock, and so can read while SQLite's one writer commits.
func severalWorkers(writers int) int { return max(writers, 4) }

// Named returns one of All.
func Named(name string) (engine.Strategy, error) {
	if slices.ContainsFunc(WrongDesigns, func(wrong engine.Strategy) bool { return wrong.Name == name }) {
		return engine.Strategy{}, fmt.Errorf("%s is a wrong design, which no shop may run: see it fail with `stockade race`", name)
	}
	var names []string
	for _, strategy := range All {
		if strategy.Name == name {
			return strategy, nil
		}
		names = append(names, strategy.Name)
	}
	return engine.Strategy{}, fmt.Errorf("there is no strategy %q: choose from %s", name, strings.Join(names, ", "))
}
