package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// columns maps fields as --column does.
func columns(flags ...string) sheet.Options {
	opts := sheet.Options{Columns: map[string]string{}}
	for _, flag := range flags {
		field, header, _ := strings.Cut(flag, "=")
		opts.Columns[field] = header
	}
	return opts
}

const (
	wooHeader     = "ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Parent"
	shopifyHeader = "Handle,Title,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price"
)

func TestWooCommerceWidensItsRowsAsItExports(t *testing.T) {
	const header = wooHeader + ",Attribute 1 name,Attribute 1 value(s)"
	f := newShop(t, "EUR")
	f.catalog(header+"\n1,simple,mug,Mug,1,1,4,9.00,\n2,simple,cap,Cap,1,1,7,12.00,,Colour,Red\n3,simple,pen,Pen,1,1,2,3.00,,,\n", sheet.Options{})
	f.has("cap|Cap|1200|7", "mug|Mug|900|4", "pen|Pen|300|2")

	// A cell that is missing is still no narrower block.
	f.refuses(header+"\n1,simple,a,A,1,1,9.00,\n2,simple,b,B,1,1,7,12.00,,,\n", sheet.Options{}, "row 2: it has too few cells")
	f.refuses(header+"\n2,simple,b,B,1,1,7,12.00,,,\n1,simple,a,A,1,1,9,,,\n", sheet.Options{}, "row 3: it has too few cells")

	file := header + ",Meta: note\n"
	for i := range 130 {
		file += fmt.Sprintf("%d,simple,s%[1]d,S,1,1,1,2.00,%s\n", i+10, []string{"", ",,", ",,,"}[i/50])
	}
	if report := f.catalog(file, sheet.Options{}); report.Created != 130 || report.Units != 130 {
		t.Errorf("three blocks gave %+v", report.Counts)
	}
}

func TestWhatIsOffSaleAtTheSourceIsOffSale(t *testing.T) {
	for name, c := range map[string]struct {
		file string
		opts sheet.Options
	}{
		"Shopify without Status":        {file: "Handle,Title,Published,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price\nold-lamp,Old lamp,false,A,shopify,3,20.00"},
		"Shopify, active and not shown": {file: "Title,URL handle,Published on online store,Status,SKU,Inventory quantity,Price\nLamp,lamp,FALSE,Active,A,3,20"},
		"Shopify, a later variant":      {file: shopifyHeader + ",Published\nlamp,,L,A,shopify,3,20,\nlamp,Lamp,S,B,shopify,3,20,false"},
		"Shopify, archived":             {file: shopifyHeader + ",Published,Status\nlamp,Lamp,S,A,shopify,3,20,true,archived"},
		"WooCommerce, draft":            {file: wooHeader + "\n1,simple,A,Lamp,'-1,1,3,20,"},
		"WooCommerce, private":          {file: wooHeader + "\n1,simple,A,Lamp,0,1,3,20,"},
		"WooCommerce, pending":          {file: wooHeader + "\n1,simple,A,Lamp,2,1,3,20,"},
		"WooCommerce, hidden":           {file: wooHeader + ",Visibility in catalog\n1,simple,A,Lamp,1,1,3,20,,hidden"},
		"WooCommerce, last units":       {file: wooHeader + "\n1,simple,A,Lamp,1,0,3,20,"},
		"a private parent":              {file: wooHeader + "\n2,variation,A,Lamp,1,1,3,20,id:1\n1,variable,,Lamp,0,1,,,"},
		"a hidden parent":               {file: wooHeader + ",Visibility in catalog\n1,variable,P,Lamp,1,1,,,,hidden\n2,variation,A,Lamp,1,1,3,20,P,visible"},
		"a parent, and no Type":         {file: "ID,SKU,Published,Stock,Regular price,Parent\n1,P,0,,,\n2,A,1,3,20,P"},
		"plain, published":              {file: "sku,price,stock,status,published\nA,20,3,active,no"},
		"plain, active":                 {file: "sku,price,stock,Active\nA,20,3,FALSE"},
		"plain, a shop's own word":      {file: "sku,price,stock,Stand\nA,20,3,Disabled", opts: columns("status=Stand")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newShop(t, "EUR")
			for _, stage := range []string{"created", "updated"} {
				f.catalog(c.file, c.opts)
				if sku := must(f.SKU(t.Context(), "A")); sku.Status == wire.Active || sku.Available != 3 || sku.Price != 2000 {
					t.Errorf("%s: %+v", stage, sku)
				}
				must(f.EditSKU(t.Context(), "A", shop.Edit{}, wire.SKUFields{Status: wire.Set(wire.Active)}))
			}
		})
	}
}

