package database

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// longestFolding returns the character of an identifier that takes the most bytes in a coupon's key.
func longestFolding() (longest string) {
	for r := range rune(0x20000) { // no later character has a letter case
		if c := string(r); unicode.IsLetter(r) && norm.NFC.IsNormalString(c) && len(shop.Fold(c)) > len(shop.Fold(longest)) {
			longest = c
		}
	}
	return longest
}

func TestKeysAreComparedAndOrderedByteForByte(t *testing.T) {
	keys := []string{
		"a", "A", "a ", "á", "ss", "ß", "0", "00", "1e0", "😀", "😁", `it's`, `\`, `\'`, `'); --`, `?`, `$NOW`, `%`, `{"a",b}`,
		strings.Repeat("😀", wire.MaxIdentifierChars), shop.Fold(strings.Repeat(longestFolding(), wire.MaxIdentifierChars)),
	}
	slices.Sort(keys)
	dbtest.Each(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		must(t, commit(t, d, insert(keys...)))
		var listed []string
		must(t, d.Read(t.Context(), func(q db.Querier) error {
			for _, k := range keys {
				if n, err := q.Int("select count(*) from profiles where member_id = ? and name = ?", k, k); err != nil || n != 1 {
					t.Errorf("%q matches %d rows (%v)", k, n, err)
				}
			}
			return q.Each(func(row db.Row) error {
				listed = append(listed, row.Text(0))
				return nil
			}, "select member_id from profiles order by member_id")
		}))
		if !slices.Equal(listed, keys) {
			t.Errorf("the order is %q, want %q", listed, keys)
		}
		for _, k := range keys {
			found := entries{}
			must(t, commit(t, d, found.from(locking, k)))
			if !maps.Equal(found, entries{k: {text: k}}) {
				t.Errorf("%q finds %v", k, found)
			}
		}
	})
}

func TestEachOfManyRowsGetsItsOwnValues(t *testing.T) {
	const rows = 1100 // past every size at which MySQL's statements are cut
	keys, names, numbers, want := make([]string, rows), make([]string, rows), make([]int64, rows), entries{}
	for i := range keys {
		keys[i], names[i], numbers[i] = fmt.Sprintf("k%04d", i), fmt.Sprint("name ", i), wire.MaxAmount-int64(i)
		if i%500 == 0 {
			names[i] += strings.Repeat(`'\`, 1<<20)
		}
		want[keys[i]] = entry{names[i], numbers[i]}
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		d, found := dbtest.Open(t, location), entries{}
		must(t, commit(t, d, insert(keys...)))
		must(t, commit(t, d, statement(swapping, ints(numbers...), texts(names...), texts(keys...), ints(make([]int64, rows)...))))
		must(t, commit(t, d, found.from(locking, keys...), statement(deleting, texts(keys[1:]...))))
		if !maps.Equal(found, want) {
			t.Errorf("%d rows came back, and not as they were written", len(found))
		}
		if left := stored(t, d); len(left) != 1 || left[keys[0]] != want[keys[0]] {
			t.Errorf("%d rows are left, want only the first", len(left))
		}
	})
}

func TestGuards(t *testing.T) {
	taking := &db.Template{
		Verb: db.Update, Table: "profiles", MustMatch: true,
		Fields: []db.Field{{Name: "revision", Adds: true}}, By: []db.Field{key, {Name: "revision - 1", AtLeast: true}},
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		d, both := dbtest.Open(t, location), texts("a", "b")
		must(t, commit(t, d, insert("a", "b")))
		// A row that is set to what it has counts as matched.
		must(t, commit(t, d, statement(swapping, ints(0, 0), both, both, ints(0, 0))))
		must(t, commit(t, d, statement(swapping, ints(5, 9), both, both, ints(0, 0))))
		must(t, commit(t, d, statement(taking, ints(-4, -2), both, ints(4, 2))))

		// A guard that one row misses commits nothing, and outranks what fails after it.
		wantError(t, commit(t, d, statement(swapping, ints(2, 8), both, both, ints(1, 6)), insert("c")), db.ErrConflict)
		wantError(t, commit(t, d, statement(taking, ints(-1, -1), both, ints(1, 1)), insert("c")), db.ErrConflict)
		negative := &db.Template{Verb: db.Insert, Table: "like_counts", Fields: []db.Field{{Name: "product", IsText: true}, {Name: "likes"}}}
		wantError(t, commit(t, d, statement(taking, ints(-1), texts("a"), ints(1)), statement(negative, texts("p"), ints(-1))), db.ErrConflict)
		if err := commit(t, d, insert("c"), statement(negative, texts("p"), ints(-1))); err == nil || errors.Is(err, db.ErrConflict) {
			t.Errorf("a broken CHECK gave %v", err)
		}
		wantError(t, commit(t, d, insert("c"), insert("a")), db.ErrConflict)
		holding(t, d, func() {}, insert("c"))

		if got, want := stored(t, d), (entries{"a": {"a", 1}, "b": {"b", 7}}); !maps.Equal(got, want) {
			t.Errorf("the rows are %v, want %v", got, want)
		}
	})
}

func TestASnapshotSeesNoLaterCommitAndStopsNoWriter(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		must(t, d.Snapshot(t.Context(), func(q db.Querier) error {
			for _, k := range []string{"a", "b"} {
				if n, err := q.Int("select count(*) from profiles"); err != nil || n != 0 {
					t.Errorf("the snapshot has %d rows (%v)", n, err)
				}
				must(t, commit(t, d, insert(k)))
			}
			return nil
		}))
	})
}

func TestTheClockIsUTCInMicrosecondsAndRunsInATransaction(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		fractions := false
		must(t, batch(t, dbtest.Open(t, location), func(b db.Batch) error {
			for range 5 {
				var now int64
				before := time.Now().UnixMicro()
				must(t, b.Send(db.Statement{Template: db.Clock, Each: func(row db.Row) (err error) {
					now, err = db.ReadClock(row)
					return err
				}}))
				if after := time.Now().UnixMicro(); now < before || now > after {
					t.Errorf("the clock says %d, between %d and %d", now, before, after)
				}
				fractions = fractions || now%1000 != 0
			}
			return nil
		}))
		if !fractions {
			t.Error("the clock counts whole milliseconds")
		}
	})
}

func TestANewerSchemaIsNeverWritten(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		d := dbtest.Open(t, location)
		must(t, d.Ready(t.Context()))
		migrate := func(q db.Querier) error {
			_, err := q.Exec("update stockade set schema_version = schema_version + 1, oldest_writer = oldest_writer + 1")
			return err
		}
		must(t, d.Write(t.Context(), migrate))
		wantError(t, d.Write(t.Context(), migrate), db.ErrNewerSchema)
		wantError(t, d.Ready(t.Context()), db.ErrNewerSchema)
		wantRefused(t, location, "newer release")
	})
}

func TestAnotherProgramsTableIsLeftAlone(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		_, err := open(t, location, db.Options{Bare: true}).Pool().ExecContext(t.Context(), "create table orders (id bigint)")
		must(t, err)
		wantRefused(t, location, "of their own")
		if _, err := connect.Open(t.Context(), location, db.Options{MustExist: true}); err == nil {
			t.Error("the refused start left a schema")
		}
	})
}
