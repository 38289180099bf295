package engine

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/db"
)

// Observer is told what the engine does. Its functions may be nil, and must not block.
type Observer struct {
	// Transaction is called as each one ends.
	Transaction func(Transaction)
	// ExpiryLag is called at each sweep, with how late the most overdue hold is.
	ExpiryLag func(time.Duration)
}

// Transaction reports one run of the cycle.
type Transaction struct {
	Commands int
	// Loading is the time to get a connection, the locks and the rows. Took includes it.
	Loading, Took time.Duration
	// Err is nil if the transaction committed or had nothing to write.
	Err error
}

// Stats counts what has happened since the engine started.
type Stats struct {
	Transactions, Retries, Deadlocks, LockTimeouts int64
	// QueueDepth is the weight of the requests that wait now.
	QueueDepth int
}

type counters struct{ transactions, retries, deadlocks, lockTimeouts atomic.Int64 }

// Stats returns the engine's counters.
func (e *Engine) Stats() Stats {
	c := &e.counters
	return Stats{
		Transactions: c.transactions.Load(), Retries: c.retries.Load(), Deadlocks: c.deadlocks.Load(),
		LockTimeouts: c.lockTimeouts.Load(), QueueDepth: e.queue.depth(),
	}
}

func (e *Engine) observe(t Transaction) {
	switch {
	case errors.Is(t.Err, db.ErrDeadlock):
		e.counters.deadlocks.Add(1)
		e.Log.Warn("a deadlock ended a transaction", "error", t.Err)
	case errors.Is(t.Err, db.ErrLockTimeout):
		e.counters.lockTimeouts.Add(1)
	}
	if e.Observer.Transaction != nil {
		e.Observer.Transaction(t)
	}
}
