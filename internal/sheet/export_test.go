package sheet_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestTextStaysTextAndComesBack(t *testing.T) {
	texts := []string{"=1+1", `="x"`, "+1", "-x", "@SUM(A1)", "'=x", "''17", "'Tis", "0017", "17", "8.9012E+12", "3-4", "#N/A", "Total", `a,"b";c`, "4006381333931"}
	for _, currency := range []string{"", "KWD"} {
		from, to := newShop(t, currency), newShop(t, currency)
		for _, text := range texts {
			must(from.EditSKU(t.Context(), text, shop.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](1234), Name: wire.Set(text + "\nmore")}))
			must(from.AdjustStock(t.Context(), call(), text, wire.StockAdjustment{Delta: new(int64(2))}))
		}
		export := from.export("catalog", sheet.ExportOptions{})
		for _, cell := range slices.Concat(cells(export, "sku"), cells(export, "name"), cells(export, "product")) {
			if strings.ContainsAny(cell[:1], "=+-@") || cell == "0017" || cell == "4006381333931" {
				t.Errorf("a spreadsheet would not keep %q", cell)
			}
		}
		to.catalog(export, sheet.Options{})
		to.has(from.skus()...)
		if back := from.catalog(export, sheet.Options{}); back.Counts != (sheet.Counts{Unchanged: len(texts)}) {
			t.Errorf("importing it back gave %+v", back.Counts)
		}
	}
}

func TestTheBooksOfAPeriod(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		f, ctx := openShop(t, location, "EUR"), t.Context()
		f.catalog("sku,name,price,stock\nA,Tee,50,10\n", sheet.Options{})
		must(f.AdjustPoints(ctx, call(), "=m", wire.PointsAdjustment{Delta: 3000, Reason: "@gift"}))
		f.sell("A", 1)
		order := must(f.PlaceOrder(ctx, call(), wire.OrderRequest{
			Member: "=m", Points: 2100, Reference: "0042", Lines: []wire.LineRequest{wire.Item("A", 2), wire.Charge("Shipping", 500)},
		})).Resource
		refund := must(f.RefundOrder(ctx, call(), order.ID, wire.RefundRequest{Lines: []wire.RefundLineRequest{{Line: 1, Quantity: 1, Restock: new(true)}}})).Resource
		placed, refunded := shop.TimeOf(order.CreatedAt), shop.TimeOf(refund.CreatedAt)

		check := func(what string, opts sheet.ExportOptions, columns string, want ...string) {
			t.Helper()
			if diff := cmp.Diff(want, cells(f.export(what, opts), strings.Fields(columns)...)); diff != "" {
				t.Errorf("%s %+v (-want +got):\n%s", what, opts, diff)
			}
		}
		since := sheet.ExportOptions{Period: query.Period{From: placed}}
		check("orders", since, "id member reference total points amount_due refunded_points refunded_amount", order.ID+"|'=m|'0042|105.00|2100|84.00|1000|40.00")
		check("orders", sheet.ExportOptions{Period: query.Period{To: placed}}, "member total", "m|50.00")
		check("orders", sheet.ExportOptions{Period: since.Period, Lines: true}, "line sku name points amount_due refunded_quantity", "1|A|Tee|2000|80.00|1", "2||Shipping|100|4.00|0")
		check("refunds", since, "id order points amount", refund.ID+"|"+order.ID+"|1000|40.00")
		check("refunds", sheet.ExportOptions{Lines: true}, "line quantity restock amount", "1|1|true|40.00")
		check("points", sheet.ExportOptions{}, "kind delta balance_after reason", "adjustment|3000|3000|'@gift", "order|-2100|900|", "refund|1000|1900|")
		check("points", sheet.ExportOptions{Period: query.Period{From: placed, To: refunded}}, "kind order", "order|"+order.ID)
	})
}

func TestANeverCountedSKUStaysSoThroughAnExport(t *testing.T) {
	from, to := newShop(t, "EUR"), newShop(t, "EUR")
	from.catalog("sku,price,stock\nnever,1,\nzero,1,0\n", sheet.Options{})
	export := from.export("catalog", sheet.ExportOptions{})
	to.catalog("sku,price\nzero,1\n", sheet.Options{})
	for _, f := range []*fixture{from, to} {
		f.catalog(export, sheet.Options{})
		f.refuses("sku,stock\nzero,5\n", sheet.Options{}, "--stock set")
	}
	from.catalog(edited(export, "never", "stock", "5"), sheet.Options{})
	to.catalog("sku,stock\nnever,5\n", sheet.Options{})
	from.has("never||100|5", "zero||100|0")
	to.has(from.skus()...)
}

func TestANewShopTakesTheCurrencyOfAnExport(t *testing.T) {
	from, to := newShop(t, "KWD"), newShop(t, "")
	from.catalog("sku,price,stock\nA,1.5,2\n", sheet.Options{})
	export := from.export("catalog", sheet.ExportOptions{})
	to.catalog(export, sheet.Options{DryRun: true})
	to.refuses("sku,price,currency\nA,1,EUR\nB,1,USD\n", sheet.Options{}, "row 3", "not the shop's currency")
	to.refuses("sku,price,currency\nA,1,EURO\n", sheet.Options{}, "row 2", "ISO 4217")

	mentions(t, to.catalog(export, sheet.Options{}).Summary(false), "KWD as the shop's currency")
	to.has("A||1500|2")
	if code := must(to.Currency(t.Context())); code != "KWD" {
		t.Errorf("the currency is %q", code)
	}
}
