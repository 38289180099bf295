package apitest

import (
	"sync"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
)

// LockSKU locks a SKU's row as another program might, and on SQLite the whole file.
func LockSKU(tb testing.TB, database *db.DB, sku string) (unlock func()) {
	tb.Helper()
	return Lock(tb, database, "update skus set version = version where sku = ?", sku)
}

// Lock holds the locks that an update takes. The test fails unless it unlocks within a transaction's
// deadline, so a request that waits for good is noticed.
func Lock(tb testing.TB, database *db.DB, update, key string) (unlock func()) {
	tb.Helper()
	locked, release, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	go func() {
		for start := time.Now(); ; {
			held := false
			err := database.Write(tb.Context(), func(q db.Querier) error {
				_, err := q.Exec(update, key)
				if held = err == nil; held {
					close(locked)
				}
				// A database ends a transaction that is idle for long.
				for ; err == nil; _, err = q.Now() {
					select {
					case <-release:
						return nil
					case <-time.After(time.Second):
					}
				}
				return err
			})
			if held || time.Since(start) > Patience {
				ended <- err
				return
			}
		}
	}()
	select {
	case <-locked:
	case err := <-ended:
		tb.Fatalf("locking %s: %v", key, err)
	}
	return sync.OnceFunc(func() {
		close(release)
		if err := <-ended; err != nil {
			tb.Errorf("the lock on %s ended early: %v", key, err)
		}
	})
}
