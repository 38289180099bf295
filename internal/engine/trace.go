package engine

import (
	"github.com/stockade/stockade/internal/shop"
)

// Point says how far a transaction has got.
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

// Trace is a transaction at one of its points.
type Trace struct {
	Point Point
	// Transaction numbers the engine's transactions.
	Transaction int64
	// Keys are the idempotency keys of its requests.
	Keys []string
	// SKUs are as they were read at Loaded, and as they are to be written from then on. At Awaiting
	// and Locked there is one, with only its ID.
	SKUs []shop.SKU
	// Err is why it Aborted.
	Err error
}

func (c *Cycle) traceAt(point Point) Trace {
	trace := Trace{Point: point, Transaction: c.serial}
	for _, j := range c.jobs {
		if j.Key != "" {
			trace.Keys = append(trace.Keys, j.Key)
		}
	}
	trace.SKUs = c.set.LoadedSKUs()
	return trace
}

func (c *Cycle) trace(point Point) {
	if c.tracer != nil {
		c.tracer(c.traceAt(point))
	}
}

// TraceLock reports a point around the lock of one SKU.
func (c *Cycle) TraceLock(point Point, sku string) {
	if c.tracer != nil {
		trace := c.traceAt(point)
		trace.SKUs = []shop.SKU{{ID: sku}}
		c.tracer(trace)
	}
}

func (c *Cycle) traceEnd(err error) {
	switch {
	case c.tracer == nil:
	case err != nil:
		trace := c.traceAt(Aborted)
		trace.Err = err
		c.tracer(trace)
	case c.storing:
		c.trace(Committed)
	}
}