func TestARowThatMayBeOffSaleIsNotPutOnSale(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("sku,product,price,stock,status\nA,P,1,3,paused\nB,B,1,3,paused\n", sheet.Options{})
	f.catalog(wooHeader+"\n2,variation,A,,1,1,3,1,P\n3,simple,B,,1,1,3,,\n", sheet.Options{})
	report := f.catalog(shopifyHeader+",Status\nP,,L,C,shopify,3,1,\n", sheet.Options{})
	f.has("A||100|3|of P|paused", "B||100|3|paused", "C||100|3|of P|paused")
	mentions(t, report.Summary(false), "a new variant was paused")
}

func TestYesAndNoAreStatuses(t *testing.T) {
	const file = "상품코드,판매상태,상품명,판매가\nP001,Y,사과,6000.00\nP002,N,배,8000.00\n"
	f := newShop(t, "KRW")
	f.refuses(file, columns("sku=상품코드", "name=상품명", "price=판매가"), "status: perhaps", "판매상태")
	f.catalog(file, columns("sku=상품코드", "status=판매상태", "name=상품명", "price=판매가"))
	f.has("P001|사과|6000|0", "P002|배|8000|0|paused")
}

func TestAnIgnoredColumnThatMayBeAStatusStopsTheImport(t *testing.T) {
	f := newShop(t, "EUR")
	for header, cells := range map[string]string{
		"Stand": "draft", "Is active": "0", "In stock": "no", "Visibility": "nowhere", "Discontinued": "yes",
		"Active (0/1)": "0", "Available for order (0 = No)": "0", "is_in_stock": "0", "Enabled Main St": "N", "Can be Sold": "False",
		"Allow Purchases?": "N", "Show on website": "no", "Not for sale": "1", "Hide from shop": "yes",
	} {
		f.refuses(fmt.Sprintf("sku,price,%s\nA,1,\nB,1,%s\n", header, cells), sheet.Options{}, header, "--column status=")
	}
	f.refuses("sku,price,status,Visible\nA,1,active,no\n", sheet.Options{}, "published: perhaps")
	f.refuses("SKU,Rodzaj,Opublikowano,Cena\nA,simple,-1,5\n", columns("price=Cena"), "regular_price", "WooCommerce")

	f.catalog("sku,price,Taxable,Visible,Discontinued,Beer\nA,1,no,yes,no,draft\nB,1,yes,yes,,bottled\n", sheet.Options{})
	f.catalog("sku,price,Stand\nC,1,draft\n", columns("status="))
	f.has("A||100|0", "B||100|0", "C||100|0")
}

func TestTranslatedWooCommerce(t *testing.T) {
	const rows = "\n1,simple,mug,Tasse,1,1,4,\"7,00\",\"9,00\"\n2,simple,cap,Kappe,-1,1,5,,\"12,00\"\n"
	const german, polish = "ID,Typ,Artikelnummer,Name,Veröffentlicht,Vorrätig?,Lager,Angebotspreis,Regulärer Preis",
		"Identyfikator,Rodzaj,SKU,Nazwa,Opublikowano,W magazynie?,Stan magazynowy,Cena promocyjna,Cena"
	newShop(t, "EUR").refuses(polish+rows, columns("regular_price=Cena"), "published: perhaps", "in_stock: ", "stock: ", `sale_price: perhaps`, "Cena promocyjna")
	newShop(t, "EUR").refuses(strings.Replace(german, "Lager", "Menge", 1)+rows, sheet.Options{}, `stock: perhaps ["Menge"]`)

	for _, c := range []struct {
		header string
		opts   sheet.Options
	}{
		{german, sheet.Options{}},
		{german, columns("sku=Artikelnummer", "regular_price=Regulärer Preis")},
		{"ID,Type,UGS,Nom,Publié,En stock\u00a0?,Stock,Tarif promo,Tarif régulier", sheet.Options{}},
		{"ID,Tipo,SKU,Nombre,Publicado,¿En inventario?,Inventario,Precio rebajado,Precio normal", sheet.Options{}}, //nolint:misspell // Spanish
		{polish, columns("id=Identyfikator", "name=Nazwa", "published=Opublikowano", "in_stock=W magazynie?", "stock=Stan magazynowy", "sale_price=Cena promocyjna", "regular_price=Cena")},
	} {
		f := newShop(t, "EUR")
		f.catalog(c.header+rows, c.opts)
		f.has("cap|Kappe|1200|5|paused", "mug|Tasse|700|4")
	}
}

