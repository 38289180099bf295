package audit

import (
	"strings"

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

// stockCounters names the counters of units by their columns, in the order of stockBooks.post.
var stockCounters = [...]string{"available", "held", "sold", "sold_unlimited"}

// stockBooks is a book for each counter of units.
type stockBooks [len(stockCounters)]*book

// newStockBooks words each book with its counter for {counter}.
func newStockBooks(kind, text string) (b stockBooks) {
	for i, counter := range stockCounters {
		b[i] = &book{kind: kind + "." + counter, of: ofSKU, text: strings.ReplaceAll(text, "{counter}", counter)}
	}
	return b
}

// repairable makes them the books of the SKU's own counters.
func (b stockBooks) repairable() stockBooks {
	for i, counter := range stockCounters {
		b[i].counter = counter
	}
	b[0].belowZero = "it is oversold"
	return b
}

func (b stockBooks) post(side func(account, int64), sku string, order int64, u units) {
	for i, amount := range [len(b)]int64{u.Available, u.Held, u.Sold, u.Unlimited} {
		side(account{book: b[i], name: sku, order: order}, amount)
	}
}

// A SKU's counters must equal its movements, and those in turn its orders and open sagas.
var (
	stockHistory  = newHistory("stock_history", ofSKU, "available")
	stockOfSKU    = newStockBooks("sku", "SKU {name} has {stored} {counter}, and its movements add up to {derived}").repairable()
	stockOfOrder  = newStockBooks("movements", "{order} changes {counter} of SKU {name} by {derived}, and the SKU's movements say {stored}")
	stockOfSagas  = newStockBooks("sagas", "the orders still on their way change {counter} of SKU {name} by {derived}, and its movements say {stored}")
	reservedUnits = counterBook("sku.reserved", ofSKU, "reserved", "has {stored} reserved, and the orders still on their way have {derived}")
)

func (a *auditor) postSKUs() error {
	return a.scan("skus", "sku, product, available, held, sold, sold_unlimited, last_page, pages, reserved", func(row db.Row) {
		sku, has := row.Text(0), units{row.Int(2), row.Int(3), row.Int(4), row.Int(5)}
		if min(has.Available, has.Held, has.Sold, has.Unlimited) < 0 {
			a.fault(subject{}, "sku.oversold", "SKU %q has a counter below 0: %d available, %d held, %d sold and %d sold_unlimited",
				sku, has.Available, has.Held, has.Sold, has.Unlimited)
		}
		stockOfSKU.post(a.stored, sku, 0, has)
		a.postHead(stockHistory, sku, row.Int(6), row.Int(7), has.Available)
		a.stored(account{book: reservedUnits, name: sku}, row.Int(8))
		a.derived(account{book: skuCounts, name: row.Text(1)}, 1)
	})
}

func (a *auditor) postMovements() error {
	return postHistory(a, stockHistory, func(sku string, m *movement) (change, after int64) {
		if m.Cause == "repair" {
			return m.Available, m.After
		}
		stockOfSKU.post(a.derived, sku, 0, m.units)
		switch m.Cause {
		case "adjustment":
			if m.units != (units{Available: m.Available}) {
				a.explainingFault(ofSKU.named(sku), stockHistory.links.kind, "the history of SKU %q has an adjustment that changes more than available", sku)
			}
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
			a.fault(subject{}, "sagas.taken", "the units reserved for the order with the idempotency key %q are unreadable", row.Text(0))
		}
		for _, t := range taken {
			reserved := units{Available: -t.Units, Held: t.Units}
			stockOfSagas.post(a.derived, t.SKU, 0, reserved)
			a.derived(account{book: reservedUnits, name: t.SKU}, t.Units)
		}
	})
}
