// Package redislock has named locks on a Redis server. A lock is a lease, which a stall or a restart
// can lose without its owner's knowledge, so it can queue work but cannot be all that guards it.
package redislock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

const (
	// DefaultLease is how long the locks of an instance that died stay taken.
	DefaultLease = 30 * time.Second
	// callTimeout bounds one call to the server.
	callTimeout = 5 * time.Second
	// lookEvery is how soon a waiter notices a lock that ended with no message: its lease ran out, the
	// server restarted, or the message was lost.
	lookEvery = 500 * time.Millisecond
)

// The client would write every failed dial to standard error; callers get those errors anyway.
func init() { logging.Disable() }

// Options says where locks are kept.
type Options struct {
	URL string
	// Namespace keeps the names of those who share a server apart.
	Namespace string
	// Lease is DefaultLease unless it is set.
	Lease time.Duration
}

// Locker hands out the locks of one namespace.
type Locker struct {
	client *redis.Client
	// prefix begins every key, and is the channel on which releases are announced.
	prefix   string
	lease    time.Duration
	lines    lines
	releases *redis.PubSub
	listener sync.WaitGroup
}

// Open connects to a redis:// or rediss:// URL, and fails unless locks work there.
func Open(ctx context.Context, opts Options) (*Locker, error) {
	config, err := redis.ParseURL(opts.URL)
	if err != nil { // its text can quote the password
		return nil, errors.New("the URL must have the form redis://[USER:PASSWORD@]HOST[:PORT][/DB], with special characters percent-encoded")
	}
	config.ContextTimeoutEnabled = true
	config.DialerRetries = cmp.Or(config.DialerRetries, 1)
	l := &Locker{client: redis.NewClient(config), prefix: "stockade:" + opts.Namespace + ":", lease: cmp.Or(opts.Lease, DefaultLease)}

	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	l.releases = l.client.Subscribe(ctx, l.prefix)
	if _, err = l.releases.ReceiveTimeout(ctx, callTimeout); err == nil {
		err = l.tryOut()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", config.Addr, err), l.Close())
	}
	messages := l.releases.Channel()
	l.listener.Go(func() { l.listen(messages) })
	return l, nil
}

// tryOut finds a cluster's node, a replica or a user without scripts now, and not at the first order.
// All of them accept the subscription.
func (l *Locker) tryOut() error {
	lease := l.NewLease()
	// The braces put the keys in different slots of a cluster.
	keys := []string{l.prefix + "{a}" + lease.token, l.prefix + "{b}" + lease.token}
	for _, script := range []*redis.Script{take, renew, release} {
		if _, err := lease.run(script, keys); err != nil {
			return fmt.Errorf("it must be a primary outside a cluster, with scripts allowed: %w", err)
		}
	}
	return nil
}

// Close disconnects. Locks that are still taken end with their leases.
func (l *Locker) Close() error {
	err := errors.Join(l.releases.Close(), l.client.Close())
	l.listener.Wait()
	return err
}

// listen wakes waiters. The client subscribes again by itself when its connection breaks.
func (l *Locker) listen(messages <-chan *redis.Message) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for {
		select {
		case message, open := <-messages:
			if !open {
				return
			}
			for key := range strings.SplitSeq(message.Payload, "\n") {
				l.lines.wakeFirst(key)
			}
		case <-ticker.C:
			l.lines.wakeEveryFirst()
		}
	}
}
