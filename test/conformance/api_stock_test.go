package conformance

import (
	"fmt"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

// stockScenarios run in their order, because a shop's locations, and whether it has ever shipped, bear on all its SKUs.
var stockScenarios = []testCase{
	{"late counts with unshipped", func(c *client) { lateCountsOfABusySKU(c, false) }},
	{"unshipped required", unshippedRequired},
	{"shipments", shipments},
	{"late counts with shipments", func(c *client) { lateCountsOfABusySKU(c, true) }},
	{"count results", countResults},
	{"returns", returns},
	{"locations", locations},
	{"allocation", allocation},
	{"bundles", bundles},
	{"quotes and bulk calls", quotesAndBulkCalls},
	{"low stock", lowStock},
	{"bad bodies", badStockBodies},
	{"count limit", countLimit},
	{"component limit", componentLimit},
	{"location limit", locationLimit},
}

func TestAPIStock(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, c *client) {
		for i, scenario := range stockScenarios {
			t.Run(scenario.name, func(t *testing.T) { scenario.run(c.For(t, fmt.Sprintf("s%02d-", i))) })
		}
	})
}

// lateCountsOfABusySKU keeps its own shelves at three locations, and sends their counts hundreds of
// history segments later. Each request waits for the one before, and so has a segment of its own.
func lateCountsOfABusySKU(c *client, reportsShipments bool) {
	const rounds, lost = 51, 7
	type shelf struct{ onHand, unshipped int64 }
	names := [...]string{"default", "A", "B"}
	var shelves [len(names)]shelf
	stockWarehouses(c, "$a", 500, 500)
	c.Deliver("$a", "default", 500)
	for i := range shelves {
		shelves[i].onHand = 500 - lost
	}
	trade := func() {
		for round := range rounds {
			here, next := round%3, (round+1)%3
			order := c.Buy("$m", "$a", 3, fmt.Sprintf(`"locations": [%q]`, names[here])).ID()
			shelves[here].onHand -= 2
			shelves[here].unshipped++
			if reportsShipments {
				c.Ship(order, 2).Is(201)
			}
			c.Deliver("$a", names[here], int64(1+here))
			c.Transfer("$a", names[here], names[next], int64(1+here)).Is(201)
			shelves[next].onHand += int64(1 + here)
			c.Buy("$m", "$a", 1, `"hold_seconds": 600`, `"locations": ["B"]`).Is(201)
		}
	}
	count := func(asOf time.Time, seen [len(names)]shelf, status string, found int64) {
		for i, name := range names {
			fields := []string{fmt.Sprintf(`"location": %q`, name)}
			if !reportsShipments {
				fields = append(fields, fmt.Sprint(`"unshipped": `, seen[i].unshipped))
			}
			if counted := c.Count(asOf, "$a", seen[i].onHand, fields...); status == "unchanged" && !reportsShipments {
				counted.Counted("changed", 0) // it finds nothing, and learns that more have left
			} else {
				counted.Counted(status, found)
			}
		}
	}
	trade()
	first, seenFirst := apitest.Now(), shelves
	trade()
	second, seenSecond := apitest.Now(), shelves
	count(first, seenFirst, "changed", -lost)
	count(second, seenSecond, "unchanged", 0)
	count(first, seenFirst, "stale", 0)

	sku := apitest.Decode[wire.SKU](c.Get("/v1/skus/$a"))
	for i, at := range sku.Locations {
		want := shelves[i].onHand - shelves[i].unshipped
		if at.Location == "B" {
			want -= 2 * rounds
		}
		if at.Location != names[i] || at.OnHand != shelves[i].onHand || at.Available != want {
			c.Errorf("%+v, want %d on hand and %d available", at, shelves[i].onHand, want)
		}
	}
	if len(sku.Locations) != len(names) {
		c.Errorf("the SKU is at %+v", sku.Locations)
	}
}

func unshippedRequired(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.Buy("$m", "$a", 2).Is(201)
	waiting := c.Buy("$m", "$a", 3).ID()
	counted := apitest.Now()
	c.Count(counted, "$a", 8).Is(200).Has(`{"results": [{"status": null, "problem": {"status": 422, "code": "unshipped_required"}}]}`)
	c.Buy("$m", "$a", 1).Is(201)
	c.Count(counted, "$a", 7, `"unshipped": 3`).Counted("changed", -1)
	c.Get("/v1/skus/$a").Has(`{"available": 3, "sold": 6, "shipped": 2, "on_hand": 7}`)
	c.Act(waiting, "cancel").Is(200)
	c.Get("/v1/skus/$a").Has(`{"available": 6, "sold": 3, "shipped": 2, "on_hand": 7}`)
}

