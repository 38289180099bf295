package sheet_test

import (
	"testing"

	"github.com/stockade/stockade/internal/sheet"
)

const shopifyRows = `
cap,Wool Cap,Red,S,'0041,shopify,4,19.00,active
cap,,Red,L,,shopify,-1,19.50,
cap,,,,,,,,
guide,Trail Guide,Default Title,,,,1,5.00,draft
`

func TestShopifyProducts(t *testing.T) {
	for _, header := range []string{
		"Handle,Title,Option1 Value,Option2 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Status",
		"URL handle,Title,Option1 value,Option2 value,SKU,Inventory tracker,Inventory quantity,Price,Status",
	} {
		f := newShop(t, "USD")
		report := f.catalog(header+shopifyRows, sheet.Options{})
		f.has("0041|Wool Cap - Red / S|1900|4|of cap", "cap-Red-L|Wool Cap - Red / L|1950|0|of cap", "guide|Trail Guide|500|0|paused|unlimited")
		mentions(t, report.Summary(false), "Shopify products", "on 2 rows: a blank SKU", `"cap-Red-L"`, "3 SKUs created")
		if name := must(f.Product(t.Context(), "cap")).Name; name != "Wool Cap" {
			t.Errorf("the product is named %q", name)
		}
		if again := f.catalog(header+shopifyRows, sheet.Options{}); again.Counts != (sheet.Counts{Unchanged: 3}) {
			t.Errorf("a second import gave %+v", again.Counts)
		}
	}
}

func TestABlankTrackerLeavesACountedSKUCounted(t *testing.T) {
	f := newShop(t, "USD")
	f.catalog("sku,product,price,stock,unlimited\nA,cap,1,5,\nB,cap,1,,true\n", sheet.Options{})
	report := f.catalog("Handle,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price\ncap,A,,0,2\ncap,B,,0,2\ncap,C,,0,2\n", sheet.Options{})
	f.has("A||200|5|of cap", "B||200|0|of cap|unlimited", "C||200|0|of cap|unlimited")
	mentions(t, report.Summary(false), "until you make it unlimited:\n  row 2: \"A\"\n", "was made unlimited:\n  row 4: \"C\"\n")
}

func TestShopifyInventory(t *testing.T) {
	f := newShop(t, "USD")
	f.catalog("Handle,Title,Option1 Value,Variant SKU,Variant Price\ncap,Cap,S,A,1\ncap,,M,B,1\ncap,,L,,1\n", sheet.Options{})
	const header = "Handle,Title,Option1 Value,SKU,Location,Committed (not editable),Available (not editable),On hand (current)\n"
	f.catalog(header+`cap,Cap,S,A,Shop,1,0,1
cap,Cap,M,B,Shop,0,2,2
cap,Cap,M,B,Depot,0,5,5
cap,Cap,L,,Shop,not stocked,not stocked,not stocked
cap,Cap,L,,Depot,0,3,3
`, sheet.Options{})
	f.has("A|Cap - S|100|0|of cap", "B|Cap - M|100|7|of cap", "cap-L|Cap - L|100|3|of cap")

	f.refuses(header+"cap,Cap,M,B,Shop,0,2,2\ncap,Cap,M,B,Shop,0,9,9\n", sheet.Options{Stock: sheet.SetStock}, "row 3", "row 2")
	f.refuses(header+"cap,Cap,M,B,Shop,0,2,2\nhat,Hat,M,B,Shop,0,9,9\n", sheet.Options{Stock: sheet.SetStock}, "row 3", "row 2")
	f.refuses("Handle,SKU,Location,On hand\ncap,A,Shop,1\n", sheet.Options{}, "already sold")

	const byLocation = "Handle,Title,Option1 Value,SKU,Depot\ncap,Cap,S,A,4\n"
	f.refuses(byLocation, sheet.Options{}, "--column stock=")
	f.catalog(byLocation, sheet.Options{Stock: sheet.SetStock, Columns: map[string]string{"stock": "Depot"}})
	f.has("A|Cap - S|100|4|of cap", "B|Cap - M|100|7|of cap", "cap-L|Cap - L|100|3|of cap")
}

