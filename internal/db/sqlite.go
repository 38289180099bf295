package db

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
)

const (
	// FULL syncs the log at every commit; fullfsync makes macOS mean it.
	sqliteDurable = "pragma synchronous = full; pragma fullfsync = on"
	sqliteWriter  = sqliteDurable + "; pragma cache_size = -24000; pragma cache_spill = off; pragma journal_size_limit = 134217728"
	sqliteReader  = `pragma query_only = on`
	// sqlitePoll is short, because another process that is busy frees the write lock only briefly.
	sqlitePoll = 200 * time.Microsecond
)

// sqlite has one writer, so a transaction that may write locks the whole database.
type sqlite struct {
	turns       turns
	checkpoints checkpoints
	mu          sync.Mutex
	conns       map[*sqlite3.Conn]*sqliteConn
}

// sqliteConn is one connection with its prepared statements. It implements Batch.
type sqliteConn struct {
	*sqlite3.Conn
	prepared map[*Template]*sqlite3.Stmt
	lockWait time.Duration
}

func openSQLite(path string, opts Options) (dialect, pools, error) {
	if path == "" || path == ":memory:" {
		return nil, pools{}, errors.New("a SQLite database needs a file's path, because every commit is durable")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, pools{}, err
	}
	if err := touch(path, opts.MustExist); err != nil {
		return nil, pools{}, err
	}
	uri := sqliteURI(path)
	s := &sqlite{turns: turns{path: path + "-waiting"}, checkpoints: checkpoints{uri: uri}, conns: map[*sqlite3.Conn]*sqliteConn{}}
	var p pools
	if p.writers, err = driver.Open(uri+"&vfs="+gatheringVFS, s.connect(sqliteWriter, true), s.disconnectWriter); err != nil {
		return nil, p, err
	}
	if p.readers, err = driver.Open(uri, s.connect(sqliteReader, false), s.disconnect); err != nil {
		return nil, p, err
	}
	p.writers.SetMaxOpenConns(1)
	p.readers.SetMaxOpenConns(opts.Connections)
	p.readers.SetMaxIdleConns(opts.Connections)
	return s, p, nil
}

// sqliteURI has the log take the file's mode and owner, which this driver does only on request.
func sqliteURI(path string) string {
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

func (s *sqlite) connect(pragmas string, writer bool) func(*sqlite3.Conn) error {
	return func(raw *sqlite3.Conn) error {
		conn := &sqliteConn{Conn: raw, prepared: map[*Template]*sqlite3.Stmt{}, lockWait: LockWait}
		var waitingSince time.Time
		err := errors.Join(
			raw.BusyHandler(func(ctx context.Context, count int) bool {
				if count == 0 {
					waitingSince = time.Now()
				}
				if writer && count%askEvery == 0 {
					s.turns.ask()
				}
				time.Sleep(sqlitePoll)
				return ctx.Err() == nil && time.Since(waitingSince) < conn.lockWait
			}),
			raw.CreateFunction("now_micros", 0, sqlite3.DIRECTONLY, func(ctx sqlite3.Context, _ ...sqlite3.Value) {
				ctx.ResultInt64(time.Now().UnixMicro())
			}),
			raw.Exec(pragmas),
		)
		if err == nil && writer {
			raw.WALHook(func(_ *sqlite3.Conn, schema string, logPages int) error {
				defer s.turns.withdraw()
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
	for start := time.Now(); ; time.Sleep(sqlitePoll) {
		if err := conn.Exec("pragma journal_mode = wal"); !errors.Is(err, sqlite3.BUSY) || time.Since(start) > LockWait {
			return err
		}
	}
}

func (s *sqlite) disconnectWriter(raw *sqlite3.Conn) error {
	s.checkpoints.wait()
	return s.disconnect(raw)
}

func (s *sqlite) disconnect(raw *sqlite3.Conn) error {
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

func (*sqlite) engine() Engine { return SQLite }

func (*sqlite) plain(query string, args []any) (string, []any) {
	return strings.ReplaceAll(query, "$NOW", "now_micros()"), args
}

func (*sqlite) element(list, index string) string { return "(" + list + " ->> (" + index + "))" }

func (s *sqlite) begin(ctx context.Context, conn *sql.Conn, write bool) (*sql.Tx, error) {
	if write {
		s.turns.giveWay()
		defer s.turns.withdraw()
	}
	// The driver begins with IMMEDIATE unless the transaction is read-only.
	return conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: !write})
}

func (*sqlite) writable(Querier) error { return nil }

func (*sqlite) schema() schemaDialect {
	return schemaDialect{
		exists: "select count(*) from sqlite_schema where type = 'table' and name = 'stockade'",
		render: strings.NewReplacer(
			"$ID", "text", "$WORD", "text", "$NAME", "text", "$TEXT", "text", "$INT", "integer", "$FLAG", "integer",
			"$SERIAL", "integer primary key autoincrement",
			"$BY_ID", "strict", "$BY_KEY", "strict, without rowid", "$HOT", "strict, without rowid",
		).Replace,
	}
}

func (*sqlite) classify(err error) error {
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
		return ErrConflict
	case is(sqlite3.BUSY, sqlite3.LOCKED):
		return ErrLockTimeout
	case is(sqlite3.FULL, sqlite3.IOERR, sqlite3.READONLY, sqlite3.CANTOPEN, sqlite3.INTERRUPT, sqlite3.NOMEM, sqlite3.PROTOCOL):
		return ErrUnavailable
	}
	return nil
}

// batch ignores the context: only the wait to begin can be long, and an interrupted commit would be unknown.
func (s *sqlite) batch(_ context.Context, pooled *sql.Conn, opts BatchOptions, do func(Batch) error) error {
	return withSQLite(pooled, func(raw *sqlite3.Conn) (err error) {
		s.mu.Lock()
		conn := s.conns[raw]
		s.mu.Unlock()

		conn.lockWait = opts.LockWait
		defer func() {
			conn.lockWait = LockWait
			if !conn.GetAutocommit() {
				err = errors.Join(err, conn.Exec("rollback"))
			}
		}()
		if opts.ReadOnly {
			err = conn.Exec("begin")
		} else {
			s.turns.giveWay()
			err = conn.Exec("begin immediate")
			s.turns.withdraw()
		}
		if err != nil {
			return err
		}
		return do(conn)
	})
}

func withSQLite(pooled *sql.Conn, do func(*sqlite3.Conn) error) error {
	return pooled.Raw(func(driverConn any) error {
		raw, ok := driverConn.(driver.Conn)
		if !ok {
			return fmt.Errorf("unexpected SQLite connection %T", driverConn)
		}
		return do(raw.Raw())
	})
}
