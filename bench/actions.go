package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
)

// A skuPicker draws the SKUs of an order's lines from a catalog of some size.
type skuPicker func(skus int) []int

func hot(int) []int { return []int{0} }

// cart has one SKU from each third of the catalog.
func cart(skus int) []int {
	third := max(1, skus/3)
	return []int{rand.N(third), (third + rand.N(third)) % skus, (2*third + rand.N(third)) % skus}
}

// skewed has 1 to 5 lines, and draws the nth SKU about 1/n as often as the first.
func skewed(skus int) []int {
	lines := make([]int, 1+rand.N(5))
	for i := range lines {
		lines[i] = int(math.Pow(float64(skus), rand.Float64())) - 1
	}
	return lines
}

// largeAmongSmall is a cart, or one time in 200 an order of 1,000 lines.
func largeAmongSmall(skus int) []int {
	if rand.N(200) > 0 {
		return cart(skus)
	}
	lines := make([]int, 1000)
	for i := range lines {
		lines[i] = rand.N(skus)
	}
	return lines
}

func (b *bench) anyMember() string { return member(rand.N(b.shop.members)) }

// orderBody returns an order that spends points. more is further fields, each with its comma.
func (b *bench) orderBody(draw skuPicker, more string) []byte {
	body := append(make([]byte, 0, 256), `{`+more+`"member":"`+b.anyMember()+`","points":100,"lines":[`...)
	for _, i := range draw(b.shop.skus) {
		body = append(strconv.AppendInt(append(body, `{"sku":"s`...), int64(i), 10), `","quantity":1},`...)
	}
	return append(body[:len(body)-1], "]}"...)
}

func keyField() string { return `"idempotency_key":"` + newKey() + `",` }

// action is an operation over HTTP.
type action func(*bench, *conn) (int, error)

func placing(draw skuPicker) action {
	return func(b *bench, c *conn) (int, error) { return 1, c.create("/v1/orders", b.orderBody(draw, "")) }
}

const bulkSize = 250

func placingInBulk(draw skuPicker) action {
	return func(b *bench, c *conn) (int, error) {
		body := []byte(`{"orders":[`)
		for range bulkSize {
			body = append(append(body, b.orderBody(draw, keyField())...), ',')
		}
		if err := c.call(http.MethodPost, "/v1/orders/bulk", append(body[:len(body)-1], "]}"...), http.StatusOK); err != nil {
			return 0, err
		}
		if placed := bytes.Count(c.answer.Bytes(), created); placed != bulkSize {
			return 0, fmt.Errorf("only %d of %d orders were placed: %.300s", placed, bulkSize, c.answer.Bytes())
		}
		return bulkSize, nil
	}
}

// created is in the result of an order or a claim that has no status line of its own.
var created = []byte(`"status":201`)

// placingThen counts an order and one more call on it as one.
func placingThen(more, verb, body string, want int) action {
	return func(b *bench, c *conn) (int, error) {
		if err := c.create("/v1/orders", b.orderBody(hot, more)); err != nil {
			return 0, err
		}
		return 1, c.call(http.MethodPost, "/v1/orders/"+c.answeredID()+"/"+verb, []byte(body), want)
	}
}

// newcomer is a member who has reached no limit yet.
func newcomer() string { return "n" + strconv.FormatUint(rand.Uint64(), 36) }

// reachingLimit has a new member order three times, and be refused the fourth.
func reachingLimit(fields string) action {
	return func(_ *bench, c *conn) (int, error) {
		body := []byte(`{"member":"` + newcomer() + `",` + fields + `}`)
		for _, want := range [...]int{http.StatusCreated, http.StatusCreated, http.StatusCreated, http.StatusConflict} {
			if err := c.call(http.MethodPost, "/v1/orders", body, want); err != nil {
				return 0, err
			}
		}
		return 4, nil
	}
}

// sending repeats one request, with names drawn anew each time.
func sending(method, path, body string, want int) action {
	return func(b *bench, c *conn) (int, error) {
		return 1, c.call(method, b.drawNames(path), []byte(b.drawNames(body)), want)
	}
}

// drawNames fills in $member, $newcomer, $sku, $product and $order.
func (b *bench) drawNames(text string) string {
	return os.Expand(text, func(name string) string {
		switch name {
		case "member":
			return b.anyMember()
		case "newcomer":
			return newcomer()
		case "sku":
			return sku(rand.N(b.shop.skus))
		case "product":
			return product(rand.N(b.shop.skus))
		}
		return b.anOrder
	})
}

func repeating(_ *bench, c *conn) (int, error) {
	key := "again-" + strconv.Itoa(rand.N(100))
	return 1, c.callWithKey(http.MethodPost, "/v1/orders", key, []byte(`{"member":"m0","lines":[{"sku":"s0","quantity":1}]}`), http.StatusCreated)
}
