package database

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func TestSQLiteSyncsItsLogAtEveryCommit(t *testing.T) {
	must(t, dbtest.Open(t, dbtest.New(t, db.SQLite)).Write(t.Context(), func(q db.Querier) error {
		const full = 2
		n, err := q.Int("select count(*) from pragma_journal_mode, pragma_synchronous where journal_mode = 'wal' and synchronous = ?", full)
		if n != 1 {
			t.Error("the writer does not have journal_mode = wal and synchronous = full")
		}
		return err
	}))
}

func TestSQLiteKeepsItsDataFromOtherUsers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a shop+co #1 100%&.db")
	must(t, commit(t, dbtest.Open(t, path), insert("a")))
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		must(t, err)
		if info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %s", file, info.Mode())
		}
	}
}

func TestSQLiteTakesTheWriteLockAsItBegins(t *testing.T) {
	path := dbtest.New(t, db.SQLite)
	d, other := dbtest.Open(t, path), dbtest.Open(t, path)
	blocked := func() {
		wantError(t, briefly(t, other, insert("a")), db.ErrLockTimeout)
		if len(stored(t, other)) != 0 {
			t.Error("a reader sees a row that was refused")
		}
	}
	holding(t, d, blocked)
	must(t, d.Write(t.Context(), func(db.Querier) error {
		blocked()
		return nil
	}))
}

func TestSQLiteFinishesABatchWhoseContextHasEnded(t *testing.T) {
	d := dbtest.Open(t, dbtest.New(t, db.SQLite))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	must(t, d.Batch(ctx, db.BatchOptions{}, func(b db.Batch) error {
		cancel()
		return b.Commit(insert("a"))
	}))
	if len(stored(t, d)) != 1 {
		t.Error("the row is missing")
	}
}

// Two open databases lock a file just as two processes do.
func TestSQLiteWritersTakeTurns(t *testing.T) {
	t.Parallel()
	path := dbtest.New(t, db.SQLite)
	busy, other := dbtest.Open(t, path), dbtest.Open(t, path)
	ctx, stop := context.WithCancel(t.Context())
	var hog sync.WaitGroup
	defer hog.Wait()
	defer stop()
	begun := make(chan struct{}, 1)
	hog.Go(func() {
		for ctx.Err() == nil {
			_ = batch(t, busy, func(db.Batch) error {
				select {
				case begun <- struct{}{}:
				default:
				}
				time.Sleep(100 * time.Millisecond)
				return nil
			})
		}
	})
	for i := range 10 {
		<-begun
		must(t, commit(t, other, insert(strconv.Itoa(i))))
	}
}

func TestSQLiteStartsItsLogAgainUnderSteadyWritesAndReadsAndLosesNothing(t *testing.T) {
	t.Run("alone", func(t *testing.T) { checkLogStartsAgain(t, 0, 130<<20) })
	// On a busy machine a reader can outlast the writer's wait, and put off a few tries.
	t.Run("with readers", func(t *testing.T) { checkLogStartsAgain(t, 3, 200<<20) })
}

func checkLogStartsAgain(t *testing.T, readerCount int, longestLog int64) {
	const commits = 260
	path := dbtest.New(t, db.SQLite)
	d, mebibyte := dbtest.Open(t, path), strings.Repeat("x", 1<<20)
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	for range readerCount {
		readers.Go(func() {
			for ctx.Err() == nil {
				_ = d.Snapshot(ctx, func(q db.Querier) error {
					_, err := q.Int("select count(*) from stockade")
					time.Sleep(10 * time.Millisecond)
					return err
				})
			}
		})
	}
	for id := range commits {
		must(t, d.Write(t.Context(), func(q db.Querier) error {
			_, err := q.Exec("insert into outbox (id, created_at, size, events) values (?, 0, 0, ?)", id, mebibyte)
			return err
		}))
		log, err := os.Stat(path + "-wal")
		if must(t, err); log.Size() > longestLog {
			t.Fatalf("after %d commits the log has %d bytes", id, log.Size())
		}
	}
	must(t, dbtest.Open(t, path).Read(t.Context(), func(q db.Querier) error {
		whole, err := q.Int("select count(*) from outbox where events = ?", mebibyte)
		if whole != commits {
			t.Errorf("%d of %d rows are whole", whole, commits)
		}
		return err
	}))
}
