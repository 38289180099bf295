package apitest

import (
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/stockade/stockade/wire"
)

// Stock creates a SKU with the fields, and gives it units.
func (c *Client) Stock(sku string, units int64, fields string, args ...any) {
	c.Helper()
	c.Do("PUT /v1/skus/"+sku, fields, args...).Is(http.StatusCreated)
	if units > 0 {
		c.Do("POST /v1/skus/"+sku+"/adjustments", `{"delta": %d}`, units).Is(http.StatusCreated)
	}
}

// Credit gives a member points.
func (c *Client) Credit(member string, points int64) {
	c.Helper()
	c.Do("POST /v1/members/"+member+"/points", `{"delta": %d}`, points).Is(http.StatusCreated)
}

// Coupon creates a coupon with the fields, and gives each of the members a claim.
func (c *Client) Coupon(code, fields string, members ...string) {
	c.Helper()
	c.Do("PUT /v1/coupons/"+code, fields).Is(http.StatusCreated)
	for _, member := range members {
		c.Claim(code, member).Is(http.StatusCreated)
	}
}

// Claim asks for a claim.
func (c *Client) Claim(code, member string) *Answer {
	return c.Do("POST /v1/coupons/"+code+"/claims", `{"member": %q}`, member)
}

// Order asks for an order.
func (c *Client) Order(body string, args ...any) *Answer {
	return c.Do("POST /v1/orders", body, args...)
}

// Buy asks for an order of one line. More is further fields of the order, such as `"points": 5`.
func (c *Client) Buy(member, sku string, quantity int64, more ...string) *Answer {
	return c.Order(`{"member": %q, "lines": [{"sku": %q, "quantity": %d}]%s}`, member, sku, quantity, strings.Join(append([]string{""}, more...), ", "))
}

// ID checks that the answer made something, and returns its id.
func (a *Answer) ID() string {
	a.client.Helper()
	return a.Is(http.StatusCreated).Text("id")
}

// Act sends an order's confirm, release or cancel, without a body.
func (c *Client) Act(order, action string) *Answer {
	return c.Do("POST /v1/orders/"+order+"/"+action, "")
}

// Refund asks to return units of one line.
func (c *Client) Refund(order string, line, quantity int64, restock bool) *Answer {
	return c.Do("POST /v1/orders/"+order+"/refunds", `{"lines": [{"line": %d, "quantity": %d, "restock": %t}]}`, line, quantity, restock)
}

// WantStock checks a SKU's counters.
func (c *Client) WantStock(sku string, available, held, sold int64) {
	c.Helper()
	c.Get("/v1/skus/"+sku).Has(`{"available": %d, "held": %d, "sold": %d}`, available, held, sold)
}

// WantPoints checks a member's wallet.
func (c *Client) WantPoints(member string, balance, held int64) {
	c.Helper()
	c.Get("/v1/members/"+member+"/points").Has(`{"balance": %d, "held": %d}`, balance, held)
}

// Await reads a path until its body matches the pattern.
func (c *Client) Await(path, pattern string) {
	c.Helper()
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		answer := c.Get(path)
		if answer.matches(c.Expand(pattern)) || time.Since(start) > Patience || c.Failed() {
			answer.Has(pattern)
			return
		}
	}
}

// All follows a list's cursors to its end. The path must have a query.
func All[T any](c *Client, path string) (items []T) {
	c.Helper()
	for cursor := ""; ; {
		page := Decode[wire.Page[T]](c.Get(path + cursor).Is(http.StatusOK))
		items = append(items, page.Items...)
		if page.NextCursor == nil {
			return items
		}
		if cursor == "&cursor="+*page.NextCursor || len(page.Items) == 0 {
			c.Errorf("%s: the cursor leads nowhere after %d items", path, len(items))
			return items
		}
		cursor = "&cursor=" + *page.NextCursor
	}
}

// Together makes n requests at once, and returns their answers in order.
func Together(n int, send func(i int) *Answer) []*Answer {
	answers, start := make([]*Answer, n), make(chan struct{})
	var senders sync.WaitGroup
	for i := range answers {
		senders.Go(func() {
			<-start
			answers[i] = send(i)
		})
	}
	close(start)
	senders.Wait()
	return answers
}

// Outcomes counts answers by their Outcome.
type Outcomes map[string]int

// WantOutcomes checks how the answers ended.
func (c *Client) WantOutcomes(answers []*Answer, want Outcomes) {
	c.Helper()
	got, samples := Outcomes{}, map[string]*Answer{}
	for _, answer := range answers {
		outcome := answer.Outcome()
		if got[outcome]++; want[outcome] == 0 {
			samples[outcome] = answer
		}
	}
	if !maps.Equal(got, want) {
		c.Errorf("the outcomes are %v, want %v; unexpected: %v", got, want, samples)
	}
}
