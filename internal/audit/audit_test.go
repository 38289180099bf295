package audit_test

import (
	"context"
	"fmt"
	"go/build"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestSharesNoCodeWithTheRules(t *testing.T) {
	const module = "github.com/stockade/stockade/"
	for _, folder := range []string{".", "../db"} {
		for _, path := range must(build.ImportDir(folder, 0)).Imports {
			if strings.HasPrefix(path, module) && path != module+"internal/db" {
				t.Errorf("%s imports %s", folder, path)
			}
		}
	}
}

func exec(t *testing.T, database *db.DB, statement string) {
	t.Helper()
	err := database.Write(t.Context(), func(q db.Querier) error {
		matched, err := q.Exec(statement)
		if err == nil && matched == 0 {
			t.Errorf("%s: matched no row", statement)
		}
		return err
	})
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

// corruption is a statement that damages the database, and one that mends it.
type corruption struct{ kind, names, damage, mend string }

func shifted(kind, names, table, column, by, where string) corruption {
	format := "update " + table + " set " + column + " = " + column + " %s (" + by + ") where " + where
	return corruption{kind, names, fmt.Sprintf(format, "+"), fmt.Sprintf(format, "-")}
}

func replaced(kind, names, table, column, from, to, where string) corruption {
	format := "update " + table + " set " + column + " = replace(" + column + ", '%s', '%s') where " + where
	return corruption{kind, names, fmt.Sprintf(format, from, to), fmt.Sprintf(format, to, from)}
}

func owns(owner string) string { return `owners like '%%"` + owner + `"%%'` }

var corruptions = []corruption{
	shifted("sku.available", `"tee"`, "skus", "available", "1", "sku = 'tee'"),
	shifted("sku.held", `"tee"`, "skus", "held", "-1", "sku = 'tee'"),
	shifted("sku.sold", `"mug"`, "skus", "sold", "1", "sku = 'mug'"),
	shifted("sku.sold_unlimited", `"pdf"`, "skus", "sold_unlimited", "1", "sku = 'pdf'"),
	shifted("sku.reserved", `"tee"`, "skus", "reserved", "1", "sku = 'tee'"),
	shifted("sku.purchases", `"ann"`, "purchase_counts", "units", "-1", "kind = 'sku' and member_id = 'ann'"),
	shifted("product.purchases", `"bob"`, "purchase_counts", "units", "1", "kind = 'product' and member_id = 'bob'"),
	shifted("sku.history_length", `"mug"`, "skus", "pages", "1", "sku = 'mug'"),
	shifted("sku.history", `"mug"`, "skus", "last_page", "1", "sku = 'mug'"),
	replaced("sku.history", `"mug"`, "stock_history", "previous", "[", "[-", "indexed_owner = 'mug'"),
	replaced("sku.history", `"tee"`, "stock_history", "sizes", "[", "[1", owns("tee")),
	{"sku.history_index", `"tee"`, `update stock_history set indexed_owner = 'tee' where owners = '["tee"]' and previous = '[0]'`, "update stock_history set indexed_owner = '' where previous = '[0]'"},
	replaced("sku.history", `"mug"`, "stock_history", "indexed_owner", "mug", "jug", owns("mug")),
	replaced("sku.unrecorded_change", `"tee"`, "stock_history", "entries", `"after":100`, `"after":777`, owns("tee")),
	replaced("sku.history", `"tee"`, "stock_history", "entries", `[`, `<`, owns("tee")),
	replaced("movements.available", `"tee"`, "stock_history", "entries", `"order":`, `"order":-`, owns("tee")),
	shifted("sku.limit_per_member", `"ann"`, "skus", "limit_per_member", "-2", "sku = 'tee'"),

	{"sagas.available", `"tee"`, `insert into sagas (idempotency_key, taken, deadline, version) values ('k', '[{"sku":"tee","units":2}]', 9000000000000000, 1)`, "delete from sagas"},

	shifted("wallet.balance", `"bob"`, "wallets", "balance", "1", "member_id = 'bob'"),
	shifted("wallet.held", `"ann"`, "wallets", "held", "-1", "member_id = 'ann'"),
	shifted("wallet.history_length", `"ann"`, "wallets", "pages", "1", "member_id = 'ann'"),
	replaced("wallet.unrecorded_change", `"bob"`, "point_history", "entries", `"after":5000`, `"after":7777`, owns("bob")),
	replaced("ledger.order", `"bob"`, "point_history", "entries", `"order":`, `"order":-`, owns("bob")),

	shifted("coupon.claimed", `"ten"`, "coupons", "claimed", "1", "coupon = 'ten'"),
	shifted("coupon.used", `"ten"`, "coupons", "used", "-1", "coupon = 'ten'"),
	shifted("coupon.claim_count", `"bob"`, "claim_counts", "claims", "-1", "member_id = 'bob'"),
	shifted("coupon.limit_per_member", `"bob"`, "coupons", "limit_per_member", "-1", "coupon = 'ten'"),
	shifted("claim.order", "clm_", "claims", "order_id", "1", "status = 'used'"),
	shifted("claim.order", "clm_", "orders", "claim_id", "1", "reference = 'held'"),
	shifted("claim.usable_until", `"bob"`, "claims", "usable_until", "-1", "status = 'unused' and member_id = 'bob'"),
	shifted("claim.status", "clm_", "claims", "on_order", "-1", "status = 'withdrawn'"),

	shifted("order.subtotal", "ord_", "orders", "subtotal", "1", "reference = 'confirmed'"),
	shifted("order.discount", "ord_", "orders", "discount", "1", "reference = 'confirmed'"),
	shifted("order.points", "ord_", "orders", "points", "1", "reference = 'released'"),
	shifted("order.refunded_points", "ord_", "orders", "refunded_points", "1", "reference = 'returned'"),
	shifted("order.refunded_amount", "ord_", "orders", "refunded_amount", "1", "reference = 'returned'"),
	replaced("order.status", "ord_", "orders", "status", "confirmed", "refunded", "reference = 'confirmed'"),
	replaced("claim.order", `"tee"`, "orders", "status", "held", "expired", "reference = 'held'"),
	replaced("order.shares", "ord_", "orders", "line_items", `"price":250`, `"price":250,"discount":9`, "reference = 'held'"),
	replaced("order.lines", "ord_", "orders", "line_items", `"price":250`, `"price":9223372036854775807`, "reference = 'held'"),

	shifted("refund.total", "ref_", "refunds", "amount", "1", "cause = 'refund'"),
	shifted("refund.amount", "ord_", "refunds", "order_id", "1", "cause = 'cancel'"),
	replaced("refund.quantity", "line 2", "refunds", "line_items", `"quantity":2`, `"quantity":9`, "cause = 'refund'"),
	replaced("refund.restock", "line 2", "refunds", "line_items", `false`, ` true`, "cause = 'refund'"),
	replaced("refund.points", `"bob"`, "refunds", "line_items", `"points":`, `"points":1`, "cause = 'refund'"),

	shifted("product.sku_count", `"shirt"`, "products", "sku_count", "1", "id = 'shirt'"),
	shifted("product.likes", `"shirt"`, "like_counts", "likes", "1", "product = 'shirt'"),
	shifted("product.limit_per_member", `"ann"`, "products", "limit_per_member", "-3", "id = 'shirt'"),
	replaced("product.rules", `"mug"`, "skus", "product_status", "active", "paused", "sku = 'mug'"),

	replaced("idempotency_key.made", "key-", "idempotency_keys", "made", "ord_", "ord_-", "kind = 'ord'"),
	replaced("idempotency_key.made", "key-", "idempotency_keys", "made", "bob", "eve", "kind = 'pts'"),
}

func TestNamesEachKindOfCorruption(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		trade(t, serve(t, database))
		audittest.Check(t, location)
		for _, c := range corruptions {
			exec(t, database, c.damage)
			report := must(audit.Run(t.Context(), database, audit.Options{}))
			if !c.isNamedIn(report) {
				t.Errorf("%s: want %s naming %s, got %v", c.damage, c.kind, c.names, report.Discrepancies)
			}
			exec(t, database, c.mend)
			if report := must(audit.Run(t.Context(), database, audit.Options{})); !report.Clean() {
				t.Fatalf("%s: still %v", c.mend, report.Discrepancies)
			}
		}
	})
}

