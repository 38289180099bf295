package redislock

import (
	"slices"
	"sync"
	"time"
)

// lines holds this process's waiters for each key, oldest first. Only the first of a line asks the
// server, so a release costs one try in each process, however many wait.
type lines struct {
	mu    sync.Mutex
	byKey map[string][]*waiter
}

type waiter struct {
	since time.Time
	// signals has nil when it is worth trying, or the error that another's try met.
	signals chan error
}

func (w *waiter) signal(err error) {
	select {
	case w.signals <- err:
	default: // it has one to act on already
	}
}

// join puts a waiter in line, and has it try at once if it is first. As every try is made from
// within a line, no release can slip in unheard between the try and the wait.
func (l *lines) join(key string, w *waiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byKey == nil {
		l.byKey = map[string][]*waiter{}
	}
	position, _ := slices.BinarySearchFunc(l.byKey[key], w, func(a, b *waiter) int { return a.since.Compare(b.since) })
	l.byKey[key] = slices.Insert(l.byKey[key], position, w)
	if position == 0 {
		w.signal(nil)
	}
}

// leave takes a waiter out of line. Unless it leaves with the lock, the next one tries instead.
func (l *lines) leave(key string, w *waiter, withLock bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := l.byKey[key]
	switch position := slices.Index(line, w); {
	case len(line) == 1:
		delete(l.byKey, key)
	case position > 0:
		l.byKey[key] = slices.Delete(line, position, position+1)
	default:
		line[0], l.byKey[key] = nil, line[1:]
		if !withLock {
			line[1].signal(nil)
		}
	}
}

func (l *lines) wakeFirst(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if line := l.byKey[key]; line != nil {
		line[0].signal(nil)
	}
}

func (l *lines) wakeEveryFirst() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.byKey {
		line[0].signal(nil)
	}
}

// fail tells a whole line of an outage, which its waiters would otherwise discover one at a time.
func (l *lines) fail(key string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.byKey[key] {
		w.signal(err)
	}
}
