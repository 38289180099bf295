package conformance

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func couponSpellings(c *client) {
	c.Stock("$a", 100, `{"price": 100}`)
	for code, typed := range map[string]string{"$KIŞ20": "$kış20", "$ılık": "$ILIK", "$İNDİRİM": "$indirim", "$yeni": "$YENİ", "$ΔΩΡΟ": "$δώρο"} {
		path, named := url.PathEscape(c.Expand(typed)), `"coupon": "`+typed+`"`
		c.Coupon(url.PathEscape(c.Expand(code)), `{"amount_off": 10}`)
		c.Do("PUT /v1/coupons/"+path, `{"amount_off": 10}`).Is(200).Has(`{"code": %q}`, code)
		c.Do("PATCH /v1/coupons/"+path, `{"amount_off": 20}`).Is(200).Has(`{"code": %q}`, code)
		c.Claim(path, "$m").Is(201).Has(`{"coupon": %q}`, code)
		c.Claim(url.PathEscape(c.Expand(code)), "$m").Refused(409, "coupon_limit")
		c.Do("POST /v1/orders/quote", `{"member": "$m", %s, "lines": [{"sku": "$a", "quantity": 1}]}`, named).Has(`{"discount": 20}`)
		c.Act(c.Buy("$m", "$a", 1, named).ID(), "cancel").Is(200)
		c.Buy("$m", "$a", 1, named, `"reference": " r "`).Is(201).Has(`{"coupon": %q, "discount": 20}`, code)
		c.Get("/v1/coupons/"+path).Has(`{"code": %q, "claimed": 1, "used": 1}`, code)
	}
	c.Buy("$m", "$a", 1, `"coupon": "$kis20"`).Refused(422, "unknown_coupon")
}

func oneCouponOfManySpellings(c *client) {
	letters := []string{"I", "ı", "İ"}
	for round := range 5 {
		c.WantOutcomes(together(9, func(i int) *answer {
			return c.Do(fmt.Sprint("PUT /v1/coupons/$", round, url.PathEscape(letters[i/3]+letters[i%3])), `{"amount_off": 1}`)
		}), outcomes{"201": 1, "200": 8})
	}
}

func referencesAsTyped(c *client) {
	c.Stock("$a", 9, `{"price": 100}`)
	spellings := []string{"$café", "$café ", "\u00a0$cafe\u0301", "$cafe\u0301\n", "$café "}
	for i, sent := range append([]string{"$cafe", "$Café", " "}, spellings...) {
		order := c.Buy(fmt.Sprint("$m", i%2), "$a", 1, fmt.Sprintf(`"hold_seconds": 600, "reference": %s`, quoted(sent))).ID()
		c.Do("POST /v1/orders/"+order+"/confirm", `{"payment_reference": %s}`, quoted(sent)).
			Has(`{"reference": %[1]s, "payment_reference": %[1]s}`, quoted(sent))
	}
	found := func(typed, more string) (references []string) {
		for _, order := range apitest.All[wire.Order](c, "/v1/orders?reference="+url.QueryEscape(c.Expand(typed))+more) {
			references = slices.Insert(references, 0, order.Reference)
		}
		return references
	}
	for i := range spellings {
		spellings[i] = c.Expand(spellings[i])
	}
	for _, typed := range append([]string{"\t$café"}, spellings...) {
		if got := found(typed, "&limit=2"); !slices.Equal(got, spellings) {
			c.Errorf("%+q finds %+q, want %+q", typed, got, spellings)
		}
	}
	if got, want := found("$café", "&member=$m0"), []string{spellings[1], spellings[3]}; !slices.Equal(got, want) {
		c.Errorf("one member has %+q, want %+q", got, want)
	}
	c.Get("/v1/orders?reference=%20&member=$m0").Has(`{"items": [{"reference": " "}]}`)
}

func searchWithoutAccents(c *client) {
	for i, name := range []string{"Crème brûlée", "İPEK ŞAL", "KIRMIZI elbise", "１００％ Ｗｏｏｌ", "100 Wool"} {
		c.Do(fmt.Sprint("PUT /v1/products/$", i), `{"name": %q}`, name).Is(201)
		c.Stock(fmt.Sprint("$", i), 0, `{"price": 1, "name": %q}`, name)
	}
	for typed, name := range map[string]string{"creme": "Crème brûlée", "ipek": "İPEK ŞAL", "kırmızı": "KIRMIZI elbise", "wool 100％": "１００％ Ｗｏｏｌ"} {
		for _, list := range []string{"skus", "products"} {
			c.Get("/v1/"+list+"?q=$+"+url.QueryEscape(typed)).Has(`{"items": [{"name": %q}]}`, name)
		}
	}
}
