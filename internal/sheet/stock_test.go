package sheet_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestALiveCountIsNeverSilentlyOverwritten(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		f := openShop(t, location, "EUR")
		f.catalog("sku,name,price,stock\nA,Tee,1,10\n", sheet.Options{})
		f.sell("A", 4)

		const file = "sku,price,stock\nA,2,10\nB,2,7\n"
		f.refuses(file, sheet.Options{}, `"A" has 10 in the file and 6 available`, "--stock set", "--stock add", "--stock skip")
		f.refuses(file, sheet.Options{SkipBadRows: true}, "--stock set")
		if dry := f.catalog(file, sheet.Options{Stock: sheet.SetStock, DryRun: true}); dry.Counts != (sheet.Counts{Created: 1, Updated: 1, Restocked: 2, Units: 11}) {
			t.Errorf("the dry run gave %+v", dry.Counts)
		}
		f.has("A|Tee|100|6")

		f.catalog(file, sheet.Options{Stock: sheet.SkipStock})
		f.has("A|Tee|200|6", "B||200|7")
		f.catalog(file, sheet.Options{Stock: sheet.AddStock})
		added := must(f.Movements(t.Context(), "B", query.Period{}, query.Paging{})).Items[0].CreatedAt
		f.refuses(file, sheet.Options{Stock: sheet.AddStock}, "already added, at "+added.Format(time.RFC3339), "--label")
		f.has("A|Tee|200|16", "B||200|14")
		f.catalog(file, sheet.Options{Stock: sheet.AddStock, Label: "second delivery"})
		mentions(t, f.catalog(file, sheet.Options{Stock: sheet.AddStock, Label: "second delivery"}).Summary(false), "2 rows already applied")
		f.has("A|Tee|200|26", "B||200|21")
		f.catalog(file, sheet.Options{Stock: sheet.SetStock})
		f.has("A|Tee|200|10", "B||200|7")
	})
}

func TestAnInterruptedAdditionCanRunAgain(t *testing.T) {
	const skus = 700
	f, file := newShop(t, "EUR"), catalogOf(skus)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	first, err := sheet.ImportCatalog(ctx, f.Service, strings.NewReader(file), sheet.Options{
		Currency: f.currency, Stock: sheet.AddStock,
		Progress: func(stage string, _, _ int) {
			if stage == "importing" {
				interrupt()
			}
		},
	})
	if err == nil || first.Created == 0 || first.Created == skus {
		t.Fatalf("the import was not interrupted part way: %+v, %v", first, err)
	}
	second := f.catalog(file, sheet.Options{Stock: sheet.AddStock})
	if first.Units+second.Units != 5*skus || second.Repeated != first.Created || len(f.skus()) != skus {
		t.Errorf("the two runs gave %+v and %+v", first.Counts, second.Counts)
	}
	f.refuses(file, sheet.Options{Stock: sheet.AddStock}, "already added")
}

func catalogOf(skus int) string {
	var file strings.Builder
	file.WriteString("sku,name,price,stock\n")
	for i := range skus {
		fmt.Fprintf(&file, "S-%d,Thing %d,9.90,5\n", i*7919%1_000_003, i)
	}
	return file.String()
}

func TestASaleBetweenCheckAndWriteIsKept(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock\nA,1,10\n", sheet.Options{})
	report := must(f.tryCatalog(edited(f.export("catalog", sheet.ExportOptions{}), "A", "stock", "20"), sheet.Options{
		Progress: afterChecking(func() { f.sell("A", 1) }),
	}))
	mentions(t, report.Faults(), "row 2", "9 available now")
	f.has("A||100|9")
}

