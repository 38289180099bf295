package redislock

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// ErrBusy means that the context ended while another had the lock.
var ErrBusy = errors.New("the lock stayed taken")

// In each script ARGV[1] is the owner's token. All three are safe to repeat, as the client does when
// an answer is lost.
var (
	// take sets every key or none, and returns the position of the one that is in the way, or 0.
	take = redis.NewScript(`
		for i, key in ipairs(KEYS) do
			local owner = redis.call('get', key)
			if owner and owner ~= ARGV[1] then return i end
		end
		for _, key in ipairs(KEYS) do redis.call('set', key, ARGV[1], 'px', ARGV[2]) end
		return 0`)
	renew = redis.NewScript(`
		for _, key in ipairs(KEYS) do
			if redis.call('get', key) == ARGV[1] then redis.call('pexpire', key, ARGV[2]) end
		end
		return 0`)
	release = redis.NewScript(`
		for _, key in ipairs(KEYS) do
			if redis.call('get', key) == ARGV[1] then redis.call('del', key) end
		end
		return redis.call('publish', ARGV[3], table.concat(KEYS, '\n'))`)
)

// Lease is the locks of one owner. It is renewed until Release.
type Lease struct {
	locker *Locker
	token  string
	since  time.Time

	mu      sync.Mutex
	keys    []string
	renewal *time.Timer
}

// NewLease returns a lease with no locks yet.
func (l *Locker) NewLease() *Lease { return &Lease{locker: l, token: rand.Text(), since: time.Now()} }

// Take waits until it can add all the named locks at once. A name has no line break. The lease needs
// its Release even if Take fails.
func (l *Lease) Take(ctx context.Context, names ...string) (err error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = l.locker.prefix + name
	}
	lines, awaited, w := &l.locker.lines, keys[0], &waiter{since: l.since, signals: make(chan error, 1)}
	lines.join(awaited, w)
	defer func() { lines.leave(awaited, w, err == nil) }()
	for {
		select {
		case <-ctx.Done():
			return ErrBusy
		case err := <-w.signals:
			if err != nil {
				return err
			}
		}
		position, err := l.run(take, keys)
		switch {
		case err != nil:
			lines.fail(awaited, err)
			l.add(keys) // it may be only the answer that was lost
			return err
		case position == 0:
			l.add(keys)
			return nil
		case keys[position-1] != awaited:
			lines.leave(awaited, w, false)
			awaited = keys[position-1]
			lines.join(awaited, w)
		}
	}
}

// run ignores the caller's context: a call that was cut short would leave its effect unknown.
func (l *Lease) run(script *redis.Script, keys []string) (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	return script.Run(ctx, l.locker.client, keys, l.token, l.locker.lease.Milliseconds(), l.locker.prefix).Int()
}

func (l *Lease) add(keys []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys = append(l.keys, keys...)
	if l.renewal == nil {
		l.renewal = time.AfterFunc(l.locker.lease/3, l.renew)
	}
}

func (l *Lease) renew() {
	l.mu.Lock()
	keys := l.keys
	if keys != nil {
		l.renewal.Reset(l.locker.lease / 3)
	}
	l.mu.Unlock()
	if keys != nil {
		_, _ = l.run(renew, keys) // the next renewal is still in time
	}
}

// Release frees the locks that are still this owner's, and wakes their waiters. If the server cannot
// be reached, they end with the lease.
func (l *Lease) Release() {
	l.mu.Lock()
	keys := l.keys
	l.keys = nil
	l.mu.Unlock()
	if keys != nil {
		l.renewal.Stop()
		_, _ = l.run(release, keys)
	}
}
