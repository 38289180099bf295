package store

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

var limitColumns = db.Columns[shop.Limit]{
	db.Int("limit_per_member", func(l *shop.Limit) *int64 { return &l.PerMember }),
	db.Int("limit_since", func(l *shop.Limit) *shop.Time { return &l.Since }),
	db.Int("limit_set_at", func(l *shop.Limit) *shop.Time { return &l.SetAt }),
}

var productRuleColumns = append(
	db.Within("", func(r *shop.ProductRules) *shop.Limit { return &r.Limit }, limitColumns),
	db.Text("status", func(r *shop.ProductRules) *wire.Status { return &r.Status }),
)

var trailColumns = db.Columns[shop.Trail]{
	db.Int("last_page", func(t *shop.Trail) *shop.ID { return &t.LastPage }),
	db.Int("pages", func(t *shop.Trail) *int64 { return &t.Pages }),
}

var offerColumns = db.Columns[shop.Offer]{
	db.Int("amount_off", func(o *shop.Offer) *int64 { return &o.AmountOff }),
	db.Int("percent_off", func(o *shop.Offer) *int64 { return &o.PercentOff }),
	db.Int("max_discount", func(o *shop.Offer) *int64 { return &o.MaxDiscount }),
	db.Int("min_subtotal", func(o *shop.Offer) *int64 { return &o.MinSubtotal }),
	db.Int("starts_at", func(o *shop.Offer) *shop.Time { return &o.StartsAt }),
	db.Int("ends_at", func(o *shop.Offer) *shop.Time { return &o.EndsAt }),
}

var holderColumns = db.Columns[shop.Holder]{
	db.Text("coupon", func(h *shop.Holder) *string { return &h.Coupon }),
	db.Text("member_id", func(h *shop.Holder) *string { return &h.Member }),
}

var holderKeys = pairKeys(func(h shop.Holder) (string, string) { return h.Coupon, h.Member })

// searchable returns what a search looks in. The line break keeps a match inside the id or the name.
func searchable(id, name string) string { return shop.Fold(id + "\n" + name) }