func TestAnExportComesBackWithOnlyItsEdits(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock,limit_per_member\nA,1,10,20\nB,1,10,\nC,1,10,\n", sheet.Options{})
	export := f.export("catalog", sheet.ExportOptions{})
	f.sell("B", 3)
	must(f.EditSKU(t.Context(), "C", shop.Edit{}, wire.SKUFields{Price: wire.Set[int64](555)}))

	if same := f.catalog(edited(export, "C", "price", "1.0"), sheet.Options{}); same.Counts != (sheet.Counts{Unchanged: 3}) {
		t.Errorf("an export without edits gave %+v", same.Counts)
	}
	f.refuses(edited(export, "B", "stock", "12"), sheet.Options{}, "edited from 10 to 12, and has moved to 7")
	f.refuses(edited(export, "C", "price", "2"), sheet.Options{}, "row 4", "price", "also changed")

	file := edited(edited(edited(export, "A", "stock", "20"), "B", "price", "3"), "C", "name", "Cap")
	f.catalog(file, sheet.Options{})
	f.has("A||100|20", "B||300|7", "C|Cap|555|10")

	// The count is back at what the export saw, and the edit must still not apply twice.
	f.sell("A", 10)
	f.catalog(file, sheet.Options{})
	f.catalog(edited(export, "B", "stock", "12"), sheet.Options{Stock: sheet.AddStock})
	f.has("A||100|10", "B||300|9", "C|Cap|555|10")

	f.catalog(edited(export, "A", "limit_per_member", ""), sheet.Options{})
	if limit := must(f.SKU(t.Context(), "A")).LimitPerMember; limit != nil {
		t.Errorf("a cleared cell left a limit of %d", *limit)
	}
}

func TestARowWhoseStockWasAppliedCanBeEditedAgain(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock\nA,1,10\n", sheet.Options{})
	file := edited(f.export("catalog", sheet.ExportOptions{}), "A", "stock", "20")
	f.catalog(file, sheet.Options{})
	f.sell("A", 10)
	f.catalog(edited(file, "A", "price", "2"), sheet.Options{})
	f.has("A||200|10")
}

func TestAFileThatIsSavedAgainOrMendedIsAddedOnce(t *testing.T) {
	f, add := newShop(t, "EUR"), sheet.Options{Stock: sheet.AddStock}
	f.catalog("sku,price,stock\nA,1.00,10\nB,1.00,5\n", add)
	const savedAgain = "sku;price;stock\r\nB;2;5\r\nA;1;10\r\n"
	f.refuses(savedAgain, add, "already added", "--stock skip")
	f.catalog(savedAgain, sheet.Options{Stock: sheet.SkipStock})
	f.has("A||100|10", "B||200|5")

	const faulty = "sku,stock\nA,1\nB,x\n"
	add.SkipBadRows = true
	f.refuses(faulty, add, "--label")
	add.Label = "delivery 2"
	must(f.tryCatalog(faulty, add))
	f.catalog("sku,stock\nA,1\nB,2\n", add)
	f.has("A||100|11", "B||200|7")
}

// afterChecking runs do between the checks of a small file and its import.
func afterChecking(do func()) func(string, int, int) {
	return func(stage string, _, _ int) {
		if stage == "checking" {
			do()
		}
	}
}

func (f *fixture) hold(sku string, units int64) {
	must(f.PlaceOrder(f.Context(), call(), wire.OrderRequest{Member: "m", HoldSeconds: new(int64(600)), Lines: []wire.LineRequest{wire.Item(sku, units)}}))
}

func TestAFilesCountIncludesHeldUnits(t *testing.T) {
	f, set := newShop(t, "EUR"), sheet.Options{Stock: sheet.SetStock}
	f.catalog("sku,price,stock\nA,1,10\n", sheet.Options{})
	f.hold("A", 3)
	f.catalog("sku,stock\nA,10\n", sheet.Options{})
	f.refuses("sku,stock\nA,7\n", sheet.Options{}, "7 available and 3 held")
	f.catalog("sku,stock\nA,12\n", set)
	f.has("A||100|9")

	f.catalog("sku,stock\nA,20\n", sheet.Options{Stock: sheet.SetStock, Progress: afterChecking(func() { f.hold("A", 2) })})
	f.has("A||100|15")

	f.catalog(edited(f.export("catalog", sheet.ExportOptions{}), "A", "stock", "8"), set)
	f.has("A||100|8")

	mentions(t, f.catalog("sku,stock\nA,4\n", set).Summary(false), `"A" has 4 in the file and 5 held`)
	f.has("A||100|0")
}

// Schema 1 stored these keys, and movements that do not name their delivery.
func TestADeliveryFromSchema1IsStillKnown(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock\nA,1,10\n", sheet.Options{})
	f.storedBySchema1("import-e85120828041b1aeb4a4055291238d6f", 0, must(shop.NewAdjustStock("A", wire.StockAdjustment{Delta: new(int64(5)), Reason: "import"})))
	f.refuses("sku,stock\nA,5\n", sheet.Options{Stock: sheet.AddStock}, "already added, probably at 2", `last added 5 to "A"`, "--label")
}
