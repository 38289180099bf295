//go:build freeze

package upgrade_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
)

// keyed sends a request that must succeed, and keeps it to be repeated.
func (f *freezer) keyed(key, request, body string) *apitest.Answer {
	e := exchange{Request: request, Key: key, Body: body}
	f.repeats = append(f.repeats, e)
	return e.send(f.api).Is(201)
}

// order places an order, whose fields follow its one line, and returns its path.
func (f *freezer) order(key, member, sku string, units int, fields string) string {
	body := fmt.Sprintf(`{"member": %q, "lines": [{"sku": %q, "quantity": %d}]%s}`, member, sku, units, fields)
	f.Orders[key] = f.keyed(key, "POST /v1/orders", body).Text("id")
	return "/v1/orders/" + f.Orders[key]
}

func (f *freezer) put(path, body string)   { f.api.Do("PUT /v1/"+path, body).Is(201) }
func (f *freezer) patch(path, body string) { f.api.Do("PATCH /v1/"+path, body).Is(200) }

func (f *freezer) sku(id string, stock int, fields string) {
	f.put("skus/"+url.PathEscape(id), fields)
	f.keyed("stock-"+url.PathEscape(id), "POST /v1/skus/"+url.PathEscape(id)+"/adjustments", fmt.Sprintf(`{"delta": %d, "reason": "Anfangsbestand"}`, stock))
}

func (f *freezer) claim(key, code, member string) {
	f.keyed(key, "POST /v1/coupons/"+url.PathEscape(code)+"/claims", fmt.Sprintf(`{"member": %q}`, member))
}

// trade makes something of everything that the release can store.
func (f *freezer) trade() {
	f.stockShelves()
	f.giveCoupons()
	f.placeOrders()
	f.meetLimits()
	for i := range 34 { // every 32nd segment of a history is indexed
		f.api.Do("POST /v1/orders", `{"member": "regular", "lines": [{"sku": "pin", "quantity": 1}], "points": %d}`, i+1).Is(201)
	}
	f.put("members/Zo%C3%AB", `{"name": "Zoë Ünal 김", "attributes": {"tier": "gold", "note": "it's \\ \"so\""}}`)
	for _, like := range []string{"shirts/likes/Zo%C3%AB", "shirts/likes/regular", "sneakers/likes/Zo%C3%AB"} {
		f.api.Do("PUT /v1/products/"+like, "").Is(200)
	}
	f.api.Do("POST /v1/idempotency-keys/given-up/void", "").Has(`{"voided": true}`)
	f.await("count(*) = 2 from orders where status = 'expired'")
	f.await("count(*) from nats_relay where published_seq > 0")
}

func (f *freezer) stockShelves() {
	f.put("products/shirts", `{"name": "Hemden für Größen"}`)
	f.sku("tee", 100, `{"name": "T-shirt", "price": 1000, "product": "shirts"}`)
	f.sku("cap", 50, `{"name": "Çap İstanbul", "price": 999, "discountable": false}`)
	f.sku("pin", 100, `{"price": 150}`)
	f.sku("A/4 50%", 9, `{"name": "머그컵 ☕", "price": 1, "status": "paused", "sale_starts_at": "2020-01-01T00:00:00Z", "sale_ends_at": "2200-01-01T00:00:00Z"}`)
	f.put("skus/ebook", `{"price": 700, "unlimited": true}`)
	f.keyed("count", "POST /v1/skus/cap/adjustments", `{"set_available": 40, "expected": 50}`)
	f.sku("saga-a", 3, `{"price": 10}`)
	f.sku("saga-b", 10, `{"price": 10}`)
	f.sku("saga-z", 10, `{"price": 10}`)

	f.keyed("points-regular", "POST /v1/members/regular/points", `{"delta": 5000, "reason": "Geburtstag 🎂"}`)
	f.keyed("points-taken", "POST /v1/members/regular/points", `{"delta": -5}`)
	for text, args := range map[string][]string{balancesCSV: {"points"}, deliveryCSV: {"catalog", "--stock", "add"}} {
		file := filepath.Join(f.TempDir(), "import.csv")
		must(f, os.WriteFile(file, []byte(text), 0o600))
		f.run(append(append([]string{"import"}, args...), file, "--db", f.location)...)
	}
}

