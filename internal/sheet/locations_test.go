package sheet_test

import (
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestShopifysLocationsCanBeKept(t *testing.T) {
	for _, file := range []string{
		"Handle,Title,SKU,Location,Available,On hand\na,A,A,Main shop,4,9\na,A,A,Depot,6,9\nb,B,B,Main shop,not stocked,not stocked\nb,B,B,Depot,2,2\nc,C,C,Main shop,-1,0\nc,C,C,Depot,3,3\n",
		"Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Main shop,Depot\na,A,Title,Default Title,A,,,4,6\nb,B,Title,Default Title,B,,,not stocked,2\nc,C,Title,Default Title,C,,,-1,3\n",
	} {
		f, keep := newShop(t, "EUR"), sheet.Options{KeepLocations: true}
		f.location("shop", "Main Shop")
		f.catalog("sku,price,stock\nA,1,10\nB,1,\nC,1,\n", sheet.Options{})
		f.refuses(file, keep, `"A" at "shop" has 4 in the file and 0 available`)
		keep.Stock, keep.DryRun = sheet.SetStock, true
		mentions(t, f.catalog(file, keep).Summary(true), "a location is new", "+4 units")
		f.exports("locations", false, "id", "default", "shop")

		keep.DryRun = false
		f.catalog(file, keep)
		f.exports("locations", false, "id name priority status", "Depot|Depot|0|active", "default|Default|0|active", "shop|Main Shop|0|active")
		f.shelves("A|default|0|0|0", "A|Depot|6|6|0", "A|shop|4|4|0", "B|Depot|2|2|0", "C|Depot|2|2|0", "C|shop|0|0|0")
		if again := f.catalog(file, sheet.Options{KeepLocations: true}); again.Counts != (sheet.Counts{Unchanged: 3}) {
			t.Errorf("a second import gave %+v", again.Counts)
		}

		// A figure without a location goes to the SKU's only one, and is never guessed between several.
		f.catalog("sku,stock\nA,10\nB,5\n", sheet.Options{Stock: sheet.SetStock})
		f.has("A||100|10", "B||100|5", "C||100|2")
		f.refuses("sku,stock\nA,11\n", sheet.Options{Stock: sheet.SetStock}, "several locations")
		f.refuses("sku,stock\nA,1\n", sheet.Options{Stock: sheet.AddStock}, "several locations")
	}
}

func TestACountBelowTheHeldUnitsIsAShortage(t *testing.T) {
	f, set := newShop(t, "EUR"), sheet.Options{Stock: sheet.SetStock}
	f.catalog("sku,price,stock,backorder_limit\nA,1,5,\nP,1,0,3\n", sheet.Options{})
	hold := must(f.PlaceOrder(t.Context(), call(), wire.OrderRequest{Member: "m", HoldSeconds: new(int64(600)), Lines: []wire.LineRequest{wire.Item("A", 4)}}))
	f.sell("P", 3)
	f.catalog("sku,stock\nA,2\nP,0\n", set)
	f.catalog("sku,stock\nA,2\nP,0\n", sheet.Options{})
	f.shelves("A|default|2|0|2", "P|default|0|0|3")
	must(f.CancelOrder(t.Context(), "key_test", hold.Resource.ID))
	f.shelves("A|default|2|2|0", "P|default|0|0|3")
}

func TestLocationsShortagesAndBundlesSurviveAnExport(t *testing.T) {
	from, to := newShop(t, "EUR"), newShop(t, "EUR")
	const file = "sku,price,stock,backorder_limit,components,stock_by_location\n" +
		"a set,9,,,\"cup = 2; \"\"x;y=z=1\"\"\",\ncup,1,,,,north=4;south=3\npre,1,0,5,,\nx;y=z,1,2,,,\n"
	from.refuses(file, sheet.Options{}, `no location "north"`, "--keep-locations")
	from.catalog(file, sheet.Options{KeepLocations: true})
	from.sell("pre", 2)
	export := from.export("catalog", sheet.ExportOptions{})
	from.sell("cup", 1)
	for _, mode := range []sheet.StockMode{sheet.AskAboutStock, sheet.SetStock, sheet.AddStock} {
		if back := from.catalog(export, sheet.Options{Stock: mode}); back.Counts != (sheet.Counts{Unchanged: 4}) {
			t.Errorf("importing it back with %q gave %+v", mode, back.Counts)
		}
	}
	from.refuses(edited(export, "cup", "stock", "9"), sheet.Options{Stock: sheet.SetStock}, "several locations")
	from.refuses(edited(export, "cup", "stock_by_location", "north=1;south=3"), sheet.Options{}, "--stock set")
	from.shelves("cup|north|4|3|0", "cup|south|3|3|0", "pre|default|0|0|2", "x;y=z|default|2|2|0")

	keep := sheet.Options{KeepLocations: true}
	to.refuses(export, keep, `"pre" is 2 short at "default", for orders that this shop does not have`)
	to.catalog(edited(export, "pre", "stock_by_location", ""), keep)
	to.shelves("cup|north|4|4|0", "cup|south|3|3|0", "pre|default|0|0|0", "x;y=z|default|2|2|0")
	to.exports("catalog", false, "sku backorder_limit components", `a set||cup=2;"x;y=z=1"`, "cup||", "pre|5|", "x;y=z||")
	if set := must(to.SKU(t.Context(), "a set")); set.Available != 2 {
		t.Errorf("%d sets can be made", set.Available)
	}

	from.catalog(edited(edited(edited(export, "a set", "components", "cup=3"), "pre", "backorder_limit", ""), "cup", "stock_by_location", "north=1;south=3"), sheet.Options{Stock: sheet.SetStock})
	from.exports("catalog", false, "stock backorder_limit components", "||cup=3", "4||", "0||", "2||")
	from.refuses("sku,price,components\nbox,1,lid=1\n", sheet.Options{}, "row 2", "lid")
	from.refuses("sku,components\ncup,cotton\n", sheet.Options{}, "--column components=")
}

const exportOfSchema1 = `sku,name,product,price,currency,stock,status,unlimited,discountable,sale_starts_at,sale_ends_at,limit_per_member,limit_since,held,sold,stock_seen,exported_as
A,Tee,A,5.00,EUR,10,active,false,true,,,,,0,0,10,sAAAAAAAAAAIajIQVxAv2zCuYorDZdZkvCwaZWE2yEeWBHJ3FgRydxYEcncWBHJ3F
B,Cap,B,2.00,EUR,3,active,false,true,,,,,0,0,3,sAAAAAAAAAAJk_u1bxwv7hcPnV13ZdZkvCwaZWE2yEeWBHJ3FgRydxYEcncWBHJ3F
`

func TestAnExportOfSchema1StillImports(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog(exportOfSchema1, sheet.Options{})
	must(f.EditSKU(t.Context(), "A", shop.Edit{}, wire.SKUFields{BackorderLimit: wire.Set[int64](4), Name: wire.Set("Shirt")}))
	f.sell("B", 1)
	f.catalog(edited(exportOfSchema1, "A", "price", "6"), sheet.Options{})
	f.exports("catalog", false, "name price stock backorder_limit", "Shirt|6.00|10|4", "Cap|2.00|2|")
	if header, _, _ := strings.Cut(exportOfSchema1, "\n"); !strings.HasPrefix(f.export("catalog", sheet.ExportOptions{}), header+",") {
		t.Errorf("the export no longer starts with %s", header)
	}
}

func TestExportsCarryShipmentsAndRefundedSKUs(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		f := openShop(t, location, "EUR")
		f.catalog("sku,price,components,stock_by_location\ncup,1,,north=2;south=3\nset,5,cup=2,\n", sheet.Options{KeepLocations: true})
		order := f.order(wire.Charge("Post", 100), wire.Item("cup", 3), wire.Item("set", 1))
		must(f.ShipOrder(t.Context(), call(), order, wire.ShipmentRequest{Reference: "=1", Lines: []wire.ShipmentLineRequest{{Line: 2, Quantity: 3}, {Line: 3, Quantity: 1}}}))
		must(f.RefundOrder(t.Context(), call(), order, wire.RefundRequest{Lines: []wire.RefundLineRequest{
			{Line: 1, Quantity: 1, Restock: new(false)}, {Line: 2, Quantity: 1, Restock: new(true), Location: "north"},
		}}))
		f.exports("orders", true, "sku shipped_quantity allocations", "|0|", "cup|3|north=2;south=1", "set|1|cup@south=2")
		f.exports("shipments", false, "order reference quantity", order+"|'=1|4")
		f.exports("shipments", true, "line sku quantity allocations", "2|cup|3|north=2;south=1", "3|set|1|cup@south=2")
		f.exports("refunds", true, "line sku shipped location", "1||false|", "2|cup|true|north")
		f.exports("stock", false, "sku location on_hand shipped", "cup|north|1|2", "cup|south|0|2")
	})
}
