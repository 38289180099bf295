// Package background holds what the loops that run beside the requests have in common.
package background

import (
	"context"
	"log/slog"
	"time"
)

// Pause waits for d, and reports whether ctx is still live.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// Trouble logs when a loop begins to fail and when it recovers, instead of at every attempt.
type Trouble struct {
	Log *slog.Logger
	// Doing completes "cannot …".
	Doing   string
	failing bool
}

// Note takes the outcome of an attempt.
func (t *Trouble) Note(ctx context.Context, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil && !t.failing:
		t.Log.Warn("cannot "+t.Doing+"; trying again", "error", err)
	case err == nil && t.failing:
		t.Log.Info("can " + t.Doing + " again")
	}
	t.failing = err != nil
}
