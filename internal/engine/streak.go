package engine

import (
	"sync"
	"time"

	"github.com/stockade/stockade/internal/store"
)

const (
	// streakBatch is the number of jobs from which a streak saves more than its extra round trip costs.
	streakBatch = 32
	// streakLull is how many smaller batches in a row end a streak.
	streakLull = 3
	// streakRest keeps the work that is lost to other writers under a hundredth.
	streakRest = time.Second
)

// streak is a lane's run of large batches with no other writer in sight. Each is decided on the rows
// that the earlier ones left, and checks their versions as it writes, so that they are neither
// locked nor loaded again. The first batch that fails ends the streak, and runs again with locks.
type streak struct {
	recent store.Recent
	broken bool
}

// note takes the outcome of one of the streak's transactions.
func (s *streak) note(c *cycle, err error) {
	if s.broken = err != nil; !s.broken {
		s.recent.Remember(c.set)
	}
}

// streaks gives a lane that is on a streak the engine to itself, as any other lane would break it.
type streaks struct {
	// Lanes share the lock, except on a streak.
	sync.RWMutex
	notBefore time.Time
}

// runStreak runs batches until they are small or one fails, unless a streak has just been broken.
func (e *Engine) runStreak(l lane) {
	e.streaks.Lock()
	defer e.streaks.Unlock()
	l.streak = &streak{}
	for lull := 0; lull < streakLull && e.streakIsDue(); {
		if lull++; e.runBatch(l) >= streakBatch {
			lull = 0
		}
		if l.streak.broken {
			e.streaks.notBefore = time.Now().Add(streakRest)
		}
	}
}

// streakIsDue needs the lock of streaks, shared or not.
func (e *Engine) streakIsDue() bool {
	return e.Strategy.Streaks && time.Now().After(e.streaks.notBefore)
}
