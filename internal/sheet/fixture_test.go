package sheet_test

import (
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// fixture is a shop, which is audited when the test ends.
type fixture struct {
	testing.TB
	*ops.Service
	db       *db.DB
	engine   *engine.Engine
	currency money.Currency
}

func newShop(tb testing.TB, currency string) *fixture {
	return openShop(tb, dbtest.New(tb, db.SQLite), currency)
}

func openShop(tb testing.TB, location, currency string) *fixture {
	f := &fixture{TB: tb, db: dbtest.Open(tb, location), currency: must(money.Parse(currency))}
	if currency != "" {
		if err := store.SetCurrency(tb.Context(), f.db, currency); err != nil {
			tb.Fatal(err)
		}
	}
	f.engine = must(engine.Start(f.db, engine.Options{NoExpiry: true}))
	f.Service = ops.New(f.db, f.engine)
	tb.Cleanup(func() {
		f.engine.Close()
		audittest.Check(tb, location)
	})
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) tryCatalog(file string, opts sheet.Options) (*sheet.Report, error) {
	opts.Currency = f.currency
	return sheet.ImportCatalog(f.Context(), f.Service, strings.NewReader(file), opts)
}

// catalog imports a file that has no faults.
func (f *fixture) catalog(file string, opts sheet.Options) *sheet.Report {
	f.Helper()
	report, err := f.tryCatalog(file, opts)
	if err != nil {
		f.Fatal(err)
	}
	if faults := report.Faults(); faults != "" {
		f.Fatal(faults)
	}
	return report
}

// refuses checks that a file is not imported, for the reasons that the phrases give.
func (f *fixture) refuses(file string, opts sheet.Options, phrases ...string) {
	f.Helper()
	before := f.skus()
	report, err := f.tryCatalog(file, opts)
	said := fmt.Sprint(err)
	if err == nil {
		said = report.Faults()
	}
	mentions(f, said, phrases...)
	f.has(before...)
}

func mentions(tb testing.TB, said string, phrases ...string) {
	tb.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			tb.Errorf("%q is missing from:\n%s", phrase, said)
		}
	}
}

// skus returns each SKU as sku|name|price|available, and what else differs from the defaults.
func (f *fixture) skus() (lines []string) {
	for _, s := range must(f.SKUs(f.Context(), query.SKUFilter{}, query.Paging{Limit: wire.MaxPageSize})).Items {
		line := fmt.Sprintf("%s|%s|%d|%d", s.SKU, s.Name, s.Price, s.Available)
		if s.Product != s.SKU {
			line += "|of " + s.Product
		}
		if s.Status != wire.Active {
			line += "|" + string(s.Status)
		}
		if s.Unlimited {
			line += "|unlimited"
		}
		lines = append(lines, line)
	}
	return lines
}

func (f *fixture) has(skus ...string) {
	f.Helper()
	if diff := cmp.Diff(skus, f.skus()); diff != "" {
		f.Errorf("the catalog (-want +got):\n%s", diff)
	}
}

func call() ops.Call { return ops.Call{Actor: "key_test", Key: rand.Text()} }

func (f *fixture) sell(sku string, units int64) {
	must(f.PlaceOrder(f.Context(), call(), wire.OrderRequest{Member: "m", Lines: []wire.LineRequest{wire.Item(sku, units)}}))
}

func (f *fixture) export(what string, opts sheet.ExportOptions) string {
	var out strings.Builder
	if err := sheet.Exports[what].To(f.Context(), &out, f.db, opts); err != nil {
		f.Fatal(err)
	}
	return out.String()
}

// cells returns the named columns of each row, joined by bars.
func cells(file string, names ...string) (rows []string) {
	all := must(csv.NewReader(strings.NewReader(file)).ReadAll())
	for _, row := range all[1:] {
		var picked []string
		for _, name := range names {
			picked = append(picked, row[slices.Index(all[0], name)])
		}
		rows = append(rows, strings.Join(picked, "|"))
	}
	return rows
}

// edited returns the file with one cell of a SKU's row changed.
func edited(file, sku, column, value string) string {
	all := must(csv.NewReader(strings.NewReader(file)).ReadAll())
	for _, row := range all {
		if row[0] == sku {
			row[slices.Index(all[0], column)] = value
		}
	}
	var out strings.Builder
	if err := csv.NewWriter(&out).WriteAll(all); err != nil {
		panic(err)
	}
	return out.String()
}

// storedBySchema1 runs a command under a key and fingerprint as an import on schema 1 did.
func (f *fixture) storedBySchema1(key string, fingerprint int64, command shop.Command) {
	if result := f.engine.Do(f.Context(), engine.Request{Command: command, Key: key, Fingerprint: fingerprint, Actor: "import"}); result.Err != nil {
		f.Fatal(result.Err)
	}
}
