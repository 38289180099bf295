package engine

import (
	"errors"
	"time"

	"github.com/stockade/stockade/internal/db"
)

// Control is what keeps two transactions from changing one row on the same reading of it.
type Control struct {
	// Lock locks rows as they are loaded.
	Lock bool
	// CheckVersions refuses to write a row that has changed since it was loaded.
	CheckVersions bool

	// The rest is for package strategies.

	// BeforeLoad and BeforeWrite run in the cycle's transaction. They may return ErrNeedsLocks.
	BeforeLoad, BeforeWrite func(*Cycle, db.Batch) error
	// LockWait overrules db.SharedLockWait.
	LockWait time.Duration
}

// ErrNeedsLocks has the transaction run again under Locking. It is how a strategy deals with a command that it does not know.
var ErrNeedsLocks = errors.New("the command needs row locks")

var (
	// Locking locks rows in the global order.
	Locking = Control{Lock: true}
	// Versions locks nothing before it writes, and then checks every row that it read.
	Versions = Control{CheckVersions: true}
)

// Strategy is a way to control and schedule the cycle. Every writer raises the versions of the rows
// that it changes, so instances with different strategies can share a database.
type Strategy struct {
	Name    string
	Control Control
	// Workers returns how many transactions run at once, given how many can.
	Workers func(writers int) int
	// BatchWeight bounds the requests in one transaction, up to maxBatch. One request always fits.
	BatchWeight int
	// Overlaps lets large batches skip their locks while nobody else writes the same rows.
	Overlaps bool
	// NewWrapper, if set, is called once as an engine starts. BatchWeight must then be 1.
	NewWrapper func(*db.DB, Options) (Wrapper, error)

	// NeedsRedis says that Options.Redis must be set.
	NeedsRedis bool
	// NeedsRowLocks is set for a wrong design whose fault cannot happen on a database with a single writer.
	NeedsRowLocks bool
}

// Batch runs the cycle for all the requests that are waiting: a hot row is locked once, and one
// commit is paid, for hundreds of orders. Nothing waits on a timer, so a lone request goes straight through.
var Batch = Strategy{
	Name:    "batch",
	Control: Locking,
	// A second worker prepares its batch while the first commits.
	Workers:     func(writers int) int { return min(writers, 2) },
	BatchWeight: maxBatch,
	Overlaps:    true,
}