func (f *freezer) giveCoupons() {
	f.put("coupons/WELCOME", `{"amount_off": 300, "min_subtotal": 500, "quantity": 10, "limit_per_member": 3}`)
	f.put("coupons/DATED", `{"percent_off": 10, "max_discount": 150, "starts_at": "2020-01-01T00:00:00Z", "ends_at": "2200-01-01T00:00:00Z"}`)
	f.put("coupons/TYPED", `{"percent_off": 5, "claim_on_order": true}`)
	f.put("coupons/LAPSED", fmt.Sprintf(`{"amount_off": 50, "ends_at": %q}`, time.Now().Add(time.Second).Format(time.RFC3339Nano)))
	f.claim("claim-lapsed", "LAPSED", "Zoë")
	f.put("coupons/"+url.PathEscape("KIŞ20"), `{"percent_off": 20}`)
	f.put("coupons/"+url.PathEscape("kış20"), `{"amount_off": 20}`)
	f.claim("claim-upper", "KIŞ20", "Zoë")
	f.claim("claim-lower", "kış20", "Zoë")
	f.claim("claim-dated", "DATED", "Zoë")
	for i := range 3 {
		f.claim(fmt.Sprint("claim-", i), "welcome", "Zoë")
	}
	f.patch("coupons/WELCOME", `{"limit_per_member": 2, "amount_off": 250}`)
}

func (f *freezer) placeOrders() {
	full := f.keyed("full", "POST /v1/orders", `{"member": "Zoë", "coupon": "WELCOME", "points": 1000, "expected_total": 3899,
		"reference": "web-1", "metadata": {"note": "für Oma", "n": [1, 2.5]}, "lines": [{"sku": "tee", "quantity": 2, "metadata": {"gift": true}},
		{"name": "Shipping", "unit_price": 500}, {"sku": "cap", "quantity": 1}, {"sku": "ebook", "quantity": 1}]}`).Text("id")
	f.Orders["full"] = full
	f.keyed("refund-part", "POST /v1/orders/"+full+"/refunds", `{"reason": "zu groß", "lines": [{"line": 1, "quantity": 1, "restock": true}]}`)

	f.order("held", "Zoë", "tee", 2, `, "hold_seconds": 600, "coupon": "WELCOME", "points": 100`)
	f.api.Do("POST "+f.order("extended", "anna", "cap", 1, `, "hold_seconds": 600`)+"/extend", `{"hold_seconds": 900}`).Is(200)
	f.api.Do("POST "+f.order("paid", "anna", "tee", 1, `, "hold_seconds": 600`)+"/confirm", `{"payment_reference": "pi_1"}`).Is(200)
	f.api.Do("POST "+f.order("released", "anna", "tee", 1, `, "hold_seconds": 600, "coupon": "typed"`)+"/release", "").Is(200)
	f.api.Do("POST "+f.order("cancelled", "regular", "tee", 3, `, "points": 40`)+"/cancel", "").Is(200)
	f.order("expired", "anna", "tee", 1, `, "hold_seconds": 1`)
	f.keyed("refund-all", "POST "+f.order("refunded", "regular", "cap", 2, `, "pay_in_points": true`)+"/refunds",
		`{"lines": [{"line": 1, "quantity": 2, "restock": false}]}`)
	f.order("typed", "bo", "tee", 1, `, "coupon": "TYPED"`)
	f.order("spaced", "bo", "tee", 1, `, "reference": "web-2 "`)
	f.order("decomposed", "bo", "tee", 1, `, "reference": "cafe\u0301"`)

	bulk := exchange{Request: "POST /v1/orders/bulk", Body: `{"orders": [{"idempotency_key": "bulk-1", "member": "bo", "lines": [{"sku": "tee", "quantity": 1}, {"sku": "cap", "quantity": 1}]},
		{"idempotency_key": "bulk-2", "member": "anna", "lines": [{"sku": "ebook", "quantity": 1}]}]}`}
	bulk.send(f.api).Is(200)
	f.repeats = append(f.repeats, bulk)
}

