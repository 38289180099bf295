package conformance

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

// wantList checks the ids of a list, read in pages of several sizes. The path must have a query.
func wantList[T any](c *client, path string, idOf func(T) string, want ...string) {
	c.Helper()
	for _, limit := range []int{1, 2, 1000} {
		var got []string
		for _, item := range apitest.All[T](c, fmt.Sprint(path, "&limit=", limit)) {
			got = append(got, idOf(item))
		}
		if got, want := strings.Join(got, " "), c.Expand(strings.Join(want, " ")); got != want {
			c.Errorf("%s in pages of %d is [%s], want [%s]", path, limit, got, want)
		}
	}
}

func orderLists(c *client) {
	idOf := func(o wire.Order) string { return o.ID }
	c.Stock("$a", 9, `{"price": 100}`)
	cancelled := c.Buy("$m", "$a", 1, `"reference": "$ref"`).ID()
	second := c.Buy("$m", "$a", 1, `"reference": "$ref "`)
	other := c.Buy("$n", "$a", 1, `"reference": "$ref"`).ID()
	fourth := c.Buy("$m", "$a", 1, `"hold_seconds": 600`)
	confirmed, held := second.ID(), fourth.ID()
	c.Act(cancelled, "cancel").Is(200)

	wantList(c, "/v1/orders?member=$m", idOf, held, confirmed, cancelled)
	wantList(c, "/v1/orders?reference=$ref", idOf, other, confirmed, cancelled)
	for status, id := range map[string]string{"held": held, "confirmed": confirmed, "cancelled": cancelled} {
		wantList(c, "/v1/orders?member=$m&status="+status, idOf, id)
		found := apitest.All[wire.Order](c, fmt.Sprintf("/v1/orders?status=%s&to=%s", status, time.Now().UTC().Format(time.RFC3339Nano)))
		if !slices.ContainsFunc(found, func(o wire.Order) bool { return o.ID == id }) ||
			slices.ContainsFunc(found, func(o wire.Order) bool { return string(o.Status) != status }) {
			c.Errorf("the %s orders lack %s, or have others among them", status, id)
		}
	}
	from := apitest.Decode[wire.Order](second).CreatedAt.In(time.FixedZone("", 9*60*60)).Format(time.RFC3339Nano)
	wantList(c, "/v1/orders?member=$m&from="+from, idOf, held, confirmed) // its + is not escaped
	wantList(c, "/v1/orders?member=$m&from="+url.QueryEscape(from)+"&to="+fourth.Text("created_at"), idOf, confirmed)
	wantList(c, "/v1/orders?member=$m&from=0001-01-01T00:00:00Z&to=9999-12-31T23:59:59Z", idOf, held, confirmed, cancelled)
	wantList(c, "/v1/orders?member=$m&to=1970-01-01T00:00:00Z", idOf)

	// An order that arrives between two pages shifts nothing.
	cursor := c.Get("/v1/orders?member=$m&limit=2").Text("next_cursor")
	c.Buy("$m", "$a", 1).Is(201)
	c.Get("/v1/orders?member=$m&cursor="+cursor).Has(`{"items": [{"id": %q}], "next_cursor": null}`, cancelled)
	c.Get("/v1/refunds?cursor=" + cursor).Invalid("cursor")
}

func catalogLists(c *client) {
	skuOf, idOf := func(s wire.SKU) string { return s.SKU }, func(p wire.Product) string { return p.ID }
	byBytes := []string{"$10", "$9", "$B", "$_", "$a", "$a%", "$b", "$é"}
	for _, id := range slices.Backward(byBytes) {
		c.Stock(url.PathEscape(c.Expand(id)), 0, `{"price": 1, "product": "$p"}`)
	}
	wantList(c, "/v1/skus?product=$p", skuOf, byBytes...)
	wantList(c, "/v1/skus?sku=$b&sku=$9&sku=$none&sku=$b", skuOf, "$9", "$b")
	wantList(c, "/v1/skus?sku=$b&product=$other", skuOf)

	for id, name := range map[string]string{"$1": "Crème Brûlée", "$2": "100% wool", "$3": "1000 wool", "$4": "snake_case!"} {
		c.Do("PUT /v1/products/"+id, `{"name": %q}`, name).Is(201)
	}
	for search, want := range map[string][]string{
		"BRÛLÉE crème": {"$1"}, "wool": {"$2", "$3"}, "0%": {"$2"}, "_": {"$4"}, "!": {"$4"}, "silk": nil,
	} {
		wantList(c, "/v1/products?q=$+"+url.QueryEscape(search), idOf, want...)
	}

	c.Coupon("$b", `{"amount_off": 1}`)
	c.Coupon("$A", `{"amount_off": 1}`)
	codes := slices.DeleteFunc(apitest.All[wire.Coupon](c, "/v1/coupons?limit=5"), func(coupon wire.Coupon) bool {
		return !strings.HasPrefix(coupon.Code, c.Expand("$"))
	})
	if len(codes) != 2 || codes[0].Code != c.Expand("$A") {
		c.Errorf("the coupons are %+v, want A and b", codes)
	}
}

