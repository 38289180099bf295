package audit_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// stockroom is a shop, with short ways to change its stock.
type stockroom struct {
	*ops.Service
	t *testing.T
}

func (s stockroom) create(sku string, fields wire.SKUFields) {
	fields.Price = wire.Set[int64](100)
	must(s.EditSKU(s.t.Context(), sku, put, fields))
}

func (s stockroom) deliver(sku, location string, units int64) {
	must(s.AdjustStock(s.t.Context(), anyKey(), sku, wire.StockAdjustment{Delta: &units, Location: location}))
}

func (s stockroom) order(r wire.OrderRequest) string {
	return must(s.PlaceOrder(s.t.Context(), anyKey(), r)).Resource.ID
}

func (s stockroom) refund(order string, lines ...wire.RefundLineRequest) {
	must(s.RefundOrder(s.t.Context(), anyKey(), order, wire.RefundRequest{Lines: lines}))
}

// now returns a time after every change so far, and before any to come.
func (s stockroom) now() time.Time {
	time.Sleep(2 * time.Millisecond)
	defer time.Sleep(2 * time.Millisecond)
	return must(s.Now(s.t.Context())).UTC()
}

func (s stockroom) count(asOf time.Time, item wire.CountItem, want wire.CountStatus) {
	s.t.Helper()
	if got := must(s.CountStock(s.t.Context(), "", wire.CountRequest{AsOf: asOf, Items: []wire.CountItem{item}})).Results[0]; got.Status != want {
		s.t.Fatalf("the count is %+v, want %s", got, want)
	}
}

func (s stockroom) wantAvailable(sku string, want int64) {
	s.t.Helper()
	if got := must(s.SKU(s.t.Context(), sku)); got.Available-got.Short != want {
		s.t.Errorf("want %d available, got %+v", want, got)
	}
}

func onHand(sku string, units int64) wire.CountItem { return wire.CountItem{SKU: sku, OnHand: &units} }

// tradeStock gives a shop some of everything that has to do with its shelves.
func (s stockroom) tradeStock() {
	ctx := s.t.Context()
	must(s.EditLocation(ctx, "east", put, wire.LocationFields{Name: wire.Set("East"), Priority: wire.Set[int64](1)}))
	must(s.EditCoupon(ctx, "off", put, wire.CouponFields{PercentOff: wire.Set[int64](10), ClaimOnOrder: wire.Set(true)}))
	s.create("cup", wire.SKUFields{LimitPerMember: wire.Set[int64](50)})
	s.create("lid", wire.SKUFields{})
	s.create("pdf", wire.SKUFields{Unlimited: wire.Set(true)})
	s.create("soon", wire.SKUFields{BackorderLimit: wire.Set[int64](5)})
	s.create("kit", wire.SKUFields{Components: wire.Set([]wire.Component{{SKU: "cup", Quantity: 2}, {SKU: "pdf", Quantity: 1}})})
	s.deliver("cup", "", 30)
	must(s.TransferStock(ctx, anyKey(), wire.Transfer{SKU: "cup", From: "default", To: "east", Quantity: 27}))
	for range 32 { // enough segments for running totals
		s.deliver("lid", "", 1)
	}

	s.order(wire.OrderRequest{Member: "ann", Lines: []wire.LineRequest{wire.Item("lid", 5), wire.Item("soon", 3)}})
	s.count(s.now(), wire.CountItem{SKU: "lid", OnHand: new(int64(20)), Unshipped: new(int64(1))}, wire.CountChanged)

	kits := s.order(wire.OrderRequest{Member: "bob", Reference: "kits", Lines: []wire.LineRequest{wire.Item("kit", 5)}})
	must(s.ShipOrder(ctx, anyKey(), kits, wire.ShipmentRequest{Lines: []wire.ShipmentLineRequest{{Line: 1, Quantity: 2}}}))
	must(s.ShipOrder(ctx, anyKey(), kits, wire.ShipmentRequest{Lines: []wire.ShipmentLineRequest{{Line: 1, Quantity: 1}}, Location: "default"}))
	s.refund(kits, wire.RefundLineRequest{Line: 1, Quantity: 1, Restock: new(true), Shipped: new(true), Location: "default"},
		wire.RefundLineRequest{Line: 1, Quantity: 1, Restock: new(false), Shipped: new(false)})
	s.count(s.now(), wire.CountItem{SKU: "cup", Location: "east", OnHand: new(int64(18))}, wire.CountChanged)

	cupAndShipping := []wire.LineRequest{wire.Item("cup", 1), wire.Charge("Shipping", 50)}
	s.order(wire.OrderRequest{Member: "cy", Reference: "held", Coupon: "off", Lines: cupAndShipping, Locations: []string{"east"}, HoldSeconds: new(int64(3600))})
	s.refund(s.order(wire.OrderRequest{Member: "di", Reference: "returned", Coupon: "off", Lines: cupAndShipping}),
		wire.RefundLineRequest{Line: 1, Quantity: 1, Restock: new(true)})
}

