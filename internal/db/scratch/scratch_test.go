package scratch_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/scratch"
	"github.com/stockade/stockade/internal/db/scratch/scratchtest"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// scribble migrates the database, and changes a row that the user's database has too.
func scribble(t *testing.T, location string) {
	t.Helper()
	database, err := connect.Open(t.Context(), location, db.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	err = database.Write(t.Context(), func(q db.Querier) error {
		_, err := q.Exec("update stockade set currency = 'XXX'")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestScratchIsApartAndGoneHoweverItsUseEnds(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		shop := scratchtest.NewShop(t, location)
		for _, ending := range []error{nil, errors.New("failed"), context.Canceled} {
			ctx, interrupt := context.WithCancel(t.Context())
			err := scratch.With(ctx, location, func(inside string) error {
				scribble(t, inside)
				if found := shop.Scratches(); len(found) != 1 || !strings.Contains(inside, found[0]) {
					t.Errorf("the scratch databases are %q", found)
				}
				if errors.Is(ending, context.Canceled) {
					interrupt()
				}
				return ending
			})
			interrupt()
			if !errors.Is(err, ending) {
				t.Errorf("got %v, want %v", err, ending)
			}
			shop.CheckUntouched()
		}
	})
}

func TestUsersSearchPathIsOverruled(t *testing.T) {
	location := dbtest.New(t, db.PostgreSQL)
	shop := scratchtest.NewShop(t, location)
	server, schema, _ := strings.Cut(location, "&search_path=")
	for _, own := range []string{
		"&options=-c%20search_path%3D" + schema,
		"&SEARCH_PATH=" + schema + "&Search%5FPath=" + schema,
		"&search_path=" + schema + ",public&application_name=shop",
	} {
		err := scratch.With(t.Context(), server+own, func(inside string) error {
			scribble(t, inside)
			if strings.Contains(strings.ToLower(inside), "path="+schema) {
				t.Errorf("%s has two search paths, which the driver sends in any order", inside)
			}
			return nil
		})
		if err != nil {
			t.Errorf("%s: %v", own, err)
		}
		shop.CheckUntouched()
	}
}

func TestSQLitePathIsNeverOpened(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	for _, beside := range []string{"", filepath.Join(folder, "missing.db")} {
		err := scratch.With(t.Context(), beside, func(inside string) error {
			scribble(t, inside)
			if !strings.HasPrefix(inside, folder) {
				t.Errorf("%s is not in %s", inside, folder)
			}
			return nil
		})
		if left, _ := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("beside %q: error %v, and left %v", beside, err, left)
		}
	}
}

func TestBadLocationIsRefusedWithoutItsPassword(t *testing.T) {
	port, err := daemon.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	for _, beside := range []string{
		"postgres://shop:hunter2@127.0.0.1:" + port + "/shop", "postgres://shop:hunter2@127.0.0.1:port/shop",
		"mysql://shop:hunter2@127.0.0.1:" + port + "/shop", "oracle://shop:hunter2@127.0.0.1/shop",
		filepath.Join(t.TempDir(), "missing", "shop.db"),
	} {
		err := scratch.With(t.Context(), beside, func(string) error { return nil })
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", beside, err)
		}
	}
}

func TestPoolerThatWouldReachTheUsersTablesIsRefused(t *testing.T) {
	server := dbtest.StartPostgres(t)
	shop := scratchtest.NewShop(t, server.URL)
	check := func(pooler, want string) {
		t.Helper()
		err := scratch.With(t.Context(), pooler, func(inside string) error {
			scribble(t, inside)
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "pooler") {
			t.Errorf("got %v, want %s", err, want)
		}
		shop.CheckUntouched()
	}
	check(server.StartPgBouncer(t), "unsupported startup parameter")
	check(server.StartPgBouncer(t, "ignore_startup_parameters = search_path"), `they would use "public"`)
}

func TestPlaceHasNoPassword(t *testing.T) {
	for location, want := range map[string]string{
		"data/shop.db": "data",
		"postgres://u:secret@db1:5432,db2:5432/shop":  "postgres://db1:5432,db2:5432/shop",
		"postgres://db/shop?password=se@cret":         "postgres://db/shop",
		"mysql://u:se@cret@db/shop?ssl-mode=REQUIRED": "mysql://db/shop",
		"redis://:secret@cache:6379":                  "redis://cache:6379",
	} {
		if got := scratch.Where(location); got != want {
			t.Errorf("%s is at %q, want %q", location, got, want)
		}
	}
}
