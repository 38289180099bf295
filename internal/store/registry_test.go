package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/shop"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// Instances of two releases may share a database, and would deadlock if their orders differed.
func TestReleasedTablesKeepTheirLockOrder(t *testing.T) {
	released := []string{"sagas", "orders", "wallets", "coupons", "skus", "products", "locations", "claims", "claim_counts", "purchase_counts"}
	var names []string
	for _, e := range registry {
		if slices.Contains(released, e.name) {
			names = append(names, e.name)
		}
	}
	if !slices.Equal(names, released) {
		t.Errorf("the lock order is %v, want %v", names, released)
	}
	if last := registry[len(registry)-1]; last != usedKeys.entry {
		t.Errorf("%s is written after the idempotency keys", last.name)
	}
}

func TestLockableTablesHaveRanksOfTheirOwn(t *testing.T) {
	taken := map[int]string{}
	for _, e := range registry {
		if _, isLockable := e.newPart().(lockablePart); !isLockable {
			continue
		}
		if other, isTaken := taken[e.rank]; isTaken {
			t.Errorf("%s and %s both have the rank %d", other, e.name, e.rank)
		}
		taken[e.rank] = e.name
	}
}

func TestSQLiteFindsDeadlinesInTheOrderOfAnIndex(t *testing.T) {
	t.Parallel()
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	for _, e := range registry {
		if e.due == nil || e == sagas.entry { // only the orders under way have sagas
			continue
		}
		for _, query := range []string{"select " + e.due.earliest, e.due.next} {
			var plan string
			must(t, database.Read(t.Context(), func(q db.Querier) error {
				return q.Each(func(row db.Row) error {
					plan += row.Text(3) + "\n"
					return nil
				}, "explain query plan "+query, slices.Repeat([]any{1}, strings.Count(query, "?"))...)
			}))
			if !strings.Contains(plan, "INDEX") || strings.Contains(plan, "TEMP B-TREE") {
				t.Errorf("the plan of %s is\n%s", query, plan)
			}
		}
	}
}

// A field that no column stores comes back empty, and fails this.
func TestEveryTableStoresEveryFieldOfItsRows(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database, tested := dbtest.Open(t, location), 0
		for _, e := range registry {
			if p, hasTable := e.newPart().(interface{ roundTrip(*testing.T, *db.DB) }); hasTable {
				t.Run(e.name, func(t *testing.T) { p.roundTrip(t, database) })
				tested++
			}
		}
		if tested == 0 {
			t.Error("no table was tested")
		}
	})
}

func (l *rows[K, R]) roundTrip(t *testing.T, database *db.DB) { roundTrip(t, database, l.table) }
func (p *newEntries[E]) roundTrip(t *testing.T, database *db.DB) {
	roundTrip(t, database, p.history.Table)
}

func roundTrip[K comparable, R any](t *testing.T, database *db.DB, table *Table[K, R]) {
	dropChecks(t, database, table.name, table.key.columns.Names())
	var serial int64
	made, changed := new(R), new(R)
	fillFields(t, reflect.ValueOf(made).Elem(), &serial)
	fillFields(t, reflect.ValueOf(changed).Elem(), &serial)
	key := *table.key.of(made)
	*table.key.of(changed) = key
	var head historyHead
	if table.hasHistory {
		head = historyHead{lastSegment: 8, segments: 3}
	}

	read := db.Statement{Template: &db.Template{Verb: db.Select, Table: table.name, Fields: table.read.Fields}}
	if table.key.vectors != nil { // a table that is never loaded needs none
		read = db.Statement{Template: table.read, Values: table.key.vectors([]K{key})}
	}
	store := func(write func(*writes)) (row *R) {
		w := &writes{}
		write(w)
		statements, err := w.statements()
		must(t, err)
		must(t, database.Batch(t.Context(), db.BatchOptions{LockWait: db.LockWait}, func(batch db.Batch) error { return batch.Commit(statements...) }))
		must(t, database.Batch(t.Context(), db.BatchOptions{LockWait: db.LockWait}, func(batch db.Batch) error {
			return batch.Send(db.Statement{Template: read.Template, Values: read.Values, Each: func(from db.Row) (err error) {
				var gotHead historyHead
				if row, gotHead, err = table.decode(from); gotHead != head {
					t.Errorf("the history's head is %v, want %v", gotHead, head)
				}
				return err
			}})
		}))
		return row
	}
	var inserted, updated rowsToWrite[R]
	inserted.add(slot[R]{row: made, history: head})
	if got := store(func(w *writes) { table.add(w, inserted) }); !reflect.DeepEqual(got, made) {
		t.Fatalf("inserted %+v\nand read %+v", made, got)
	}
	if table.version == nil {
		return
	}
	updated.add(slot[R]{stored: made, row: changed, history: head})
	if got := store(func(w *writes) {
		table.update(w, table.updateOf(extent{terms: true, rare: true, counters: 1<<len(table.counters) - 1}), updated, true)
	}); !reflect.DeepEqual(got, changed) {
		t.Errorf("updated to %+v\nand read %+v", changed, got)
	}
}

// dropChecks replaces a table by a copy without its CHECK constraints, which made-up values would break.
func dropChecks(t *testing.T, database *db.DB, table, key string) {
	addKey := "alter table %[1]s add primary key (%[2]s)"
	if database.Engine() == db.SQLite {
		addKey = "create unique index %[1]s_key on %[1]s (%[2]s)"
	}
	must(t, database.Write(t.Context(), func(q db.Querier) error {
		for _, statement := range []string{
			"create table unchecked as select * from " + table, "drop table " + table, "alter table unchecked rename to " + table, fmt.Sprintf(addKey, table, key),
		} {
			if _, err := q.Exec(statement); err != nil {
				return err
			}
		}
		return nil
	}))
}

// fillFields gives every field a value that is not zero, and that no other has.
func fillFields(t *testing.T, v reflect.Value, serial *int64) {
	*serial++
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(1<<53 + *serial) // too large for a float
	case reflect.String:
		v.SetString(fmt.Sprintf(`é'"\?%d`, *serial))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillFields(t, v.Elem(), serial)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes(fmt.Appendf(nil, `{"raw":%d}`, *serial))
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fillFields(t, v.Index(0), serial)
		fillFields(t, v.Index(1), serial)
	case reflect.Struct:
		for i := range v.NumField() {
			// A history entry's owner is stored beside it.
			if field := v.Field(i); v.Type().Field(i).Tag.Get("json") != "-" {
				fillFields(t, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem(), serial) // also if it is unexported
			}
		}
	default:
		t.Fatalf("no value is known for a %s", v.Type())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A rare column that rareChanged overlooked would silently keep its old value.
func TestEveryRareColumnOfASKUIsNoticed(t *testing.T) {
	old := &shop.SKU{}
	changes := []shop.SKU{
		{InBundles: 1}, {Reserved: 1}, {Stock: shop.Stock{Shipped: 1}}, {Stock: shop.Stock{Short: 1}},
		{Elsewhere: shop.Elsewhere{{}}}, {Counts: []shop.LastCount{{}}},
	}
	if len(changes) != len(SKUs.rare) {
		t.Fatalf("%d changes are tried, and there are %d rare columns", len(changes), len(SKUs.rare))
	}
	for i := range changes {
		if !SKUs.rareChanged(old, &changes[i]) {
			t.Errorf("a change of %s is not written", SKUs.rare[i].Name)
		}
	}
}
