package conformance

import (
	"fmt"
	"time"
)

func fromNow(d time.Duration) string { return time.Now().Add(d).Format(time.RFC3339) }

func adjustments(c *client) {
	const adjust = "POST /v1/skus/$a/adjustments"
	c.Stock("$a", 0, `{"price": 100}`)
	c.Do(adjust, `{"delta": 10, "reason": "delivery"}`).Is(201).Has(`{"available": 10}`)
	order := c.Buy("$m", "$a", 4, `"hold_seconds": 600`).ID()
	c.Do(adjust, `{"delta": -7}`).Refused(409, "out_of_stock").Has(`{"wanted": 7, "available": 6, "held": 4}`)
	c.Do(adjust, `{"set_available": 0, "expected": 6, "reason": "count"}`).Is(201).Has(`{"available": 0, "held": 4}`)
	c.Act(order, "confirm").Is(200)
	c.Refund(order, 1, 1, true).Is(201)
	c.Act(order, "cancel").Is(200)
	c.Get("/v1/skus/$a/movements").Has(`{"next_cursor": null, "items": [
		{"kind": "cancel", "order": %[1]q, "delta": 3, "sold_delta": -3, "available": 4},
		{"kind": "refund", "order": %[1]q, "delta": 1, "sold_delta": -1, "available": 1},
		{"kind": "confirm", "order": %[1]q, "delta": 0, "held_delta": -4, "sold_delta": 4},
		{"kind": "adjustment", "reason": "count", "delta": -6, "available": 0},
		{"kind": "hold", "order": %[1]q, "delta": -4, "held_delta": 4},
		{"kind": "adjustment", "reason": "delivery", "delta": 10, "available": 10}]}`, order)
}

func notForSale(c *client) {
	for reason, field := range map[string]string{
		"paused": `"status": "paused"`, "archived": `"status": "archived"`,
		"sale_not_started": fmt.Sprintf(`"sale_starts_at": %q`, fromNow(time.Hour)),
		"sale_ended":       fmt.Sprintf(`"sale_ends_at": %q`, fromNow(-time.Second)),
	} {
		sku := "$" + reason
		c.Stock(sku, 5, `{"price": 100}`)
		hold := c.Buy("$m", sku, 1, `"hold_seconds": 600`).ID()
		c.Do("PATCH /v1/skus/"+sku, "{"+field+"}").Is(200)
		c.Buy("$m", sku, 1).Refused(409, "not_for_sale").Has(`{"skus": [{"sku": %q, "reason": %q}]}`, sku, reason)
		c.Act(hold, "confirm").Is(200)
		c.Act(hold, "cancel").Is(200)
		c.WantStock(sku, 5, 0, 0)
	}
	c.Stock("$open", 1, `{"price": 100, "sale_starts_at": %q, "sale_ends_at": %q}`, fromNow(-time.Second), fromNow(time.Hour))
	c.Buy("$m", "$open", 1).Is(201)
}

func purchaseLimits(c *client) {
	const both = `{"member": %q, "lines": [{"sku": %q, "quantity": 2}, {"sku": %q, "quantity": 2}]}`
	c.Do("PUT /v1/products/$p", `{"name": "P", "limit_per_member": 3}`).Is(201)
	c.Stock("$a", 99, `{"price": 1, "product": "$p", "limit_per_member": 2}`)
	c.Stock("$b", 99, `{"price": 1, "product": "$p"}`)
	c.Order(both, "$m", "$a", "$b").Refused(409, "purchase_limit").Has(`{"skus": [{"product": "$p", "wanted": 4, "limit": 3}]}`)
	c.Order(both, "$m", "$b", "$b").Refused(409, "purchase_limit")

	hold := c.Buy("$m", "$a", 2, `"hold_seconds": 600`).ID()
	c.Buy("$m", "$a", 1).Refused(409, "purchase_limit").Has(`{"skus": [{"sku": "$a", "product": null, "bought": 2, "limit": 2}]}`)
	c.Buy("$other", "$a", 2).Is(201)
	c.Act(hold, "release").Is(200)

	order := c.Buy("$m", "$b", 3).ID()
	c.Refund(order, 1, 1, false).Is(201) // it stays sold
	c.Buy("$m", "$a", 1).Refused(409, "purchase_limit")
	c.Refund(order, 1, 1, true).Is(201)
	c.Buy("$m", "$a", 1).Is(201)

	// The next drop starts the count again.
	c.Do("PATCH /v1/products/$p", `{"limit_since": %q}`, time.Now().Format(time.RFC3339Nano)).Is(200)
	c.Buy("$m", "$b", 3).Is(201)
	c.Buy("$m", "$b", 1).Refused(409, "purchase_limit")
}

