package database

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// patience bounds waits that only a failing test uses up.
const patience = time.Minute

// The tests use the profiles table for its template alone: a text key, text and a number.
var (
	key    = db.Field{Name: "member_id", IsText: true}
	text   = db.Field{Name: "name", IsText: true}
	number = db.Field{Name: "revision"}

	inserting = &db.Template{Verb: db.Insert, Table: "profiles", Fields: []db.Field{key, text, {Name: "attributes", IsText: true}, number}}
	reading   = selecting(db.NoLock)
	locking   = selecting(db.WaitLock)
	skipping  = selecting(db.SkipLocked)
	setting   = &db.Template{Verb: db.Update, Table: "profiles", Fields: []db.Field{number}, By: []db.Field{key}}
	swapping  = &db.Template{Verb: db.Update, Table: "profiles", Fields: []db.Field{number, text}, By: []db.Field{key, number}, MustMatch: true}
	deleting  = &db.Template{Verb: db.Delete, Table: "profiles", By: []db.Field{key}}
)

func selecting(lock db.Lock) *db.Template {
	return &db.Template{Verb: db.Select, Table: "profiles", Fields: []db.Field{key, text, number}, By: []db.Field{key}, Lock: lock}
}

func texts(values ...string) db.Vector { return db.Vector{Texts: values} }
func ints(values ...int64) db.Vector   { return db.Vector{Ints: values} }

func statement(template *db.Template, values ...db.Vector) db.Statement {
	return db.Statement{Template: template, Values: values, Each: func(db.Row) error { return nil }}
}

// insert makes rows whose text is their key, and whose number is 0.
func insert(keys ...string) db.Statement {
	return statement(inserting, texts(keys...), texts(keys...), texts(make([]string, len(keys))...), ints(make([]int64, len(keys))...))
}

type entry struct {
	text   string
	number int64
}

type entries map[string]entry

func (e entries) from(template *db.Template, keys ...string) db.Statement {
	return db.Statement{Template: template, Values: []db.Vector{texts(keys...)}, Each: e.add}
}

func (e entries) add(row db.Row) error {
	e[row.Text(0)] = entry{row.Text(1), row.Int(2)}
	return nil
}

func stored(t *testing.T, d *db.DB) entries {
	t.Helper()
	all := entries{}
	must(t, d.Read(t.Context(), func(q db.Querier) error { return q.Each(all.add, "select member_id, name, revision from profiles") }))
	return all
}

func batch(t *testing.T, d *db.DB, do func(db.Batch) error) error {
	return d.Batch(t.Context(), db.BatchOptions{LockWait: db.LockWait}, do)
}

func commit(t *testing.T, d *db.DB, statements ...db.Statement) error {
	return batch(t, d, func(b db.Batch) error { return b.Commit(statements...) })
}

// holding runs do while another transaction, which then rolls back, has sent the statements.
func holding(t *testing.T, d *db.DB, do func(), statements ...db.Statement) {
	t.Helper()
	must(t, batch(t, d, func(b db.Batch) error {
		err := b.Send(statements...)
		if err == nil {
			do()
		}
		return err
	}))
}

func value(t *testing.T, d *db.DB, query string) (result string) {
	t.Helper()
	must(t, d.Read(t.Context(), func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			result = row.Text(0)
			return nil
		}, query)
	}))
	return result
}

func exec(t *testing.T, d *db.DB, statements ...string) {
	t.Helper()
	must(t, d.Read(t.Context(), func(q db.Querier) error {
		for _, statement := range statements {
			if _, err := q.Exec(statement); err != nil {
				return err
			}
		}
		return nil
	}))
}

func analyse(t *testing.T, d *db.DB, tables string) {
	t.Helper()
	if d.Engine() == db.MySQL {
		tables = "table " + tables
	}
	exec(t, d, "analyze "+tables)
}

func open(t *testing.T, location string, opts db.Options) *db.DB {
	t.Helper()
	d, err := connect.Open(t.Context(), location, opts)
	must(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

// eachServer runs the test on the engines that lock rows.
func eachServer(t *testing.T, test func(t *testing.T, location string)) {
	t.Parallel()
	for _, engine := range []db.Engine{db.PostgreSQL, db.MySQL} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, dbtest.New(t, engine))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("the error is %v, want %v", err, want)
	}
}

func wantRefused(t *testing.T, location, naming string) {
	t.Helper()
	d, err := connect.Open(t.Context(), location, db.Options{})
	if err == nil {
		d.Close()
	}
	if err == nil || !strings.Contains(err.Error(), naming) {
		t.Errorf("opening gave %v, want an error with %q", err, naming)
	}
}

func eventually(t *testing.T, try func() error) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if err := try(); err == nil || time.Since(start) > patience {
			must(t, err)
			return
		}
	}
}