func TestWooCommerceWithoutCounts(t *testing.T) {
	f := newShop(t, "EUR")
	f.refuses("ID,Type,SKU,In stock?,Qty,Regular price\n1,simple,mug,1,4,9.00\n", sheet.Options{}, `stock: perhaps ["Qty"]`)
	f.catalog("ID,Type,SKU,Name,Published,In stock?,Regular price,Position\n1,simple,mug,Mug,1,1,9.00,0\n2,simple,pen,Pen,1,0,1,0\n", sheet.Options{})
	report := f.catalog(wooHeader+"\n3,variation,cap-s,Cap,1,1,,5,cap\n4,variation,hat-s,Hat,1,1,,5,\n", sheet.Options{})
	f.has("cap-s|Cap|500|0|of cap", "hat-s|Hat|500|0", "mug|Mug|900|0|unlimited", "pen|Pen|100|0")
	mentions(t, report.Summary(false), "on 2 rows: a variation whose parent is not in the file")

	f.catalog(wooHeader+"\n1,variation,mug,Mug,1,1,parent,9,mug\n", sheet.Options{})
	if must(f.SKU(t.Context(), "mug")).Unlimited {
		t.Error("a variation that shares a count stayed unlimited")
	}
}

func TestOutOfStockWithoutACountDiffersFromALiveOne(t *testing.T) {
	for _, file := range []string{wooHeader + "\n1,simple,mug,,1,0,,9,\n", "SKU,In stock?\nmug,0\n"} {
		f := newShop(t, "EUR")
		f.catalog("sku,price,stock\nmug,9,4\n", sheet.Options{})
		f.refuses(file, sheet.Options{}, `"mug" has 0 in the file and 4 available`, "--stock set")
		f.catalog(file, sheet.Options{Stock: sheet.SkipStock})
		f.catalog(file, sheet.Options{Stock: sheet.AddStock})
		f.has("mug||900|4")
		f.catalog(file, sheet.Options{Stock: sheet.SetStock})
		f.has("mug||900|0")
	}
}

func TestShopifyInventoryByLocationChangesOnlyStock(t *testing.T) {
	for _, file := range []string{
		"Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Main shop\nmug,Mug,Title,Default Title,mug,,,4\n",
		"Handle,Title,Option1 Value,SKU,Main shop,Depot\nmug,Mug,Default Title,mug,4,not stocked\n",
	} {
		f := newShop(t, "EUR")
		f.catalog("sku,name,product,price\nmug,Our mug,kitchen,9\n", sheet.Options{})
		f.catalog(file, columns("stock=Main shop"))
		f.has("mug|Our mug|900|4|of kitchen")
	}
}

