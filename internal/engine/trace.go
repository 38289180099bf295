package engine

import (
	"slices"

	"github.com/stockade/stockade/internal/shop"
)

// Point is a place in a transaction.
type Point string

// The points, in their order. A transaction that writes nothing ends after Loaded.
const (
	// Awaiting and Locked stand around each row lock that UnorderedLocks takes.
	Awaiting Point = "awaiting"
	Locked   Point = "locked"
	Loaded   Point = "loaded"
	// Unlocked is where UnlockBeforeCommit lets the next transaction in.
	Unlocked   Point = "unlocked"
	Committing Point = "committing"
	// At Committed and Aborted the transaction has given up its connection, and has told nobody yet.
	Committed Point = "committed"
	Aborted   Point = "aborted"
)

// Step is a transaction at one of its points.
type Step struct {
	Point Point
	// Transaction numbers the engine's transactions.
	Transaction int64
	// Keys are the idempotency keys of its requests.
	Keys []string
	// SKUs are as they were read at Loaded, and as they are written from then on (under Deltas,
	// from Committed on). At Awaiting and Locked
	// there is one, with only its ID.
	SKUs []shop.SKU
	// Err is why it Aborted.
	Err error
}

func (c *cycle) step(point Point) Step {
	step := Step{Point: point, Transaction: c.serial}
	for _, j := range c.jobs {
		if j.Key != "" {
			step.Keys = append(step.Keys, j.Key)
		}
	}
	for _, id := range slices.Sorted(slices.Values(c.set.SKUs.Loaded())) {
		if _, sku := c.set.SKUs.Row(id); sku != nil {
			step.SKUs = append(step.SKUs, *sku)
		}
	}
	return step
}

func (c *cycle) trace(point Point) {
	if c.tracer != nil {
		c.tracer(c.step(point))
	}
}

func (c *cycle) traceLock(point Point, sku string) {
	if c.tracer != nil {
		step := c.step(point)
		step.SKUs = []shop.SKU{{ID: sku}}
		c.tracer(step)
	}
}

func (c *cycle) traceEnd(err error) {
	switch {
	case c.tracer == nil:
	case err != nil:
		step := c.step(Aborted)
		step.Err = err
		c.tracer(step)
	case c.storing:
		c.trace(Committed)
	}
}
