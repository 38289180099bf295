package conformance

import "fmt"

func skuLimit(c *client) {
	c.Stock("$a", 100, `{"price": 100, "limit_per_member": 2}`)
	c.WantOutcomes(together(16, func(i int) *answer { return c.Buy(member(i/8), "$a", 1) }), outcomes{"201": 4, "purchase_limit": 12})
	c.WantStock("$a", 96, 0, 4)
}

// productLimit gives every order a SKU of its own, so that they meet only at the product.
func productLimit(c *client) {
	c.Do("PUT /v1/products/$p", `{"name": "Sneaker", "limit_per_member": 2}`).Is(201)
	for i := range 6 {
		c.Stock(fmt.Sprint("$a", i), 0, `{"price": 100, "product": "$p", "unlimited": true}`)
	}
	c.WantOutcomes(together(6, func(i int) *answer { return c.Buy("$m", fmt.Sprint("$a", i), 1) }), outcomes{"201": 2, "purchase_limit": 4})
	c.Get("/v1/products/$p").Has(`{"sold": 2}`)
}

func backdatedLimit(c *client) {
	c.Stock("$a", 100, `{"price": 100}`)
	c.Buy("$m", "$a", 5).Is(201)
	second := c.Buy("$m", "$a", 2).Is(201)
	c.Do("PATCH /v1/skus/$a", `{"limit_per_member": 3}`).Is(200)
	c.Buy("$m", "$a", 1, `"hold_seconds": 600`).Is(201)

	c.Do("PATCH /v1/skus/$a", `{"limit_since": %q}`, second.Text("created_at")).Is(200)
	c.Buy("$m", "$a", 1).Refused(409, "purchase_limit").Has(`{"skus": [{"sku": "$a", "limit": 3, "bought": 3, "wanted": 1}]}`)
	c.Act(second.ID(), "cancel").Is(200)
	c.Buy("$m", "$a", 2).Is(201)

	c.Do("PATCH /v1/skus/$a", `{"limit_per_member": null}`).Is(200)
	c.Do("PATCH /v1/products/$a", `{"limit_per_member": 9, "limit_since": "2020-01-01T00:00:00Z"}`).Is(200)
	c.Buy("$m", "$a", 2).Refused(409, "purchase_limit").Has(`{"skus": [{"product": "$a", "limit": 9, "bought": 8}]}`)
	c.Buy("$m", "$a", 1).Is(201)
}
