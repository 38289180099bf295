package conformance

import (
	"fmt"
	"io"
	"strings"
)

func badBodies(c *client) {
	for _, body := range []string{"", "{", `{"price": 1,}`, `{"price": 1} {}`, `[]`, `5`, `price=1`, `{"price": 1, "price": 2}`, "{\"name\": \"\xff\"}"} {
		c.Do("PUT /v1/skus/$a", body).Refused(400, "malformed_request")
	}
	const line = `"lines": [{"sku": "$a", "quantity": 1}]`
	wantInvalid(c, map[string]map[string]string{
		"PUT /v1/skus/$a": {
			`{}`: "price", `{"price": null}`: "price", `{"price": -1}`: "price", `{"price": 1.5}`: "price", `{"price": "1"}`: "price",
			`{"Price": 1}`: "Price", `{"price": 1, "stock": 5}`: "stock", `{"price": 1, "status": "gone"}`: "status",
			`{"price": 1, "unlimited": 1}`: "unlimited", `{"price": 1, "limit_per_member": 0}`: "limit_per_member",
			`{"price": 1, "sale_ends_at": "2030-01-01T00:00:00"}`: "sale_ends_at", `{"price": 1, "sale_ends_at": "2030-01-01"}`: "sale_ends_at",
			`{"price": 1, "sale_starts_at": "2030-01-01T00:00:00Z", "sale_ends_at": "2030-01-01T09:00:00+09:00"}`: "sale_ends_at",
		},
		"PUT /v1/products/$p": {`{}`: "name"},
		"PUT /v1/members/$m":  {`{"attributes": [1]}`: "attributes", `{"email": ""}`: "email"},
		"PUT /v1/coupons/$c": {
			`{}`: "amount_off", `{"amount_off": 1, "percent_off": 1}`: "amount_off", `{"amount_off": -1}`: "amount_off",
			`{"percent_off": 0}`: "percent_off", `{"percent_off": 101}`: "percent_off", `{"percent_off": 1, "quantity": -1}`: "quantity",
		},
		"POST /v1/skus/$a/adjustments": {
			`{}`: "delta", `{"delta": 0}`: "delta", `{"delta": 1, "set_available": 1, "expected": 0}`: "delta",
			`{"set_available": 1}`: "expected", `{"delta": 1, "expected": 1}`: "expected", `{"set_available": -1, "expected": 0}`: "set_available",
		},
		"POST /v1/members/$m/points": {`{}`: "delta", `{"delta": 0.5}`: "delta"},
		"POST /v1/coupons/$c/claims": {`{}`: "member", `{"member": 17}`: "member"},
		"POST /v1/orders": {
			`{` + line + `}`: "member", `{"member": "m"}`: "lines", `{"member": "m", "lines": []}`: "lines", `{"member": "m", "lines": {}}`: "lines",
			`{"member": "m", "points": -1, ` + line + `}`:                              "points",
			`{"member": "m", "points": 1, "pay_in_points": true, ` + line + `}`:        "points",
			`{"member": "m", "metadata": "note", ` + line + `}`:                        "metadata",
			`{"member": "m", "hold": 60, ` + line + `}`:                                "hold",
			`{"member": "m", "lines": [null]}`:                                         "lines[0].sku",
			`{"member": "m", "lines": [{"sku": "a"}]}`:                                 "lines[0].quantity",
			`{"member": "m", "lines": [{"sku": "a", "qty": 1}]}`:                       "lines[0].qty",
			`{"member": "m", "lines": [{"sku": "a", "quantity": 1, "unit_price": 1}]}`: "lines[0].sku",
			`{"member": "m", "lines": [{"name": "Tax"}]}`:                              "lines[0].name",
			`{"member": "m", "lines": [{"name": "Tax", "unit_price": -1}]}`:            "lines[0].unit_price",
		},
		"POST /v1/orders/ord_1/refunds": {
			`{}`: "lines", `{"lines": [{"line": 1, "quantity": 1}]}`: "lines[0].restock",
			`{"lines": [{"line": 1, "restock": true}]}`: "lines[0].quantity", `{"lines": [{"quantity": 1, "restock": true}]}`: "lines[0].line",
		},
		"POST /v1/orders/ord_1/confirm": {`{"force": true}`: "force"},
		"POST /v1/orders/ord_1/cancel":  {`{"restock": false}`: "restock"},
		"POST /v1/orders/ord_1/extend":  {`{}`: "hold_seconds"},
	})
	c.Get("/v1/skus/$a").Refused(404, "not_found").Has(`{"status": 404, "title": "Not Found"}`)
}

// wantInvalid takes, for each request, bodies and the field that is at fault in each.
func wantInvalid(c *client, requests map[string]map[string]string) {
	c.Helper()
	for request, bodies := range requests {
		for body, field := range bodies {
			c.Do(request, body).Invalid(field)
		}
	}
}

func badRoutes(c *client) {
	for _, path := range []string{"/v1/nothing", "/nothing", "/v1/orders/17", "/v1/orders/ord_1", "/v1/orders/ord_1/refunds", "/v1/skus/$a/movements"} {
		c.Get(path).Refused(404, "not_found")
	}
	for _, action := range []string{"confirm", "release", "cancel"} {
		c.Act("ord_1", action).Refused(404, "not_found")
	}
	c.Refund("ord_1", 1, 1, true).Refused(404, "not_found")
	c.Claim("$c", "$m").Refused(404, "not_found")
	c.Do("POST /v1/skus/$a/adjustments", `{"delta": 1}`).Refused(404, "not_found")
	if a := c.Do("DELETE /v1/orders", "").Refused(405, "method_not_allowed"); a.Header.Get("Allow") != "GET, POST" {
		c.Errorf("Allow is %q", a.Header.Get("Allow"))
	}
	for query, field := range map[string]string{
		"orders?limit=0": "limit", "orders?limit=1001": "limit", "orders?limit=ten": "limit", "orders?cursor=x": "cursor",
		"orders?memebr=m": "memebr", "orders?member=": "member", "orders?member=a&member=b": "member", "orders?status=paid": "status",
		"orders?from=2030-01-01": "from", "orders?to=2030-01-01T00:00:00": "to", "products?sort=price": "sort", "products?q=%00": "q",
	} {
		c.Get("/v1/" + query).Invalid(field)
	}
}

