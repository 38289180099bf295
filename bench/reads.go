package main

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

func (b *bench) readDuration() time.Duration { return b.Duration / 5 }

// reads are timed from one client, as their latency is what a person waits for.
func reads() (all []scenario) {
	const ancient = "to=2001-01-01T00:00:00Z"
	for _, read := range [][2]string{
		{"get/sku", "/v1/skus/$sku"},
		{"get/product", "/v1/products/$product"},
		{"get/coupon", "/v1/coupons/drop"},
		{"get/order", "/v1/orders/$order"},
		{"get/points", "/v1/members/$member/points"},
		{"get/member", "/v1/members/m0"},
		{"list/skus", "/v1/skus"},
		{"list/skus-of-product", "/v1/skus?product=$product"},
		{"list/movements", "/v1/skus/s0/movements"},
		{"list/movements-old", "/v1/skus/s0/movements?" + ancient},
		{"list/products", "/v1/products"},
		{"list/products-search", "/v1/products?q=$product"},
		{"list/products-no-match", "/v1/products?q=nothing"},
		{"list/products-by-likes", "/v1/products?sort=likes"},
		{"list/products-by-sold", "/v1/products?sort=sold"},
		{"list/coupons", "/v1/coupons"},
		{"list/claims", "/v1/members/m0/coupons"},
		{"list/likes", "/v1/members/m0/likes"},
		{"list/point-entries", "/v1/members/$member/points/entries"},
		{"list/orders", "/v1/orders"},
		{"list/orders-of-member", "/v1/orders?member=$member"},
		{"list/orders-confirmed", "/v1/orders?status=confirmed"},
		{"list/orders-held", "/v1/orders?status=held"},
		{"list/orders-by-reference", "/v1/orders?reference=r0"},
		{"list/orders-old", "/v1/orders?" + ancient},
		{"list/refunds", "/v1/refunds"},
		{"list/refunds-of-order", "/v1/orders/$order/refunds"},
		{"list/events", "/v1/events?after=0&limit=100"},
		{"console/overview", "/console"},
		{"console/skus", "/console/skus"},
		{"console/skus-search", "/console/skus?q=nothing"},
		{"console/sku", "/console/sku?id=s0"},
		{"console/orders", "/console/orders"},
		{"console/order", "/console/order?id=$order"},
		{"console/members", "/console/members"},
		{"console/member", "/console/member?id=$member"},
		{"console/coupons", "/console/coupons"},
		{"console/coupon", "/console/coupon?id=drop"},
		{"console/webhooks", "/console/webhooks"},
	} {
		all = append(all, scenario{read[0], "GET " + read[1], "sql/get", reading(read[1])})
	}
	return all
}

func reading(path string) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		r, err := b.serving(b.location, nil, func(i *instance) (result, error) {
			return timed(b.readDuration(), 1, func(int) (operation, error) {
				c, err := i.dial()
				if err == nil && strings.HasPrefix(path, "/console") {
					c.cookie, err = signIn(i)
				}
				return func() (int, error) { return 1, c.get(b.drawNames(path)) }, err
			}).run(b.ctx)
		})
		r.CPU = 0 // so short a run is mostly the start
		return r, err
	}
}

// signIn returns the header of a console session.
func signIn(i *instance) (string, error) {
	browser := http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	defer browser.CloseIdleConnections()
	response, err := browser.PostForm(i.url()+"/console/sign-in", url.Values{"key": {adminKey}})
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	cookies := response.Cookies()
	if len(cookies) == 0 {
		return "", errors.New("signing in to the console answered " + response.Status)
	}
	return "Cookie: " + cookies[0].Name + "=" + cookies[0].Value + "\r\n", nil
}
