package shop_test

import (
	"testing"
	"time"

	"github.com/stockade/stockade/wire"
)

func TestEdits(t *testing.T) {
	stories{
		"PUT creates with defaults, repeats, and replaces only what was seen": {
			editSKU(put, "tee", `"price":5,"name":"Tee"`), answered(`"created":true,"is":{"product":"tee","status":"active","discountable":true,"revision":1}`),
			editSKU(put, "tee", `"price":5,"name":"Tee"`), answered(`"created":false,"is":{"revision":1}`),
			refused(wire.VersionRequired, editSKU(put, "tee", `"price":6`)), refused(wire.VersionMismatch, editSKU(ifMatch(put, "7"), "tee", `"price":6`)),
			editSKU(ifMatch(put, "7", "1"), "tee", `"price":6`), answered(`"is":{"price":6,"name":"","revision":2}`),
			editSKU(ifMatch(put, "1"), "tee", `"price":6`), editSKU(ifMatch(put, "*"), "tee", `"price":7`),
			refused(wire.VersionMismatch, editSKU(ifMatch(put, "*"), "mug", `"price":7`)),
		},
		"sales do not change the revision, and edits do not change the counters": {
			stocked("tee", 5, 9), buy("ann", "tee"), hold("ann", "tee*2"), editSKU(ifMatch(put, "1"), "tee", `"price":6`), stockIs("tee", 6, 2, 1),
		},
		"PATCH changes what is sent, and null is the default": {
			refused(wire.NotFound, editSKU(patch, "tee", `"price":1`)), editSKU(put, "tee", `"price":5,"name":"Tee","discountable":false`),
			editSKU(patch, "tee", `"discountable":null`), skuIs("tee", `"price":5,"name":"Tee","discountable":true`),
			refused(wire.VersionMismatch, editSKU(ifMatch(patch, "1"), "tee", `"price":1`)),
		},
		"bad fields": {
			invalid("price", editSKU(put, "a", ``)), invalid("price", editSKU(patch, "a", `"price":null`)), invalid("price", editSKU(put, "a", `"price":-1`)),
			invalid("price", editSKU(put, "a", `"price":9007199254740992`)), invalid("status", editSKU(put, "a", `"price":1,"status":"gone"`)),
			invalid("limit_per_member", editSKU(put, "a", `"price":1,"limit_per_member":0`)), invalid("name", editProduct(put, "p", ``)),
			invalid("sale_ends_at", editSKU(put, "a", `"price":1,"sale_ends_at":"9999-12-31T23:59:59-01:00"`)),
		},
		"a product that was only mentioned can be described without its ETag": {
			stocked("s", 1, 1, `"product":"tee"`), editProduct(put, "tee", `"name":"Tee"`), refused(wire.VersionRequired, editProduct(put, "tee", `"name":"Top"`)),
		},
	}.run(t)
}

func TestAdjustments(t *testing.T) {
	stories{
		"stock never goes below 0, and held units are not there to take": {
			refused(wire.NotFound, adjust("a", `"delta":1`)), stocked("a", 1, 5), emitted("stock.adjusted stock.restocked"), hold("ann", "a*2"),
			refused(wire.OutOfStock, adjust("a", `"delta":-4`)), adjust("a", `"delta":-3,"reason":"damp"`),
			answered(`"kind":"adjustment","delta":-3,"available":0,"reason":"damp","api_key":"key_1"`), emitted("stock.adjusted stock.sold_out"), stockIs("a", 0, 2, 0),
		},
		"a stale stock form": {
			stocked("a", 1, 10), buy("ann", "a*5"), refused(wire.StockChanged, adjust("a", `"set_available":12,"expected":10`)), answered(`"available":5`),
			stockIs("a", 5, 0, 5), adjust("a", `"set_available":12,"expected":5`), answered(`"delta":7`),
		},
		"one way or the other": {
			invalid("delta", adjust("a", ``)), invalid("delta", adjust("a", `"delta":0`)), invalid("expected", adjust("a", `"set_available":1`)),
			invalid("delta", adjust("a", `"delta":1,"set_available":1,"expected":0`)), invalid("expected", adjust("a", `"delta":1,"expected":0`)),
		},
		"there is always room for units to come back": {
			stocked("a", 1, wire.MaxAmount), buy("ann", "a"), invalid("delta", adjust("a", `"delta":1`)), cancel(1), stockIs("a", wire.MaxAmount, 0, 0),
		},
		"a balance stays from 0 to the largest amount": {
			refused(wire.InsufficientPoints, credit("ann", -1)), invalid("delta", credit("ann", 0)),
			credit("ann", 10), answered(`"kind":"adjustment","balance":10,"api_key":"key_1"`), emitted("points.adjusted"),
			hold("ann", "+4", `"points":4`), refused(wire.InsufficientPoints, credit("ann", -7)),
			credit("ann", wire.MaxAmount-10), refused(wire.InvalidRequest, credit("ann", 1)), release(1), pointsAre("ann", wire.MaxAmount, 0),
		},
	}.run(t)
}