// repeated returns n copies of a list's item.
func repeated(item string, n int) string { return strings.Repeat(item+",", n-1) + item }

func orderLimits(c *client) {
	const line = `{"sku": "$a", "quantity": 500}`
	c.Stock("$a", 3_000_000, `{"price": 3}`)
	c.Order(`{"member": "$m", "lines": [%s]}`, repeated(line, 2001)).Invalid("lines").Has(`{"limit": 2000}`)
	c.Order(`{"member": "$m", "lines": [%s]}`, repeated("{}", 100_000)).Invalid("lines").Has(`{"limit": 2000}`)
	c.Act(c.Order(`{"member": "$m", "lines": [%s]}`, repeated(line, 2000)).Has(`{"total": 3000000}`).ID(), "cancel").Is(200)

	c.Buy("$m", "$a", 1_000_001).Invalid("lines[0].quantity").Has(`{"limit": 1000000}`)
	c.Order(`{"member": "$m", "lines": [{"sku": "$a", "quantity": 999501}, %s]}`, line).Invalid("lines").Has(`{"limit": 1000000}`)

	c.Buy("$m", "$a", 1, `"hold_seconds": 0`).Invalid("hold_seconds")
	c.Buy("$m", "$a", 1, `"hold_seconds": 604801`).Invalid("hold_seconds").Has(`{"limit": 604800}`)
	hold := c.Buy("$m", "$a", 1, `"hold_seconds": 604800`).ID()
	c.Do("POST /v1/orders/"+hold+"/extend", `{"hold_seconds": 604801}`).Invalid("hold_seconds")
	c.WantStock("$a", 2_999_999, 1, 0)
}

func amountLimits(c *client) {
	const most = 1<<53 - 1
	limit := fmt.Sprintf(`{"limit": %d}`, most)
	c.Do("PUT /v1/skus/$a", `{"price": %d}`, most+1).Invalid("price").Has(limit)
	c.Do("PUT /v1/skus/$a", `{"price": 99999999999999999999}`).Invalid("price")
	c.Stock("$a", most, `{"price": %d}`, most)
	c.Do("POST /v1/skus/$a/adjustments", `{"delta": 1}`).Invalid("delta").Has(limit)
	c.Credit("$m", most)
	c.Do("POST /v1/members/$m/points", `{"delta": 1}`).Refused(422, "invalid_request").Has(limit)
	c.Buy("$m", "$a", 2).Invalid("lines").Has(limit)
	c.Buy("$m", "$a", 2048).Invalid("lines").Has(limit) // the product wraps around 64 bits

	c.Coupon("$c", `{"percent_off": 99}`, "$m")
	const discount = most * 99 / 100
	order := c.Buy("$m", "$a", 1, `"coupon": "$c", "pay_in_points": true`).Has(`{"discount": %d, "points": %d}`, discount, most-discount).ID()
	c.Refund(order, 1, 1, true).Has(`{"points": %d, "amount": 0}`, most-discount)
	c.WantPoints("$m", most, 0)
	c.WantStock("$a", most, 0, 0)
}

// bulkOf returns a bulk call of n orders, each for one unit of $a and one point.
func bulkOf(keys string, n int) string {
	orders := make([]string, n)
	for i := range orders {
		orders[i] = fmt.Sprintf(`{"idempotency_key": "$%s-%d", "member": "$m", "points": 1, "lines": [{"sku": "$a", "quantity": 1}]}`, keys, i)
	}
	return `{"orders": [` + strings.Join(orders, ",") + `]}`
}

func bulkLimit(c *client) {
	c.Stock("$a", 998, `{"price": 1}`)
	c.Credit("$m", 1000)
	c.Do("POST /v1/orders/bulk", `{"orders": []}`).Invalid("orders")
	c.Do("POST /v1/orders/bulk", bulkOf("over", 1001)).Invalid("orders").Has(`{"limit": 1000}`)
	c.Do("POST /v1/orders/bulk", bulkOf("full", 1000)).Is(200).Has(`{"results": [%s, %s]}`, repeated(`{"status": 201}`, 998), repeated(`{"status": 409}`, 2))
	c.WantStock("$a", 0, 0, 998)
}

func bodyLimit(c *client) {
	padded := func(size int) *strings.Reader {
		const body = `{"price": 1}`
		return strings.NewReader(strings.Repeat(" ", size-len(body)) + body)
	}
	const limit = 4 << 20
	c.Stream("PUT /v1/skus/$a", padded(limit+1)).Refused(413, "too_large").Has(`{"limit": %d}`, limit)
	c.Stream("PUT /v1/skus/$a", io.MultiReader(padded(limit+1))).Refused(413, "too_large")
	c.With("Expect", "100-continue").Stream("PUT /v1/skus/$a", padded(limit+1)).Refused(413, "too_large")
	c.Get("/v1/skus/$a").Is(404)
	for _, body := range []io.Reader{padded(limit), io.MultiReader(padded(limit))} {
		// Only a body that was read to its end gets this answer.
		c.Stream("POST /v1/orders/quote", body).Invalid("price")
	}
}