func TestVariantsThatShareASKU(t *testing.T) {
	const small, large, hat = "\ncap,Cap,S,X,shopify,1,5", "\ncap,Cap,L,X,shopify,2,5", "\nhat,Hat,,Y,shopify,3,6"
	split := sheet.Options{SplitSharedSKUs: true}
	f := newShop(t, "EUR")
	f.refuses(shopifyHeader+small+large+hat, sheet.Options{}, "--split-shared-skus")
	f.catalog(shopifyHeader+small+large+hat, split)
	f.has("X-306b5d42|Cap - S|500|1|of cap", "X-83763e4f|Cap - L|500|2|of cap", "Y|Hat|600|3|of hat")

	// Later files find the same SKUs in any order, and without the flag or the other variants.
	for _, rows := range []string{hat + large + small, large} {
		if report := f.catalog(shopifyHeader+rows, sheet.Options{}); report.Counts != (sheet.Counts{Unchanged: report.Rows}) {
			t.Errorf("%q gave %+v", rows, report.Counts)
		}
	}
	// A variant keeps the SKU that another comes to share.
	f.catalog(shopifyHeader+"\nfez,Fez,,Y,shopify,4,7"+hat, split)
	f.catalog("Handle,Option1 Value,SKU,Location,Available\ncap,S,X,Shop,7\ncap,L,X,Shop,8\nfez,Default Title,Y,Shop,9\nhat,,Y,Shop,6\n", sheet.Options{Stock: sheet.SetStock})
	f.has("X-306b5d42|Cap - S|500|7|of cap", "X-83763e4f|Cap - L|500|8|of cap", "Y|Hat|600|6|of hat", "Y-46979ed7|Fez|700|9|of fez")

	if report := f.catalog(wooHeader+"\n1,simple,Z,Tee,1,1,1,5,\n2,simple,Z,Top,1,1,2,5,\n", split); report.Created != 2 {
		t.Errorf("WooCommerce gave %+v", report.Counts)
	}
}

func TestALongShopifyHandle(t *testing.T) {
	f, long := newShop(t, "EUR"), strings.Repeat("a", 130)
	file := shopifyHeader + "\n" + long + "1,One,,A,shopify,1,5\n" + long + "2,Two,S,,shopify,2,5\n"
	f.catalog(file, sheet.Options{})
	report := f.catalog("Handle,Option1 Value,SKU,Location,Available\n"+long+"1,,A,Shop,1\n"+long+"2,S,,Shop,2\n", sheet.Options{})
	product := must(f.Product(t.Context(), must(f.SKU(t.Context(), "A")).Product))
	if report.Counts != (sheet.Counts{Unchanged: 2}) || product.Name != "One" || !slices.ContainsFunc(f.skus(), func(s string) bool { return strings.Contains(s, "|Two - S|500|2|") }) {
		t.Errorf("got %+v, %+v and %q", report.Counts, product, f.skus())
	}
}

func TestBackordersAreReported(t *testing.T) {
	for _, file := range []string{
		shopifyHeader + ",Variant Inventory Policy\na,A,,A,shopify,0,5,continue\nb,B,,B,shopify,0,5,deny\nc,C,,C,,0,5,continue\n",
		shopifyHeader + ",Continue selling when out of stock\na,A,,A,shopify,2,5,TRUE\nb,B,,B,shopify,0,5,FALSE\n",
		wooHeader + "\n1,simple,A,A,1,backorder,0,5,\n2,simple,B,B,1,0,0,5,\n",
		wooHeader + ",Backorders allowed?\n1,simple,A,A,1,1,2,5,,notify\n2,simple,B,B,1,1,2,5,,0\n",
	} {
		mentions(t, newShop(t, "EUR").catalog(file, sheet.Options{}).Summary(false),
			"on 1 row: the source takes backorders", "stops selling at 0", "set its backorder_limit", "PATCH the SKU:\n  row 2: \"A\"\n")
	}
}

func TestAWooCommerceExportThatWasSavedAgain(t *testing.T) {
	const header = "SKU,Published,In stock?,Stock,Regular price,Sale price,Date sale price ends\n"
	f := newShop(t, "EUR")
	f.catalog(header+"A,1.0,1.0,1.0,9,7,31.01.2140 23:59\nB,−1,1,1,9,7,01/02/2001 11:59 PM\nC,1,1,1,9,7,2140/1/31\n", sheet.Options{})
	f.has("A||700|1", "B||900|1|paused", "C||700|1")
	f.refuses(header+"A,1,1,1,9,7,51166\n", sheet.Options{}, "row 2", "must be a date")
}

func TestAKnownColumnCanBeSetAside(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog(shopifyHeader+",Published,Status\na,A,,A,shopify,1,5,false,active\n", columns("published="))
	f.catalog(wooHeader+",Visibility in catalog\n1,simple,B,B,1,1,1,5,,hidden\n", columns("visibility="))
	f.catalog("sku,price,stock,published\nC,5,1,no\n", columns("published="))
	f.has("A|A|500|1|of a", "B|B|500|1", "C||500|1")
}
