package main

import (
	"net/http"
	"slices"
)

var pessimistic = []string{"--strategy", "pessimistic"}

// warmUp brings a large shop's indexes into memory, and shows what their absence costs.
var warmUp = []scenario{{name: "cold/hot", run: orders(hot)}, {name: "warming/cart", run: func(b *bench) (result, error) {
	longer := *b
	longer.Duration *= 10
	return orders(cart)(&longer)
}}}

// emptied times the same load without what is stored, close in time, as a machine's speed drifts.
func emptied(run func(*bench) (result, error)) func(*bench) (result, error) {
	return func(b *bench) (r result, err error) {
		err = b.inNewShop(func(empty *bench) (err error) {
			r, err = run(empty)
			return err
		})
		return r, err
	}
}

// scenarios lists everything, in the order that it runs: what reads the shop comes before what makes it large.
func scenarios() []scenario {
	const (
		post, ok, made = http.MethodPost, http.StatusOK, http.StatusCreated
		onHot, onCart  = "sql/hot", "sql/cart"
		hotLine        = `"lines":[{"sku":"s0","quantity":1}]`
	)
	return slices.Concat([]scenario{
		{"sql/hot", "plain SQL: an order of the one hot SKU, paid partly in points", "", plainOrders(hot)},
		{"sql/cart", "plain SQL: an order of three SKUs", "", plainOrders(cart)},
		{"sql/get", "plain SQL: one row by its key", "", plainGet},
	}, reads(), commands(), []scenario{
		{"empty/hot", "http/hot in a new shop", onHot, emptied(orders(hot))},
		{"http/hot", "orders of the one hot SKU, paid partly in points", onHot, weighed(orders(hot))},
		{"http/hold-confirm", "a hold and its confirmation", onHot, crowded(placingThen(`"hold_seconds":600,`, "confirm", "", ok))},
		{"http/claim", "claims on one coupon", onHot, crowded(sending(post, "/v1/coupons/drop/claims", `{"member":"$newcomer"}`, made))},
		{"http/sold-out", "refusals of a SKU that is gone", onHot,
			crowded(sending(post, "/v1/orders", `{"member":"$member","lines":[{"sku":"gone","quantity":1}]}`, http.StatusConflict))},
		{"bulk/hot", "hot orders, 250 a call", onHot, few(bulkCallers, placingInBulk(hot))},
		{"empty/cart", "http/cart in a new shop", onCart, emptied(orders(cart))},
		{"http/cart", "orders of three SKUs", onCart, weighed(orders(cart))},
		{"bulk/cart", "orders of three SKUs, 250 a call", onCart, few(bulkCallers, placingInBulk(cart))},
		{"http/skewed", "1 to 5 lines, of SKUs by Zipf's law", onCart, orders(skewed)},
		{"http/large", "carts, with one order in 200 of 1,000 lines", onCart, orders(largeAmongSmall)},
		{"http/coupon", "a typed code, three to a member, and the fourth refused", onHot, crowded(reachingLimit(`"coupon":"typed",` + hotLine))},
		{"http/limit", "a SKU, three to a member, and the fourth refused", onHot, crowded(reachingLimit(`"lines":[{"sku":"limited","quantity":1}]`))},
		{"http/hold-release", "a hold and its release", onHot, crowded(placingThen(`"hold_seconds":600,`, "release", "", ok))},
		{"http/cancel", "an order and its cancellation", onHot, crowded(placingThen("", "cancel", "", ok))},
		{"http/refund", "an order and its refund", onHot, crowded(placingThen("", "refunds", `{"lines":[{"line":1,"quantity":1,"restock":true}]}`, made))},
		{"http/replay", "repeats of idempotency keys", onHot, crowded(repeating)},
		{"http/void", "voids of unused keys", onHot, crowded(sending(post, "/v1/idempotency-keys/$newcomer/void", "", ok))},
		{"http/quote", "quotes with a coupon", onHot, crowded(sending(post, "/v1/orders/quote", `{"member":"$member","coupon":"typed",`+hotLine+`}`, ok))},
		{"http/points", "credits of points", onCart, crowded(sending(post, "/v1/members/$member/points", `{"delta":5}`, made))},
		{"http/stock", "stock adjustments", onCart, crowded(sending(post, "/v1/skus/$sku/adjustments", `{"delta":5}`, made))},
		{"http/edit", "edits of SKUs", onCart, crowded(sending(http.MethodPatch, "/v1/skus/$sku", `{"name":"Shirt $newcomer"}`, ok))},
		{"http/like", "likes of one product", onHot, crowded(sending(http.MethodPut, "/v1/products/p0/likes/$newcomer", "", ok))},
		{"http/profile", "new profiles", onCart, crowded(sending(http.MethodPut, "/v1/members/$newcomer", `{"name":"A buyer"}`, made))},

		{"http/pessimistic", "hot orders, one transaction each", onHot, few(pessimisticBuyers, placing(hot), pessimistic...)},
		{"http/lone", "hot orders from one client", onHot, few(1, placing(hot))},
		{"http/lone-pessimistic", "the same, under pessimistic", onHot, few(1, placing(hot), pessimistic...)},
		{"http/crowd", "hot orders on --crowd connections", onHot, func(b *bench) (result, error) { return b.drive(b.location, b.Crowd, placing(hot)) }},
		{"http/two-instances", "hot orders over two instances; the memory is the larger's", onHot, twoInstances},
		{"http/far", "hot orders, with 2 ms added to each round trip to the database", "", far(0)},
		{"http/far-pessimistic", "the same, under pessimistic", "", far(pessimisticBuyers, pessimistic...)},
		{"http/drain", "hot orders, while --holds overdue holds of that SKU are released", onHot, drain},

		{"stock/plain", "http/hot in a new shop, to compare the next two with", onHot, emptied(orders(hot))},
		{"stock/locations", "orders of a hot SKU that is in five locations", onHot, prepared(inFiveLocations, orders(hot))},
		{"stock/bundle", "orders of a hot bundle of three SKUs", onHot, prepared(bundleOfThree,
			crowded(sending(post, "/v1/orders", `{"member":"$member","points":100,"lines":[{"sku":"set","quantity":1}]}`, made)))},
		{"stock/ship", "an order and its shipment", onHot, emptied(crowded(placingThen("", "shipments", "{}", made)))},
		{"stock/transfer", "transfers of one SKU", onHot, prepared(inFiveLocations,
			crowded(sending(post, "/v1/stock/transfers", `{"sku":"s0","from":"w0","to":"w1","quantity":1}`, made)))},
		{"stock/counts", "hot orders from 32 buyers, while --counts SKUs are counted", onHot, prepared(moreSKUs, manyCounts)},
		{"stock/old-count", "the same, while the hot SKU gets a count that is --movements old", onHot, emptied(oldCount)},

		{"client/hot", "hot orders through the Go client", onHot, clientOrders},
		{"client/bulk", "the same, 250 a call", onHot, clientBulk},
		{"webhook/hot", "events delivered to one receiver, while hot orders flow", "", webhookDeliveries},
		{"nats/hot", "hot orders through the work queue, with their events published", onHot,
			queued("orders", func(b *bench) []byte { return b.orderBody(hot, keyField()) })},
		{"nats/claim", "claims through the work queue", onHot,
			queued("claims", func(*bench) []byte {
				return []byte(`{` + keyField() + `"coupon":"drop","member":"` + newcomer() + `"}`)
			})},
		{"cli/audit", "orders audited: all that the run has made", "", audit},
	})
}
