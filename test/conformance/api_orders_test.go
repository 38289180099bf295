package conformance

import (
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func orderFields(c *client) {
	const (
		cart = `{"member": "$m", "coupon": "$c", "points": 1000, "expected_total": 3199, "reference": "web-17",
			"lines": [{"sku": "$tee", "quantity": 2}, {"name": "Shipping", "unit_price": 500}, {"sku": "$cap", "quantity": 1}]}`
		priced = `{"subtotal": 3499, "discount": 300, "total": 3199, "points": 1000, "amount_due": 2199, "lines": [
			{"line": 1, "sku": "$tee", "name": "Tee", "quantity": 2, "unit_price": 1000, "discount": 200, "points": 563, "refunded_quantity": 0},
			{"line": 2, "sku": null, "name": "Shipping", "quantity": 1, "unit_price": 500, "discount": 0, "points": 156},
			{"line": 3, "sku": "$cap", "name": "Cap", "quantity": 1, "unit_price": 999, "discount": 100, "points": 281}]}`
	)
	c.Stock("$tee", 2, `{"name": "Tee", "price": 1000}`)
	c.Stock("$cap", 1, `{"name": "Cap", "price": 999}`)
	c.Coupon("$c", `{"amount_off": 300}`, "$m")
	c.Credit("$m", 1000)
	c.Do("POST /v1/orders/quote", cart).Is(200).Has(priced).Has(`{"problems": []}`)
	placed := c.Order(cart).Has(priced)
	placed.Has(`{"member": "$m", "status": "confirmed", "version": 1, "reference": "web-17", "expires_at": null, "confirmed_at": %q,
		"refunded_points": 0, "refunded_amount": 0}`, placed.Text("created_at"))
	c.Do("PATCH /v1/skus/$tee", `{"name": "Shirt", "price": 1, "unlimited": true}`).Is(200)
	c.Get("/v1/orders/" + placed.ID()).Has(string(placed.Body))
	c.Act(placed.ID(), "cancel").Has(`{"refunded_points": 1000, "refunded_amount": 2199}`)
	c.WantStock("$tee", 2, 0, 0)

	c.Order(`{"member": "$m", "lines": [{"name": "Fee", "unit_price": 5, "quantity": 3}]}`).Is(201).Has(`{"total": 15}`)
	c.Stock("$free", 1, `{"price": 0}`)
	c.Buy("$nobody", "$free", 1, `"pay_in_points": true, "expected_total": 0`).Is(201).Has(`{"total": 0, "points": 0}`)
}

func orderRefusals(c *client) {
	const cart = `{"member": "$m", "lines": [{"sku": %q, "quantity": 2}, {"sku": "$ok", "quantity": 1}, {"sku": %q, "quantity": 3}]}`
	c.Stock("$ok", 1, `{"price": 100}`)
	c.Stock("$a", 2, `{"price": 100}`)
	c.Stock("$b", 0, `{"price": 100}`)
	c.Buy("$other", "$a", 1, `"hold_seconds": 600`).Is(201)
	c.Order(cart, "$a", "$b").Refused(409, "out_of_stock").
		Has(`{"skus": [{"sku": "$a", "wanted": 2, "available": 1, "held": 1}, {"sku": "$b", "wanted": 3, "available": 0, "held": 0}]}`)
	c.Order(cart, "$x", "$y").Refused(422, "unknown_sku").Has(`{"skus": [{"sku": "$x"}, {"sku": "$y"}]}`)
	c.Buy("$m", "$ok", 1, `"coupon": "$none"`).Refused(422, "unknown_coupon").Has(`{"coupon": "$none"}`)
	c.Buy("$m", "$ok", 1, `"expected_total": 0`).Refused(409, "total_changed").Has(`{"expected": 0, "total": 100}`)
	c.WantStock("$ok", 1, 0, 0)
}

func quotes(c *client) {
	const quote = "POST /v1/orders/quote"
	c = c.Keyed("")
	c.Do("PUT /v1/skus/$a", `{"price": 100, "limit_per_member": 1}`).Is(201)
	c.Do("PUT /v1/skus/$b", `{"price": 100, "unlimited": true}`).Is(201)
	c.Coupon("$c", `{"percent_off": 10}`)
	c.Do(quote, `{"coupon": "$c", "points": 30, "lines": [{"sku": "$b", "quantity": 2}]}`).Is(200).Has(`{"total": 180, "amount_due": 150, "problems": []}`)
	c.Do(quote, `{"member": "$m", "coupon": "$c", "points": 30, "lines": [{"sku": "$a", "quantity": 2}, {"sku": "$x", "quantity": 1}]}`).Is(200).
		Has(`{"subtotal": 200, "discount": 0, "problems": [{"code": "unknown_sku"}, {"code": "purchase_limit"}, {"code": "out_of_stock"},
			{"code": "coupon_not_held"}, {"code": "insufficient_points"}]}`)
	c.Do(quote, `{"expected_total": 1, "points": 101, "lines": [{"sku": "$b", "quantity": 1}]}`).
		Has(`{"amount_due": 0, "problems": [{"code": "total_changed"}, {"code": "points_exceed_total"}]}`)
	c.Do(quote, `{"lines": []}`).Invalid("lines")
}

func holds(c *client) {
	extend := func(order string) *answer { return c.Do("POST /v1/orders/"+order+"/extend", `{"hold_seconds": 60}`) }
	c.Stock("$a", 5, `{"price": 100}`)
	c.Credit("$m", 50)
	held := apitest.Decode[wire.Order](c.Buy("$m", "$a", 2, `"points": 30, "hold_seconds": 600`).Has(`{"status": "held", "confirmed_at": null}`))
	asked := time.Now().Truncate(time.Millisecond)
	extended := apitest.Decode[wire.Order](extend(held.ID).Is(200).Has(`{"status": "held", "version": 2}`))
	if c.Failed() {
		return
	}
	if from := extended.ExpiresAt.Add(-time.Minute); held.ExpiresAt.Sub(held.CreatedAt) != 10*time.Minute || from.Before(asked) || from.After(time.Now()) {
		c.Errorf("a hold of %s lasts until %s, and extended at %s until %s", held.CreatedAt, held.ExpiresAt, asked, extended.ExpiresAt)
	}
	c.Refund(held.ID, 1, 1, true).Refused(409, "order_not_confirmed")
	c.Do("PATCH /v1/skus/$a", `{"price": 900}`).Is(200)
	confirmed := c.Do("POST /v1/orders/"+held.ID+"/confirm", `{"payment_reference": "pay-1"}`).Is(200).
		Has(`{"status": "confirmed", "version": 3, "total": 200, "payment_reference": "pay-1"}`)
	c.Act(held.ID, "confirm").Is(200).Has(string(confirmed.Body))
	c.Do("POST /v1/orders/"+held.ID+"/confirm", `{"payment_reference": "pay-1"}`).Is(200).Has(string(confirmed.Body))
	c.Do("POST /v1/orders/"+held.ID+"/confirm", `{"payment_reference": "pay-2"}`).Refused(409, "payment_mismatch").Has(`{"payment_reference": "pay-1"}`)
	extend(held.ID).Refused(409, "order_confirmed")
	c.WantPoints("$m", 20, 0)

	for _, action := range []string{"release", "cancel"} {
		order := c.Buy("$m", "$a", 3, `"points": 20, "hold_seconds": 600`).ID()
		for _, again := range []string{action, "release", "cancel"} {
			c.Act(order, again).Is(200).Has(`{"status": "cancelled", "version": 2, "refunded_amount": 0}`)
		}
		c.Do("POST /v1/orders/"+order+"/confirm", `{"reacquire": true}`).Refused(409, "order_cancelled")
		extend(order).Refused(409, "order_cancelled")
		c.Get("/v1/orders/" + order + "/refunds").Has(`{"items": []}`)
	}
	c.WantStock("$a", 3, 0, 2)
	c.WantPoints("$m", 20, 0)
}

func expiredHolds(c *client) {
	c.Stock("$a", 5, `{"price": 100, "limit_per_member": 2}`)
	c.Credit("$m", 30)
	c.Coupon("$c", `{"amount_off": 10, "claim_on_order": true}`)
	order := c.Buy("$m", "$a", 2, `"coupon": "$c", "points": 30, "hold_seconds": 1`).ID()
	reacquire := func() *answer { return c.Do("POST /v1/orders/"+order+"/confirm", `{"reacquire": true}`) }
	c.Await("/v1/orders/"+order, `{"status": "expired", "version": 2}`)
	c.WantStock("$a", 5, 0, 0)
	c.WantPoints("$m", 30, 0)
	c.Get("/v1/coupons/$c").Has(`{"claimed": 0, "used": 0}`)
	c.Act(order, "release").Is(200).Has(`{"status": "expired", "version": 2}`)
	c.Do("POST /v1/orders/"+order+"/extend", `{"hold_seconds": 60}`).Refused(409, "order_expired")

	rival := c.Buy("$m", "$a", 1, `"coupon": "$c", "points": 1`).ID()
	reacquire().Refused(409, "order_expired").Has(`{"problems": [{"code": "purchase_limit"}, {"code": "coupon_limit"}, {"code": "insufficient_points"}]}`)
	c.Act(rival, "cancel").Is(200)
	reacquire().Is(200).Has(`{"status": "confirmed", "total": 190, "points": 30}`)
	c.WantStock("$a", 3, 0, 2)
	c.WantPoints("$m", 0, 0)
	c.Get("/v1/coupons/$c").Has(`{"claimed": 1, "used": 1}`)
	c.Buy("$m", "$a", 1).Refused(409, "purchase_limit")
}

func cancelAfterExpiry(c *client) {
	c.Stock("$a", 5, `{"price": 100}`)
	c.Credit("$m", 30)
	order := c.Buy("$m", "$a", 2, `"points": 30, "hold_seconds": 1`).ID()
	c.Await("/v1/orders/"+order, `{"status": "expired"}`)
	for range 2 {
		c.Act(order, "cancel").Is(200).Has(`{"status": "cancelled", "version": 3, "refunded_points": 0}`)
	}
	c.Do("POST /v1/orders/"+order+"/confirm", `{"reacquire": true}`).Refused(409, "order_cancelled")
	c.WantStock("$a", 5, 0, 0)
	c.WantPoints("$m", 30, 0)
}

// promptExpiry goes by the database's own times. It may try again, because a busy machine delays any sweep.
func promptExpiry(c *client) {
	c.Stock("$a", 1, `{"price": 100}`)
	var lag time.Duration
	for range 10 {
		hold := apitest.Decode[wire.Order](c.Buy("$m", "$a", 1, `"hold_seconds": 1`).Is(201))
		c.Await("/v1/skus/$a", `{"available": 1}`)
		last := apitest.Decode[wire.Page[wire.Movement]](c.Get("/v1/skus/$a/movements?limit=1").Has(`{"items": [{"kind": "expiry"}]}`))
		if c.Failed() {
			return
		}
		if lag = last.Items[0].CreatedAt.Sub(*hold.ExpiresAt); lag < 0 {
			break
		} else if lag < time.Second {
			return
		}
	}
	c.Errorf("a hold was released %s after its deadline", lag)
}

func refunds(c *client) {
	c.Stock("$a", 5, `{"price": 100}`)
	c.Coupon("$c", `{"amount_off": 30}`, "$m")
	order := c.Order(`{"member": "$m", "coupon": "$c", "lines": [{"sku": "$a", "quantity": 3}, {"name": "Shipping", "unit_price": 50}]}`).ID()
	refund := "POST /v1/orders/" + order + "/refunds"
	c.Refund(order, 3, 1, true).Invalid("lines[0].line")
	c.Do(refund, `{"lines": [%[1]s, %[1]s]}`, `{"line": 1, "quantity": 2, "restock": true}`).Refused(409, "refund_exceeds_order").Has(`{"wanted": 4, "available": 3}`)
	first := c.Do(refund, `{"reason": "torn", "lines": [{"line": 1, "quantity": 1, "restock": false}, {"line": 1, "quantity": 2, "restock": true}]}`).
		Is(201).Has(`{"order": %q, "amount": 270, "points": 0, "reason": "torn"}`, order)
	c.WantStock("$a", 4, 0, 1)
	c.Get("/v1/orders/" + order).Has(`{"status": "confirmed", "refunded_amount": 270, "lines": [{"refunded_quantity": 3}, {"refunded_quantity": 0}]}`)

	last := c.Refund(order, 2, 1, true).Has(`{"amount": 50}`)
	c.Refund(order, 2, 1, true).Refused(409, "refund_exceeds_order")
	c.Act(order, "cancel").Is(200).Has(`{"status": "refunded", "refunded_amount": 320, "version": 3}`)
	c.Act(order, "release").Refused(409, "order_confirmed")
	c.WantStock("$a", 4, 0, 1)
	c.Get("/v1/orders/"+order+"/refunds").Has(`{"items": [%s, %s]}`, last.Body, first.Body)
	c.Get("/v1/refunds?order="+order+"&to="+last.Text("created_at")).Has(`{"items": [%s]}`, first.Body)
	c.Get("/v1/refunds?order="+order+"&from="+last.Text("created_at")).Has(`{"items": [%s]}`, last.Body)
}

// refundShares returns, unit by unit, a line whose shares do not divide.
func refundShares(c *client) {
	c.Stock("$a", 3, `{"price": 1000}`)
	c.Coupon("$c", `{"amount_off": 1}`, "$m")
	c.Credit("$m", 100)
	order := c.Buy("$m", "$a", 3, `"coupon": "$c", "points": 100`).Has(`{"amount_due": 2899}`).ID()
	for _, want := range []string{`{"points": 33, "amount": 966}`, `{"points": 33, "amount": 966}`, `{"points": 34, "amount": 967}`} {
		c.Refund(order, 1, 1, true).Has(want)
	}
	c.WantPoints("$m", 100, 0)
}
