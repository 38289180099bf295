package conformance

import (
	"bytes"
	"fmt"
)

// sendOften makes one request many times at once, checks that it acts once, and returns an answer.
func sendOften(c *client, times int, send func() *answer) *answer {
	c.Helper()
	answers, fresh := together(times, func(int) *answer { return send() }), 0
	for _, a := range answers {
		if !a.Is(201).Replayed() {
			fresh++
		}
		if a.Text("id") != answers[0].Text("id") {
			c.Errorf("%s\nand %s", a, answers[0])
		}
	}
	if fresh != 1 {
		c.Errorf("%d answers lack Idempotent-Replayed, want 1", fresh)
	}
	return answers[0]
}

// submitOften sends one order many times at once under one key, and returns its id.
func submitOften(c *client, key string, times int) string {
	c.Helper()
	return sendOften(c, times, func() *answer { return c.Keyed(key).Buy("$m", "$a", 1) }).ID()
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

const voidRounds = 8

// voidAgainst races requests against the voids of their keys, and returns how many of them won.
// Made is the pattern of a void that came too late.
func voidAgainst(c *client, made string, send func(*client) *answer) (won int64) {
	for round := range voidRounds {
		key := fmt.Sprint("$key", round)
		answers := together(2, func(i int) *answer {
			if i == round%2 {
				return c.Do("POST /v1/idempotency-keys/"+key+"/void", "")
			}
			return send(c.Keyed(key))
		})
		if void, request := answers[round%2], answers[1-round%2]; request.Status == 201 {
			if void.Has(`{"voided": false}`).Has(made); !bytes.Contains(void.Body, []byte(request.Text("id"))) {
				c.Errorf("%s\nwant what this made: %s", void, request)
			}
			won++
		} else {
			void.Has(`{"voided": true, "order": null, "shipment": null, "sku": null}`)
			request.Refused(409, "idempotency_key_voided")
		}
	}
	return won
}

func voidAgainstOrder(c *client) {
	c.Stock("$a", voidRounds, `{"price": 100}`)
	sold := voidAgainst(c, `{"order": {"member": "$m"}}`, func(c *client) *answer { return c.Buy("$m", "$a", 1) })
	c.WantStock("$a", voidRounds-sold, 0, sold)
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
