package conformance

import "fmt"

// submitOften sends one order many times at once under one key, checks that it is made once, and returns its id.
func submitOften(c *client, key string, times int) string {
	c.Helper()
	answers := together(times, func(int) *answer { return c.Keyed(key).Buy("$m", "$a", 1) })
	fresh, id := 0, answers[0].ID()
	for _, a := range answers {
		if !a.Is(201).Has(`{"id": %q}`, id).Replayed() {
			fresh++
		}
	}
	if fresh != 1 {
		c.Errorf("%d answers lack Idempotent-Replayed, want 1", fresh)
	}
	return id
}

func doubleSubmit(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.Get("/v1/orders?member=$m").Has(`{"items": []}`)
	id := submitOften(c, "$key", 20)
	c.Get("/v1/orders?member=$m").Has(`{"items": [{"id": %q}]}`, id)
	c.WantStock("$a", 9, 0, 1)
}

// repeatsForTheLastUnit checks that a repeat never hears that its own order took the stock.
func repeatsForTheLastUnit(c *client) {
	c.Stock("$a", 0, `{"price": 100}`)
	for round := range 5 {
		c.Do("POST /v1/skus/$a/adjustments", `{"delta": 1}`).Is(201)
		submitOften(c, fmt.Sprint("$key", round), 4)
	}
	c.WantStock("$a", 0, 0, 5)
}

func voidAgainstOrder(c *client) {
	const rounds = 8
	c.Stock("$a", rounds, `{"price": 100}`)
	var sold int64
	for round := range rounds {
		key := fmt.Sprint("$key", round)
		answers := together(2, func(i int) *answer {
			if i == round%2 {
				return c.Do("POST /v1/idempotency-keys/"+key+"/void", "")
			}
			return c.Keyed(key).Buy("$m", "$a", 1)
		})
		if void, order := answers[round%2], answers[1-round%2]; order.Status == 201 {
			void.Has(`{"voided": false, "order": {"id": %q}}`, order.ID())
			sold++
		} else {
			void.Has(`{"voided": true, "order": null}`)
			order.Refused(409, "idempotency_key_voided")
		}
	}
	c.WantStock("$a", rounds-sold, 0, sold)
}

func bulkInOrder(c *client) {
	order := func(key string, quantity int) string {
		return fmt.Sprintf(`{"idempotency_key": %q, "member": "$m", "lines": [{"sku": "$a", "quantity": %d}]}`, key, quantity)
	}
	c.Stock("$a", 3, `{"price": 100}`)
	c.Do("POST /v1/orders/bulk", `{"orders": [%s, %s, %s, %s, %s, %s, %s]}`,
		order("$1", 2), order("$2", 2), order("$1", 2), order("$1", 1), order("$3", 0), order("", 1), order("$2", 1),
	).Is(200).Has(`{"results": [
		{"status": 201, "order": {"total": 200}, "problem": null},
		{"status": 409, "problem": {"code": "out_of_stock"}, "order": null},
		{"status": 201, "order": {"total": 200}, "replayed": true},
		{"status": 422, "problem": {"code": "idempotency_key_reused"}},
		{"status": 422, "problem": {"code": "invalid_request"}},
		{"status": 400, "problem": {"code": "idempotency_key_required"}},
		{"status": 201, "order": {"total": 100}}]}`)
	c.WantStock("$a", 0, 0, 3)
}
