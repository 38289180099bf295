package database

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func briefly(t *testing.T, d *db.DB, statements ...db.Statement) error {
	return d.Batch(t.Context(), db.BatchOptions{LockWait: 25 * time.Millisecond}, func(b db.Batch) error { return b.Commit(statements...) })
}

// awaitLocked returns once another transaction has locked the row.
func awaitLocked(t *testing.T, d *db.DB, k string) {
	t.Helper()
	eventually(t, func() error {
		free := entries{}
		if err := commit(t, d, free.from(skipping, k)); err != nil || len(free) == 0 {
			return err
		}
		return fmt.Errorf("%s is not locked", k)
	})
}

func TestALockedRowHoldsUpNoOtherRow(t *testing.T) {
	keysOnly := &db.Template{Verb: db.Select, Table: "profiles", Fields: []db.Field{key}, By: []db.Field{key}, Lock: db.WaitLock}
	eachServer(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		must(t, commit(t, d, insert("d")))
		// With nearly all of a table asked for, a planner would rather scan it.
		for _, size := range []int{1, 2, 6, 40, 600} {
			others := make([]string, size)
			for i := range others {
				others[i] = fmt.Sprintf("%c%03d", "ce"[2*i/size], i)
			}
			must(t, commit(t, d, insert(others...)))
			analyse(t, d, "profiles")
			keys, zeros, free := texts(others...), ints(make([]int64, size)...), entries{}
			holding(t, d, func() {
				for name, s := range map[string]db.Statement{
					"skip":      free.from(skipping, slices.Sorted(slices.Values(append(others, "d")))...),
					"lock":      statement(locking, keys),
					"lock keys": statement(keysOnly, keys),
					"lock gaps": statement(locking, texts("cc", "dd")),
					"update":    statement(setting, zeros, keys),
					"guard":     statement(swapping, zeros, keys, keys, zeros),
					"fill gaps": insert("cc", "dd"),
				} {
					if err := batch(t, d, func(b db.Batch) error { return b.Send(s) }); err != nil {
						t.Errorf("%s, with %d other rows: %v", name, size, err)
					}
				}
				must(t, commit(t, d, statement(deleting, keys)))
			}, statement(locking, texts("cc", "d", "dd")))
			if _, taken := free["d"]; taken || len(free) != size {
				t.Errorf("%d of %d rows were found free", len(free), size)
			}
		}
	})
}

func TestRowsAreLockedInKeyOrderAndLaterStatementsSeeTheLastOwner(t *testing.T) {
	eachServer(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		must(t, commit(t, d, insert("c"), insert("b"), insert("a")))
		waited, seen := make(chan error, 1), entries{}
		var now, released int64
		must(t, batch(t, d, func(owner db.Batch) error {
			must(t, owner.Send(statement(locking, texts("b"))))
			go func() {
				waited <- commit(t, d, statement(reading, texts("a")), statement(locking, texts("a", "b", "c")), seen.from(reading, "new"),
					db.Statement{Template: db.Clock, Each: func(row db.Row) (err error) {
						now, err = db.ReadClock(row)
						return err
					}})
			}()
			awaitLocked(t, d, "a")
			must(t, owner.Send(statement(locking, texts("c"))))
			released = time.Now().UnixMicro()
			return owner.Commit(insert("new"))
		}))
		must(t, <-waited)
		if len(seen) != 1 || now < released {
			t.Errorf("after its wait, the transaction saw %v at %d, want the new row after %d", seen, now, released)
		}
	})
}

func TestALockTimeoutUndoesTheWholeTransaction(t *testing.T) {
	eachServer(t, func(t *testing.T, location string) {
		d, waiter := dbtest.Open(t, location), open(t, location, db.Options{Connections: 1})
		must(t, commit(t, d, insert("a")))
		holding(t, d, func() {
			for _, blocked := range []db.Statement{
				statement(locking, texts("a")), statement(swapping, ints(1), texts("a"), texts("a"), ints(0)),
			} {
				// InnoDB's own limit would take a whole second every time.
				eventually(t, func() error {
					start := time.Now()
					wantError(t, briefly(t, waiter, insert("undone"), blocked), db.ErrLockTimeout)
					if took := time.Since(start); took >= time.Second {
						return fmt.Errorf("a wait of 25 ms took %s", took)
					}
					return nil
				})
			}
		}, statement(locking, texts("a")))
		holding(t, d, func() { wantError(t, briefly(t, waiter, insert("undone"), insert("z")), db.ErrLockTimeout) }, insert("z"))
		must(t, commit(t, waiter, insert("b")))
		if got := stored(t, d); len(got) != 2 {
			t.Errorf("the rows are %v, want a and b", got)
		}
	})
}

func TestALateInsertLosesWithoutWaitingForTheRow(t *testing.T) {
	eachServer(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		contested, late := *inserting, insert("a")
		contested.Contested, late.Template = []db.Field{key}, &contested
		must(t, commit(t, d, late))
		holding(t, d, func() { wantError(t, commit(t, d, late), db.ErrConflict) }, statement(locking, texts("a")))
	})
}

func TestADeadlockIsNamed(t *testing.T) {
	eachServer(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		must(t, commit(t, d, insert("a", "b")))
		other := make(chan error, 1)
		err := batch(t, d, func(b db.Batch) error {
			must(t, b.Send(statement(locking, texts("b"))))
			go func() { other <- commit(t, d, statement(locking, texts("a", "b"))) }()
			awaitLocked(t, d, "a")
			return b.Commit(statement(locking, texts("a")))
		})
		wantError(t, errors.Join(err, <-other), db.ErrDeadlock)
	})
}

// The other ways to freeze are tested on the real binary, in test/cluster.
func TestATransactionWithResultsUnreadIsEnded(t *testing.T) {
	eachServer(t, func(t *testing.T, location string) {
		d, freezer := dbtest.Open(t, location), dbtest.StartFreezer(t, location, dbtest.WhileReading, "freeze here")
		must(t, commit(t, d, insert("a", "big"), statement(swapping, ints(0), texts(strings.Repeat("freeze here", 200_000)), texts("big"), ints(0))))
		round := []db.Statement{statement(locking, texts("a"))}
		for range 16 { // more than the sockets hold
			round = append(round, statement(reading, texts("big")))
		}
		frozen := open(t, freezer.URL, db.Options{MustExist: true})
		go commit(t, frozen, round...) //nolint:errcheck // it never hears back
		<-freezer.Frozen
		start := time.Now()
		wantError(t, briefly(t, d, round[0]), db.ErrLockTimeout)
		eventually(t, func() error { return briefly(t, d, round[0]) })
		t.Logf("ended after %s", time.Since(start))
		if took := time.Since(start); took > 25*time.Second { // MySQL's own defaults end it after 30 or 60 s
			t.Errorf("the transaction was ended after %s", took)
		}
	})
}