func TestLoweredLimitsAndHugeAmountsAreNoDiscrepancy(t *testing.T) {
	location := dbtest.New(t, db.SQLite)
	s, ctx := serve(t, dbtest.Open(t, location)), t.Context()
	trade(t, s)
	one := wire.Set[int64](1)
	must(s.EditSKU(ctx, "tee", shop.Edit{}, wire.SKUFields{LimitPerMember: one}))
	must(s.EditProduct(ctx, "shirt", shop.Edit{}, wire.ProductFields{LimitPerMember: one}))
	must(s.EditCoupon(ctx, "ten", shop.Edit{}, wire.CouponFields{LimitPerMember: one}))

	must(s.AdjustPoints(ctx, ops.Call{Key: "rich"}, "eve", wire.PointsAdjustment{Delta: wire.MaxAmount}))
	third := wire.LineRequest{Name: "Gold", Quantity: new(int64(wire.MaxUnits)), UnitPrice: new(int64(wire.MaxAmount / wire.MaxUnits / 3))}
	order := must(s.PlaceOrder(ctx, ops.Call{Key: "gold"}, wire.OrderRequest{Member: "eve", Points: wire.MaxAmount / 7, Lines: []wire.LineRequest{third, third, third}}))
	must(s.RefundOrder(ctx, ops.Call{Key: "back"}, order.Resource.ID, wire.RefundRequest{Lines: []wire.RefundLineRequest{{Line: 2, Quantity: 999_983, Restock: new(true)}}}))
	audittest.Check(t, location)
}

