package strategies

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/redislock"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// RedisLock takes one Redis lock a SKU, in sorted order, and releases them after the commit. The locks
// only queue the work: versions guard it, so an instance that lost its lease cannot commit a stale read.
var RedisLock = onRedis("redis-lock", engine.Versions, severalWorkers, (*redisLocks).lockEach)

// RedisMultilock is RedisLock with all of a request's locks taken at once or none: one round trip
// for any cart, and no lock is kept while another is awaited.
var RedisMultilock = onRedis("redis-multilock", engine.Versions, severalWorkers, func(r *redisLocks, call engine.Call, skus []string) engine.Result {
	return call.RunUnder(r.taking(skus), engine.Step{Command: call.Command})
})

var (
	errRedisBusy = wire.Problemf(wire.Busy, "A SKU's lock in Redis stayed taken for %s. Send the request again, with the same key.", engine.LongestWait)
	errRedisDown = wire.Problemf(wire.Unavailable, "Redis is unavailable, so the request was not carried out. Send it again, with the same key.")
)

// redisRun sees a request through. The SKUs are those that it names, sorted.
type redisRun func(r *redisLocks, call engine.Call, skus []string) engine.Result

func onRedis(name string, control engine.Control, workers func(int) int, run redisRun) engine.Strategy {
	return engine.Strategy{
		Name: name, Control: control, Workers: workers, BatchWeight: 1, NeedsRedis: true,
		NewWrapper: func(database *db.DB, opts engine.Options) (engine.Wrapper, error) {
			return openRedis(database, opts, run)
		},
	}
}

// redisLocks is an engine.Wrapper.
type redisLocks struct {
	locker *redislock.Locker
	run    redisRun
	log    *slog.Logger
	// failing has an outage logged once.
	failing atomic.Bool
}

func openRedis(database *db.DB, opts engine.Options, run redisRun) (*redisLocks, error) {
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
	return &redisLocks{locker: locker, run: run, log: opts.Log}, nil
}

func (r *redisLocks) Wrap(request engine.Request) func(engine.Call) engine.Result {
	return ifSKUsNamed(request, func(call engine.Call, skus []string) engine.Result { return r.run(r, call, skus) })
}

// ifSKUsNamed leaves a request that names no SKU to the database's locks. That includes all that finish
// an order, so neither a stampede nor Redis can cost a paying customer the order.
func ifSKUsNamed(request engine.Request, run func(engine.Call, []string) engine.Result) func(engine.Call) engine.Result {
	skus := store.SKUsNamed(request.Command)
	if len(skus) == 0 {
		return nil
	}
	return func(call engine.Call) engine.Result { return run(call, skus) }
}

func (r *redisLocks) Close() {
	_ = r.locker.Close() // every lock has been released
}

func (r *redisLocks) lockEach(call engine.Call, skus []string) engine.Result {
	return call.RunUnder(r.taking(slices.Collect(slices.Chunk(skus, 1))...), engine.Step{Command: call.Command})
}

// taking takes the SKUs' locks, one group after another.
func (r *redisLocks) taking(groups ...[]string) engine.OutsideLocks {
	return func(ctx context.Context, _ *engine.Step) (func(), error) {
		lease := r.locker.NewLease()
		for _, skus := range groups {
			if err := lease.Take(ctx, skus...); err != nil {
				return lease.Release, r.explain(err)
			}
		}
		r.failing.Store(false)
		return lease.Release, nil
	}
}

func (r *redisLocks) explain(err error) error {
	if errors.Is(err, redislock.ErrBusy) {
		return errRedisBusy
	}
	if !r.failing.Swap(true) {
		r.log.Warn("Redis is unavailable, so new orders are refused", "error", err)
	}
	return errRedisDown
}
