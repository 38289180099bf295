package migrate_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stockade/stockade/internal/db/migrate"
)

func TestAFaultyMigrationIsRefusedBeforeItRuns(t *testing.T) {
	const fine = "alter table t add column c $INT;\n"
	second := migrate.Schema{OldestWriter: 1}
	for name, c := range map[string]struct {
		file, sql string
		schema    migrate.Schema
		naming    string
	}{
		"no last semicolon":   {"0002/a.sql", fine + "alter table t add column d $INT -- lost;\n", second, `0002/a.sql: "alter table t add column d $INT" does not end`},
		"two on one line":     {"0002/a.sql", "delete from t; delete from u;", second, "does not end its line"},
		"only a comment":      {"0002/a.sql", "-- later\n", second, "no statement"},
		"a skipped version":   {"0003/a.sql", fine, second, "0002 is missing"},
		"an empty version":    {"0002/a.txt", fine, second, "has no SQL"},
		"an unknown form":     {"0002/a.sql", "drop index i;", second, "drop index NAME on TABLE"},
		"no oldest writer":    {"0002/a.sql", fine, migrate.Schema{}, "from 1 to 2"},
		"a writer to come":    {"0002/a.sql", fine, migrate.Schema{OldestWriter: 3}, "from 1 to 2"},
		"a table not locked":  {"0002/a.sql", "alter table t rename to u;", migrate.Schema{OldestWriter: 2, LockOrder: []string{"u"}}, "LockOrder lacks the table t"},
		"half a backfill":     {"0002/a.sql", fine, migrate.Schema{OldestWriter: 1, Steps: []migrate.Step{migrate.Backfill{Name: "n"}}}, "needs Name, Table"},
		"a func without code": {"0002/a.sql", fine, migrate.Schema{OldestWriter: 1, Steps: []migrate.Step{migrate.Func{Name: "n"}}}, "needs Name and Run"},
	} {
		files := fstest.MapFS{"0001/a.sql": {Data: []byte("create table t (id $INT);")}, c.file: {Data: []byte(c.sql)}}
		if _, err := migrate.Load(files, migrate.Schema{OldestWriter: 1}, c.schema); err == nil || !strings.Contains(err.Error(), c.naming) {
			t.Errorf("%s: got %v, want an error with %q", name, err, c.naming)
		}
	}
}

func TestAFolderWithoutItsSchemaIsRefused(t *testing.T) {
	table := &fstest.MapFile{Data: []byte("create table t (id $INT);")}
	for _, stray := range []string{"0002/a.sql", "1/a.sql"} {
		if _, err := migrate.Load(fstest.MapFS{"0001/a.sql": table, stray: table}, migrate.Schema{OldestWriter: 1}); err == nil || !strings.Contains(err.Error(), stray) {
			t.Errorf("got %v, want an error that names %s", err, stray)
		}
	}
}