// prefixed makes the numbers of a JSON field larger.
func prefixed(kind, names, table, column, field, where string) corruption {
	return replaced(kind, names, table, column, `"`+field+`":`, `"`+field+`":7`, where)
}

// stockCounterDamage can be repaired.
var stockCounterDamage = []corruption{
	shifted("sku.shipped", `"cup"`, "skus", "shipped", "50", "sku = 'cup'"),
	shifted("sku.short", "and yet is short by 2", "skus", "short", "2", "sku = 'cup'"),
	shifted("sku.short", "-2 available net, and its movements add up to -3", "skus", "short", "-1", "sku = 'soon'"),
	shifted("sku.in_bundles", `"cup"`, "skus", "in_bundles", "-1", "sku = 'cup'"),
	shifted("sku.purchases", `"bob"`, "purchase_counts", "units", "-1", "member_id = 'bob'"),
	prefixed("location.available", `"east"`, "skus", "locations", "free", "sku = 'cup'"),
	prefixed("location.held", `"east"`, "skus", "locations", "held", "sku = 'cup'"),
	prefixed("location.sold", `"east"`, "skus", "locations", "sold", "sku = 'cup'"),
	prefixed("location.shipped", `"east"`, "skus", "locations", "shipped", "sku = 'cup'"),
	replaced("count.found", `"east"`, "skus", "counts", `"found":-`, `"found":-7`, "sku = 'cup'"),
	{kind: "sku.running_totals", names: `"lid"`, damage: `update stock_history set totals = '[{"location":"default","arrived":31}]' where indexed_owner = 'lid'`},
	prefixed("count.found_shipped", `"lid"`, "skus", "counts", "found_shipped", "sku = 'lid'"),
	prefixed("count.presumed", `"lid"`, "skus", "counts", "presumed", "sku = 'lid'"),
}

// stockBookDamage cannot.
var stockBookDamage = []corruption{
	replaced("sku.lists", `"cup"`, "skus", "locations", "[", "<", "sku = 'cup'"),
	replaced("sku.lists", `"default" twice`, "skus", "locations", "east", "default", "sku = 'cup'"),
	replaced("location.unknown", `SKU "cup"`, "skus", "counts", "east", "west", "sku = 'cup'"),
	replaced("location.unknown", "shp_", "shipments", "line_items", "east", "west", "id > 0"),
	replaced("location.unknown", "must always exist", "locations", "id", "default", "main", "priority = 0"),
	replaced("bundle.components", `"kit" has -2 of "cup"`, "skus", "components", `:2`, `:-2`, "sku = 'kit'"),
	{"bundle.components", `"pdf" is itself`, `update skus set components = '[{"sku":"lid","quantity":1}]' where sku = 'pdf'`, "update skus set components = '' where sku = 'pdf'"},
	{"bundle.stock", `"soon"`, `update skus set components = '[{"sku":"lid","quantity":1}]' where sku = 'soon'`, "update skus set components = '' where sku = 'soon'"},
	replaced("sku.history", "kind transfer", "stock_history", "entries", `"cause":"transfer"`, `"cause":"transfer","sold":1`, owns("cup")),
	replaced("sku.history", "kind count", "stock_history", "entries", `"cause":"count"`, `"cause":"count","held":1`, owns("lid")),
	replaced("sku.history", "kind shipment", "stock_history", "entries", `"cause":"shipment"`, `"cause":"shipment","held":1`, owns("cup")),
	replaced("count.presumed", `"lid"`, "stock_history", "entries", `"cause":"order"`, `"cause":"refund","shipped":1`, owns("lid")),
	replaced("allocation.held", `"cup"`, "orders", "line_items", "east", "default", "reference = 'held'"),
	replaced("allocation.sold", `"cup"`, "orders", "line_items", "east", "west", "reference = 'kits'"),
	prefixed("order.allocations", "line 1", "orders", "line_items", "open", "reference = 'held'"),
	prefixed("order.lines", "ord_", "orders", "line_items", "shipped", "reference = 'kits'"),
	replaced("shipment.quantity", "line 1", "shipments", "line_items", `"kit","quantity":2`, `"kit","quantity":9`, "location = ''"),
	replaced("shipment.units", `"cup"`, "shipments", "line_items", `"quantity":4`, `"quantity":9`, "location = ''"),
	replaced("shipment.lines", "shp_", "shipments", "line_items", "[", "<", "location = ''"),
	replaced("refund.shipped", "line 1", "refunds", "line_items", `"shipped":true`, `"shipped":false`, "member_id = 'bob'"),
	replaced("idempotency_key.made", "shipment", "idempotency_keys", "made", "shp_", "shp_-", "kind = 'shp'"),
	shifted("order.coupon", "still uses its claim", "orders", "claim_id", "1", "reference = 'returned'"),
	{"order.coupon", "uses no claim", "update orders set claim_id = 0 where reference = 'held'", "update orders set claim_id = (select id from claims where status = 'used') where reference = 'held'"},
}