func points(c *client) {
	const adjust = "POST /v1/members/$m/points"
	c.WantPoints("$m", 0, 0)
	c.Get("/v1/members/$m/points/entries").Has(`{"items": []}`)
	c.Stock("$a", 9, `{"price": 300}`)
	c.Do(adjust, `{"delta": 1000, "reason": "welcome"}`).Is(201).Has(`{"balance": 1000}`)
	c.Buy("$m", "$a", 1, `"points": 301`).Refused(422, "points_exceed_total").Has(`{"wanted": 301, "total": 300}`)
	hold := c.Buy("$m", "$a", 2, `"pay_in_points": true, "hold_seconds": 600`).Has(`{"points": 600, "amount_due": 0}`).ID()
	c.WantPoints("$m", 400, 600)
	c.Buy("$m", "$a", 2, `"pay_in_points": true`).Refused(409, "insufficient_points").Has(`{"wanted": 600, "available": 400, "held": 600}`)
	c.Do(adjust, `{"delta": -401}`).Refused(409, "insufficient_points")
	c.Do(adjust, `{"delta": -400}`).Has(`{"balance": 0, "held": 600}`)
	c.Act(hold, "release").Is(200)
	c.WantPoints("$m", 600, 0)
	c.Get("/v1/members/$m/points/entries").Has(`{"items": [
		{"kind": "release", "delta": 600, "balance": 600, "order": %[1]q},
		{"kind": "adjustment", "delta": -400, "balance": 0},
		{"kind": "hold", "delta": -600, "balance": 400, "order": %[1]q},
		{"kind": "adjustment", "delta": 1000, "balance": 1000, "reason": "welcome"}]}`, hold)
}

func couponClaims(c *client) {
	c.Do("PUT /v1/coupons/$c", `{"amount_off": 5}`).Has(`{"limit_per_member": 1, "quantity": null, "claim_on_order": false, "status": "active", "claimed": 0}`)
	c.Do("PATCH /v1/coupons/$c", `{"quantity": 3, "limit_per_member": 2}`).Has(`{"amount_off": 5}`)
	c.Claim("$c", "$m").Is(201).Has(`{"coupon": "$c", "member": "$m", "status": "unused", "amount_off": 5}`)
	c.Claim("$c", "$m").Is(201)
	c.Claim("$c", "$m").Refused(409, "coupon_limit").Has(`{"coupon": "$c", "limit": 2}`)
	c.Claim("$c", "$n").Is(201)
	c.Claim("$c", "$o").Refused(409, "coupon_sold_out")
	c.Do("PATCH /v1/coupons/$c", `{"quantity": 2}`).Invalid("quantity")
	c.Do("PATCH /v1/coupons/$c", `{"quantity": 4}`).Is(200)
	c.Claim("$c", "$o").Is(201)
	c.Get("/v1/members/$m/coupons").Has(`{"items": [{"coupon": "$c"}, {"coupon": "$c"}]}`)

	for i, field := range []string{
		`"status": "paused"`, `"status": "archived"`, fmt.Sprintf(`"starts_at": %q`, fromNow(time.Hour)),
		fmt.Sprintf(`"ends_at": %q`, fromNow(-time.Second)), fmt.Sprintf(`"claim_ends_at": %q`, fromNow(-time.Second)),
	} {
		code := fmt.Sprint("$closed", i)
		c.Coupon(code, `{"amount_off": 5, `+field+`}`)
		c.Claim(code, "$m").Refused(409, "coupon_not_valid")
	}
}

