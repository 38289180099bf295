package shop_test

import (
	"testing"
	"time"

	"github.com/stockade/stockade/wire"
)

func TestCounts(t *testing.T) {
	tenTees, minute := stocked("tee", 100, 10), tick(time.Minute)
	stories{
		"a count erases no sale": {
			tenTees, buy("ann", "tee*2"), buy("bob", "tee*3"), ship(1),
			count("tee", 8), answered(`"status":"unchanged"`), emitted(""), shelfIs("tee", 5, 0, 8),
		},
		"what arrived or left since is applied on top, and an older count is stale": {
			tenTees, minute, minute, adjust("tee", `"delta":4`), buy("ann", "tee"), ship(1), minute,
			countAgo(2*time.Minute, "tee", 9), answered(`"status":"changed","delta":-1`), emitted("stock.adjusted"), shelfIs("tee", 12, 0, 12),
			countAgo(2*time.Minute, "tee", 50), answered(`"status":"stale"`), countAgo(time.Hour, "tee", 50), answered(`"status":"stale"`),
		},
		"an earlier count's correction is no movement to a later one": {
			tenTees, minute, minute, minute, countAgo(2*time.Minute, "tee", 7), minute,
			countAgo(2*time.Minute, "tee", 7), answered(`"status":"unchanged"`), shelfIs("tee", 7, 0, 7),
		},
		"an unchanged count still makes an older one stale": {
			tenTees, minute, count("tee", 10), countAgo(time.Second, "tee", 3), answered(`"status":"stale"`),
		},
		"set_available makes an older count stale": {
			tenTees, minute, adjust("tee", `"set_available":12,"expected":10`), countAgo(time.Second, "tee", 12), answered(`"status":"stale"`),
		},
		"a shortage is paid off first": {
			stocked("tee", 100, 5), hold("ann", "tee*4"), count("tee", 2), emitted("stock.adjusted stock.sold_out stock.short"), shelfIs("tee", 0, 2, 2),
			refused(wire.OutOfStock, buy("bob", "tee")), release(1), shelfIs("tee", 2, 0, 2),
		},
		"a hold can be confirmed while the SKU is short, and not shipped": {
			stocked("tee", 100, 5), hold("ann", "tee*4"), count("tee", 2), confirm(1), shelfIs("tee", 0, 2, 2),
			refused(wire.OutOfStock, ship(1)), ship(1, someOf(1, 2)), adjust("tee", `"delta":3`), shelfIs("tee", 1, 0, 3),
		},
		"a shop without shipments must say what is unshipped": {
			tenTees, buy("ann", "tee*3"), buy("bob", "tee*2"), refused(wire.UnshippedRequired, count("tee", 7)),
			count("tee", 7, `"unshipped":2`), answered(`"status":"changed"`), shelfIs("tee", 5, 0, 7), skuIs("tee", `"shipped":3`),
		},
		"unshipped is of what was sold by then": {
			tenTees, buy("ann", "tee*3"), minute, minute, buy("bob", "tee*4"), minute,
			countAgo(2*time.Minute, "tee", 7, `"unshipped":0`), shelfIs("tee", 3, 0, 7),
		},
		"a unit that a count presumed shipped leaves only once": {
			tenTees, buy("ann", "tee*3"), buy("bob", "tee*2"), count("tee", 7, `"unshipped":2`), minute, buy("cy", "tee"),
			ship(2), shelfIs("tee", 4, 0, 5), ship(1), shelfIs("tee", 4, 0, 5), ship(3), shelfIs("tee", 4, 0, 4),
		},
		"a return of a presumed unit comes back to the shelf": {
			tenTees, buy("ann", "tee*3"), count("tee", 7, `"unshipped":0`), refund(1, restock(1, 3)), shelfIs("tee", 10, 0, 10), skuIs("tee", `"shipped":0`),
		},
		"an order that a count says has left cannot be cancelled": {
			tenTees, buy("ann", "tee tee*2"), buy("bob", "tee*2"), count("tee", 7, `"unshipped":2`), minute, buy("cy", "tee"),
			refused(wire.OrderShipped, cancel(1)), cancel(2), cancel(3), shelfIs("tee", 7, 0, 7),
		},
		"a shop starts to report": {
			tenTees, buy("ann", "tee*3"), count("tee", 7, `"unshipped":0`), minute, buy("bob", "tee*2"), minute,
			markShipped(1), markShipped(2), emitted(""), shelfIs("tee", 5, 0, 5), orderIs(2, `"lines":[{"shipped_quantity":2}]`),
			countAgo(time.Second, "tee", 7), answered(`"status":"stale"`), count("tee", 5), answered(`"status":"unchanged"`),
		},
		"bad items": {
			tenTees, refused(wire.UnknownSKU, count("cap", 1)), refused(wire.UnknownLocation, count("tee", 1, `"location":"moon"`)),
			invalid("on_hand", count("tee", -1)), invalid("unshipped", count("tee", 1, `"unshipped":-1`)),
		},
	}.run(t)
}

func TestShipments(t *testing.T) {
	sold := all(stocked("tee", 100, 10), buy("ann", "tee*3 +500"))
	stories{
		"by default all that is left, and no charge": {
			sold, ship(1, someOf(1, 1)), emitted("order.shipped"), ship(1), answered(`"lines":[{"line":1,"sku":"tee","quantity":2}]`),
			shelfIs("tee", 7, 0, 7), refused(wire.ShipmentExceedsOrder, ship(1)), invalid("lines[0].line", ship(1, someOf(2, 1))),
		},
		"only a confirmed order, and no more than it has": {
			sold, refused(wire.ShipmentExceedsOrder, ship(1, someOf(1, 4))), invalid("lines", ship(1, `"lines":[]`)),
			hold("bob", "tee"), refused(wire.OrderNotConfirmed, ship(2)),
		},
		"a cancel would invent stock": {sold, ship(1, someOf(1, 1)), refused(wire.OrderShipped, cancel(1))},
		"a refund says which kind of unit it is for": {
			sold, ship(1, someOf(1, 1)), invalid("lines[0].shipped", refund(1, restock(1, 1))),
			refused(wire.RefundExceedsOrder, refund(1, returned(1, 2, true, ""))),
			refund(1, returned(1, 1, false, "")), shelfIs("tee", 8, 0, 9), refund(1, returned(1, 1, true, "")), shelfIs("tee", 9, 0, 10),
			refund(1, restock(1, 1)), shelfIs("tee", 10, 0, 10),
		},
		"a unit refunded without restock has left": {
			sold, refund(1, writeOff(1, 1)), shelfIs("tee", 7, 0, 9), ship(1), refund(1, writeOff(1, 2)), skuIs("tee", `"sold":3,"shipped":3`),
		},
	}.run(t)
}

func TestBackorders(t *testing.T) {
	stories{
		"a pre-order is sold once": {
			editSKU(put, "tee", `"price":100,"backorder_limit":3`), buy("ann", "tee"), emitted("order.confirmed stock.short"),
			buy("bob", "tee"), buy("cy", "tee"), refused(wire.OutOfStock, buy("di", "tee")), shelfIs("tee", 0, 3, 0),
			adjust("tee", `"delta":3`), emitted("stock.adjusted"), shelfIs("tee", 0, 0, 3),
		},
		"an order may span stock and backorders": {
			stocked("tee", 100, 2, `"backorder_limit":1`), refused(wire.OutOfStock, buy("ann", "tee*4")), answered(`"available":3`),
			buy("ann", "tee*3"), shelfIs("tee", 0, 1, 2), refused(wire.OutOfStock, adjust("tee", `"delta":-1`)),
		},
	}.run(t)
}
