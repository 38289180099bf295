package upgrade_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/shop"
)

func TestTheFrozenShopsTextIsFoundAsItIsTyped(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, released := thaw(t, location)
		var coupons, products []string
		for _, code := range []string{"İNDİRİM", "SICAK", "ılık", "ıi", "ıı"} {
			coupons = append(coupons, fmt.Sprintf("('%s', '%s', 7, 0, 0, 0, 0, 0, -1, 1, 0, 1, 'active', 1, 0, 0, 1)", shop.Fold(code), code))
		}
		for i := range 250 { // more than one statement rewrites
			products = append(products, fmt.Sprintf("('p%[1]d', 'Crème %[1]d.', 'p%[1]d\ncrème %[1]d.', 'active', 0, 0, 0, 0, 1, 1)", i))
		}
		raw.exec("insert into coupons values " + strings.Join(coupons, ", "))
		raw.exec("insert into products values " + strings.Join(products, ", "))
		raw.exec("update orders set payment_reference = 'pi_1 ' where payment_reference = 'pi_1'")
		c := serveThawed(t, raw, location, accept)

		for typed, code := range map[string]string{"indirim": "İNDİRİM", "sıcak": "SICAK", "ILIK": "ılık", "ıi": "ıi", "ıı": "ıı"} {
			c.Buy("m", "tee", 1, `"coupon": "`+typed+`"`).Is(201).Has(`{"coupon": %q, "discount": 7}`, code)
			c.Do("PUT /v1/coupons/"+url.PathEscape(typed), `{"amount_off": 7, "claim_on_order": true}`).Is(200).Has(`{"code": %q, "used": 1}`, code)
		}
		for typed, code := range map[string]string{"kiş20": "KIŞ20", "KİŞ20": "KIŞ20", "Kış20": "kış20"} {
			c.Get("/v1/coupons/"+url.PathEscape(typed)).Has(`{"code": %q}`, code)
		}

		c.Get("/v1/skus?q=istanbul").Has(`{"items": [{"name": "Çap İstanbul"}]}`)
		c.Get("/v1/skus?q=" + url.QueryEscape("머그")).Has(`{"items": [{"name": "머그컵 ☕"}]}`)
		c.Get("/v1/products?q=fur+grossen").Has(`{"items": [{"id": "shirts"}]}`)
		for _, i := range []int{100, 199, 249} {
			c.Get(fmt.Sprintf("/v1/products?q=creme+%d.", i)).Has(`{"items": [{"id": "p%d"}]}`, i)
		}

		c.Get("/v1/orders?reference=web-2").Has(`{"items": [{"id": %q, "reference": "web-2 "}]}`, released.Orders["spaced"])
		c.Get("/v1/orders?reference=caf%C3%A9").Has(`{"items": [{"id": %q, "reference": "cafe\u0301"}]}`, released.Orders["decomposed"])
		if n := raw.number("select count(*) from reference_spellings"); n != 3 {
			t.Errorf("%d spellings are recorded, want the two references and the payment's", n)
		}
	})
}
