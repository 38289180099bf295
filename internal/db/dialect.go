package db

import (
	"context"
	"database/sql"
)

// Dialect is what differs between engines.
type Dialect interface {
	Traits() Traits
	Schema() SchemaDialect

	// Batch runs do in one transaction on conn, and rolls back unless do commits.
	Batch(ctx context.Context, conn *sql.Conn, opts BatchOptions, do func(Batch) error) error
	// Begin starts a plain transaction: one that writes, or a snapshot.
	Begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error)

	// Plain turns portable SQL into the engine's own.
	Plain(query string, args []any) (string, []any)
	Deleter

	// Classify returns which of this package's errors err is, or nil.
	Classify(err error) error
	// Review looks at a connection that has done its work, for a fault that came with no error.
	Review(*sql.Conn) error
	// Writable fails unless the database would commit a write now.
	Writable(Querier) error
}

// Traits are the facts about an engine that DB's methods of the same names give.
type Traits struct {
	Engine                Engine
	LocksWholeDatabase    bool
	ChecksVersionsCheaply bool
}

// Pools are an engine's connections.
type Pools struct{ Readers, Writers *sql.DB }

// OnePool is for an engine on which any connection may write.
func OnePool(pool *sql.DB, opts Options) Pools {
	pool.SetMaxOpenConns(opts.Connections)
	pool.SetMaxIdleConns(opts.Connections)
	return Pools{Readers: pool, Writers: pool}
}