func TestDrops(t *testing.T) {
	closed := func(reason string) step {
		return all(refused(wire.NotForSale, buy("ann", "a")), answered(`"skus":[{"reason":"`+reason+`"}]`))
	}
	const inP = `"product":"p"`
	stories{
		"a sale runs from its start up to its end": {
			stocked("a", 1, 9, `"sale_starts_at":"2026-03-31T14:00:01Z","sale_ends_at":"2026-03-31T14:00:02Z"`),
			tick(time.Second - time.Microsecond), closed("sale_not_started"), tick(time.Microsecond), hold("ann", "a"),
			tick(time.Second), closed("sale_ended"), confirm(1),
		},
		"a product's status holds for its SKUs, while they are its own": {
			stocked("a", 1, 9, inP), editProduct(patch, "p", `"status":"paused"`), closed("paused"),
			editSKU(patch, "a", `"product":"q"`), buy("ann", "a"), editProduct(patch, "p", `"status":"archived"`), buy("ann", "a"),
			editSKU(patch, "a", inP), closed("archived"),
		},
		"an unlimited SKU takes no stock": {
			editSKU(put, "a", `"price":1,"unlimited":true,"limit_per_member":1000`), hold("ann", "a*1000"), emitted("order.held"), stockIs("a", 0, 0, 0),
			refused(wire.PurchaseLimit, buy("ann", "a")), confirm(1), stockIs("a", 0, 0, 0), skuIs("a", `"sold_unlimited":1000`),
		},
		"a limit counts held and sold units across orders": {
			stocked("a", 1, 99, `"limit_per_member":3`), refused(wire.PurchaseLimit, buy("ann", "a*2 a*2")), buy("ann", "a*2"), hold("ann", "a"),
			refused(wire.PurchaseLimit, buy("ann", "a")), answered(`"skus":[{"sku":"a","limit":3,"bought":3,"wanted":1}]`), buy("bob", "a*3"),
			release(2), buy("ann", "a"),
			refund(1, writeOff(1, 1)), refused(wire.PurchaseLimit, buy("ann", "a")), refund(1, restock(1, 1)), buy("ann", "a"),
		},
		"a limit starts when it is set, unless it reaches back": {
			stocked("a", 1, 99), buy("ann", "a*5"), tick(time.Second), editSKU(patch, "a", `"limit_per_member":1`),
			skuIs("a", `"limit_since":"2026-03-31T14:00:01Z"`), buy("ann", "a"), tick(time.Second),
			editSKU(patch, "a", `"limit_per_member":2`), refused(wire.PurchaseLimit, buy("ann", "a*2")),
			editSKU(patch, "a", `"limit_per_member":6,"limit_since":"2026-03-31T14:00:00Z"`), refused(wire.PurchaseLimit, buy("ann", "a")),
			editSKU(patch, "a", `"limit_since":"2026-03-31T14:00:02Z"`), buy("ann", "a*6"),
			editSKU(patch, "a", `"limit_per_member":null`), skuIs("a", `"limit_since":null`), buy("ann", "a*7"),
		},
		"repeating a PUT forgets no purchase": {
			stocked("a", 1, 9, `"limit_per_member":1`), buy("ann", "a"), tick(time.Second),
			editSKU(put, "a", `"price":1,"limit_per_member":1`), refused(wire.PurchaseLimit, buy("ann", "a")),
		},
		"a PUT without limit_since goes back to when the limit was set": {
			stocked("a", 1, 9, `"limit_per_member":1,"limit_since":"2020-01-01T00:00:00Z"`), tick(time.Second),
			editSKU(patch, "a", `"limit_per_member":2`), skuIs("a", `"limit_since":"2020-01-01T00:00:00Z"`),
			refused(wire.VersionRequired, editSKU(put, "a", `"price":1,"limit_per_member":2`)),
			editSKU(ifMatch(put, "*"), "a", `"price":1,"limit_per_member":2`), skuIs("a", `"limit_since":"2026-03-31T14:00:00Z"`),
		},
		"a product's limit is over all its SKUs": {
			stocked("s", 1, 9, inP), editProduct(patch, "p", `"limit_per_member":2`), stocked("m", 1, 9, inP),
			refused(wire.PurchaseLimit, buy("ann", "s m*2")), buy("ann", "s"), buy("ann", "m"),
			refused(wire.PurchaseLimit, buy("ann", "s")), answered(`"skus":[{"product":"p","bought":2}]`), cancel(2), buy("ann", "s"),
		},
	}.run(t)
}