func productRankings(c *client) {
	idOf := func(p wire.Product) string { return p.ID }
	for _, p := range []struct {
		id          string
		likes, sold int
	}{{"$a", 0, 2}, {"$b", 1, 0}, {"$c", 3, 10}, {"$d", 1, 2}, {"$e", 0, 0}} {
		c.Stock(p.id+"1", 20, `{"price": 1, "product": %q}`, p.id)
		c.Stock(p.id+"2", 0, `{"price": 1, "product": %q, "unlimited": true}`, p.id)
		c.Buy("$m", p.id+"1", 5, `"hold_seconds": 600`).Is(201)
		for i := range p.likes {
			c.Do("PUT /v1/products/"+p.id+"/likes/"+member(i), "").Is(200)
		}
		if p.sold > 0 {
			c.Buy("$m", p.id+"1", 1).Is(201)
			c.Buy("$m", p.id+"2", int64(p.sold-1)).Is(201)
		}
	}
	c.Do("PUT /v1/products/$a/likes/$m", "").Is(200)
	c.Do("DELETE /v1/products/$a/likes/$m", "").Is(200)
	wantList(c, "/v1/products?q=$&sort=likes", idOf, "$c", "$b", "$d", "$a", "$e")
	wantList(c, "/v1/products?q=$&sort=sold", idOf, "$c", "$a", "$d", "$b", "$e")
	cursor := c.Get("/v1/products?q=$&sort=sold&limit=1").Has(`{"items": [{"likes": 3, "sold": 10, "skus": ["$c1", "$c2"]}]}`).Text("next_cursor")
	c.Get("/v1/products?sort=likes&cursor=" + cursor).Invalid("cursor")
}

// histories spreads entries over transactions of many sizes, and enough of them that reads must seek by time.
func histories(c *client) {
	const opening, transactions = 1000, 70
	c.Stock("$a", opening, `{"price": 1}`)
	c.Credit("$m", opening)
	orders := 0
	for i := range transactions {
		size := 1 + i%3*i%7
		c.Do("POST /v1/orders/bulk", bulkOf(fmt.Sprint(i), size)).Is(200)
		orders += size
	}
	type entry struct {
		Available, Balance int
		CreatedAt          time.Time `json:"created_at"`
	}
	for _, path := range []string{"/v1/skus/$a/movements", "/v1/members/$m/points/entries"} {
		all := apitest.All[entry](c, path+"?limit=1000")
		for i, e := range all {
			if len(all) != orders+1 || e.Available+e.Balance != opening-orders+i {
				c.Errorf("%s: entry %d of %d is %+v, after %d orders", path, i, len(all), e, orders)
				return
			}
		}
		if first := apitest.Decode[wire.Page[entry]](c.Get(path)); len(first.Items) != 100 || first.NextCursor == nil {
			c.Errorf("%s: the default page has %d entries", path, len(first.Items))
		}
		for _, span := range [][2]int{{orders, 0}, {orders, orders - 3}, {orders - 9, 40}, {orders / 2, orders/2 - 20}, {15, 5}, {7, 7}, {5, 15}} {
			from, to := all[span[0]].CreatedAt, all[span[1]].CreatedAt
			want := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return e.CreatedAt.Before(from) || !e.CreatedAt.Before(to) })
			query := fmt.Sprintf("%s?limit=7&from=%s&to=%s", path, from.Format(time.RFC3339Nano), to.Format(time.RFC3339Nano))
			if got := apitest.All[entry](c, query); !slices.Equal(got, want) {
				c.Errorf("%s has %d entries, want %d, or others", query, len(got), len(want))
			}
		}
	}
	c.Stock("$b", 1, `{"price": 1}`)
	c.Get("/v1/skus/$b/movements?cursor=" + c.Get("/v1/skus/$a/movements?limit=1").Text("next_cursor")).Invalid("cursor")
}