func (c corruption) isNamedIn(report audit.Report) bool {
	return slices.ContainsFunc(report.Discrepancies, func(d audit.Discrepancy) bool {
		return d.Kind == c.kind && strings.Contains(d.String(), c.names)
	})
}

func TestNamesDamageToStockAndRepairsItsCounters(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s := stockroom{serve(t, database), t}
		s.tradeStock()
		wantKinds(t, database)
		for _, c := range stockBookDamage {
			exec(t, database, c.damage)
			if report := must(audit.Run(t.Context(), database, audit.Options{})); !c.isNamedIn(report) || report.Unrepairable == 0 {
				t.Errorf("%s: want %s naming %s, got %v", c.damage, c.kind, c.names, report.Discrepancies)
			}
			exec(t, database, c.mend)
			wantKinds(t, database)
		}
		for _, c := range stockCounterDamage {
			exec(t, database, c.damage)
			if report := wantKinds(t, database, c.kind); !c.isNamedIn(report) {
				t.Errorf("%s: want %s, got %v", c.damage, c.names, report.Discrepancies)
			}
			s.deliver("cup", "east", 1)
			if done := repair(t, s.Service, nil); len(done) != 1 {
				t.Errorf("%s: %d repairs", c.damage, len(done))
			}
		}
		exec(t, database, "update skus set locations = '', counts = ''")
		repair(t, s.Service, nil)
		if marked := must(s.MarkShipped(t.Context(), "", shop.TimeOf(s.now()), func(ops.Marked) {})); marked.Orders == 0 {
			t.Errorf("%+v", marked)
		}
		wantKinds(t, database)
	})
}

func TestShippedBeyondSoldIsFoundThoughTheBooksAgree(t *testing.T) {
	t.Parallel()
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	s := stockroom{serve(t, database), t}
	s.create("cup", wire.SKUFields{})
	s.count(s.now(), onHand("cup", 5), wire.CountChanged)
	exec(t, database, `update stock_history set entries = replace(entries, '"after"', '"shipped":1,"after"')`)
	exec(t, database, `update skus set shipped = 1, counts = replace(counts, '"found"', '"found_shipped":1,"presumed":1,"found"')`)
	wantKinds(t, database, "sku.out_of_range")
}

func TestAnOrderFromSchema1MayKeepItsClaim(t *testing.T) {
	t.Parallel()
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	stockroom{serve(t, database), t}.tradeStock()
	exec(t, database, "update claims set status = 'used'")
	exec(t, database, "update orders set claim_id = (select id from claims where order_id = orders.id) where reference = 'returned'")
	exec(t, database, "update claim_counts set claims = 1")
	exec(t, database, "update coupons set claimed = 2, used = 2")
	wantKinds(t, database, "order.coupon")
	exec(t, database, "update orders set locations = null")
	wantKinds(t, database)
}

func TestCountsComeOutRightAroundARepair(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s := stockroom{serve(t, database), t}
		s.create("cup", wire.SKUFields{})
		deliverOneByOne := func() {
			for range 32 { // writes running totals
				s.deliver("cup", "", 1)
			}
		}
		const damage = "update skus set available = available - 5"

		s.deliver("cup", "", 10)
		exec(t, database, damage)
		during := s.now()
		deliverOneByOne()
		if repair(t, s.Service, nil)[0].NeedsCount {
			t.Error("a SKU that was never counted needs a count")
		}
		after := s.now()
		deliverOneByOne()
		s.count(during, onHand("cup", 10), wire.CountStale)
		s.count(after, onHand("cup", 42), wire.CountUnchanged)
		s.wantAvailable("cup", 74)

		// The count makes up for the first damage, and leaves only the second to undo.
		exec(t, database, damage)
		s.count(s.now(), onHand("cup", 73), wire.CountChanged)
		exec(t, database, damage)
		if !repair(t, s.Service, nil)[0].NeedsCount {
			t.Error("a counted SKU needs no new count")
		}
		s.wantAvailable("cup", 73)
		after = s.now()
		deliverOneByOne()
		s.count(after, onHand("cup", 73), wire.CountUnchanged)
		wantKinds(t, database)
	})
}
