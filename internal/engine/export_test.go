package engine

import (
	"context"

	"github.com/stockade/stockade/internal/store"
)

// Closing reports whether the engine refuses new requests.
func (e *Engine) Closing() bool {
	e.queue.mu.Lock()
	defer e.queue.mu.Unlock()
	return e.queue.closed
}

// HeldUp reports whether the engine has found a row stuck, or has moved a job aside.
func (e *Engine) HeldUp() bool {
	e.parking.mu.Lock()
	defer e.parking.mu.Unlock()
	return e.parking.weight > 0 || e.parking.stuck.Load() != nil
}

// DoWithLocks is Do for a job that overrules its worker's control.
func (e *Engine) DoWithLocks(ctx context.Context, request Request) Result {
	single := []*job{{Request: request, control: &Locking}}
	e.await(ctx, single)
	return single[0].result
}

// SweepSize and SweepEvery are the sweeper's batch and pause.
const SweepSize, SweepEvery = sweepSize, sweepEvery

// Sweep runs one sweep.
func (e *Engine) Sweep(ctx context.Context) error { return e.sweep(ctx) }

// SweepTable returns a function that runs a table's next batch.
func (e *Engine) SweepTable(ctx context.Context, table store.Overdue) func() (more bool, err error) {
	rest := &backlog{Overdue: table}
	return func() (bool, error) { return e.sweepBatch(ctx, rest) }
}
