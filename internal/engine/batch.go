package engine

// Batch runs the cycle for all the requests that are waiting: a hot row is locked once, and one
// commit is paid, for hundreds of orders. Nothing waits on a timer, so a lone request goes straight through.
var Batch = Strategy{
	Name:  "batch",
	Guard: Locking,
	// A second lane prepares its batch while the first commits.
	Lanes:       func(writers int) int { return min(writers, 2) },
	BatchWeight: maxBatch,
	Streaks:     true,
	Attempts:    20,
}
