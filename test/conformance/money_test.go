package conformance

import "fmt"

func pointsSpentTwice(c *client) {
	c.Credit("$m", 10_000)
	for i := range 2 {
		c.Stock(fmt.Sprint("$a", i), 1, `{"price": 10000}`)
		c.Coupon(fmt.Sprint("$c", i), `{"amount_off": 100}`, "$m")
	}
	answers := together(2, func(i int) *answer {
		return c.Buy("$m", fmt.Sprint("$a", i), 1, fmt.Sprintf(`"points": 9000, "coupon": "$c%d"`, i))
	})
	c.WantOutcomes(answers, outcomes{"201": 1, "insufficient_points": 1})
	c.WantPoints("$m", 1000, 0)
	for i, a := range answers {
		if a.Status != 201 {
			c.WantStock(fmt.Sprint("$a", i), 1, 0, 0)
			c.Get(fmt.Sprint("/v1/coupons/$c", i)).Has(`{"used": 0}`)
		}
	}
}

func failedOrderKeepsNothing(c *client) {
	const order = `{"member": "$m", "coupon": "$c", "points": %d, "lines": [{"sku": "$a", "quantity": 1}, {"sku": "$b", "quantity": %d}]}`
	c.Stock("$a", 1, `{"price": 1000}`)
	c.Stock("$b", 1, `{"price": 1000}`)
	c.Coupon("$c", `{"amount_off": 100}`, "$m")
	c.Credit("$m", 499)
	c.Order(order, 500, 1).Refused(409, "insufficient_points").Has(`{"wanted": 500, "available": 499}`)
	c.Order(order, 499, 2).Refused(409, "out_of_stock").Has(`{"skus": [{"sku": "$b"}]}`)
	c.WantStock("$a", 1, 0, 0)
	c.WantStock("$b", 1, 0, 0)
	c.WantPoints("$m", 499, 0)
	c.Get("/v1/members/$m/coupons").Has(`{"items": [{"status": "unused"}]}`)
	c.Order(order, 499, 1).Is(201).Has(`{"subtotal": 2000, "discount": 100, "total": 1900, "points": 499, "amount_due": 1401}`)
}

func rounding(c *client) {
	c.Stock("$a", 1, `{"price": 4995}`)
	c.Coupon("$tenth", `{"percent_off": 10}`, "$m")
	c.Buy("$m", "$a", 1, `"coupon": "$tenth"`).Has(`{"discount": 499, "total": 4496}`)

	c.Stock("$b", 3, `{"price": 1000}`)
	c.Coupon("$flat", `{"amount_off": 1000}`, "$m")
	c.Order(`{"member": "$m", "coupon": "$flat", "lines": [%[1]s, %[1]s, %[1]s]}`, `{"sku": "$b", "quantity": 1}`).
		Has(`{"discount": 1000, "lines": [{"discount": 334}, {"discount": 333}, {"discount": 333}]}`)
}

func discountAboveTheTotal(c *client) {
	c.Stock("$a", 1, `{"price": 10000}`)
	c.Coupon("$c", `{"amount_off": 50000}`, "$m")
	order := c.Buy("$m", "$a", 1, `"coupon": "$c"`).Has(`{"discount": 10000, "total": 0, "amount_due": 0}`).ID()
	c.Act(order, "cancel").Has(`{"status": "cancelled", "refunded_points": 0, "refunded_amount": 0}`)
	c.WantPoints("$m", 0, 0)
}

func refundAtListPrice(c *client) {
	c.Stock("$a", 1, `{"price": 600}`)
	c.Stock("$b", 1, `{"price": 400}`)
	c.Coupon("$c", `{"percent_off": 10}`, "$m")
	order := c.Order(`{"member": "$m", "coupon": "$c", "lines": [{"sku": "$a", "quantity": 1}, {"sku": "$b", "quantity": 1}]}`).ID()
	c.Refund(order, 1, 1, true).Is(201).Has(`{"amount": 540, "points": 0}`)
	c.Refund(order, 2, 1, true).Is(201).Has(`{"amount": 360, "points": 0}`)
	c.Get("/v1/orders/" + order).Has(`{"status": "refunded", "refunded_amount": 900}`)
}

func pointsRepaidAsMoney(c *client) {
	c.Stock("$a", 2, `{"price": 5000}`)
	c.Credit("$m", 2000)
	order := c.Order(`{"member": "$m", "points": 2000, "lines": [%[1]s, %[1]s]}`, `{"sku": "$a", "quantity": 1}`).ID()
	c.Refund(order, 2, 1, true).Is(201).Has(`{"points": 1000, "amount": 4000}`)
	c.WantPoints("$m", 1000, 0)
}

func refundThenCancel(c *client) {
	c.Stock("$a", 100, `{"price": 100}`)
	order := c.Buy("$m", "$a", 3).ID()
	c.Refund(order, 1, 1, true).Is(201)
	c.Act(order, "cancel").Has(`{"status": "cancelled", "refunded_amount": 300}`)
	c.WantStock("$a", 100, 0, 0)
}

func doubleCancel(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.Credit("$m", 150)
	order := c.Buy("$m", "$a", 3, `"points": 100`).ID()
	together(20, func(int) *answer { return c.Act(order, "cancel").Is(200).Has(`{"status": "cancelled", "version": 2}`) })
	c.WantStock("$a", 10, 0, 0)
	c.WantPoints("$m", 150, 0)
	c.Get("/v1/refunds?order=" + order).Has(`{"items": [{"points": 100, "amount": 200}]}`)
}

func doubleRefund(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.Credit("$m", 100)
	order := c.Buy("$m", "$a", 3, `"points": 100`).ID()
	c.WantOutcomes(together(10, func(int) *answer { return c.Refund(order, 1, 1, true) }), outcomes{"201": 3, "refund_exceeds_order": 7})
	c.WantStock("$a", 10, 0, 0)
	c.WantPoints("$m", 100, 0)
}