// meetLimits leaves the member fan with nothing more to buy under any limit.
func (f *freezer) meetLimits() {
	const backdated = `"limit_since": "2020-01-01T00:00:00Z"`
	f.sku("drop", 20, `{"price": 5000, "limit_per_member": 2}`)
	f.order("drop-expired", "fan", "drop", 1, `, "hold_seconds": 1`)
	f.await("count(*) = 0 from skus where sku = 'drop' and held > 0")
	f.order("drop-bought", "fan", "drop", 1, "")
	f.order("drop-held", "fan", "drop", 1, `, "hold_seconds": 600`)

	f.sku("lowered", 20, `{"price": 100, "limit_per_member": 3}`)
	f.order("lowered", "fan", "lowered", 3, "")
	f.patch("skus/lowered", `{"limit_per_member": 1}`)

	f.sku("backdated", 20, `{"price": 100}`)
	f.order("backdated", "fan", "backdated", 2, "")
	f.patch("skus/backdated", `{"limit_per_member": 2, `+backdated+`}`)

	f.put("products/sneakers", `{"name": "Sneakers", "limit_per_member": 2}`)
	f.sku("sneaker-41", 20, `{"price": 9000, "product": "sneakers"}`)
	f.sku("sneaker-42", 20, `{"price": 9000, "product": "sneakers"}`)
	f.order("sneaker-41", "fan", "sneaker-41", 1, "")
	f.order("sneaker-42", "fan", "sneaker-42", 1, "")

	f.sku("boot-41", 20, `{"price": 9000, "product": "boots"}`)
	f.order("boots", "fan", "boot-41", 3, "")
	f.patch("products/boots", `{"limit_per_member": 5, `+backdated+`}`)
	f.patch("products/boots", `{"limit_per_member": 2}`)
}

func (f *freezer) reads() []string {
	paths := []string{
		"skus?limit=5", "skus?product=sneakers", "skus?q=%C3%A7ap", "skus/A%2F4%2050%25", "skus/drop", "skus/lowered",
		"products?limit=100", "products?sort=likes", "products?sort=sold", "products?q=hemden", "products/boots",
		"coupons?limit=100", "coupons/welcome", "coupons/" + url.PathEscape("KIŞ20"), "coupons/" + url.PathEscape("kış20"),
		"orders?limit=25", "orders?member=Zo%C3%AB", "orders?status=held", "orders?status=expired",
		"orders?reference=web-1", "orders?reference=web-2%20", "orders?reference=cafe%CC%81",
		"orders/" + f.Orders["full"], "orders/" + f.Orders["full"] + "/refunds", "refunds?limit=100",
		"members/Zo%C3%AB", "members/Zo%C3%AB/likes", "members/Zo%C3%AB/coupons", "members/anna/coupons", "members/bo/coupons",
		"events?limit=1000", "webhooks/" + f.Secrets["gone_id"] + "/deliveries",
	}
	for _, sku := range []string{"tee", "cap", "pin", "ebook", "saga-a"} {
		paths = append(paths, "skus/"+sku+"/movements?limit=20")
	}
	for _, member := range []string{"Zo%C3%AB", "regular", "imported"} {
		paths = append(paths, "members/"+member+"/points", "members/"+member+"/points/entries?limit=20")
	}
	// This seeks by time, to before the indexed segment.
	early := time.UnixMicro(f.raw.number("select min(id) >> 11 from orders where line_items like '%pin%'") + 1).UTC()
	paths = append(paths, "skus/pin/movements?to="+early.Format(time.RFC3339Nano), "members/regular/points/entries?to="+early.Format(time.RFC3339Nano))
	for i := range paths {
		paths[i] = "/v1/" + paths[i]
	}
	return paths
}

// refusals are requests that the frozen shop's rows rule out.
var refusals = func() (all []exchange) {
	for _, sku := range []string{"drop", "lowered", "backdated", "sneaker-41", "boot-41"} {
		all = append(all, exchange{Request: "POST /v1/orders", Key: "more-" + sku, Body: `{"member": "fan", "lines": [{"sku": "` + sku + `", "quantity": 1}]}`})
	}
	for _, code := range []string{"WELCOME", "DATED", "LAPSED", "TYPED", "KIŞ20", "kış20"} {
		all = append(all, exchange{Request: "POST /v1/orders/quote", Body: `{"member": "Zoë", "coupon": "` + code + `", "lines": [{"sku": "tee", "quantity": 1}]}`})
	}
	return append(all,
		exchange{Request: "POST /v1/coupons/WELCOME/claims", Key: "more-claims", Body: `{"member": "Zoë"}`},
		exchange{Request: "POST /v1/orders", Key: "more-typed", Body: `{"member": "bo", "coupon": "TYPED", "lines": [{"sku": "tee", "quantity": 1}]}`},
		exchange{Request: "POST /v1/orders", Key: "given-up", Body: `{"member": "bo", "lines": [{"sku": "tee", "quantity": 1}]}`},
		exchange{Request: "POST /v1/orders", Key: "full", Body: `{"member": "bo", "lines": [{"sku": "tee", "quantity": 1}]}`},
		exchange{Request: "POST /v1/idempotency-keys/full/void"},
	)
}()