func couponTerms(c *client) {
	const cart = `{"member": "$m", "coupon": "$c", "lines": [{"sku": "$a", "quantity": %d}, {"sku": "$gift", "quantity": 1}, {"name": "Shipping", "unit_price": 5000}]}`
	c.Stock("$a", 99, `{"price": 1000}`)
	c.Stock("$gift", 99, `{"price": 9000, "discountable": false}`)
	c.Coupon("$c", `{"percent_off": 50, "max_discount": 1200, "min_subtotal": 2000, "limit_per_member": 3}`, "$m")
	c.Order(cart, 1).Refused(409, "coupon_minimum").Has(`{"minimum": 2000, "total": 1000}`)
	c.Do("POST /v1/orders/quote", cart, 2).Has(`{"discount": 1000}`)

	// Two more claims on other terms. Each keeps its own, and the one that ends soonest goes first.
	c.Do("PATCH /v1/coupons/$c", `{"amount_off": 1, "ends_at": %q}`, fromNow(time.Hour)).Has(`{"percent_off": null}`)
	c.Claim("$c", "$m").Is(201)
	c.Do("PATCH /v1/coupons/$c", `{"amount_off": 2, "ends_at": %q}`, fromNow(2*time.Hour)).Is(200)
	c.Claim("$c", "$m").Is(201)
	c.Do("PATCH /v1/coupons/$c", `{"amount_off": 3, "ends_at": %q, "status": "paused"}`, fromNow(-time.Hour)).Is(200)
	c.Order(cart, 3).Refused(409, "coupon_not_valid")
	c.Do("PATCH /v1/coupons/$c", `{"status": "active"}`).Is(200)
	for _, discount := range []int{1, 2, 1200} {
		c.Order(cart, 3).Has(`{"discount": %[1]d, "lines": [{"discount": %[1]d}, {"discount": 0}, {"discount": 0}]}`, discount)
	}
	c.Order(cart, 3).Refused(409, "coupon_not_held")
}

func typedPromotions(c *client) {
	c.Stock("$a", 9, `{"price": 1000}`)
	c.Coupon("$c", `{"amount_off": 100, "quantity": 2, "claim_on_order": true}`, "$early")
	order := c.Buy("$m", "$a", 1, `"coupon": "$c"`).Has(`{"discount": 100}`).ID()
	c.Get("/v1/members/$m/coupons").Has(`{"items": [{"status": "used", "order": %q}]}`, order)
	c.Buy("$m", "$a", 1, `"coupon": "$c"`).Refused(409, "coupon_limit")
	c.Buy("$n", "$a", 1, `"coupon": "$c"`).Refused(409, "coupon_sold_out")
	c.Act(c.Buy("$early", "$a", 1, `"coupon": "$c"`).ID(), "cancel").Is(200)
	c.Act(order, "cancel").Is(200)
	c.Get("/v1/coupons/$c").Has(`{"claimed": 1, "used": 0}`)
	c.Get("/v1/members/$m/coupons").Has(`{"items": []}`)
	c.Get("/v1/members/$early/coupons").Has(`{"items": [{"status": "unused"}]}`)
	c.Buy("$m", "$a", 1, `"coupon": "$c"`).Is(201)
}

func couponThatTakesNothingOff(c *client) {
	const cart = `{"member": "$m", "coupon": "$c", "lines": [{"sku": %q, "quantity": 1}]}`
	c.Stock("$gift", 1, `{"price": 9000, "discountable": false}`)
	c.Stock("$pin", 1, `{"price": 9}`)
	c.Coupon("$c", `{"percent_off": 10}`, "$m")
	for _, sku := range []string{"$gift", "$pin"} {
		c.Do("POST /v1/orders/quote", cart, sku).Has(`{"problems": [{"code": "coupon_not_applicable"}]}`)
		c.Order(cart, sku).Refused(409, "coupon_not_applicable").Has(`{"coupon": "$c"}`)
		c.WantStock(sku, 1, 0, 0)
	}
	c.Get("/v1/members/$m/coupons").Has(`{"items": [{"status": "unused"}]}`)
}

func couponBackWithItsGoods(c *client) {
	c.Stock("$a", 5, `{"price": 100}`)
	c.Coupon("$c", `{"amount_off": 30}`, "$m")
	order := c.Order(`{"member": "$m", "coupon": "$c", "lines": [{"sku": "$a", "quantity": 2}, {"name": "Shipping", "unit_price": 50}]}`).ID()
	for _, used := range []int{1, 0} {
		c.Refund(order, 1, 1, true).Is(201)
		c.Get("/v1/coupons/$c").Has(`{"used": %d}`, used)
	}
	// The end of the first order must not free the claim that the second has.
	second := c.Buy("$m", "$a", 1, `"coupon": "$c"`).Has(`{"discount": 30}`).ID()
	c.Act(order, "cancel").Is(200)
	c.Get("/v1/members/$m/coupons").Has(`{"items": [{"status": "used", "order": %q}]}`, second)
}
