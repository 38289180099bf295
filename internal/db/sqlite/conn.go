package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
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
	// openLog is the smallest read, at which SQLite opens or creates the files beside the database.
	openLog = "pragma schema_version"
	// pollEvery is short, because another process that is busy frees the write lock only briefly.
	pollEvery = 200 * time.Microsecond
)

// connection is one connection with its prepared statements. It implements Batch.
type connection struct {
	*sqlite3.Conn
	prepared map[*db.Template]*sqlite3.Stmt
	writes   bool
	lockWait time.Duration
}

// storage is what a test of power cuts replaces.
type storage struct {
	// vfs names the files' VFS, and writerVFS the one that gathers writes on top of it.
	vfs, writerVFS string
	// checkpointFrom is the log's length, in database pages, at which a checkpoint begins.
	checkpointFrom int
}

// systemStorage has a log of 64 MiB, which lets a checkpoint write a busy database page once for many commits.
var systemStorage = storage{vfs: "os", writerVFS: registerGathering("os"), checkpointFrom: 16_000}

// Open opens the file, which it creates unless it must exist.
func Open(path string, opts db.Options) (*db.DB, error) {
	s, pools, err := systemStorage.open(path, opts)
	if err != nil {
		return nil, err
	}
	return db.New(s, pools, opts), nil
}

func (on storage) open(path string, opts db.Options) (s *dialect, p db.Pools, err error) {
	f, err := findFiles(path, opts.MustExist)
	if err != nil {
		return nil, p, err
	}
	s = &dialect{waiting: waitingFile{database: f.path}, conns: map[*sqlite3.Conn]*connection{}}
	if s.identity, err = newIdentity(f); err != nil {
		return nil, p, err
	}
	uri := f.uri() + "&vfs="
	s.checkpoints = checkpoints{uri: uri + on.vfs, from: on.checkpointFrom, identity: s.identity}
	if s.writerPragmas = writerPragmas; opts.LargeWrites {
		on.writerVFS, s.writerPragmas = on.vfs, writerPragmas+"; pragma cache_spill = on"
	}
	if p.Writers, err = driver.Open(uri+on.writerVFS, s.connectWriter, s.disconnectWriter); err != nil {
		return nil, p, err
	}
	if p.Readers, err = driver.Open(uri+on.vfs, s.connectReader, s.disconnect); err != nil {
		return nil, p, err
	}
	p.Writers.SetMaxOpenConns(1)
	p.Readers.SetMaxOpenConns(opts.Connections)
	p.Readers.SetMaxIdleConns(opts.Connections)
	return s, p, nil
}

func (s *dialect) connectReader(raw *sqlite3.Conn) error {
	return s.connect(&connection{Conn: raw}, func() error { return raw.Exec(readerPragmas + "; " + openLog) })
}

func (s *dialect) connectWriter(raw *sqlite3.Conn) error {
	if err := s.identity.unwritable; err != nil {
		return err
	}
	conn := &connection{Conn: raw, writes: true}
	return s.connect(conn, func() error {
		if err := raw.Exec(s.writerPragmas); err != nil {
			return err
		}
		raw.WALHook(func(_ *sqlite3.Conn, schema string, logPages int) error {
			defer s.waiting.withdraw()
			return s.checkpoints.afterCommit(conn, schema, logPages)
		})
		if err := useWAL(raw); err != nil {
			return err
		}
		return s.identity.writerConnected()
	})
}

func (s *dialect) connect(conn *connection, setUp func() error) error {
	// Nothing has been read yet, so a file that has taken the database's place is left alone.
	if err := s.identity.check(true); err != nil {
		return err
	}
	conn.prepared, conn.lockWait = map[*db.Template]*sqlite3.Stmt{}, db.LockWait
	var waitingSince time.Time
	err := errors.Join(
		conn.BusyHandler(func(ctx context.Context, count int) bool {
			if count == 0 {
				waitingSince = time.Now()
			}
			if conn.writes && count%askEvery == 0 {
				s.waiting.ask()
			}
			time.Sleep(pollEvery)
			return ctx.Err() == nil && time.Since(waitingSince) < conn.lockWait
		}),
		conn.CreateFunction("now_micros", 0, sqlite3.DIRECTONLY, func(ctx sqlite3.Context, _ ...sqlite3.Value) {
			ctx.ResultInt64(time.Now().UnixMicro())
		}),
		setUp(),
	)
	matchOwner(s.identity.path, indexSuffix) // which the driver does only for the log
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns[conn.Conn] = conn
	return nil
}

// useWAL retries by itself, because SQLite does not call the busy handler when two processes switch at once.
func useWAL(conn *sqlite3.Conn) error {
	for start := time.Now(); ; time.Sleep(pollEvery) {
		if err := conn.Exec("pragma journal_mode = wal; " + openLog); !errors.Is(err, sqlite3.BUSY) || time.Since(start) > db.LockWait {
			return err
		}
	}
}

func (s *dialect) disconnectWriter(raw *sqlite3.Conn) error {
	s.checkpoints.wait()
	s.identity.writerDisconnects()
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

func (s *dialect) connection(raw *sqlite3.Conn) *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conns[raw]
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