func TestWidespreadDamageIsCountedButNotAllListed(t *testing.T) {
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	const damaged = 5000
	exec(t, database, fmt.Sprintf(`with recursive n (i) as (select 1 union all select i + 1 from n where i < %d)
		insert into like_counts select 'p' || i, i from n`, damaged))
	var last audit.Progress
	report := must(audit.Run(t.Context(), database, audit.Options{Progress: func(p audit.Progress) {
		if p.Table == "like_counts" {
			last = p
		}
	}}))
	if len(report.Discrepancies) != audit.MaxListed || report.Total > damaged || report.Total < damaged*9/10 {
		t.Errorf("%d listed of %d", len(report.Discrepancies), report.Total)
	}
	if last.Rows == 0 || last.Of != damaged || !last.SecondReading {
		t.Errorf("the last progress was %+v", last)
	}
}

func TestSeesOneSnapshotWhileOrdersCommit(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s := serve(t, database)
		trade(t, s)
		placed := 0
		// An order commits between every two tables that the audit reads.
		report := must(audit.Run(t.Context(), database, audit.Options{Progress: func(audit.Progress) {
			placed++
			key := ops.Call{Key: fmt.Sprint("meanwhile-", placed)}
			must(s.PlaceOrder(t.Context(), key, wire.OrderRequest{Member: "bob", Points: 1, Lines: []wire.LineRequest{wire.Item("mug", 1)}}))
		}}))
		if !report.Clean() || report.Rows["orders"] != 5 || placed < 10 {
			t.Errorf("with %d orders meanwhile: %+v", placed, report)
		}
	})
}

func TestAnInterruptedAuditIsAnError(t *testing.T) {
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := audit.Run(ctx, database, audit.Options{Progress: func(audit.Progress) { cancel() }}); err == nil {
		t.Error("no error")
	}
}