func shipments(c *client) {
	c.Stock("$a", 2, `{"price": 100, "backorder_limit": 1}`)
	c.Stock("$file", 0, `{"price": 100, "unlimited": true}`)
	order := c.Order(`{"member": "$m", "hold_seconds": 600,
		"lines": [{"sku": "$a", "quantity": 3}, {"name": "Shipping", "unit_price": 5}, {"sku": "$file", "quantity": 1}]}`).ID()
	ship := "POST /v1/orders/" + order + "/shipments"
	c.Ship(order, 1).Refused(409, "order_not_confirmed")
	c.Act(order, "confirm").Is(200)
	c.Do(ship, "").Refused(409, "out_of_stock")
	c.Ship(order, 4).Refused(409, "shipment_exceeds_order").Has(`{"wanted": 4, "available": 3}`)
	c.Do(ship, `{"lines": [{"line": 2, "quantity": 1}]}`).Invalid("lines[0].line")
	c.Do(ship, `{"lines": [{"line": 4, "quantity": 1}]}`).Invalid("lines[0].line")
	c.Do(ship, `{"location": "$nowhere"}`).Refused(422, "unknown_location")
	first := c.Keyed("$key").Do(ship, `{"reference": "track-1", "lines": [{"line": 1, "quantity": 2}]}`).Is(201).
		Has(`{"order": %q, "reference": "track-1", "lines": [{"line": 1, "sku": "$a", "quantity": 2}]}`, order)
	c.Keyed("$key").Ship(order, 1).Refused(422, "idempotency_key_reused")
	c.Keyed("").Ship(order, 1).Refused(400, "idempotency_key_required")
	c.Act(order, "cancel").Refused(409, "order_shipped")

	c.Deliver("$a", "default", 1)
	last := c.Do(ship, "").Is(201).Has(`{"lines": [{"line": 1, "quantity": 1}, {"line": 3, "quantity": 1}]}`)
	c.Do(ship, "").Refused(409, "shipment_exceeds_order")
	c.Get("/v1/orders/" + order).Has(`{"status": "confirmed", "lines": [{"shipped_quantity": 3}, {"shipped_quantity": 0}, {"shipped_quantity": 1}]}`)
	c.Get("/v1/skus/$a").Has(`{"available": 0, "sold": 3, "shipped": 3, "short": 0, "on_hand": 0}`)
	c.Get("/v1/skus/$a/movements?limit=1").Has(`{"items": [{"kind": "shipment", "order": %q, "delta": 0, "shipped_delta": 1}]}`, order)
	c.Get("/v1/orders/"+order+"/shipments").Has(`{"items": [%s, %s]}`, last.Body, first.Body)
	c.Get("/v1/shipments?order="+order+"&to="+last.Text("created_at")).Has(`{"items": [%s]}`, first.Body)
}

func countResults(c *client) {
	stockWarehouses(c, "$a", 1, 1)
	c.Stock("$set", 0, `{"price": 1, "components": [{"sku": "$a", "quantity": 1}]}`)
	c.Do("POST /v1/stock/counts", `{"as_of": %q, "items": [
		{"sku": "$a", "on_hand": 4, "location": "A"}, {"sku": "$a", "on_hand": 1, "location": "B"}, {"sku": "$a", "on_hand": 9, "location": "A"},
		{"sku": "$x", "on_hand": 1}, {"sku": "$a", "on_hand": 1, "location": "$nowhere"}, {"sku": "$set", "on_hand": 1},
		{"sku": "$a"}, {"sku": "$a", "on_hand": -1}, {"sku": "$a", "on_hand": 1, "unshipped": -1}, {"on_hand": 1},
		{"sku": "$a", "on_hand": 9007199254740991}]}`, apitest.Now().Format(time.RFC3339Nano)).Is(200).Has(`{"results": [
		{"sku": "$a", "location": "A", "status": "changed", "delta": 3}, {"status": "unchanged"}, {"status": "stale"},
		{"sku": "$x", "problem": {"code": "unknown_sku"}}, {"problem": {"code": "unknown_location"}}, {"problem": {"field": "sku"}},
		{"problem": {"field": "on_hand"}}, {"problem": {"field": "on_hand"}}, {"problem": {"field": "unshipped"}}, {"problem": {"field": "sku"}},
		{"problem": {"field": "on_hand"}}]}`)
	c.Get("/v1/skus/$a/movements").Has(`{"items": [
		{"kind": "count", "delta": 3, "available": 5, "locations": [{"location": "A", "delta": 3, "on_hand_delta": 3}]}, {"kind": "adjustment"}, {"kind": "adjustment"}]}`)
	c.Count(time.Now().Add(time.Hour), "$a", 1).Invalid("as_of")
}