// Orders describes the orders table.
var Orders = newTable(layout[shop.ID, shop.Order]{
	name: "orders", keys: idKeys, keyOf: func(o *shop.Order) shop.ID { return o.ID },
	key: db.Columns[shop.Order]{db.Int("id", func(o *shop.Order) *shop.ID { return &o.ID })},
	terms: db.Columns[shop.Order]{
		db.Text("member_id", func(o *shop.Order) *string { return &o.Member }),
		db.Int("subtotal", func(o *shop.Order) *int64 { return &o.Subtotal }),
		db.Int("discount", func(o *shop.Order) *int64 { return &o.Discount }),
		db.Int("points", func(o *shop.Order) *int64 { return &o.Points }),
		db.Text("coupon", func(o *shop.Order) *string { return &o.Coupon }),
		db.Text("reference", func(o *shop.Order) *string { return &o.Reference }),
		db.Text("metadata", func(o *shop.Order) *string { return &o.Metadata }),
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
	version: func(o *shop.Order) *int64 { return &o.Version },
})

// Wallets describes the wallets table.
var Wallets = newTable(layout[string, shop.Wallet]{
	name: "wallets", named: true, keys: textKeys, keyOf: func(w *shop.Wallet) string { return w.Member },
	key:   db.Columns[shop.Wallet]{db.Text("member_id", func(w *shop.Wallet) *string { return &w.Member })},
	state: db.Within("", func(w *shop.Wallet) *shop.Trail { return &w.Trail }, trailColumns),
	counters: []counter[shop.Wallet]{
		{"balance", func(w *shop.Wallet) *int64 { return &w.Balance }},
		{"held", func(w *shop.Wallet) *int64 { return &w.Held }},
	},
	version: func(w *shop.Wallet) *int64 { return &w.Version },
})

// Coupons describes the coupons table.
var Coupons = newTable(layout[string, shop.Coupon]{
	name: "coupons", named: true, keys: textKeys, keyOf: func(c *shop.Coupon) string { return c.Key },
	key: db.Columns[shop.Coupon]{db.Text("coupon", func(c *shop.Coupon) *string { return &c.Key })},
	terms: append(
		db.Within("", func(c *shop.Coupon) *shop.Offer { return &c.Offer }, offerColumns),
		db.Text("code", func(c *shop.Coupon) *string { return &c.Code }),
		db.Int("quantity", func(c *shop.Coupon) *int64 { return &c.Quantity }),
		db.Int("limit_per_member", func(c *shop.Coupon) *int64 { return &c.LimitPerMember }),
		db.Int("claim_ends_at", func(c *shop.Coupon) *shop.Time { return &c.ClaimEndsAt }),
		db.Flag("claim_on_order", func(c *shop.Coupon) *bool { return &c.ClaimOnOrder }),
		db.Text("status", func(c *shop.Coupon) *wire.Status { return &c.Status }),
		db.Int("revision", func(c *shop.Coupon) *int64 { return &c.Revision }),
	),
	edited: func(old, c *shop.Coupon) bool { return old.Revision != c.Revision },
	counters: []counter[shop.Coupon]{
		{"claimed", func(c *shop.Coupon) *int64 { return &c.Claimed }},
		{"used", func(c *shop.Coupon) *int64 { return &c.Used }},
	},
	floors: []floor[shop.Coupon]{
		{"claimed - used", func(c *shop.Coupon) int64 { return c.Claimed - c.Used }},
		// One command makes at most one claim, so 1 stands for no limit.
		{"case quantity when -1 then 1 else quantity - claimed end", func(c *shop.Coupon) int64 { return -c.Claimed }},
	},
	version: func(c *shop.Coupon) *int64 { return &c.Version },
})

// SKUs describes the skus table.
var SKUs = newTable(layout[string, shop.SKU]{
	name: "skus", named: true, keys: textKeys, keyOf: func(s *shop.SKU) string { return s.ID },
	key: db.Columns[shop.SKU]{db.Text("sku", func(s *shop.SKU) *string { return &s.ID })},
	terms: slices.Concat(
		db.Columns[shop.SKU]{
			db.Text("name", func(s *shop.SKU) *string { return &s.Name }),
			db.Derived("search_text", func(s *shop.SKU) string { return searchable(s.ID, s.Name) }),
			db.Text("product", func(s *shop.SKU) *string { return &s.Product }),
			db.Int("price", func(s *shop.SKU) *int64 { return &s.Price }),
			db.Text("status", func(s *shop.SKU) *wire.Status { return &s.Status }),
			db.Flag("unlimited", func(s *shop.SKU) *bool { return &s.Unlimited }),
			db.Flag("discountable", func(s *shop.SKU) *bool { return &s.Discountable }),
			db.Int("sale_starts_at", func(s *shop.SKU) *shop.Time { return &s.SaleStartsAt }),
			db.Int("sale_ends_at", func(s *shop.SKU) *shop.Time { return &s.SaleEndsAt }),
			db.Int("revision", func(s *shop.SKU) *int64 { return &s.Revision }),
		},
		db.Within("", func(s *shop.SKU) *shop.Limit { return &s.Limit }, limitColumns),
		db.Within("product_", func(s *shop.SKU) *shop.ProductRules { return &s.Inherited }, productRuleColumns),
	),
	edited: func(old, s *shop.SKU) bool { return old.Revision != s.Revision || old.Inherited != s.Inherited },
	state:  db.Within("", func(s *shop.SKU) *shop.Trail { return &s.Trail }, trailColumns),
	counters: []counter[shop.SKU]{
		{"available", func(s *shop.SKU) *int64 { return &s.Available }},
		{"held", func(s *shop.SKU) *int64 { return &s.Held }},
		{"sold", func(s *shop.SKU) *int64 { return &s.Sold }},
		{"sold_unlimited", func(s *shop.SKU) *int64 { return &s.SoldUnlimited }},
	},
	// A limit is counted from the member's orders.
	guardsMore: func(s *shop.SKU) bool { return s.Limit.PerMember > 0 },
	version:    func(s *shop.SKU) *int64 { return &s.Version },
})

// Products describes the products table.
var Products = newTable(layout[string, shop.Product]{
	name: "products", named: true, keys: textKeys, keyOf: func(p *shop.Product) string { return p.ID },
	key: db.Columns[shop.Product]{db.Text("id", func(p *shop.Product) *string { return &p.ID })},
	terms: append(
		db.Within("", func(p *shop.Product) *shop.ProductRules { return &p.ProductRules }, productRuleColumns),
		db.Text("name", func(p *shop.Product) *string { return &p.Name }),
		db.Derived("search_text", func(p *shop.Product) string { return searchable(p.ID, p.Name) }),
		db.Int("revision", func(p *shop.Product) *int64 { return &p.Revision }),
	),
	edited:  func(old, p *shop.Product) bool { return old.Revision != p.Revision },
	state:   db.Columns[shop.Product]{db.Int("sku_count", func(p *shop.Product) *int64 { return &p.SKUCount })},
	version: func(p *shop.Product) *int64 { return &p.Version },
})

// Claims describes the claims table.
var Claims = newTable(layout[shop.ID, shop.Claim]{
	name: "claims", keys: idKeys, keyOf: func(c *shop.Claim) shop.ID { return c.ID },
	key: db.Columns[shop.Claim]{db.Int("id", func(c *shop.Claim) *shop.ID { return &c.ID })},
	terms: slices.Concat(
		db.Within("", func(c *shop.Claim) *shop.Holder { return &c.Holder }, holderColumns),
		db.Within("", func(c *shop.Claim) *shop.Offer { return &c.Offer }, offerColumns),
		db.Columns[shop.Claim]{
			db.Text("code", func(c *shop.Claim) *string { return &c.Code }),
			db.Flag("on_order", func(c *shop.Claim) *bool { return &c.OnOrder }),
		},
	),
	state: db.Columns[shop.Claim]{
		db.Text("status", func(c *shop.Claim) *wire.ClaimStatus { return &c.Status }),
		db.Int("order_id", func(c *shop.Claim) *shop.ID { return &c.Order }),
	},
	version:   func(c *shop.Claim) *int64 { return &c.Version },
	dependent: true,
})

var tallies = newTable(layout[shop.Holder, shop.Tally]{
	name: "claim_counts", named: true, keys: holderKeys, keyOf: func(t *shop.Tally) shop.Holder { return t.Holder },
	key:       db.Within("", func(t *shop.Tally) *shop.Holder { return &t.Holder }, holderColumns),
	state:     db.Columns[shop.Tally]{db.Int("claims", func(t *shop.Tally) *int64 { return &t.Claims })},
	version:   func(t *shop.Tally) *int64 { return &t.Version },
	dependent: true,
})

// Refunds describes the refunds table.
var Refunds = newTable(layout[shop.ID, shop.Refund]{
	name: "refunds", keys: idKeys, keyOf: func(r *shop.Refund) shop.ID { return r.ID },
	key: db.Columns[shop.Refund]{db.Int("id", func(r *shop.Refund) *shop.ID { return &r.ID })},
	terms: db.Columns[shop.Refund]{
		db.Int("order_id", func(r *shop.Refund) *shop.ID { return &r.Order }),
		db.Text("member_id", func(r *shop.Refund) *string { return &r.Member }),
		db.Text("cause", func(r *shop.Refund) *wire.Cause { return &r.Cause }),
		db.Int("points", func(r *shop.Refund) *int64 { return &r.Points }),
		db.Int("amount", func(r *shop.Refund) *int64 { return &r.Amount }),
		db.Text("reason", func(r *shop.Refund) *string { return &r.Reason }),
		db.JSON("line_items", func(r *shop.Refund) *[]shop.RefundLine { return &r.Lines }),
	},
})

var receipts = newTable(layout[string, shop.Receipt]{
	name: "idempotency_keys", keys: textKeys, keyOf: func(r *shop.Receipt) string { return r.Key },
	key: db.Columns[shop.Receipt]{db.Text("idempotency_key", func(r *shop.Receipt) *string { return &r.Key })},
	terms: db.Columns[shop.Receipt]{
		db.Int("fingerprint", func(r *shop.Receipt) *int64 { return &r.Fingerprint }),
		db.Text("kind", func(r *shop.Receipt) *shop.Kind { return &r.Made.Kind }),
		db.Text("made", func(r *shop.Receipt) *string { return &r.Made.ID }),
	},
})
