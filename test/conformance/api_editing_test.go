package conformance

func editing(c *client) {
	for _, r := range []struct{ path, first, second, third string }{
		{"/v1/skus/$a", `{"price": 1}`, `{"price": 2}`, `{"price": 3}`},
		{"/v1/products/$p", `{"name": "A"}`, `{"name": "B"}`, `{"name": "C"}`},
		{"/v1/coupons/$c", `{"amount_off": 1}`, `{"percent_off": 2}`, `{"amount_off": 3}`},
		{"/v1/members/$m", `{"name": "A"}`, `{"name": "B"}`, `{"attributes": {"tier": "gold"}}`},
	} {
		put, patch := "PUT "+r.path, "PATCH "+r.path
		c.Get(r.path).Refused(404, "not_found")
		c.Do(patch, r.first).Refused(404, "not_found")
		c.With("If-Match", `"1"`).Do(put, r.first).Refused(412, "version_mismatch")

		first := c.Do(put, r.first).Is(201).Has(r.first).Header.Get("ETag")
		wantETag(c, c.Do(put, r.first).Is(200), first)
		wantETag(c, c.Do(patch, `{}`).Is(200), first)
		c.Do(put, r.second).Refused(428, "version_required")
		c.With("If-Match", `"999"`).Do(put, r.second).Refused(412, "version_mismatch")
		wantETag(c, c.Get(r.path).Has(r.first), first)

		second := c.With("If-Match", first).Do(put, r.second).Is(200).Has(r.second).Header.Get("ETag")
		wantETag(c, c.With("If-Match", first).Do(put, r.second).Is(200), second) // the retry of a lost answer
		c.With("If-Match", first).Do(put, r.third).Refused(412, "version_mismatch")
		c.With("If-Match", first).Do(patch, r.third).Refused(412, "version_mismatch")
		c.With("If-Match", `"999", W/`+second).Do(patch, r.third).Is(200).Has(r.third)
		c.With("If-Match", "*").Do(put, r.first).Is(200)
		c.Do(patch, r.second).Is(200)
		c.Get(r.path).Has(r.second)
		c.Do("DELETE "+r.path, "").Is(405)
	}

	paths := []string{"/v1/skus/$sold", "/v1/products/$sold", "/v1/coupons/$used", "/v1/members/$m"}
	c.Stock("$sold", 0, `{"price": 100}`)
	c.Do("PATCH /v1/products/$sold", `{"limit_per_member": 5}`).Is(200)
	c.Coupon("$used", `{"amount_off": 1, "claim_on_order": true}`)
	tags := together(len(paths), func(i int) *answer { return c.Get(paths[i]) })
	c.Do("POST /v1/skus/$sold/adjustments", `{"delta": 5}`).Is(201)
	c.Credit("$m", 5)
	c.Buy("$m", "$sold", 2, `"coupon": "$used", "points": 5`).Is(201)
	c.Do("PUT /v1/products/$sold/likes/$m", "").Is(200)
	for i, path := range paths {
		wantETag(c, c.Get(path), tags[i].Header.Get("ETag"))
	}
	c.With("If-Match", "*").Do("PUT /v1/skus/$sold", `{"price": 7}`).Has(`{"available": 3, "sold": 2}`)
	c.With("If-Match", "*").Do("PUT /v1/coupons/$used", `{"amount_off": 7}`).Has(`{"claimed": 1, "used": 1}`)
	c.With("If-Match", "*").Do("PUT /v1/products/$sold", `{"name": "Sold"}`).Has(`{"likes": 1, "skus": ["$sold"]}`)
	c.Do("PATCH /v1/skus/$sold", `{"available": 9}`).Invalid("available")
}

func wantETag(c *client, a *answer, want string) {
	c.Helper()
	if got := a.Header.Get("ETag"); got != want || got == "" {
		c.Errorf("%s\nwith the ETag %s, want %s", a, got, want)
	}
}

