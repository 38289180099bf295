package conformance

import (
	"fmt"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func badStockBodies(c *client) {
	const (
		items = `"items": [{"sku": "a", "on_hand": 1}]`
		asOf  = `"as_of": "2020-01-01T00:00:00Z"`
		cart  = `"member": "m", "lines": [{"sku": "a", "quantity": 1}]`
		part  = `{"sku": "a", "quantity": 1}`
	)
	wantInvalid(c, map[string]map[string]string{
		"PUT /v1/locations/$x": {
			`{}`: "name", `{"name": "X", "priority": 1.5}`: "priority", `{"name": "X", "priority": 9007199254740992}`: "priority",
			`{"name": "X", "status": "shut"}`: "status", `{"name": "X", "city": "Y"}`: "city",
		},
		"PUT /v1/locations/%20": {`{"name": "X"}`: "id"},
		"POST /v1/stock/counts": {
			`{` + items + `}`: "as_of", `{"as_of": null, ` + items + `}`: "as_of", `{"as_of": "2020-01-01T00:00:00", ` + items + `}`: "as_of",
			`{` + asOf + `}`: "items", `{` + asOf + `, "items": []}`: "items",
			`{` + asOf + `, "items": [{"sku": "a", "on_hand": 1.5}]}`: "items[0].on_hand",
			`{` + asOf + `, "items": [{"sku": "a", "available": 1}]}`: "items[0].available",
		},
		"POST /v1/stock/transfers": {
			`{"from": "A", "to": "B", "quantity": 1}`: "sku", `{"sku": "a", "to": "B", "quantity": 1}`: "from",
			`{"sku": "a", "from": "A", "quantity": 1}`: "to", `{"sku": "a", "from": "A", "to": " A", "quantity": 1}`: "to",
			`{"sku": "a", "from": "A", "to": "B"}`: "quantity", `{"sku": "a", "from": "A", "to": "B", "quantity": -1}`: "quantity",
		},
		"POST /v1/orders/ord_1/shipments": {
			`{"lines": []}`: "lines", `{"lines": [{"line": 1}]}`: "lines[0].quantity", `{"lines": [{"quantity": 1}]}`: "lines[0].line",
			`{"location": " "}`: "location", `{"reference": "` + strings.Repeat("x", 256) + `"}`: "reference",
			`{"lines": [` + repeated(`{"line": 1, "quantity": 1}`, 2001) + `]}`: "lines",
		},
		"POST /v1/orders/ord_1/refunds": {
			`{"lines": [{"line": 1, "quantity": 1, "restock": true, "shipped": 1}]}`:     "lines[0].shipped",
			`{"lines": [{"line": 1, "quantity": 1, "restock": false, "location": "A"}]}`: "lines[0].location",
		},
		"POST /v1/skus/$a/adjustments": {`{"delta": 1, "location": "\n"}`: "location"},
		"POST /v1/orders": {
			`{"locations": [], ` + cart + `}`: "locations", `{"locations": "A", ` + cart + `}`: "locations",
			`{"locations": ["A", "A"], ` + cart + `}`: "locations[1]", `{"locations": [""], ` + cart + `}`: "locations[0]",
			`{"locations": [` + repeated(`"A"`, 201) + `], ` + cart + `}`: "locations",
		},
		"PUT /v1/skus/$a": {
			`{"price": 1, "backorder_limit": -1}`:                           "backorder_limit",
			`{"price": 1, "components": [{"sku": "a"}]}`:                    "components[0].quantity",
			`{"price": 1, "components": [{"sku": "$a", "quantity": 1}]}`:    "components[0].sku",
			`{"price": 1, "components": [` + repeated(part, 2) + `]}`:       "components[1].sku",
			`{"price": 1, "unlimited": true, "components": [` + part + `]}`: "unlimited",
		},
	})
	for query, field := range map[string]string{
		"skus?max_available=": "max_available", "skus?max_available=-1": "max_available", "skus?max_available=few": "max_available",
		"shipments?order=": "order", "shipments?order=17": "order", "locations?status=active": "status",
	} {
		c.Get("/v1/" + query).Invalid(field)
	}
	c.Get("/v1/locations/$x").Refused(404, "not_found")
	c.Get("/v1/orders/ord_1/shipments").Refused(404, "not_found")
	c.Ship("ord_1", 1).Refused(404, "not_found")
}

func countLimit(c *client) {
	const count, item = `{"as_of": %q, "items": [%s]}`, `{"sku": "$a", "on_hand": 5}`
	c.Stock("$a", 1, `{"price": 1}`)
	asOf := apitest.Now().Format(time.RFC3339Nano)
	for _, tooMany := range []string{repeated(item, 10_001), repeated("{}", 1_000_000)} {
		c.Do("POST /v1/stock/counts", count, asOf, tooMany).Invalid("items").Has(`{"limit": 10000}`)
	}
	c.WantStock("$a", 1, 0, 0)
	c.Do("POST /v1/stock/counts", count, asOf, repeated(item, 10_000)).
		Has(`{"results": [{"status": "changed"}, %s]}`, repeated(`{"status": "stale"}`, 9_999))
	c.WantStock("$a", 5, 0, 0)
}

func componentLimit(c *client) {
	const bundle = `{"price": 1, "components": [%s]}`
	parts := make([]string, 51)
	together(len(parts), func(i int) *answer {
		c.Stock(fmt.Sprint("$a", i), 500, `{"price": 1}`)
		parts[i] = fmt.Sprintf(`{"sku": "$a%d", "quantity": 2}`, i)
		return nil
	})
	c.Do("PUT /v1/skus/$set", bundle, strings.Join(parts, ",")).Invalid("components").Has(`{"limit": 50}`)
	c.Do("PUT /v1/skus/$set", bundle, strings.Join(parts[:50], ",")).Is(201).Has(`{"available": 250}`)
	const cart, line = `{"member": "$m", "lines": [%s]}`, `{"sku": "$set", "quantity": 1}`
	c.Order(cart, repeated(line, 197)).Invalid("lines").Has(`{"limit": 10000}`)
	c.Buy("$m", "$set", 500_001).Invalid("lines").Has(`{"limit": 1000000}`)
	c.Act(c.Order(cart, repeated(line, 196)).ID(), "shipments").Is(201)
	c.Get("/v1/skus/$a49").Has(`{"available": 108, "shipped": 392}`)
}

func locationLimit(c *client) {
	room := wire.MaxLocations - len(apitest.All[wire.Location](c, "/v1/locations?limit=2"))
	c.WantOutcomes(together(room+3, func(i int) *answer {
		return c.Do(fmt.Sprint("PUT /v1/locations/$", i), `{"name": "Store"}`)
	}), outcomes{"201": room, "invalid_request": 3})
	c.Do("PUT /v1/locations/$more", `{"name": "Store"}`).Invalid("id").Has(`{"limit": 200}`)

	// One order takes a unit from each.
	c.Stock("$a", 0, `{"price": 1}`)
	var items []string
	for _, location := range apitest.All[wire.Location](c, "/v1/locations?limit=1000") {
		c.Do("PATCH /v1/locations/"+location.ID, `{"status": "active"}`).Is(200)
		items = append(items, fmt.Sprintf(`{"sku": "$a", "on_hand": 1, "location": %q}`, location.ID))
	}
	c.Do("POST /v1/stock/counts", `{"as_of": %q, "items": [%s]}`, apitest.Now().Format(time.RFC3339Nano), strings.Join(items, ",")).Is(200)
	c.Act(c.Buy("$m", "$a", 200).ID(), "shipments").Has(`{"lines": [{"allocations": [%s]}]}`, repeated(`{"quantity": 1}`, 200))
	c.Get("/v1/skus/$a").Has(`{"available": 0, "shipped": 200, "on_hand": 0}`)
}
