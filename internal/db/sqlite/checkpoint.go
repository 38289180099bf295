package sqlite

import (
	"errors"
	"log/slog"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

const (
	// copyRounds each copy what came during the one before, and so leave less and less to the writer.
	copyRounds = 3
	// readersWait is how long the writer waits for the readers of the log to end.
	readersWait = 100 * time.Millisecond
)

// checkpoints copies the log into the database beside the writer, instead of in one of its commits.
// The log can start again only once it is all copied, so the writer copies the little that came since.
type checkpoints struct {
	uri      string
	identity *identity
	// from is the log's length at which a copy begins, and how far the writer gets ahead of one before it waits.
	from int
	// copied is nil unless a copy has begun. Only the writer's connection uses it.
	copied chan struct{}
	// began is the log's length when the last copy began, or 0 once the log has started again.
	began int
}

// afterCommit reports no error, because the commit stands. The next one tries again.
func (c *checkpoints) afterCommit(writer *connection, schema string, logPages int) error {
	if logPages < c.began {
		c.began = 0
	}
	switch {
	case c.copied != nil && (logPages >= c.began+c.from || isClosed(c.copied)):
		c.wait()
		// The log starts again only when nobody reads from it. A reader from before the copy is too slow to wait for.
		if _, copied, _ := writer.WALCheckpoint(schema, sqlite3.CHECKPOINT_PASSIVE); copied >= c.began {
			defer func(usual time.Duration) { writer.lockWait = usual }(writer.lockWait)
			writer.lockWait = readersWait
			_, _, _ = writer.WALCheckpoint(schema, sqlite3.CHECKPOINT_RESTART)
		}
	case c.copied == nil && logPages >= max(c.from, c.began+c.from/4): // spaces the tries that a long reader keeps from the log's end
		c.copied, c.began = make(chan struct{}), logPages
		go func(copied chan<- struct{}) {
			defer close(copied)
			if err := c.copyLog(); err != nil && !errors.Is(err, sqlite3.BUSY) {
				slog.Warn("cannot copy SQLite's log into the database", "error", err)
			}
		}(c.copied)
	}
	return nil
}

func (c *checkpoints) wait() {
	if c.copied != nil {
		<-c.copied
		c.copied = nil
	}
}

func (c *checkpoints) copyLog() (err error) {
	conn, err := sqlite3.Open(c.uri)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	if err := c.identity.check(true); err != nil {
		return err
	}
	if err := conn.Exec(durablePragmas); err != nil {
		return err
	}
	for round := 0; round < copyRounds && err == nil; round++ {
		err = copyOnce(conn)
	}
	return err
}

func copyOnce(conn *sqlite3.Conn) error {
	if err := conn.Exec("pragma wal_checkpoint(passive)"); err != nil {
		return err
	}
	// SQLite syncs only after a checkpoint that reaches the log's end, which would leave that to the writer.
	file, err := conn.FileControl("main", sqlite3.FCNTL_FILE_POINTER)
	if database, ok := file.(vfs.File); ok {
		return database.Sync(vfs.SYNC_NORMAL)
	}
	return err
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