func skuFields(c *client) {
	const (
		defaults = `{"sku": "$a", "name": "", "product": "$a", "price": 0, "status": "active", "unlimited": false, "discountable": true,
			"sale_starts_at": null, "sale_ends_at": null, "limit_per_member": null, "limit_since": null, "available": 0, "held": 0, "sold": 0}`
		all = `{"name": "Tee", "product": "$p", "price": 5, "status": "paused", "unlimited": true, "discountable": false,
			"sale_starts_at": "2030-01-01T00:00:00Z", "sale_ends_at": "2030-01-02T00:00:00.5Z", "limit_per_member": 2, "limit_since": "2020-01-01T00:00:00Z"}`
	)
	c.Do("PUT /v1/skus/$a", `{"price": 0}`).Is(201).Has(defaults)
	c.Do("PATCH /v1/skus/$a", all).Has(all)
	c.Do("PATCH /v1/skus/$a", `{"price": 5}`).Has(all)
	c.Get("/v1/skus/$a").Has(all)
	c.Do("PATCH /v1/skus/$a", `{"sale_ends_at": null, "sale_starts_at": "2030-01-01T09:00:00-03:30"}`).
		Has(`{"sale_ends_at": null, "sale_starts_at": "2030-01-01T12:30:00Z", "name": "Tee"}`)
	c.With("If-Match", "*").Do("PUT /v1/skus/$a", `{"price": 0}`).Has(defaults)

	since := c.Do("PUT /v1/skus/$b", `{"price": 1, "limit_per_member": 2}`).Is(201).Text("limit_since")
	c.Do("PUT /v1/skus/$b", `{"price": 1, "limit_per_member": 2}`).Is(200).Has(`{"limit_since": %q}`, since)
	c.Do("PATCH /v1/skus/$b", `{"limit_per_member": 3}`).Has(`{"limit_since": %q}`, since)
	const allTime = `{"limit_since": "1970-01-01T00:00:00Z"}`
	c.Do("PUT /v1/skus/$e", `{"price": 1, "limit_per_member": 1}`).Is(201)
	c.Do("PATCH /v1/skus/$e", allTime).Has(allTime)
	c.Get("/v1/skus/$e").Has(allTime)
}

func profiles(c *client) {
	c.Do("PUT /v1/members/$m", `{"name": "Kim", "attributes": {"a": 1, "b": [true]}}`).Is(201).Has(`{"id": "$m"}`)
	c.Do("PUT /v1/members/$m", `{"attributes": { "b": [true], "a": 1 }, "name": "Kim"}`).Is(200)
	c.Do("PATCH /v1/members/$m", `{"name": "Lee"}`).Has(`{"name": "Lee", "attributes": {"a": 1}}`)
	c.Do("PATCH /v1/members/$m", `{"attributes": {"c": 3}}`).Has(`{"name": "Lee", "attributes": {"a": null, "c": 3}}`)
	tag := c.Do("PATCH /v1/members/$m", `{"attributes": null}`).Has(`{"attributes": {"c": null}}`).Header.Get("ETag")
	c.WantOutcomes(together(8, func(i int) *answer {
		return c.With("If-Match", tag).Do("PATCH /v1/members/$m", `{"name": "Writer %d"}`, i)
	}), outcomes{"200": 1, "version_mismatch": 7})
}

func products(c *client) {
	c.Stock("$s", 1, `{"price": 1, "product": "$tee"}`)
	c.Stock("$m", 1, `{"price": 1, "product": "$tee"}`)
	c.Get("/v1/products/$tee").Has(`{"id": "$tee", "status": "active", "likes": 0, "skus": ["$m", "$s"]}`)
	// Nobody has described it yet, so there is nothing to overwrite.
	c.Do("PUT /v1/products/$tee", `{"name": "Tee", "status": "paused"}`).Is(200).Has(`{"name": "Tee", "skus": ["$m", "$s"]}`)
	c.Stock("$l", 1, `{"price": 1, "product": "$tee"}`)
	c.Buy("$buyer", "$l", 1).Refused(409, "not_for_sale")
	c.Do("PATCH /v1/skus/$l", `{"product": "$other"}`).Is(200)
	c.Buy("$buyer", "$l", 1).Is(201)
	c.Get("/v1/products/$other").Has(`{"skus": ["$l"]}`)
	c.Buy("$buyer", "$m", 1).Refused(409, "not_for_sale")
	c.Do("PATCH /v1/products/$tee", `{"status": "active"}`).Has(`{"name": "Tee", "skus": ["$m", "$s"]}`)
	c.Buy("$buyer", "$m", 1).Is(201)
}

func likes(c *client) {
	c.Do("PUT /v1/products/$p/likes/$m", "").Refused(404, "not_found")
	c.Do("PUT /v1/products/$p", `{"name": "P"}`).Is(201).Has(`{"skus": []}`)
	c.Do("PUT /v1/products/$q", `{"name": "Q"}`).Is(201)
	c.Do("DELETE /v1/products/$p/likes/$m", "").Is(200).Has(`{"likes": 0}`)
	c.Do("PUT /v1/products/$p/likes/$m", "").Is(200).Has(`{"likes": 1}`)
	c.Do("PUT /v1/products/$p/likes/$m", "{}").Is(200).Has(`{"likes": 1}`)
	c.Do("PUT /v1/products/$p/likes/$n", "").Has(`{"likes": 2}`)
	c.Do("PUT /v1/products/$q/likes/$m", "").Has(`{"likes": 1}`)
	cursor := c.Get("/v1/members/$m/likes?limit=1").Has(`{"items": [{"product": "$p"}]}`).Text("next_cursor")
	c.Get("/v1/members/$m/likes?cursor=" + cursor).Has(`{"items": [{"product": "$q"}], "next_cursor": null}`)
	c.Do("DELETE /v1/products/$p/likes/$m", "").Has(`{"likes": 1}`)
	c.Get("/v1/members/$m/likes").Has(`{"items": [{"product": "$q"}]}`)
}
