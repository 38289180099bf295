package apitest

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Now returns a time that is after every change that has been answered, and before any that is sent later.
func Now() time.Time {
	const tick = 2 * time.Millisecond // a database's clock may count milliseconds
	time.Sleep(tick)
	defer time.Sleep(tick)
	return time.Now()
}

// Locations makes sure that the locations exist.
func (c *Client) Locations(ids ...string) {
	c.Helper()
	for _, id := range ids {
		c.Do("PUT /v1/locations/"+id, `{"name": %q}`, id).Has(`{"id": %q}`, id)
	}
}

// Deliver adds units at a location.
func (c *Client) Deliver(sku, location string, units int64) {
	c.Helper()
	c.Do("POST /v1/skus/"+sku+"/adjustments", `{"delta": %d, "location": %q}`, units, location).Is(http.StatusCreated)
}

// Count sends a count of one item. More is further fields of the item, such as `"unshipped": 5`.
func (c *Client) Count(asOf time.Time, sku string, onHand int64, more ...string) *Answer {
	fields := append([]string{fmt.Sprintf(`"sku": %q, "on_hand": %d`, sku, onHand)}, more...)
	return c.Do("POST /v1/stock/counts", `{"as_of": %q, "items": [{%s}]}`, asOf.Format(time.RFC3339Nano), strings.Join(fields, ", "))
}

// Counted checks that the answer is that of a count of one item, with the status and the units that it found.
func (a *Answer) Counted(status string, found int64) {
	a.client.Helper()
	delta := "null"
	if found != 0 {
		delta = fmt.Sprint(found)
	}
	a.Is(http.StatusOK).Has(`{"results": [{"status": %q, "delta": %s, "problem": null}]}`, status, delta)
}

// Ship reports units of an order's first line as shipped.
func (c *Client) Ship(order string, quantity int64) *Answer {
	return c.Do("POST /v1/orders/"+order+"/shipments", `{"lines": [{"line": 1, "quantity": %d}]}`, quantity)
}

// Transfer asks to move units.
func (c *Client) Transfer(sku, from, to string, quantity int64) *Answer {
	return c.Do("POST /v1/stock/transfers", `{"sku": %q, "from": %q, "to": %q, "quantity": %d}`, sku, from, to, quantity)
}