func returns(c *client) {
	const shelves = `{"locations": [{"available": %d, "on_hand": %d}, {"available": %d, "on_hand": %d}]}`
	stockWarehouses(c, "$a", 6, 1)
	order := c.Buy("$m", "$a", 6).ID()
	refund := func(fields string) *answer {
		return c.Do("POST /v1/orders/"+order+"/refunds", `{"lines": [{"line": 1, "quantity": 1, %s}]}`, fields)
	}
	c.Ship(order, 4).Is(201)
	refund(`"restock": true`).Invalid("lines[0].shipped")
	refund(`"restock": true, "shipped": true, "location": "$nowhere"`).Refused(422, "unknown_location")
	for _, step := range []struct {
		fields string
		want   []any
	}{
		{`"restock": true, "shipped": true`, []any{1, 3, 1, 1}},
		{`"restock": true, "shipped": true, "location": "B"`, []any{1, 3, 2, 2}},
		{`"restock": true, "shipped": false`, []any{2, 3, 2, 2}},
		{`"restock": false, "shipped": false`, []any{2, 2, 2, 2}},
		{`"restock": false`, []any{2, 2, 2, 2}},
	} {
		refund(step.fields).Is(201)
		c.Get("/v1/skus/$a").Has(shelves, step.want...)
	}
	refund(`"restock": true, "shipped": false`).Refused(409, "refund_exceeds_order")
}

func locations(c *client) {
	c.Get("/v1/locations/default").Has(`{"id": "default", "priority": 0, "status": "active"}`)
	tag := c.Do("PUT /v1/locations/$x", `{"name": "Store", "priority": 5}`).Is(201).Header.Get("ETag")
	c.Do("PUT /v1/locations/$x", `{"name": "Store", "priority": 5}`).Is(200)
	c.Do("PUT /v1/locations/$x", `{"name": "Shop"}`).Refused(428, "version_required")
	c.Do("PATCH /v1/locations/$x", `{"status": "archived"}`).Has(`{"name": "Store", "priority": 5, "status": "archived", "revision": 2}`)
	c.With("If-Match", tag).Do("PUT /v1/locations/$x", `{"name": "Shop"}`).Refused(412, "version_mismatch")
	c.Do("PATCH /v1/locations/$y", `{"name": "Shop"}`).Refused(404, "not_found")
	c.Get("/v1/locations").Has(`{"items": [{"id": "A"}, {"id": "B"}, {"id": "default"}, {"id": "$x"}]}`)
}

func allocation(c *client) {
	const from = `{"lines": [{"allocations": [{"location": %q, "quantity": %d}]}]}`
	stockWarehouses(c, "$a", 2, 9)
	c.Buy("$m", "$a", 3).Has(from, "B", 3)
	c.Buy("$m", "$a", 1, `"locations": ["B", "A"]`).Has(from, "B", 1).Has(`{"locations": ["B", "A"]}`)
	c.Buy("$m", "$a", 3, `"locations": ["A"]`).Refused(409, "out_of_stock").Has(`{"available": 2}`)
	c.Buy("$m", "$a", 1, `"locations": ["$nowhere"]`).Refused(422, "unknown_location").Has(`{"location": "$nowhere"}`)
	c.Do("PATCH /v1/locations/B", `{"priority": -1}`).Is(200)
	c.Buy("$m", "$a", 1).Has(from, "B", 1)
	c.Do("PATCH /v1/locations/B", `{"status": "paused"}`).Is(200)
	c.Buy("$m", "$a", 3).Refused(409, "out_of_stock")
	order := c.Buy("$m", "$a", 1).Has(from, "A", 1).ID()
	c.Do("PATCH /v1/locations/B", `{"priority": null, "status": null}`).Is(200)

	c.Do("POST /v1/orders/"+order+"/shipments", `{"location": "B"}`).Is(201).Has(from, "B", 1)
	c.Get("/v1/orders/"+order).Has(from, "B", 1)
	c.Transfer("$a", "A", "B", 3).Refused(409, "out_of_stock").Has(`{"location": "A", "wanted": 3, "available": 2}`)
	c.Transfer("$a", "A", "$nowhere", 1).Refused(422, "unknown_location")
	c.Transfer("$x", "A", "B", 1).Refused(422, "unknown_sku")
	c.Count(apitest.Now(), "$a", 4, `"location": "B"`).Counted("changed", -4)
	c.Get("/v1/skus/$a").Has(`{"available": 1, "short": 0, "locations": [{"available": 2}, {"available": 0, "short": 1}]}`)
	c.Buy("$m", "$a", 2).Refused(409, "out_of_stock")
}

