package audit

import (
	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

// units is a SKU's counters, or a change to them.
type units struct {
	Available int64 `json:"available"`
	Held      int64 `json:"held"`
	Sold      int64 `json:"sold"`
	Unlimited int64 `json:"unlimited"`
}

type movement struct {
	Cause string `json:"cause"`
	units
	After int64 `json:"after"`
	Order int64 `json:"order"`
}

// stockBooks is a book for each counter of units.
type stockBooks [4]*book

func newStockBooks(kind, has, derived string) (b stockBooks) {
	for i, counter := range [...]string{"available", "held", "sold", "sold_unlimited"} {
		b[i] = &book{kind + "." + counter, has + " {stored} " + counter + ", and " + derived + " {derived}"}
	}
	return b
}

func (b stockBooks) post(side func(account, int64), sku string, order int64, u units) {
	for i, amount := range [...]int64{u.Available, u.Held, u.Sold, u.Unlimited} {
		side(account{book: b[i], name: sku, order: order}, amount)
	}
}

var (
	stockTrail       = newTrail("stock_history", "sku", "SKU")
	stockByMovements = newStockBooks("sku", "SKU {name} has", "its movements add up to")
	stockByOrders    = newStockBooks("sku", "SKU {name} has", "its adjustments and orders come to")
	stockOfOrder     = newStockBooks("movements", "the movements of SKU {name} for {order} add up to", "the order's lines to")
	stockOfSagas     = newStockBooks("sagas", "the reservations of SKU {name} add up to", "the open sagas to")
	reservedUnits    = &book{"sku.reserved", "SKU {name} has {stored} reserved, and the open sagas come to {derived}"}
)

func (a *auditor) postSKUs() error {
	return a.scan("skus", "sku, product, available, held, sold, sold_unlimited, last_page, pages, reserved", func(row db.Row) {
		sku, has := row.Text(0), units{row.Int(2), row.Int(3), row.Int(4), row.Int(5)}
		if min(has.Available, has.Held, has.Sold, has.Unlimited) < 0 {
			a.fault("sku.oversold", "SKU %q has a counter below 0: %+v", sku, has)
		}
		stockByMovements.post(a.stored, sku, 0, has)
		stockByOrders.post(a.stored, sku, 0, has)
		a.postHead(stockTrail, sku, row.Int(6), row.Int(7), has.Available)
		a.stored(account{book: reservedUnits, name: sku}, row.Int(8))
		a.derived(account{book: skuCounts, name: row.Text(1)}, 1)
	})
}

func (a *auditor) postStockPages() error {
	return postPages(a, stockTrail, func(sku string, m *movement) (change, after int64) {
		stockByMovements.post(a.derived, sku, 0, m.units)
		switch m.Cause {
		case "adjustment":
			stockByOrders.post(a.derived, sku, 0, units{Available: m.Available})
		case "reserve", "unreserve":
			stockOfSagas.post(a.stored, sku, 0, m.units)
		default:
			stockOfOrder.post(a.stored, sku, m.Order, m.units)
		}
		return m.Available, m.After
	})
}

// postTaken records the units that an order has of a SKU.
func (a *auditor) postTaken(sku string, order int64, taken units) {
	taken.Available = -taken.Held - taken.Sold
	stockByOrders.post(a.derived, sku, 0, taken)
	stockOfOrder.post(a.derived, sku, order, taken)
}

// postSagas records the units that are held for orders that are still on their way.
func (a *auditor) postSagas() error {
	return a.scan("sagas", "idempotency_key, taken", func(row db.Row) {
		var taken []struct {
			SKU   string `json:"sku"`
			Units int64  `json:"units"`
		}
		if json.Unmarshal(row.Bytes(1), &taken) != nil {
			a.fault("sagas.taken", "what the saga %q has taken is unreadable", row.Text(0))
		}
		for _, t := range taken {
			reserved := units{Available: -t.Units, Held: t.Units}
			stockByOrders.post(a.derived, t.SKU, 0, reserved)
			stockOfSagas.post(a.derived, t.SKU, 0, reserved)
			a.derived(account{book: reservedUnits, name: t.SKU}, t.Units)
		}
	})
}
