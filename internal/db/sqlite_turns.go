package db

import (
	"os"
	"time"
)

const (
	// askEvery is how many polls go to one request for a turn.
	askEvery = 8
	// turnGap is long enough for a waiting process to poll.
	turnGap = 10 * sqlitePoll
)

// turns lets processes share the write lock. SQLite has no queue for it, so one that begins again
// right after each commit would starve the rest. A waiter leaves an empty file, and whoever finds
// that pauses before it begins. The file is only a hint: no error with it, and no crash, does harm.
//
// Only the writer's connection uses it, so it needs no mutex.
type turns struct {
	path  string
	asked bool
}

func (t *turns) ask() {
	t.asked = true
	if file, err := os.OpenFile(t.path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
}

func (t *turns) withdraw() {
	if t.asked {
		t.asked = false
		_ = os.Remove(t.path)
	}
}

func (t *turns) giveWay() {
	if os.Remove(t.path) == nil {
		time.Sleep(turnGap)
	}
}
