package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/redislock"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var (
	errRedisBusy = wire.Problemf(wire.Busy, "A SKU's lock in Redis stayed taken for %s. Send the request again, with the same key.", longestWait)
	errRedisDown = wire.Problemf(wire.Unavailable, "Redis is unavailable, so the request was not carried out. Send it again, with the same key.")
)

type redisLocks struct {
	*redislock.Locker
	// failing has an outage logged once.
	failing atomic.Bool
}

func openRedis(database *db.DB, opts Options) (*redisLocks, error) {
	if opts.Redis == "" {
		return nil, fmt.Errorf("the %s strategy needs a Redis server: give its URL with --redis", opts.Strategy.Name)
	}
	namespace, err := store.LockNamespace(context.Background(), database)
	if err != nil {
		return nil, err
	}
	locker, err := redislock.Open(context.Background(), redislock.Options{URL: opts.Redis, Namespace: namespace})
	if err != nil {
		return nil, fmt.Errorf("cannot use the Redis server of --redis: %w", err)
	}
	return &redisLocks{Locker: locker}, nil
}

// underRedis runs a step under the SKUs' Redis locks, which it takes one group after another.
func (e *Engine) underRedis(step job, groups ...[]string) Result {
	return e.underLocks(step, func(ctx context.Context, _ *job) (func(), error) {
		lease := e.redis.NewLease()
		for _, skus := range groups {
			if err := lease.Take(ctx, skus...); err != nil {
				return lease.Release, e.explainRedis(ctx, err)
			}
		}
		e.redis.failing.Store(false)
		return lease.Release, nil
	})
}

func (e *Engine) explainRedis(ctx context.Context, err error) error {
	if errors.Is(err, redislock.ErrBusy) {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			e.counters.lockTimeouts.Add(1)
		}
		return errRedisBusy
	}
	if !e.redis.failing.Swap(true) {
		e.Log.Warn("Redis is unavailable, so new orders are refused", "error", err)
	}
	return errRedisDown
}
