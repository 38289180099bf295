package sheet_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// now returns a time that is after all that has happened, and before all that will.
func (f *fixture) now() time.Time {
	const clockStep = 3 * time.Millisecond
	time.Sleep(clockStep)
	defer time.Sleep(clockStep)
	return must(f.Now(f.Context())).UTC()
}

func (f *fixture) location(id, name string) {
	must(f.EditLocation(f.Context(), id, shop.Edit{Replace: true}, wire.LocationFields{Name: wire.Set(name)}))
}

func (f *fixture) order(lines ...wire.LineRequest) string {
	return must(f.PlaceOrder(f.Context(), call(), wire.OrderRequest{Member: "m", Lines: lines})).Resource.ID
}

func (f *fixture) ship(order string) {
	must(f.ShipOrder(f.Context(), call(), order, wire.ShipmentRequest{}))
}

// counts returns all that an import of counts says. It is as of now, unless the options or the file have a time.
func (f *fixture) counts(file string, opts sheet.Options) string {
	if opts.AsOf.IsZero() && !strings.Contains(file, "Counted at") {
		opts.AsOf = f.now()
	}
	report, err := sheet.ImportCounts(f.Context(), f.Service, strings.NewReader(file), opts)
	if err != nil {
		return err.Error()
	}
	return report.Summary(opts.DryRun) + report.Faults()
}

func (f *fixture) exports(what string, lines bool, columns string, want ...string) {
	f.Helper()
	if diff := cmp.Diff(want, cells(f.export(what, sheet.ExportOptions{Lines: lines}), strings.Fields(columns)...)); diff != "" {
		f.Errorf("the export of %s (-want +got):\n%s", what, diff)
	}
}

// shelves checks each sku|location|on_hand|available|short.
func (f *fixture) shelves(want ...string) {
	f.Helper()
	f.exports("stock", false, "sku location on_hand available short", want...)
}

func TestACountKeepsWhatHasMovedSince(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		f := openShop(t, location, "EUR")
		f.catalog("sku,price,stock\nA,1,10\nB,1,5\nC,1,7\nD,1,2\n", sheet.Options{})
		first, second := f.order(wire.Item("A", 2)), f.order(wire.Item("A", 3))
		f.ship(first)
		f.hold("B", 4)
		earlier, opts := f.now(), sheet.Options{AsOf: f.now(), DryRun: true}
		f.ship(second)

		const file = "Item Code;Description;Qty On Hand\nA;Tee;9\nB;Cap;2\nC;Mug;7\nD;Pen;\n"
		summary := []string{"2 counts changed the stock: 1 units found, 3 missing", "1 count unchanged", "1 SKU now short", `row 3: "B" by 2`, "without a count was left out"}
		mentions(t, f.counts(file, opts), summary...)
		f.shelves("A|default|5|5|0", "B|default|5|1|0", "C|default|7|7|0", "D|default|2|2|0")

		opts.DryRun = false
		mentions(t, f.counts(file, opts), summary...)
		mentions(t, f.counts(file, opts), "3 counts stale", "0 counts changed")
		mentions(t, f.counts("sku,on_hand\nC,1\n", sheet.Options{AsOf: earlier}), "1 count stale")
		f.shelves("A|default|6|6|0", "B|default|2|0|2", "C|default|7|7|0", "D|default|2|2|0")
	})
}