func TestWooCommerce(t *testing.T) {
	const rows = `
11,variation,H-S,Hoodie - S,1,1,6,45,,,id:10
10,variable,H,Hoodie,1,1,20,,,,
12,"variation, virtual",,Hoodie - L,1,1,parent,45,40,,H
13,"simple, downloadable",ALBUM,Album,1,1,,15,9,2001-01-31 23:59:59,
14,simple,MUG,Mug,'-1,0,,8,,,
15,grouped,SET,Set,1,1,,,,,
`
	english := "ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Sale price,Date sale price ends,Parent"
	for header, columns := range map[string]map[string]string{
		english: nil,
		"ID,Typ,Nr,Name,Öffentlich,Vorrätig?,Lager,Preis,Angebot,Ende,Eltern": {
			"type": "Typ", "sku": "Nr", "published": "Öffentlich", "in_stock": "Vorrätig?", "stock": "Lager",
			"regular_price": "Preis", "sale_price": "Angebot", "sale_price_ends": "Ende", "parent": "Eltern",
		},
	} {
		f := newShop(t, "EUR")
		report := f.catalog(header+rows, sheet.Options{Columns: columns})
		f.has("ALBUM|Album|1500|0|unlimited", "H-S|Hoodie - S|4500|6|of H", "MUG|Mug|800|0|paused", "id-12|Hoodie - L|4000|0|of H")
		mentions(t, report.Summary(false), "WooCommerce", "shares its parent's stock", "grouped", "unlimited")
	}

	// A blank count changes nothing about a SKU that is counted here.
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock\nALBUM,1,5\n", sheet.Options{})
	f.catalog(english+"\n13,simple,ALBUM,Album,1,1,,15,,,\n", sheet.Options{})
	f.has("ALBUM|Album|1500|5")
}

func TestAVariationOfACountedProductIsNotUnlimited(t *testing.T) {
	f := newShop(t, "EUR")
	report := f.catalog("Type,SKU,In stock?,Stock,Regular price,Parent\nvariable,H,1,20,,\nvariation,H-S,1,,5,H\n", sheet.Options{})
	f.has("H-S||500|0|of H")
	mentions(t, report.Summary(false), "shares its parent's stock")
}

func TestAFileWithoutPricesSaysWhatToDo(t *testing.T) {
	f := newShop(t, "EUR")
	f.refuses("sku,Preis,stock\nA,5,3\n", sheet.Options{}, "--column price=")
	f.refuses("ID,Type,SKU,Cena,Parent\n1,simple,A,5,\n", sheet.Options{}, "--column regular_price=")
	f.refuses("Handle,SKU,Location,Available\ncap,A,Shop,1\n", sheet.Options{}, "products first")
}

func TestAMalformedLocationSpoilsTheCount(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock\nA,1,50\nB,1,1\n", sheet.Options{})
	for _, row := range []string{"cap,A,North,40", "cap,North,40,40", "A,North,40,40", "cap,A,North, NY,40,40", `cap,A,"North,40,40`} {
		report := must(f.tryCatalog("Handle,SKU,Location,Available,On hand\nhat,B,South,2,2\ncap,A,South,10,10\n"+row,
			sheet.Options{SkipBadRows: true, Stock: sheet.SetStock}))
		mentions(t, report.Faults(), "row 3: its product has a fault on row 4")
		f.has("A||100|50", "B||100|2")
	}
}

func TestAMalformedRowSpoilsThoseThatDependOnIt(t *testing.T) {
	const shopify, woo = "Handle,Title,Variant SKU,Variant Price,Status,Notes\n", "ID,Type,SKU,Name,Published,Regular price,Parent\n"
	for file, phrase := range map[string]string{
		shopify + "cap,Cap,A,draft,\ncap,,B,1,,\n":                  "row 3: its product has a fault on row 2",
		shopify + "cap,,B,1,,\ncap,\"Cap\" red,A,1,draft,\n":        "row 2: its product has a fault on row 3",
		woo + "1,variable,H,Hat,-1,\n2,variation,H-S,,1,5,H\n":      `row 3: its parent "H" has a fault`,
		woo + "1,variable,H,A, B,-1,,\n2,variation,H-S,,1,5,id:1\n": `row 3: its parent "id:1" has a fault`,
		"sku,price,stock\nA,5\nA,6,1\n":                             `row 3: the SKU "A" is also on row 2`,
	} {
		newShop(t, "EUR").refuses(file, sheet.Options{SkipBadRows: true}, phrase)
	}
}

func TestAMalformedRowHasOneFault(t *testing.T) {
	report := must(newShop(t, "EUR").tryCatalog("Handle,Title,Variant Price,Status,Variant SKU\ncap,1,draft,A\n", sheet.Options{}))
	if len(report.Problems) != 1 || len(report.Notes) != 0 {
		t.Errorf("got %v and %v", report.Problems, report.Notes)
	}
}
