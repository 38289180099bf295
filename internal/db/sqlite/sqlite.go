// Package sqlite keeps the database in one file, with SQLite in this process.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"

	"github.com/stockade/stockade/internal/db"
)

const (
	// FULL syncs the log at every commit; fullfsync makes macOS mean it.
	durablePragmas = "pragma synchronous = full; pragma fullfsync = on"
	writerPragmas  = durablePragmas + "; pragma cache_size = -24000; pragma cache_spill = off; pragma journal_size_limit = 134217728"
	readerPragmas  = `pragma query_only = on`
	// pollEvery is short, because another process that is busy frees the write lock only briefly.
	pollEvery = 200 * time.Microsecond
)

// dialect has one writer, so a transaction that may write locks the whole database.
type dialect struct {
	db.StandardDeleter
	waiting     waitingFile
	checkpoints checkpoints
	mu          sync.Mutex
	conns       map[*sqlite3.Conn]*connection
}

// connection is one connection with its prepared statements. It implements Batch.
type connection struct {
	*sqlite3.Conn
	prepared map[*db.Template]*sqlite3.Stmt
	lockWait time.Duration
}

// Open opens the file, which it creates unless it must exist.
func Open(ctx context.Context, path string, opts db.Options) (*db.DB, error) {
	s, pools, err := openPools(path, opts)
	if err != nil {
		return nil, err
	}
	return db.New(ctx, s, pools, opts)
}

func openPools(path string, opts db.Options) (*dialect, db.Pools, error) {
	if path == "" || path == ":memory:" {
		return nil, db.Pools{}, errors.New("a SQLite database needs a file's path, because every commit is durable")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, db.Pools{}, err
	}
	if err := touch(path, opts.MustExist); err != nil {
		return nil, db.Pools{}, err
	}
	uri := fileURI(path)
	s := &dialect{waiting: waitingFile{path: path + "-waiting"}, checkpoints: checkpoints{uri: uri}, conns: map[*sqlite3.Conn]*connection{}}
	var p db.Pools
	if p.Writers, err = driver.Open(uri+"&vfs="+gatheringVFS, s.connect(writerPragmas, true), s.disconnectWriter); err != nil {
		return nil, p, err
	}
	if p.Readers, err = driver.Open(uri, s.connect(readerPragmas, false), s.disconnect); err != nil {
		return nil, p, err
	}
	p.Writers.SetMaxOpenConns(1)
	p.Readers.SetMaxOpenConns(opts.Connections)
	p.Readers.SetMaxIdleConns(opts.Connections)
	return s, p, nil
}

// fileURI has the log take the file's mode and owner, which this driver does only on request.
func fileURI(path string) string {
	path = filepath.ToSlash(path)
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?modeof=" + strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
}

// touch creates the file for its owner alone, as it holds customers' data.
func touch(path string, mustExist bool) error {
	if _, err := os.Stat(path); err == nil || mustExist {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func (s *dialect) connect(pragmas string, writer bool) func(*sqlite3.Conn) error {
	return func(raw *sqlite3.Conn) error {
		conn := &connection{Conn: raw, prepared: map[*db.Template]*sqlite3.Stmt{}, lockWait: db.LockWait}
		var waitingSince time.Time
		err := errors.Join(
			raw.BusyHandler(func(ctx context.Context, count int) bool {
				if count == 0 {
					waitingSince = time.Now()
				}
				if writer && count%askEvery == 0 {
					s.waiting.ask()
				}
				time.Sleep(pollEvery)
				return ctx.Err() == nil && time.Since(waitingSince) < conn.lockWait
			}),
			raw.CreateFunction("now_micros", 0, sqlite3.DIRECTONLY, func(ctx sqlite3.Context, _ ...sqlite3.Value) {
				ctx.ResultInt64(time.Now().UnixMicro())
			}),
			raw.Exec(pragmas),
		)
		if err == nil && writer {
			raw.WALHook(func(_ *sqlite3.Conn, schema string, logPages int) error {
				defer s.waiting.withdraw()
				return s.checkpoints.afterCommit(conn, schema, logPages)
			})
			err = useWAL(raw)
		}
		if err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.conns[raw] = conn
		return nil
	}
}

// useWAL retries by itself, because SQLite does not call the busy handler when two processes switch at once.
func useWAL(conn *sqlite3.Conn) error {
	for start := time.Now(); ; time.Sleep(pollEvery) {
		if err := conn.Exec("pragma journal_mode = wal"); !errors.Is(err, sqlite3.BUSY) || time.Since(start) > db.LockWait {
			return err
		}
	}
}

func (s *dialect) disconnectWriter(raw *sqlite3.Conn) error {
	s.checkpoints.wait()
	return s.disconnect(raw)
}

func (s *dialect) disconnect(raw *sqlite3.Conn) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	if conn := s.conns[raw]; conn != nil {
		for _, stmt := range conn.prepared {
			errs = append(errs, stmt.Close())
		}
	}
	delete(s.conns, raw)
	return errors.Join(errs...)
}

func (*dialect) Traits() db.Traits {
	return db.Traits{Engine: db.SQLite, LocksWholeDatabase: true, ChecksVersionsCheaply: true}
}

func (*dialect) Plain(query string, args []any) (string, []any) {
	return strings.ReplaceAll(query, "$NOW", "now_micros()"), args
}

func (*dialect) Element(list, index string) string { return "(" + list + " ->> (" + index + "))" }

func (s *dialect) Begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	if write {
		s.waiting.giveWay()
		defer s.waiting.withdraw()
	}
	// The driver begins with IMMEDIATE unless the transaction is read-only.
	return conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: !write})
}

func (*dialect) Review(*sql.Conn) error { return nil }

func (*dialect) Writable(db.Querier) error { return nil }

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
	return withRaw(pooled, func(raw *sqlite3.Conn) (err error) {
		s.mu.Lock()
		conn := s.conns[raw]
		s.mu.Unlock()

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
			s.waiting.withdraw()
		}
		if err != nil {
			return err
		}
		return do(conn)
	})
}

func withRaw(pooled *sql.Conn, do func(*sqlite3.Conn) error) error {
	return pooled.Raw(func(driverConn any) error {
		raw, ok := driverConn.(driver.Conn)
		if !ok {
			return fmt.Errorf("unexpected SQLite connection %T", driverConn)
		}
		return do(raw.Raw())
	})
}
