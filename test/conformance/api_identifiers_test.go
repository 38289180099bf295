package conformance

import (
	"encoding/json"
	"net/url"
	"strings"
)

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}

// identifiersAsTheyAre uses each as a SKU, a product, a member and a coupon. No two may be taken for one.
func identifiersAsTheyAre(c *client) {
	c = c.For(c.TB, "")
	for _, id := range []string{
		"85123A", "85123a", "e", "é", "É", "ss", "ß", "17", "0017", "1e3", "null", "a b", "a  b", "a+b", "a%20b", "%", "%2F", "_",
		"/", "a/b", "a//b", "/a/", ".", "..", "../x", "?#&=", `'"\;--`, "$1 $NOW", "<b>", "티셔츠", "👟", "👠", "Ａ",
		"2026-04-01T00:00:00+09:00", "2026-04-01 00:00:00", "2026-04-01T00:00:00.000Z",
		strings.Repeat("x", 128), strings.Repeat("👟", 128), strings.Repeat("ᾈ", 128),
	} {
		path, query, text := url.PathEscape(id), url.QueryEscape(id), quoted(id)
		c.Stock(path, 3, `{"price": 100, "name": %s}`, text)
		c.Credit(path, 10)
		// Codes that differ only in letter case are one coupon.
		code := c.Do("PUT /v1/coupons/"+path, `{"amount_off": 1, "claim_on_order": true}`).Text("code")
		order := c.Keyed("").Do("POST /v1/orders/bulk",
			`{"orders": [{"idempotency_key": %[2]s, "member": %[1]s, "coupon": %[1]s, "points": 4, "reference": %[1]s, "lines": [{"sku": %[1]s, "quantity": 1}]}]}`,
			text, quoted(strings.ToValidUTF8(id[:min(len(id), 255)], "")))
		want := `{"member": %[1]s, "coupon": %[2]s, "reference": %[1]s, "total": 99, "lines": [{"sku": %[1]s, "name": %[1]s}]}`
		order.Has(`{"results": [{"replayed": null, "order": `+want+`}]}`, text, quoted(code))
		c.Get("/v1/orders?member="+query).Has(`{"items": [`+want+`]}`, text, quoted(code))
		c.Get("/v1/orders?reference="+query).Has(`{"items": [`+want+`]}`, text, quoted(code))
		c.Get("/v1/skus?sku="+query).Has(`{"items": [{"sku": %s, "available": 2}]}`, text)
		c.Get("/v1/members/"+path+"/points").Has(`{"member": %s, "balance": 6}`, text)
		c.Get("/v1/members/" + path + "/points/entries").Has(`{"items": [{"delta": -4}, {"delta": 10}]}`)
		c.Do("PUT /v1/products/"+path+"/likes/"+path, "").Has(`{"likes": 1}`)
		c.Get("/v1/products/"+path).Has(`{"id": %[1]s, "skus": [%[1]s], "likes": 1}`, text)
	}
}

func identifiersNormalised(c *client) {
	for _, spelling := range []struct{ sent, stored string }{
		{" $padded\t", "$padded"},
		{"\u00a0$wide\u3000", "$wide"},
		{"$cafe\u0301", "$caf\u00e9"},
		{"$\u1112\u1161\u11ab", "$한"},
	} {
		sent, stored := c.Expand(spelling.sent), c.Expand(spelling.stored)
		c.Stock(url.PathEscape(sent), 2, `{"price": 100}`)
		c.Credit(url.PathEscape(stored), 1)
		c.Order(`{"member": %[1]s, "points": 1, "lines": [{"sku": %[1]s, "quantity": 1}, {"sku": %[2]s, "quantity": 1}]}`, quoted(sent), quoted(stored)).
			Has(`{"member": %[1]s, "lines": [{"sku": %[1]s}, {"sku": %[1]s}]}`, quoted(stored))
		c.Get("/v1/skus?sku="+url.QueryEscape(sent)).Has(`{"items": [{"sku": %s, "sold": 2}]}`, quoted(stored))
		c.Get("/v1/orders?member=" + url.QueryEscape(sent)).Has(`{"items": [{"points": 1}]}`)
	}
	// The limit is on the normalised characters.
	c.Do("PUT /v1/skus/"+url.PathEscape(" "+strings.Repeat("e\u0301", 128)), `{"price": 1}`).Has(`{"sku": %q}`, strings.Repeat("é", 128))
}

