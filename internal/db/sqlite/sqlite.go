// Package sqlite keeps the database in one file, with SQLite in this process.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"

	"github.com/stockade/stockade/internal/db"
)

// dialect has one writer, so a transaction that may write locks the whole database.
type dialect struct {
	db.StandardDeleter
	identity      *identity
	waiting       waitingFile
	checkpoints   checkpoints
	writerPragmas string
	mu            sync.Mutex
	conns         map[*sqlite3.Conn]*connection
}

func (*dialect) Traits() db.Traits {
	return db.Traits{Engine: db.SQLite, LocksWholeDatabase: true, ChecksVersionsCheaply: true}
}

func (*dialect) Plain(query string, args []any) (string, []any) {
	return strings.ReplaceAll(query, "$NOW", "now_micros()"), args
}

func (s *dialect) Begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	if err := s.identity.checkIfLost(); err != nil {
		return nil, err
	}
	if write {
		s.waiting.giveWay()
		defer s.waiting.withdraw()
	}
	// The driver begins with IMMEDIATE unless the transaction is read-only.
	return conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: !write})
}

// Review comes after the commit, so that nothing is acknowledged that went into a lost file.
func (s *dialect) Review(pooled *sql.Conn) error {
	writes := true
	_ = withRaw(pooled, func(raw *sqlite3.Conn) error { // a connection that is gone gets the full check
		writes = s.connection(raw).writes
		return nil
	})
	return s.identity.check(writes)
}

func (s *dialect) Writable(db.Querier) error { return s.identity.check(true) }

func (*dialect) Classify(err error) error {
	is := func(codes ...error) bool {
		for _, code := range codes {
			if errors.Is(err, code) {
				return true
			}
		}
		return false
	}
	switch {
	case is(sqlite3.CONSTRAINT_PRIMARYKEY, sqlite3.CONSTRAINT_UNIQUE):
		return db.ErrConflict
	case is(sqlite3.BUSY, sqlite3.LOCKED):
		return db.ErrLockTimeout
	case is(sqlite3.FULL, sqlite3.IOERR, sqlite3.READONLY, sqlite3.CANTOPEN, sqlite3.INTERRUPT, sqlite3.NOMEM, sqlite3.PROTOCOL):
		return db.ErrUnavailable
	}
	return nil
}

// Batch ignores the context: only the wait to begin can be long, and an interrupted commit would be unknown.
func (s *dialect) Batch(_ context.Context, pooled *sql.Conn, opts db.BatchOptions, do func(db.Batch) error) error {
	if err := s.identity.checkIfLost(); err != nil {
		return err
	}
	return withRaw(pooled, func(raw *sqlite3.Conn) (err error) {
		conn := s.connection(raw)
		conn.lockWait = opts.LockWait
		defer func() {
			conn.lockWait = db.LockWait
			if !conn.GetAutocommit() {
				err = errors.Join(err, conn.Exec("rollback"))
			}
		}()
		if opts.ReadOnly {
			err = conn.Exec("begin")
		} else {
			s.waiting.giveWay()
			err = conn.Exec("begin immediate")
			if s.waiting.withdraw(); err == nil {
				err = conn.Send(checkFence)
			}
		}
		if err != nil {
			return err
		}
		return do(conn)
	})
}
