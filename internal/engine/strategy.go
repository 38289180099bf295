package engine

import (
	"fmt"
	"strings"
)

// Guard is what keeps two transactions from changing one row on the same reading of it.
type Guard struct {
	// Lock locks rows as they are loaded.
	Lock bool
	// CheckVersions refuses to write a row that has changed since it was loaded.
	CheckVersions bool
}

// Locking is the guard that locks rows in the global order.
var Locking = Guard{Lock: true}

// Strategy is a way to guard and schedule the cycle. Every writer raises the versions of the rows
// that it changes, so instances with different strategies can share a database.
type Strategy struct {
	Name  string
	Guard Guard
	// Lanes returns how many transactions run at once, given how many can.
	Lanes func(writers int) int
	// BatchWeight bounds the requests in one transaction, up to maxBatch. One request always fits.
	BatchWeight int
	// Attempts bounds the runs of a transaction that keeps losing races.
	Attempts int
}

// Strategies lists those that serve may use.
var Strategies = []Strategy{Batch, Pessimistic}

// StrategyNamed returns one of Strategies.
func StrategyNamed(name string) (Strategy, error) {
	var names []string
	for _, strategy := range Strategies {
		if strategy.Name == name {
			return strategy, nil
		}
		names = append(names, strategy.Name)
	}
	return Strategy{}, fmt.Errorf("there is no strategy %q: choose from %s", name, strings.Join(names, ", "))
}
