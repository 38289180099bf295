package audit

type movement struct {
	Cause     string `json:"cause"`
	Available int64  `json:"available"`
	Short     int64  `json:"short"`
	stock
	After int64 `json:"after"`
	Order int64 `json:"order"`
}

// change returns the movement with available and short netted.
func (m *movement) change() stock {
	change := m.stock
	change.Free = m.Available - m.Short
	return change
}

// keepsToItsKind reports whether the movement changes only what its kind can.
func (m *movement) keepsToItsKind() bool {
	change := m.change()
	for location, u := range change.locations() {
		var fits bool
		switch m.Cause {
		case "adjustment":
			fits = u == units{Free: u.Free}
		case "transfer":
			fits = u == units{Free: u.Free} && change.Free == 0
		case "count":
			fits = u == units{Free: u.Free, Shipped: u.Shipped}
		case "reserve", "unreserve":
			fits = location == defaultLocation
		case "order", "hold", "confirm", "release", "expiry":
			fits = u.total() == 0 && u.Shipped == 0
		case "shipment":
			fits = u.total() == 0
		case "cancel", "refund": // a return may go to another location than it came from
			fits = true
		}
		if !fits {
			return false
		}
	}
	return true
}

func (a *auditor) postMovements() error {
	return postHistory(a, stockHistory, func(sku string, segment int64, m *movement) (change, after int64) {
		if m.Cause != "repair" {
			a.postMovement(sku, segment, m)
		}
		return m.Available, m.After
	})
}

func (a *auditor) postMovement(sku string, segment int64, m *movement) {
	if !m.keepsToItsKind() {
		a.historyFault(stockHistory, sku, segment, "changes what a movement of the kind "+m.Cause+" cannot")
	}
	change := m.change()
	a.postStock(a.derived, sku, change)
	for location, u := range change.locations() {
		a.derived(account{book: presumedUnits, name: sku, location: location}, u.Shipped)
	}
	switch m.Cause {
	case "adjustment", "transfer":
	case "count":
		for location, u := range change.locations() {
			a.derived(account{book: foundUnits, name: sku, location: location}, u.Free)
			a.derived(account{book: foundShipped, name: sku, location: location}, u.Shipped)
		}
		if len(change.Elsewhere) == 0 {
			a.post(account{book: stockOfSKU.available(), name: sku}, sides{next: segment})
		}
	case "reserve", "unreserve":
		stockOfSagas.post(a.stored, account{name: sku}, change.units)
	default:
		postOrderUnits(a.stored, sku, m.Order, "", change.units)
		for _, at := range change.Elsewhere {
			postOrderUnits(a.stored, sku, m.Order, at.Location, at.units)
		}
	}
}

var (
	stockOfOrder      = newStockBooks("movements", "{order} changes {counter} of SKU {name} by {derived}, and the SKU's movements say {stored}")
	stockOfAllocation = newStockBooks("allocation", "{order} has {derived} {counter} of SKU {name} at {location}, and the SKU's movements say {stored}")
)

// postOrderUnits records an order's units at a location, or with none its totals.
//
// It leaves out shipped, as a count may have moved that for the order, and at a location what is free,
// as an order does not record where its returns went.
func postOrderUnits(side func(account, int64), sku string, order int64, location string, u units) {
	if u.Shipped = 0; location == "" {
		stockOfOrder.post(side, account{name: sku, order: order}, u)
	} else {
		stockOfAllocation.post(side, account{name: sku, order: order, location: location}, units{Held: u.Held, Sold: u.Sold})
	}
}
