// Package db opens a database, migrates it, and hides how its engine differs from the others.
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
	"strings"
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
	// deadline bounds a transaction or a read, its wait for a connection included.
	deadline = 10 * time.Second
	// frozenAfter is how long an instance may be silent in a transaction that writes, before that is ended.
	frozenAfter = 5 * time.Second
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
	// MustExist refuses a database that has no schema or an older one, instead of migrating it.
	// It also accepts a replica.
	MustExist bool
	// Bare connects without looking at the schema or creating it, for work on the server itself.
	Bare bool
}

// DB is an open database.
type DB struct {
	dialect dialect
	pools
	// Work outside the cycle may take only part of the pool, so that it cannot starve orders.
	readSlots, writeSlots *semaphore.Weighted
	readiness             singleflight.Group
	// stopWatching, if set, ends the work in the background.
	stopWatching func()
}

// pools are the same pool, except on SQLite.
type pools struct{ readers, writers *sql.DB }

func onePool(pool *sql.DB, opts Options) pools {
	pool.SetMaxOpenConns(opts.Connections)
	pool.SetMaxIdleConns(opts.Connections)
	return pools{readers: pool, writers: pool}
}

// dialect is what differs between engines.
type dialect interface {
	engine() Engine
	// batch runs do in one transaction on conn, and rolls back unless do commits.
	batch(ctx context.Context, conn *sql.Conn, opts BatchOptions, do func(Batch) error) error
	// begin starts a plain transaction: one that writes, or a snapshot.
	begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error)
	// plain turns portable SQL into the engine's own.
	plain(query string, args []any) (string, []any)
	// element returns the SQL for a whole number in a JSON list.
	element(list, index string) string
	// classify returns which of this package's errors err is, or nil.
	classify(err error) error
	// writable fails unless the server would commit a write now.
	writable(Querier) error
	schema() schemaDialect
}

// reviewer is a dialect whose server reports some faults beside a result, and not as an error.
type reviewer interface {
	// review looks at a connection that has done its work.
	review(*sql.Conn) error
}

// Open connects to a SQLite file, or a postgres:// or mysql:// URL, and brings its schema up to date.
func Open(ctx context.Context, location string, opts Options) (*DB, error) {
	opts.Connections = cmp.Or(opts.Connections, DefaultConnections)
	if opts.Connections < 1 {
		return nil, errors.New("a database needs at least one connection")
	}
	d := &DB{
		readSlots: semaphore.NewWeighted(int64(max(1, opts.Connections/2))),
	}
	var err error
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case !isURL:
		d.dialect, d.pools, err = openSQLite(location, opts)
	case scheme == "postgres", scheme == "postgresql":
		d.dialect, d.pools, err = openPostgres(ctx, location, opts)
	case scheme == "mysql", scheme == "mariadb":
		d.dialect, d.pools, err = openMySQL(location, opts)
	default:
		err = fmt.Errorf("%s:// is not a database that Stockade knows: give a file's path, or a postgres:// or mysql:// URL", scheme)
	}
	if err != nil {
		return nil, err
	}
	d.writeSlots = semaphore.NewWeighted(int64(max(1, d.Writers()/4)))
	if opts.Bare {
		return d, nil
	}
	if err := d.migrate(ctx, opts.MustExist); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	if d.Engine() == PostgreSQL && !opts.MustExist {
		d.stopWatching = d.watchForFrozen()
	}
	return d, nil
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
			return d.dialect.writable(q)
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
func (d *DB) Engine() Engine { return d.dialect.engine() }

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
		return fmt.Errorf("%w: %w", cmp.Or(d.dialect.classify(err), ErrUnavailable), err)
	}
	defer conn.Close()
	err = do(conn)
	if r, reviews := d.dialect.(reviewer); reviews {
		err = cmp.Or(r.review(conn), err)
	}
	if err = d.explain(err); errors.Is(err, errReadOnly) {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // which is how a pool is told to drop it
	}
	return err
}
