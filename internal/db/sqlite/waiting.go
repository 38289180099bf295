package sqlite

import (
	"os"
	"time"
)

const (
	// askEvery is how many polls go to one request for the lock.
	askEvery = 8
	// pause is long enough for a waiting process to poll.
	pause = 10 * pollEvery
)

// waitingFile lets processes share the write lock. SQLite has no queue for it, so one that begins again
// right after each commit would starve the rest. A waiter leaves an empty file, and whoever finds
// that pauses before it begins. The file is only a hint: no error with it, and no crash, does harm.
//
// Only the writer's connection uses it, so it needs no mutex.
type waitingFile struct {
	database string
	asked    bool
}

func (w *waitingFile) ask() {
	w.asked = true
	if file, err := os.OpenFile(w.database+waitingSuffix, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
		matchOwner(w.database, waitingSuffix)
	}
}

func (w *waitingFile) withdraw() {
	if w.asked {
		w.asked = false
		_ = os.Remove(w.database + waitingSuffix)
	}
}

func (w *waitingFile) giveWay() {
	if os.Remove(w.database+waitingSuffix) == nil {
		time.Sleep(pause)
	}
}