func bundles(c *client) {
	c.Stock("$cup", 9, `{"price": 100, "limit_per_member": 4}`)
	c.Stock("$pot", 3, `{"price": 100}`)
	c.Do("PUT /v1/skus/$set", `{"price": 250, "components": [{"sku": "$cup", "quantity": 2}, {"sku": "$pot", "quantity": 1}]}`).Is(201).Has(`{"available": 3}`)
	order := c.Buy("$m", "$set", 2).Has(`{"total": 500, "lines": [{"allocations": [{"sku": "$cup", "quantity": 4}, {"sku": "$pot", "quantity": 2}]}]}`).ID()
	c.Get("/v1/skus?sku=$set").Has(`{"items": [{"available": 1, "on_hand": 0, "locations": []}]}`)
	c.Buy("$m", "$cup", 1).Refused(409, "purchase_limit")
	c.Do("PATCH /v1/skus/$pot", `{"status": "paused"}`).Is(200)
	c.Buy("$n", "$set", 1).Refused(409, "not_for_sale").Has(`{"skus": [{"sku": "$pot"}]}`)

	c.Do("POST /v1/skus/$set/adjustments", `{"delta": 1}`).Invalid("sku")
	c.Transfer("$set", "default", "A", 1).Invalid("sku")
	c.Do("PUT /v1/skus/$box", `{"price": 1, "components": [{"sku": "$set", "quantity": 1}]}`).Invalid("components[0].sku")
	c.Do("PUT /v1/skus/$box", `{"price": 1, "components": [{"sku": "$x", "quantity": 1}]}`).Refused(422, "unknown_sku")
	c.Do("PATCH /v1/skus/$pot", `{"components": [{"sku": "$cup", "quantity": 1}]}`).Invalid("components")

	c.Do("PATCH /v1/skus/$set", `{"components": [{"sku": "$cup", "quantity": 1}]}`).Has(`{"available": 5}`)
	c.Act(order, "cancel").Is(200)
	c.WantStock("$cup", 9, 0, 0)
	c.WantStock("$pot", 3, 0, 0)
}

func quotesAndBulkCalls(c *client) {
	const split = `{"lines": [{"allocations": [{"sku": "$cup", "location": "B", "quantity": 3}, {"sku": "$cup", "location": "A", "quantity": 1}]}]}`
	cart := func(key string, sets int, locations string) string {
		return fmt.Sprintf(`{%s "member": "$m", "locations": [%s], "lines": [{"sku": "$set", "quantity": %d}]}`, key, locations, sets)
	}
	stockWarehouses(c, "$cup", 3, 3)
	c.Stock("$set", 0, `{"price": 180, "components": [{"sku": "$cup", "quantity": 2}]}`)
	c.Do("POST /v1/orders/quote", cart("", 2, `"B", "A"`)).Has(split).Has(`{"total": 360, "problems": []}`)
	c.Do("POST /v1/orders/quote", cart("", 2, `"A"`)).Has(`{"problems": [{"code": "out_of_stock", "wanted": 4, "available": 3}]}`)
	c.Do("POST /v1/orders/quote", cart("", 1, `"A", "$nowhere"`)).Has(`{"problems": [{"code": "unknown_location"}]}`)
	c.Do("POST /v1/orders/bulk", `{"orders": [%s, %s, %s, %s]}`,
		cart(`"idempotency_key": "$1",`, 2, `"B", "A"`), cart(`"idempotency_key": "$2",`, 1, `"B"`),
		cart(`"idempotency_key": "$1",`, 2, `"A", "B"`), cart(`"idempotency_key": "$3",`, 1, `"A"`),
	).Has(`{"results": [{"order": %s}, {"problem": {"code": "out_of_stock"}}, {"problem": {"code": "idempotency_key_reused"}}, {"status": 201}]}`, split)
	c.WantStock("$cup", 0, 0, 6)
}

func lowStock(c *client) {
	for units, sku := range []string{"$none", "$one", "$two"} {
		c.Stock(sku, int64(units), `{"price": 1, "product": "$p"}`)
	}
	c.Stock("$file", 0, `{"price": 1, "product": "$p", "unlimited": true}`)
	c.Stock("$set", 0, `{"price": 1, "product": "$p", "components": [{"sku": "$none", "quantity": 1}]}`)
	c.Get("/v1/skus?product=$p&max_available=0").Has(`{"items": [{"sku": "$none"}]}`)
	if low := apitest.All[wire.SKU](c, "/v1/skus?product=$p&max_available=1&limit=1"); len(low) != 2 || low[1].SKU != c.Expand("$one") {
		c.Errorf("low on stock are %+v", low)
	}
}
