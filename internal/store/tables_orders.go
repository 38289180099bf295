package store

import (
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

var sagas = lockable(10, "sagas", textKey("idempotency_key", func(s *shop.Saga) *string { return &s.Key }), layout[string, shop.Saga]{
	state: db.Columns[shop.Saga]{
		db.JSON("taken", func(s *shop.Saga) *[]shop.Taken { return &s.Taken }),
		db.Int("deadline", func(s *shop.Saga) *shop.Time { return &s.Deadline }),
	},
	over:  func(s *shop.Saga) bool { return len(s.Taken) == 0 },
	due:   &deadline[string]{"deadline", "deadline > 0", func(key string) shop.Command { return shop.UndoSaga{Key: key, IfAbandoned: true} }},
	leads: true,
	// A concurrent repeat may begin the saga while this transaction waits for a SKU.
	rereadAbsent: true,
})

// Saga implements shop.View.
func (v *View) Saga(key string) *shop.Saga { return sagas.get(v, key) }

// PutSaga implements shop.Writer.
func (s *Set) PutSaga(row *shop.Saga) { sagas.put(s, row) }

// Orders describes the orders table.
var Orders = lockable(20, "orders", idKey(func(o *shop.Order) *shop.ID { return &o.ID }), layout[shop.ID, shop.Order]{
	terms: db.Columns[shop.Order]{
		db.Text("member_id", func(o *shop.Order) *string { return &o.Member }),
		db.Int("subtotal", func(o *shop.Order) *int64 { return &o.Subtotal }),
		db.Int("discount", func(o *shop.Order) *int64 { return &o.Discount }),
		db.Int("points", func(o *shop.Order) *int64 { return &o.Points }),
		db.Text("coupon", func(o *shop.Order) *string { return &o.Coupon }),
		db.Text("reference", func(o *shop.Order) *string { return &o.Reference }),
		db.Text("metadata", func(o *shop.Order) *string { return &o.Metadata }),
		db.List("locations", func(o *shop.Order) *[]string { return &o.Locations }),
	},
	state: db.Columns[shop.Order]{
		db.Text("status", func(o *shop.Order) *wire.OrderStatus { return &o.Status }),
		db.Int("expires_at", func(o *shop.Order) *shop.Time { return &o.ExpiresAt }),
		db.Int("confirmed_at", func(o *shop.Order) *shop.Time { return &o.ConfirmedAt }),
		db.Int("refunded_points", func(o *shop.Order) *int64 { return &o.RefundedPoints }),
		db.Int("refunded_amount", func(o *shop.Order) *int64 { return &o.RefundedAmount }),
		db.Int("claim_id", func(o *shop.Order) *shop.ID { return &o.Claim }),
		db.Flag("limited", func(o *shop.Order) *bool { return &o.Limited }),
		db.Text("payment_reference", func(o *shop.Order) *string { return &o.PaymentReference }),
		db.JSON("line_items", func(o *shop.Order) *[]shop.Line { return &o.Lines }),
	},
	due:       &deadline[shop.ID]{"expires_at", "status = 'held'", func(id shop.ID) shop.Command { return shop.EndOrder{ID: id, Cause: wire.ByExpiry} }},
	leads:     true,
	freshKeys: true,
	// A command that names only an order's id cannot be weighed before the order is loaded.
	mostBytes: 1 << 20,
	overlap:   ignoreChanges,
})

// Order implements shop.View.
func (v *View) Order(id shop.ID) *shop.Order { return Orders.get(v, id) }

// PutOrder implements shop.Writer.
func (s *Set) PutOrder(row *shop.Order) { Orders.put(s, s.addSpellings(row)) }

// Refunds describes the refunds table.
var Refunds = insertOnly(200, "refunds", idKey(func(r *shop.Refund) *shop.ID { return &r.ID }), layout[shop.ID, shop.Refund]{
	terms: db.Columns[shop.Refund]{
		db.Int("order_id", func(r *shop.Refund) *shop.ID { return &r.Order }),
		db.Text("member_id", func(r *shop.Refund) *string { return &r.Member }),
		db.Text("cause", func(r *shop.Refund) *wire.Cause { return &r.Cause }),
		db.Int("points", func(r *shop.Refund) *int64 { return &r.Points }),
		db.Int("amount", func(r *shop.Refund) *int64 { return &r.Amount }),
		db.Text("reason", func(r *shop.Refund) *string { return &r.Reason }),
		db.JSON("line_items", func(r *shop.Refund) *[]shop.RefundLine { return &r.Lines }),
	},
	freshKeys: true,
	overlap:   ignoreChanges,
})

// AddRefund implements shop.Writer.
func (s *Set) AddRefund(row *shop.Refund) { Refunds.put(s, row) }

// usedKeys comes last: an insert there waits for a concurrent repeat, which must by then have all its locks.
var usedKeys = insertOnly(900, "idempotency_keys", textKey("idempotency_key", func(k *shop.UsedKey) *string { return &k.Key }), layout[string, shop.UsedKey]{
	terms: db.Columns[shop.UsedKey]{
		db.Int("fingerprint", func(k *shop.UsedKey) *int64 { return &k.Fingerprint }),
		db.Text("kind", func(k *shop.UsedKey) *shop.Kind { return &k.Made.Kind }),
		db.Text("made", func(k *shop.UsedKey) *string { return &k.Made.ID }),
	},
	freshKeys:    true,
	rereadAbsent: true,
	overlap:      rememberNewRows,
})

// UsedKey implements shop.View.
func (v *View) UsedKey(key string) *shop.UsedKey { return usedKeys.get(v, key) }

// UseKey records what an idempotency key has made, which later commands in the set see.
func (s *Set) UseKey(key *shop.UsedKey) { usedKeys.put(s, key) }
