package conformance

import (
	"fmt"
	"net/url"
	"strings"
)

func wantReplayed(c *client, a *answer, want bool) *answer {
	c.Helper()
	if a.Is(201).Replayed() != want {
		c.Errorf("%s\nwith Idempotent-Replayed %t, want %t", a, !want, want)
	}
	return a
}

func idempotency(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	c.Stock("$b", 0, `{"price": 100}`)
	c.Coupon("$c", `{"amount_off": 1, "limit_per_member": 9}`)
	refund := "POST /v1/orders/" + c.Buy("$m", "$a", 3).ID() + "/refunds"
	routes := []struct{ request, body, respelled, other, made string }{
		{"POST /v1/skus/$b/adjustments", `{"delta": 5}`, `{ "reason": "", "delta": 5 }`, `{"delta": 6}`, "sku"},
		{"POST /v1/members/$m/points", `{"delta": 5}`, `{"delt\u0061": 5}`, `{"delta": 5, "reason": "gift"}`, "points"},
		{"POST /v1/coupons/$c/claims", `{"member": "$m"}`, `{"member": " $m "}`, `{"member": "$n"}`, "claim"},
		{refund, `{"lines": [{"line": 1, "quantity": 1, "restock": true}]}`, `{"lines": [{"restock": true, "quantity": 1, "line": 1}]}`,
			`{"lines": [{"line": 1, "quantity": 1, "restock": false}]}`, "refund"},
		{"POST /v1/orders", `{"member": "$m", "metadata": {"a": 1, "b": "é"}, "lines": [{"sku": "$a", "quantity": 1}]}`,
			`{"lines": [{"quantity": 1, "sku": "$a "}], "points": 0, "metadata": {"b": "\u00e9", "a": 1}, "member": "$m"}`,
			`{"member": "$m", "metadata": {"a": 2, "b": "é"}, "lines": [{"sku": "$a", "quantity": 1}]}`, "order"},
	}
	for i, r := range routes {
		key := fmt.Sprint("$key", i)
		c.Keyed("").Do(r.request, r.body).Refused(400, "idempotency_key_required")
		first := wantReplayed(c, c.Keyed(key).Do(r.request, r.body), false)
		wantReplayed(c, c.Keyed(key).Do(r.request, r.body), true).Has(string(first.Body))
		wantReplayed(c, c.Keyed(key).Do(r.request, r.respelled), true).Has(string(first.Body))
		c.Keyed(key).Do(r.request, r.other).Refused(422, "idempotency_key_reused")
		next := routes[(i+1)%len(routes)]
		c.Keyed(key).Do(next.request, next.body).Refused(422, "idempotency_key_reused")
		c.Do("POST /v1/idempotency-keys/"+key+"/void", "").Is(200).Has(`{"voided": false, %q: %s}`, r.made, first.Body)
	}
	c.Keyed("$key0").Do("POST /v1/skus/$a/adjustments", `{"delta": 5}`).Refused(422, "idempotency_key_reused")
	c.WantStock("$a", 7, 0, 3)
	c.WantStock("$b", 5, 0, 0)
	c.WantPoints("$m", 5, 0)
	c.Get("/v1/coupons/$c").Has(`{"claimed": 1}`)

	// A refusal stores nothing, and a repeat shows the order as it stands now, whatever the catalog says.
	c.Keyed("$again").Buy("$m", "$b", 6).Refused(409, "out_of_stock")
	order := wantReplayed(c, c.Keyed("$again").Buy("$m", "$b", 5), false).ID()
	c.Act(order, "cancel").Is(200)
	c.Do("PATCH /v1/skus/$b", `{"status": "archived"}`).Is(200)
	wantReplayed(c, c.Keyed("$again").Buy("$m", "$b", 5), true).Has(`{"id": %q, "status": "cancelled"}`, order)
	c.WantStock("$b", 5, 0, 0)
}

func idempotencyKeys(c *client) {
	credit := func(key string) *answer { return c.Keyed(key).Do("POST /v1/members/$m/points", `{"delta": 1}`) }
	longest := c.Expand("$") + strings.Repeat("k", 255-len(c.Expand("$")))
	for _, key := range []string{"$key", "$KEY", "$a b/c?", "$é", longest} {
		wantReplayed(c, credit(key), false)
		wantReplayed(c, credit(`"`+key+`"`), true)
		c.Do("POST /v1/idempotency-keys/"+url.PathEscape(c.Expand(key))+"/void", "").Has(`{"voided": false}`)
	}
	credit(longest+"k").Refused(400, "malformed_request")
	credit(`""`).Refused(400, "idempotency_key_required")
	c.WantPoints("$m", 5, 0)
}

func voiding(c *client) {
	c.Stock("$a", 1, `{"price": 100}`)
	c.Keyed("$key").Buy("$m", "$a", 2).Refused(409, "out_of_stock")
	for range 2 {
		c.Keyed("").Do("POST /v1/idempotency-keys/$key/void", "").Is(200).Has(`{"voided": true}`)
	}
	c.Keyed("$key").Buy("$m", "$a", 1).Refused(409, "idempotency_key_voided")
	c.Keyed("$key").Do("POST /v1/members/$m/points", `{"delta": 1}`).Refused(409, "idempotency_key_voided")
	c.WantStock("$a", 1, 0, 0)
}
