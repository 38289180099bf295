package shop_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stockade/stockade/wire"
)

// twoWarehouses has 2 tees in a, which is preferred, and 3 in b.
var twoWarehouses = all(
	editLocation(put, "a", `"name":"A","priority":1`), editLocation(put, "b", `"name":"B","priority":2`),
	editSKU(put, "tee", `"price":100`), deliver("tee", "a", 2), deliver("tee", "b", 3),
)

func teesAre(inA, inB int64) step {
	return skuIs("tee", fmt.Sprintf(`"locations":[{"location":"a","available":%d},{"location":"b","available":%d}]`, inA, inB))
}

func takenFrom(allocations string) step {
	return answered(`"lines":[{"allocations":[` + allocations + `]}]`)
}

func TestLocations(t *testing.T) {
	const split, onlyB = `{"location":"a","quantity":2},{"location":"b","quantity":2}`, `"locations":["b"]`
	stories{
		"a line is split, and goes back where it came from": {twoWarehouses, buy("ann", "tee*4"), takenFrom(split), teesAre(0, 1), cancel(1), teesAre(2, 3)},
		"the first that has everything wins":                {twoWarehouses, buy("ann", "tee*3"), takenFrom(`{"location":"b","quantity":3}`)},
		"an order names its own": {
			twoWarehouses, buy("ann", "tee", `"locations":["b","a"]`), teesAre(2, 2),
			refused(wire.OutOfStock, buy("ann", "tee*3", onlyB)), answered(`"available":2`),
			refused(wire.UnknownLocation, buy("ann", "tee", `"locations":["moon"]`)), invalid("locations", buy("ann", "tee", `"locations":[]`)),
		},
		"a reacquired order keeps to them": {
			twoWarehouses, hold("ann", "tee", onlyB), tick(time.Hour), sweep(1), reacquire(1), teesAre(2, 2),
		},
		"a paused location sells nothing": {
			twoWarehouses, editLocation(patch, "b", `"status":"paused"`), emitted("location.updated"), refused(wire.OutOfStock, buy("ann", "tee*3")),
			stocked("cap", 100, 1), editLocation(patch, "default", `"status":"paused"`), refused(wire.OutOfStock, buy("ann", "cap")),
		},
		"what one location is short is kept back from the total": {
			twoWarehouses, hold("ann", "tee*2"), count("tee", 0, `"location":"a"`), shelfIs("tee", 1, 0, 3),
			refused(wire.OutOfStock, buy("bob", "tee*2", onlyB)), confirm(1), refused(wire.OutOfStock, ship(1)),
			ship(1, `"location":"b"`), orderIs(1, `"lines":[{"allocations":[{"location":"b","quantity":2}]}]`), teesAre(0, 1), shelfIs("tee", 1, 0, 1),
		},
		"a transfer moves only what is available": {
			twoWarehouses, buy("ann", "tee"), refused(wire.OutOfStock, transfer("tee", "a", "b", 2)), invalid("to", transfer("tee", "a", "a", 1)),
			transfer("tee", "a", "b", 1), emitted("stock.transferred"), teesAre(0, 4),
		},
		"a late count sees a transfer": {
			twoWarehouses, tick(time.Hour), transfer("tee", "b", "a", 3), countAgo(time.Minute, "tee", 1, `"location":"a"`), teesAre(4, 0),
		},
		"a return may go elsewhere": {
			twoWarehouses, buy("ann", "tee*2"), ship(1), refund(1, returned(1, 1, true, "b")), refund(1, restock(1, 1)), teesAre(1, 4), shelfIs("tee", 5, 0, 5),
		},
		"a refunded backorder puts no unit at another location": {
			twoWarehouses, editSKU(patch, "tee", `"backorder_limit":2`), buy("ann", "tee*4", `"locations":["a"]`),
			refund(1, returned(1, 4, false, "b")), teesAre(0, 5), skuIs("tee", `"locations":[{"on_hand":0,"short":0},{"on_hand":5}]`),
		},
		"a refused shipment names all that is on hand and wanted": {
			twoWarehouses, buy("ann", "tee*4"), refused(wire.OutOfStock, ship(1, `"location":"b"`)), answered(`"available":3,"wanted":4`),
		},
		"a line that is named twice is shipped as one": {
			twoWarehouses, buy("ann", "tee*4"), ship(1, `"lines":[{"line":1,"quantity":1},{"line":1,"quantity":2}]`),
			answered(`"lines":[{"line":1,"quantity":3}]`), shelfIs("tee", 1, 0, 2),
		},
		"a backorder waits where the SKU is kept": {
			twoWarehouses, editSKU(patch, "tee", `"backorder_limit":1`), buy("ann", "tee*6"),
			takenFrom(`{"location":"a","quantity":3},{"location":"b","quantity":3}`),
		},
	}.run(t)
}

func TestBundles(t *testing.T) {
	set := all(stocked("cup", 300, 5), stocked("pot", 900, 9),
		editSKU(put, "set", `"price":1200,"components":[{"sku":"cup","quantity":2},{"sku":"pot","quantity":1}]`))
	stories{
		"a bundle is summed with its loose parts": {
			set, refused(wire.OutOfStock, buy("ann", "set*2 cup*2")), answered(`"skus":[{"sku":"cup","wanted":6,"available":5}]`),
			buy("ann", "set*2 cup"), answered(`"total":2700`), stockIs("cup", 0, 0, 5), stockIs("pot", 7, 0, 2), stockIs("set", 0, 0, 0),
		},
		"undoing follows what the order recorded": {
			set, buy("ann", "set*2"), editSKU(patch, "set", `"components":[{"sku":"pot","quantity":3}]`),
			ship(1, someOf(1, 1)), shelfIs("cup", 1, 0, 3), refund(1, restock(1, 2)), shelfIs("cup", 5, 0, 5), stockIs("pot", 9, 0, 0),
		},
		"its components' status and limits bind": {
			set, editSKU(patch, "cup", `"limit_per_member":3`), buy("ann", "set"), refused(wire.PurchaseLimit, buy("ann", "set")),
			cancel(1), buy("ann", "set cup"), editSKU(patch, "pot", `"status":"paused"`), refused(wire.NotForSale, buy("bob", "set")),
		},
		"a backdated limit counts earlier bundles": {
			set, buy("ann", "set"), tick(time.Hour), editSKU(patch, "cup", `"limit_per_member":2,"limit_since":"2026-01-01T00:00:00Z"`),
			refused(wire.PurchaseLimit, buy("ann", "cup")),
		},
		"bundles do not nest, and have no stock": {
			set, invalid("components[0].sku", editSKU(put, "box", `"price":1,"components":[{"sku":"set","quantity":1}]`)),
			editSKU(put, "lid", `"price":1`), editSKU(put, "box", `"price":1,"components":[{"sku":"lid","quantity":1}]`),
			invalid("components", editSKU(patch, "lid", `"components":[{"sku":"cup","quantity":1}]`)),
			editSKU(patch, "box", `"components":null`), editSKU(patch, "lid", `"components":[{"sku":"cup","quantity":1}]`),
			stocked("tee", 1, 1), invalid("components", editSKU(patch, "tee", `"components":[{"sku":"cup","quantity":1}]`)),
			refused(wire.UnknownSKU, editSKU(patch, "box", `"components":[{"sku":"none","quantity":1}]`)),
			invalid("sku", adjust("set", `"delta":1`)), invalid("sku", count("set", 1)),
		},
		"the limit on one SKU's units covers components": {set, invalid("lines", buy("ann", "set*600000"))},
	}.run(t)
}
