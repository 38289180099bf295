package conformance

import (
	"fmt"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func tenBuyers(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.WantOutcomes(together(10, func(i int) *answer { return c.Buy(member(i), "$a", 1) }), outcomes{"201": 10})
	c.WantStock("$a", 0, 0, 10)
	c.Buy(member(10), "$a", 1).Refused(409, "out_of_stock").Has(`{"skus": [{"sku": "$a", "wanted": 1, "available": 0, "held": 0}]}`)
}

func oversell(c *client) {
	c.Stock("$a", 4, `{"price": 100}`)
	c.WantOutcomes(together(120, func(i int) *answer { return c.Buy(member(i), "$a", 1) }), outcomes{"201": 4, "out_of_stock": 116})
	c.WantStock("$a", 0, 0, 4)
}

func oneSKUOnTwoLines(c *client) {
	const order = `{"member": "$m", "lines": [{"sku": "$a", "quantity": %d}, {"sku": "$a", "quantity": %d}]}`
	c.Stock("$a", 5, `{"price": 100}`)
	c.Order(order, 5, 5).Refused(409, "out_of_stock").Has(`{"wanted": 10, "available": 5}`)
	c.WantStock("$a", 5, 0, 0)
	c.Order(order, 2, 3).Is(201).Has(`{"lines": [{"line": 1, "quantity": 2}, {"line": 2, "quantity": 3}]}`)
	c.WantStock("$a", 0, 0, 5)
}

func oppositeLockOrder(c *client) {
	c.Stock("$a", 1000, `{"price": 100}`)
	c.Stock("$b", 1000, `{"price": 100}`)
	carts := []string{
		`{"sku": "$a", "quantity": 1}, {"sku": "$b", "quantity": 2}`,
		`{"sku": "$b", "quantity": 2}, {"sku": "$a", "quantity": 1}`,
	}
	c.WantOutcomes(together(200, func(i int) *answer {
		placed := c.Order(`{"member": %q, "lines": [%s]}`, member(i), carts[i%2])
		if i%5 == 0 {
			return c.Act(placed.ID(), "cancel")
		}
		return placed
	}), outcomes{"201": 160, "200": 40})
	c.WantStock("$a", 840, 0, 160)
	c.WantStock("$b", 680, 0, 320)
}

func staleStockForm(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.Buy("$m", "$a", 5).Is(201)
	c.Do("POST /v1/skus/$a/adjustments", `{"set_available": 12, "expected": 10}`).Refused(409, "stock_changed").Has(`{"expected": 10, "available": 5}`)
	c.WantStock("$a", 5, 0, 5)
}

func stockForms(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.WantOutcomes(together(8, func(int) *answer {
		return c.Do("POST /v1/skus/$a/adjustments", `{"set_available": 12, "expected": 10}`)
	}), outcomes{"201": 1, "stock_changed": 7})
	c.WantStock("$a", 12, 0, 0)
}

func badQuantity(c *client) {
	c.Stock("$a", 5, `{"price": 100}`)
	for _, quantity := range []string{"-1", "0", "1.5", `"1"`, "null", "1e30"} {
		c.Order(`{"member": "$m", "lines": [{"sku": "$a", "quantity": %s}]}`, quantity).Invalid("lines[0].quantity")
	}
	c.Order(`{"member": "$m", "lines": [{"sku": "$a", "quantity": 3}, {"sku": "$a", "quantity": -2}]}`).Invalid("lines[1].quantity")
	c.WantStock("$a", 5, 0, 0)
	c.Get("/v1/orders?member=$m").Has(`{"items": []}`)
}

func poolStarvation(c *client) {
	c.Stock("$a", 50, `{"price": 100}`)
	c.Stock("$b", 50, `{"price": 100}`)
	c.Credit("$m", 500)
	c.WantOutcomes(together(50, func(int) *answer {
		return c.Order(`{"member": "$m", "points": 10, "lines": [{"sku": "$a", "quantity": 1}, {"sku": "$b", "quantity": 1}]}`)
	}), outcomes{"201": 50})
	c.WantStock("$a", 0, 0, 50)
	c.WantStock("$b", 0, 0, 50)
	c.WantPoints("$m", 0, 0)
}

// gapLocks gives every order rows of its own, so that only the indexes are shared. Each row is asked for
// before it exists, and with a lock on that gap the inserts would deadlock, which verify counts.
func gapLocks(c *client) {
	c.WantOutcomes(together(50, func(i int) *answer {
		sku, coupon := fmt.Sprint("$a", i), fmt.Sprint("$c", i)
		c.Stock(sku, 0, `{"price": 100, "unlimited": true, "limit_per_member": 1}`)
		c.Credit(member(i), 1)
		c.Coupon(coupon, `{"amount_off": 1, "claim_on_order": true}`)
		return c.Buy(member(i), sku, 1, fmt.Sprintf(`"points": 1, "coupon": %q`, coupon))
	}), outcomes{"201": 50})
}

// firstRows races for rows that cannot be locked, because they do not exist yet.
func firstRows(c *client) {
	c.WantOutcomes(together(8, func(int) *answer { return c.Do("PUT /v1/skus/$a", `{"price": 100}`) }), outcomes{"201": 1, "200": 7})
	c.WantOutcomes(together(8, func(int) *answer { return c.Do("PUT /v1/coupons/$c", `{"amount_off": 1}`) }), outcomes{"201": 1, "200": 7})
	c.WantOutcomes(together(8, func(int) *answer { return c.Do("PUT /v1/members/$m", `{"name": "Kim"}`) }), outcomes{"201": 1, "200": 7})
	c.WantOutcomes(together(8, func(int) *answer { return c.Do("POST /v1/members/$m/points", `{"delta": 5}`) }), outcomes{"201": 8})
	c.WantPoints("$m", 40, 0)
	c.WantOutcomes(together(4, func(i int) *answer {
		return c.Do(fmt.Sprint("PUT /v1/skus/$s", i), `{"price": 100, "product": "$p"}`)
	}), outcomes{"201": 4})
	c.Get("/v1/products/$p").Has(`{"skus": ["$s0", "$s1", "$s2", "$s3"]}`)
}

func editsOfOneRevision(c *client) {
	tag := c.Do("PUT /v1/skus/$a", `{"price": 100}`).Is(201).Header.Get("ETag")
	c.WantOutcomes(together(8, func(i int) *answer {
		return c.With("If-Match", tag).Do("PUT /v1/skus/$a", `{"price": %d}`, 200+i)
	}), outcomes{"200": 1, "version_mismatch": 7})
}

// editsDuringASale checks that an edit writes no counter back, and that an order undoes no edit.
func editsDuringASale(c *client) {
	c.Stock("$a", 100, `{"price": 100}`)
	c.WantOutcomes(together(24, func(i int) *answer {
		switch i {
		case 5:
			return c.Do("PATCH /v1/skus/$a", `{"price": 150}`)
		case 10:
			return c.Do("PATCH /v1/skus/$a", `{"name": "Tee"}`)
		case 15:
			return c.Do("PATCH /v1/products/$a", `{"limit_per_member": 9}`)
		case 20:
			return c.Do("POST /v1/skus/$a/adjustments", `{"delta": 7}`)
		}
		return c.Buy(member(i), "$a", 1)
	}), outcomes{"200": 3, "201": 21})
	c.Get("/v1/skus/$a").Has(`{"price": 150, "name": "Tee", "available": 87, "held": 0, "sold": 20}`)
	c.Buy("$m", "$a", 10).Refused(409, "purchase_limit")

	var available int64 = 87
	for _, movement := range apitest.All[wire.Movement](c, "/v1/skus/$a/movements?limit=10") {
		if movement.Available != available {
			c.Errorf("%+v, want it to leave %d available", movement, available)
		}
		available -= movement.Delta
	}
	if available != 0 {
		c.Errorf("the movements begin at %d, want 0", available)
	}
}

func unlimitedSKU(c *client) {
	c.Stock("$a", 2, `{"price": 100, "unlimited": true}`)
	order := c.Buy("$m", "$a", 50).ID()
	c.WantStock("$a", 2, 0, 0)
	c.Do("PATCH /v1/skus/$a", `{"unlimited": false}`).Is(200)
	c.Act(order, "cancel").Is(200)
	c.WantStock("$a", 2, 0, 0)
}
