// Package outbox turns the events that transactions commit into one numbered feed, and serves it.
//
// Transactions commit in any order, so they cannot number their own events: a reader would pass a
// number whose transaction is still open. Numbers are given afterwards, under one row's lock.
package outbox

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
)

const (
	// unwatchedEvery keeps the first reader from finding a long backlog to number.
	unwatchedEvery = time.Second
	// watchedEvery is how soon a waiting reader learns of another instance's commit.
	watchedEvery = 100 * time.Millisecond
	// shortestRest bounds the commits that waiting readers add to those of a rush.
	shortestRest = 40 * time.Millisecond
)

// Feed is one instance's access to the feed.
type Feed struct {
	db *db.DB

	// numbering lets one caller number for all that were waiting when its round began.
	numbering     *semaphore.Weighted
	roundsBegun   atomic.Int64
	lastGoodRound int64

	waiting atomic.Int64
	nudged  chan struct{}
	stopped chan struct{}

	mu   sync.Mutex
	ends Ends
	// grown is closed and replaced when ends.Last rises.
	grown chan struct{}
}

// NewFeed returns the database's feed. Readers can only wait while Run runs.
func NewFeed(database *db.DB) *Feed {
	return &Feed{
		db: database, numbering: semaphore.NewWeighted(1),
		nudged: make(chan struct{}, 1), stopped: make(chan struct{}), grown: make(chan struct{}),
	}
}

// Run numbers events until ctx ends, and then ends every wait. It hurries only while somebody waits.
func (f *Feed) Run(ctx context.Context, log *slog.Logger) {
	defer close(f.stopped)
	trouble := background.Trouble{Log: log, Doing: "number events"}
	for background.Pause(ctx, shortestRest) {
		every := unwatchedEvery
		if f.waiting.Load() > 0 {
			every = watchedEvery
		}
		select {
		case <-ctx.Done():
			return
		case <-f.nudged:
		case <-time.After(every - shortestRest):
		}
		_, err := f.Number(ctx)
		trouble.Note(ctx, err)
	}
}

// Nudge says that this instance may have committed events. It never blocks.
func (f *Feed) Nudge() {
	if f.waiting.Load() > 0 {
		select {
		case f.nudged <- struct{}{}:
		default:
		}
	}
}

// Await waits, for at most limit, until the feed has an event past after. It reports whether it has.
func (f *Feed) Await(ctx context.Context, after int64, limit time.Duration) bool {
	if f.waiting.Add(1) == 1 {
		f.Nudge()
	}
	defer f.waiting.Add(-1)
	timeout := time.After(limit)
	for {
		f.mu.Lock()
		last, grown := f.ends.Last, f.grown
		f.mu.Unlock()
		if last > after {
			return true
		}
		select {
		case <-grown:
			continue
		case <-ctx.Done():
		case <-f.stopped:
		case <-timeout:
		}
		return false
	}
}

// Waiting returns how many readers wait for an event.
func (f *Feed) Waiting() int64 { return f.waiting.Load() }

// Known returns the ends as this instance last saw them.
func (f *Feed) Known() Ends {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ends
}

func (f *Feed) learn(ends Ends) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if ends.Last > f.ends.Last {
		close(f.grown)
		f.grown = make(chan struct{})
	}
	f.ends = ends
}