func identifiersRefused(c *client) {
	for _, id := range []string{" ", "a\x00b", "a\nb", "a\x7fb", "a\u0085b", strings.Repeat("x", 129), strings.Repeat("한", 129)} {
		path := url.PathEscape(id)
		c.Do("PUT /v1/skus/"+path, `{"price": 1}`).Invalid("sku")
		c.Get("/v1/skus/" + path).Invalid("sku")
		c.Do("PUT /v1/coupons/"+path, `{"amount_off": 1}`).Invalid("code")
		c.Do("POST /v1/members/"+path+"/points", `{"delta": 1}`).Invalid("member")
		c.Do("PUT /v1/skus/$a", `{"price": 1, "product": %s}`, quoted(id)).Invalid("product")
		c.Order(`{"member": "m", "lines": [{"sku": %s, "quantity": 1}]}`, quoted(id)).Invalid("lines[0].sku")
	}
	c.Get("/v1/skus/%FF").Invalid("sku")
	c.Get("/v1/orders?member=%FF").Invalid("member")
	c.Get("/v1/orders/%FF%00").Refused(404, "not_found")
	c.Get("/v1/members//points").Invalid("member")
}

func couponCodes(c *client) {
	c.Stock("$a", 5, `{"price": 100}`)
	c.Coupon("$%C3%89t%C3%A9", `{"amount_off": 10}`)
	c.Do("PUT /v1/coupons/$%C3%A9T%C3%89", `{"amount_off": 10}`).Is(200).Has(`{"code": "$Été"}`)
	c.Claim("$%C3%89T%C3%89", "$m").Is(201).Has(`{"coupon": "$Été"}`)
	c.Claim("$e%CC%81te%CC%81", "$m").Refused(409, "coupon_limit")
	c.Buy("$m", "$a", 1, `"coupon": "$ete"`).Refused(422, "unknown_coupon")
	c.Buy("$M", "$a", 1, `"coupon": "$été"`).Refused(409, "coupon_not_held")
	c.Buy("$m", "$A", 1).Refused(422, "unknown_sku")
	c.Buy("$m", "$a", 1, `"coupon": " $éTé "`).Has(`{"coupon": "$Été", "discount": 10}`)
}

func freeText(c *client) {
	const metadata = `{"nul": "\u0000", "html": "<b>&", "list": [1, 2.5, null, {"deep": true}], "wide": 12345678901234567890123}`
	c.Stock("$a", 5, `{"price": 100, "name": " 👟\n\"two\" lines "}`)
	c.Get("/v1/skus/$a").Has(`{"name": " 👟\n\"two\" lines "}`)
	c.Do("PATCH /v1/skus/$a", `{"name": "a\u0000b"}`).Invalid("name")
	c.Do("PATCH /v1/skus/$a", `{"name": %q}`, strings.Repeat("👟", 1000)).Is(200)
	c.Do("PATCH /v1/skus/$a", `{"name": %q}`, strings.Repeat("x", 1001)).Invalid("name").Has(`{"limit": 1000}`)

	order := c.Order(`{"member": "$m", "metadata": %[1]s, "lines": [{"sku": "$a", "quantity": 1, "metadata": %[1]s}]}`, metadata).ID()
	stored := c.Get("/v1/orders/"+order).Has(`{"metadata": %[1]s, "lines": [{"metadata": %[1]s}]}`, metadata)
	if strings.Count(string(stored.Body), "12345678901234567890123") != 2 {
		c.Errorf("%s\nwant the number in the metadata digit for digit", stored)
	}
	longest := strings.Repeat("👟", 255)
	c.Get("/v1/orders/"+c.Buy("$m", "$a", 1, `"reference": "`+longest+`"`).ID()).Has(`{"reference": %q}`, longest)
	c.Buy("$m", "$a", 1, `"reference": "x`+longest+`"`).Invalid("reference")
}
