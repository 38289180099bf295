// Package db runs transactions on a database, and hides how its engine differs from the
// others. Each engine has a package that implements Dialect, and package connect picks one.
//
// The cycle sends set-wise Statements, which a dialect renders. Everything else shares plain SQL,
// written with ? for an argument and $NOW for the database's clock in microseconds.
package db

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
)

const (
	// DefaultConnections leaves room for eight instances under PostgreSQL's default of 100.
	DefaultConnections = 12
	// LockWait is the longest that a request waits for a lock.
	LockWait = 3 * time.Second
	// SharedLockWait is how long one locked row can hold up the other requests in its transaction.
	SharedLockWait = 200 * time.Millisecond
	// Deadline bounds a transaction or a read, its wait for a connection included.
	Deadline = 10 * time.Second
	// FrozenAfter is how long an instance may be silent in a transaction that writes, before that is ended.
	FrozenAfter = 5 * time.Second
	// readyWithin bounds a check of readiness.
	readyWithin = 2 * time.Second
)

// Engine names a kind of database.
type Engine string

// The engines.
const (
	SQLite     Engine = "sqlite"
	PostgreSQL Engine = "postgres"
	MySQL      Engine = "mysql" // and MariaDB
)

// Options says how to open a database.
type Options struct {
	// Connections bounds the pool. SQLite has that many readers, and one writer.
	Connections int
	// MustExist refuses a database that has no schema, instead of creating it. It also accepts a replica.
	MustExist bool
	// Migrate brings an older schema up to date, instead of refusing it.
	Migrate bool
	// LargeWrites lets a transaction write more than fits in memory, as a migration may. Commits are then slower.
	LargeWrites bool
	// Bare connects without looking at the schema or creating it, for work on the server itself.
	Bare bool
	// DurableStorage accepts a PostgreSQL server with fsync off, whose storage keeps every write by itself.
	DurableStorage bool
}

// DB is an open database.
type DB struct {
	// Created says that the database had no tables until it was opened.
	Created bool

	dialect          Dialect
	traits           Traits
	readers, writers *sql.DB
	// Work outside the cycle may take only part of the pool, so that it cannot starve orders.
	readSlots, writeSlots *semaphore.Weighted
	readiness             singleflight.Group
	// stopWatching, if set, ends the work in the background.
	stopWatching func()
}

// New takes over an engine's connections.
func New(dialect Dialect, pools Pools, opts Options) *DB {
	d := &DB{dialect: dialect, traits: dialect.Traits(), readers: pools.Readers, writers: pools.Writers}
	d.readSlots = semaphore.NewWeighted(int64(max(1, opts.Connections/2)))
	d.writeSlots = semaphore.NewWeighted(int64(max(1, d.Writers()/4)))
	return d
}

// Watch polls with check until the database is closed. It is for an engine's package, which may call it once.
func (d *DB) Watch(every time.Duration, check func(Querier) error) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(every); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				_ = d.Poll(ctx, check) // requests report an outage
			}
		}
	}()
	d.stopWatching = func() {
		cancel()
		<-stopped
	}
}

// Close closes every connection.
func (d *DB) Close() error {
	if d.stopWatching != nil {
		d.stopWatching()
	}
	return errors.Join(d.readers.Close(), d.writers.Close())
}

// Ready reports whether this release can use the database now, for writing too. Callers share one
// check, so that a flood of them takes one connection.
func (d *DB) Ready(ctx context.Context) error {
	check := d.readiness.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readyWithin)
		defer cancel()
		return nil, d.Poll(ctx, func(q Querier) error {
			if err := checkSchema(q); err != nil {
				return err
			}
			return d.dialect.Writable(q)
		})
	})
	select {
	case result := <-check:
		return result.Err
	case <-ctx.Done():
		return d.explain(ctx.Err())
	}
}

// Engine returns the kind of database.
func (d *DB) Engine() Engine { return d.traits.Engine }

// LocksWholeDatabase reports whether a transaction that may write keeps out all others, with or without row locks.
func (d *DB) LocksWholeDatabase() bool { return d.traits.LocksWholeDatabase }

// ChecksVersionsCheaply reports whether an update that checks its rows' versions costs less than locking them first.
func (d *DB) ChecksVersionsCheaply() bool { return d.traits.ChecksVersionsCheaply }

// Writers returns how many transactions can write at once.
func (d *DB) Writers() int { return d.writers.Stats().MaxOpenConnections }

// withConn runs do on one connection of the pool, once slots has room.
func (d *DB) withConn(ctx context.Context, pool *sql.DB, slots *semaphore.Weighted, do func(*sql.Conn) error) error {
	if slots != nil {
		if err := slots.Acquire(ctx, 1); err != nil {
			return d.explain(err)
		}
		defer slots.Release(1)
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", cmp.Or(d.dialect.Classify(err), ErrUnavailable), err)
	}
	defer conn.Close()
	err = d.blameFence(ctx, conn, do(conn))
	if err = d.explain(cmp.Or(d.dialect.Review(conn), err)); errors.Is(err, ErrReadOnly) {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // which is how a pool is told to drop it
	}
	return err
}
