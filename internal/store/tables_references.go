package store

import (
	"cmp"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// spelling is a reference that an order has in another form than the clean one. Few have, so to find
// them takes no further column or index on orders.
type spelling struct {
	clean, sent string
	// field is the column of orders that has it.
	field string
	order shop.ID
}

// The whole row is its key. The cycle only inserts these rows, so the key needs no vectors.
var spellings = insertOnly(210, "reference_spellings", keyOf[spelling, spelling]{
	of: func(s *spelling) *spelling { return s },
	columns: db.Columns[spelling]{
		db.Text("clean", func(s *spelling) *string { return &s.clean }),
		db.Text("sent", func(s *spelling) *string { return &s.sent }),
		db.Text("field", func(s *spelling) *string { return &s.field }),
		db.Int("order_id", func(s *spelling) *shop.ID { return &s.order }),
	},
	compare: func(a, b spelling) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.field, b.field)) },
}, layout[spelling, spelling]{freshKeys: true, overlap: ignoreChanges})

// addSpellings records the references that an order is about to gain, unless they are clean. It returns the order.
func (s *Set) addSpellings(order *shop.Order) *shop.Order {
	if order.Reference == "" && order.PaymentReference == "" {
		return order
	}
	add := func(field, before, sent string) {
		if clean := shop.CleanReference(sent); sent != before && sent != clean {
			spellings.put(s, &spelling{clean: clean, sent: sent, field: field, order: order.ID})
		}
	}
	old := cmp.Or(Orders.in(s).slots[order.ID].row, &shop.Order{})
	add("reference", old.Reference, order.Reference)
	add("payment_reference", old.PaymentReference, order.PaymentReference)
	return order
}
