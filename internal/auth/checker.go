package auth

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

const (
	// Keys that are older than refreshAfter are read again in the background, and those older than
	// trustFor before they are used. So a revocation takes effect within trustFor.
	refreshAfter = time.Second
	trustFor     = 4 * time.Second
	// missGap bounds the queries that wrong keys can cause.
	missGap = 20 * time.Millisecond
)

var errUnknownKey = wire.Problemf(wire.Unauthorized, "The API key is unknown or revoked. Make one with: stockade keys create")

// Checker checks secrets against a recent copy of the keys.
type Checker struct {
	db      *db.DB
	current atomic.Pointer[snapshot]

	mu      sync.Mutex
	loading *snapshot
}

// snapshot is the live keys by hash, as they were at some time after taken. The rest is set once ready closes.
type snapshot struct {
	taken time.Time
	ready chan struct{}
	keys  map[string]*Key
	err   error
}

// NewChecker returns a checker of the database's keys.
func NewChecker(database *db.DB) *Checker { return &Checker{db: database} }

// Check returns the key that has the secret, if it has the needed scope.
func (c *Checker) Check(ctx context.Context, secret string, needed Scope) (*Key, error) {
	key, err := c.find(ctx, hashOf(secret))
	switch {
	case err != nil:
		return nil, err
	case key == nil:
		return nil, errUnknownKey
	case !key.Scope.Allows(needed):
		return nil, wire.Problemf(wire.Forbidden, "This needs a key with the scope %s, and %s has the scope %s.", needed, key.ID, key.Scope)
	}
	return key, nil
}

func (c *Checker) find(ctx context.Context, hash string) (*Key, error) {
	now := time.Now()
	if s := c.current.Load(); s != nil && s.keys[hash] != nil && now.Sub(s.taken) < trustFor {
		if now.Sub(s.taken) > refreshAfter {
			c.refresh()
		}
		return s.keys[hash], nil
	}
	// A key that was made a moment ago must work, so a miss waits for a copy that is newer than the request.
	for {
		s := c.refresh()
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", db.ErrUnavailable, ctx.Err())
		case <-s.ready:
		}
		if s.err != nil || !s.taken.Before(now) {
			return s.keys[hash], s.err
		}
	}
}

// refresh starts to read the keys, unless that is under way.
func (c *Checker) refresh() *snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loading == nil {
		c.loading = &snapshot{ready: make(chan struct{})}
		go c.load(c.loading)
	}
	return c.loading
}

func (c *Checker) load(s *snapshot) {
	if last := c.current.Load(); last != nil {
		time.Sleep(missGap - time.Since(last.taken))
	}
	s.taken, s.keys = time.Now(), map[string]*Key{}
	var keys []Key
	if keys, s.err = List(context.Background(), c.db); s.err == nil {
		for i, key := range keys {
			if key.RevokedAt == 0 {
				s.keys[key.hash] = &keys[i]
			}
		}
		c.current.Store(s)
	}
	c.mu.Lock()
	c.loading = nil
	c.mu.Unlock()
	close(s.ready)
}