func TestCountsThatAreRefused(t *testing.T) {
	f := newShop(t, "EUR")
	f.location("north", "North Hall")
	f.catalog("sku,price,stock,components,stock_by_location\nA,1,10,,\nN,1,,,north=3\nS,1,4,,\nset,1,,A=2,\n", sheet.Options{})
	f.sell("S", 1)
	for file, phrases := range map[string][]string{
		"sku,on hand,warehouse\nA,1,north\nA,2,default\nA,1,NORTH HALL\n": {`row 2: the SKU "A" at "north" is also on row 4`, "row 4: the SKU"},
		"sku,on hand\nA,1\nA,\n":                          {"also on row 3"},
		"sku,on hand\nA,1\nZ,1\nset,1\n,4\n":              {`row 3: there is no SKU "Z"`, "row 4", "bundle", "row 5: it has no SKU"},
		"sku,on hand\nA,-1\n":                             {"below zero"},
		"sku,on hand\nA,1.5\n":                            {"row 2"},
		"sku,on hand,unshipped\nS,3,\n":                   {"Say in unshipped"},
		"sku,on hand\nN,3\n":                              {"other locations", "--location"},
		"sku,on hand,location\nA,3,\nS,3,A-01-2\n":        {"row 2: it has no location", "row 3", "--column location="},
		"sku,available\nA,3\n":                            {"--column on_hand="},
		"sku,on hand,Counted at\nA,3,2020-01-31 06:00\n":  {"with its offset"},
		"sku,on hand,Counted at\nA,3,\n":                  {"it has no time"},
		"sku,on hand,Counted at\nA,3,2999-01-01T00:00Z\n": {"in the future"},
		"sku,on hand,Note\nA,3,Counted at noon\n":         {"--as-of"},
		f.export("catalog", sheet.ExportOptions{}):        {"export stock"},
	} {
		mentions(t, f.counts(file, sheet.Options{}), phrases...)
		f.shelves("A|default|10|10|0", "N|north|3|3|0", "S|default|4|3|0")
	}
	mentions(t, f.counts("sku,qty\nA,1\n", sheet.Options{Location: "west"}), `no location "west"`)

	mentions(t, f.counts("sku,qty,unshipped\nA,1,\nA,2,\nS,3,1\n", sheet.Options{SkipBadRows: true}), "2 bad rows skipped")
	f.counts("Nr,Menge\nN,5\n", sheet.Options{Location: "north hall", Columns: map[string]string{"sku": "Nr", "on_hand": "Menge"}})
	f.shelves("A|default|10|10|0", "N|north|5|5|0", "S|default|3|2|0")
}

func TestEachCountMayHaveItsOwnTime(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock\nA,1,10\nB,1,10\n", sheet.Options{})
	before := f.now()
	f.ship(f.order(wire.Item("A", 2), wire.Item("B", 2)))
	f.counts(fmt.Sprintf("Item,SKU,Quantity,On hand,Counted at\nTee,A,1,7,%s\nCap,B,1,7,%s\n",
		before.Format(time.RFC3339Nano), f.now().In(time.FixedZone("", 9*3600)).Format("2006-01-02 15:04:05.000000 -0700")), sheet.Options{})
	f.shelves("A|default|5|5|0", "B|default|7|7|0")
}

func TestShopifysOnHandIsACount(t *testing.T) {
	f := newShop(t, "EUR")
	f.location("shop", "Main shop")
	f.catalog("Handle,Title,Option1 Value,Variant SKU,Variant Price\ncap,Cap,S,X,1\ncap,,M,X,1\ncap,,L,,1\n", sheet.Options{SplitSharedSKUs: true})
	const header = "Handle,Option1 Value,SKU,Location,Unavailable (not editable),Committed (not editable),Available (not editable),On hand (current),On hand (new)\n"
	f.counts(header+"cap,S,X,Main shop,1,0,4,5,\ncap,L,,Main shop,0,0,3,3,8\ncap,L,,Depot,not stocked,not stocked,not stocked,not stocked,\n", sheet.Options{})
	f.shelves("X-306b5d42|shop|4|4|0", "cap-L|shop|8|8|0")

	const committed = header + "cap,L,,Main shop,0,2,5,7,\n"
	mentions(t, f.counts(committed, sheet.Options{}), "2 committed, and orders here account for 0")
	f.sell("cap-L", 2)
	f.counts(committed, columns("unshipped=Committed (not editable)"))
	f.shelves("X-306b5d42|shop|4|4|0", "cap-L|shop|7|5|0")
	mentions(t, f.counts("Handle,Option1 Value,SKU,Main shop\ncap,L,,3\n", sheet.Options{}), "no On hand column")
}
