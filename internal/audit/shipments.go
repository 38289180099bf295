package audit

import (
	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

type shipmentLine struct {
	Line     int64        `json:"line"`
	SKU      string       `json:"sku"`
	Quantity int64        `json:"quantity"`
	From     []allocation `json:"from"`
}

var (
	shippedLines = &book{kind: "shipment.quantity", of: ofSKU, text: "line {n} of {order} has {stored} of {name} shipped, and its shipments add up to {derived}"}
	shippedParts = &book{kind: "shipment.units", of: ofSKU, text: "line {n} of {order} has shipped {stored} units of SKU {name}, and its shipments took {derived} from the shelves"}
)

// postShipped records what an order says has been shipped.
func (a *auditor) postShipped(o *order) {
	for i := range o.lines {
		l, number := &o.lines[i], int64(i+1)
		a.stored(account{book: shippedLines, name: l.SKU, order: o.id, n: number}, l.Shipped)
		for p := range l.parts() {
			if !p.Unlimited {
				a.stored(account{book: shippedParts, name: p.SKU, order: o.id, n: number}, p.Quantity*l.Shipped)
			}
		}
	}
}

func (a *auditor) postShipments() error {
	var lines []shipmentLine
	return a.scan("shipments", "id, order_id, line_items", func(row db.Row) {
		order := row.Int(1)
		fault := func(kind, what string, args ...any) {
			a.fault(subject{}, kind, "shipment "+shown(shipmentPrefix, row.Int(0))+" of order "+shown(orderPrefix, order)+" "+what, args...)
		}
		if json.Unmarshal(row.Bytes(2), &lines) != nil || len(lines) == 0 {
			fault("shipment.lines", "has no readable lines")
			return
		}
		for _, l := range lines {
			a.derived(account{book: shippedLines, name: l.SKU, order: order, n: l.Line}, l.Quantity)
			for _, from := range l.From {
				if a.derived(account{book: shippedParts, name: from.SKU, order: order, n: l.Line}, from.Quantity); !a.locations[from.Location] {
					fault("location.unknown", "left from the location %q, which does not exist", from.Location)
				}
			}
		}
	})
}
