package conformance

import (
	"fmt"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func couponLimit(c *client) {
	c.Coupon("$c", `{"amount_off": 100, "quantity": 100}`)
	claims, winners := 0, map[int]bool{}
	for i, a := range together(600, func(i int) *answer { return c.Claim("$c", member(i/2)) }) {
		switch a.Outcome() {
		case "201":
			claims, winners[i/2] = claims+1, true
		case "coupon_limit", "coupon_sold_out":
		default:
			c.Error(a)
		}
	}
	if claims != 100 || len(winners) != 100 {
		c.Errorf("%d claims by %d members, want 100 by 100", claims, len(winners))
	}
	c.Get("/v1/coupons/$c").Has(`{"claimed": 100, "used": 0}`)
}

func couponUsedTwice(c *client) {
	c.Stock("$a0", 1, `{"price": 1000}`)
	c.Stock("$a1", 1, `{"price": 1000}`)
	c.Coupon("$c", `{"amount_off": 100}`, "$m")
	c.WantOutcomes(together(2, func(i int) *answer {
		return c.Buy("$m", fmt.Sprint("$a", i), 1, `"coupon": "$c"`)
	}), outcomes{"201": 1, "coupon_not_held": 1})
	c.Get("/v1/orders?member=$m").Has(`{"items": [{"discount": 100, "total": 900}]}`)
	c.Get("/v1/coupons/$c").Has(`{"claimed": 1, "used": 1}`)
}

func typedPromotionRush(c *client) {
	c.Stock("$a", 100, `{"price": 1000}`)
	c.Coupon("$c", `{"percent_off": 10, "quantity": 3, "claim_on_order": true}`)
	c.WantOutcomes(together(12, func(i int) *answer {
		return c.Buy(member(i), "$a", 1, `"coupon": "$c"`)
	}), outcomes{"201": 3, "coupon_sold_out": 9})
	c.Get("/v1/coupons/$c").Has(`{"claimed": 3, "used": 3}`)
	c.WantStock("$a", 97, 0, 3)
}

func couponKept(c *client) {
	c.Stock("$a", 5, `{"price": 1000}`)
	c.Coupon("$c", `{"amount_off": 100}`, "$m")
	c.Act(c.Buy("$m", "$a", 1, `"coupon": "$c"`).ID(), "cancel").Is(200)
	c.Await("/v1/orders/"+c.Buy("$m", "$a", 1, `"coupon": "$c", "hold_seconds": 1`).ID(), `{"status": "expired"}`)
	c.Buy("$m", "$a", 6, `"coupon": "$c"`).Refused(409, "out_of_stock")
	c.Buy("$m", "$a", 1, `"coupon": "$c"`).Is(201).Has(`{"discount": 100}`)
	c.Buy("$m", "$a", 1, `"coupon": "$c"`).Refused(409, "coupon_not_held")
	c.Get("/v1/coupons/$c").Has(`{"claimed": 1, "used": 1}`)
}

// timeZone orders until a coupon ends. Every order before that instant has it, and none from then on.
func timeZone(c *client) {
	const terms = `{"amount_off": 1, "claim_on_order": true, "limit_per_member": 1000, "ends_at": %q}`
	c.Stock("$a", 1000, `{"price": 100}`)
	c.Do("PUT /v1/coupons/$past", terms, "2026-04-01T00:00:00+09:00").Is(201)
	c.Get("/v1/coupons/$past").Has(`{"ends_at": "2026-03-31T15:00:00Z"}`)

	end := time.Now().Add(time.Second).Truncate(time.Millisecond)
	c.Do("PUT /v1/coupons/$c", terms, end.In(time.FixedZone("", 9*60*60)).Format(time.RFC3339Nano)).Is(201)
	for !c.Failed() {
		placed := c.Buy("$m", "$a", 1, `"coupon": "$c"`)
		if placed.Status != 201 {
			if placed.Refused(409, "coupon_not_valid"); time.Now().Before(end) {
				c.Errorf("the coupon ended before %s", end)
			}
			return
		}
		if at := apitest.Decode[wire.Order](placed).CreatedAt; !at.Before(end) || at.Location() != time.UTC {
			c.Errorf("an order of %s has the coupon that ended at %s", at, end)
		}
		time.Sleep(min(time.Until(end), 300*time.Millisecond))
	}
}

func lockUpgrade(c *client) {
	c.Do("PUT /v1/products/$p", `{"name": "Sneaker"}`).Is(201)
	c.Coupon("$c", `{"amount_off": 100}`)
	c.WantOutcomes(together(50, func(i int) *answer { return c.Do("PUT /v1/products/$p/likes/"+member(i), "") }), outcomes{"200": 50})
	c.WantOutcomes(together(50, func(i int) *answer { return c.Claim("$c", member(i)) }), outcomes{"201": 50})
	c.Get("/v1/products/$p").Has(`{"likes": 50}`)
	c.Get("/v1/coupons/$c").Has(`{"claimed": 50}`)
}

func likeDrift(c *client) {
	c.Do("PUT /v1/products/$p", `{"name": "Sneaker"}`).Is(201)
	together(10, func(int) *answer { return c.Do("PUT /v1/products/$p/likes/$m", "").Is(200).Has(`{"likes": 1}`) })
	c.Get("/v1/products/$p").Has(`{"likes": 1}`)
	together(10, func(int) *answer { return c.Do("DELETE /v1/products/$p/likes/$m", "").Is(200).Has(`{"likes": 0}`) })
	c.Get("/v1/products/$p").Has(`{"likes": 0}`)
}
