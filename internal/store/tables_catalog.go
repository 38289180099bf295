package store

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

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

var limitEditColumns = db.Columns[shop.LimitEdits]{
	db.Int("limit_counting_from", func(e *shop.LimitEdits) *shop.ID { return &e.CountingFrom }),
	db.Int("limit_tightened_at", func(e *shop.LimitEdits) *shop.ID { return &e.TightenedAt }),
}

// SKUs describes the skus table.
var SKUs = lockable(50, "skus", textKey("sku", func(s *shop.SKU) *string { return &s.ID }), layout[string, shop.SKU]{
	terms: slices.Concat(
		db.Columns[shop.SKU]{
			db.Text("name", func(s *shop.SKU) *string { return &s.Name }),
			db.Derived("search_text", func(s *shop.SKU) string { return shop.SearchText(s.ID, s.Name) }),
			db.Text("product", func(s *shop.SKU) *string { return &s.Product }),
			db.Int("price", func(s *shop.SKU) *int64 { return &s.Price }),
			db.Text("status", func(s *shop.SKU) *wire.Status { return &s.Status }),
			db.Flag("unlimited", func(s *shop.SKU) *bool { return &s.Unlimited }),
			db.Flag("discountable", func(s *shop.SKU) *bool { return &s.Discountable }),
			db.Int("sale_starts_at", func(s *shop.SKU) *shop.Time { return &s.SaleStartsAt }),
			db.Int("sale_ends_at", func(s *shop.SKU) *shop.Time { return &s.SaleEndsAt }),
			db.Int("revision", func(s *shop.SKU) *int64 { return &s.Revision }),
			db.Int("backorder_limit", func(s *shop.SKU) *int64 { return &s.BackorderLimit }),
			db.List("components", func(s *shop.SKU) *[]shop.Component { return &s.Components }),
		},
		db.Within("", func(s *shop.SKU) *shop.Limit { return &s.Limit }, limitColumns),
		db.Within("", func(s *shop.SKU) *shop.LimitEdits { return &s.LimitEdits }, limitEditColumns),
		db.Within("product_", func(s *shop.SKU) *shop.ProductRules { return &s.Inherited }, productRuleColumns),
	),
	edited: func(old, s *shop.SKU) bool { return old.Revision != s.Revision || old.Inherited != s.Inherited },
	rare: db.Columns[shop.SKU]{
		db.Int("in_bundles", func(s *shop.SKU) *int64 { return &s.InBundles }),
		db.Int("reserved", func(s *shop.SKU) *int64 { return &s.Reserved }),
		db.Int("shipped", func(s *shop.SKU) *int64 { return &s.Shipped }),
		db.Int("short", func(s *shop.SKU) *int64 { return &s.Short }),
		db.List("locations", func(s *shop.SKU) *shop.Elsewhere { return &s.Elsewhere }),
		db.List("counts", func(s *shop.SKU) *[]shop.LastCount { return &s.Counts }),
	},
	rareChanged: func(old, s *shop.SKU) bool {
		return old.InBundles != s.InBundles || old.Reserved != s.Reserved || old.Shipped != s.Shipped || old.Short != s.Short ||
			!slices.Equal(old.Elsewhere, s.Elsewhere) || !slices.Equal(old.Counts, s.Counts)
	},
	state: db.Columns[shop.SKU]{
		db.ReadOnly(db.Flag("pages", func(s *shop.SKU) *bool { return &s.HasMoved })),
	},
	counters: []counter[shop.SKU]{
		{"available", func(s *shop.SKU) *int64 { return &s.Available }},
		{"held", func(s *shop.SKU) *int64 { return &s.Held }},
		{"sold", func(s *shop.SKU) *int64 { return &s.Sold }},
		{"sold_unlimited", func(s *shop.SKU) *int64 { return &s.SoldUnlimited }},
	},
	hasHistory: true,
	leads:      true,
	overlap:    rememberRows,
	// A return changes an order that a count may be made from.
	hasChildren: func(s *shop.SKU) bool { return s.Limit.PerMember > 0 },
})

// SKU implements shop.View.
func (v *View) SKU(id string) *shop.SKU { return SKUs.get(v, id) }

// PutSKU implements shop.Writer.
func (s *Set) PutSKU(row *shop.SKU) { SKUs.put(s, row) }

// StockHistory has the movements of SKUs.
var StockHistory = historyOf[shop.Movement](300, "stock_history", SKUs, func(s *shop.SKU) ([]byte, error) { return json.Marshal(s.Traffic()) })

// AddMovement implements shop.Writer.
func (s *Set) AddMovement(m *shop.Movement) { StockHistory.append(s, m.SKU, m) }

// Products describes the products table.
var Products = lockable(60, "products", textKey("id", func(p *shop.Product) *string { return &p.ID }), layout[string, shop.Product]{
	terms: slices.Concat(
		db.Within("", func(p *shop.Product) *shop.ProductRules { return &p.ProductRules }, productRuleColumns),
		db.Within("", func(p *shop.Product) *shop.LimitEdits { return &p.LimitEdits }, limitEditColumns),
		db.Columns[shop.Product]{
			db.Text("name", func(p *shop.Product) *string { return &p.Name }),
			db.Derived("search_text", func(p *shop.Product) string { return shop.SearchText(p.ID, p.Name) }),
			db.Int("revision", func(p *shop.Product) *int64 { return &p.Revision }),
		},
	),
	edited: func(old, p *shop.Product) bool { return old.Revision != p.Revision },
	state:  db.Columns[shop.Product]{db.Int("sku_count", func(p *shop.Product) *int64 { return &p.SKUCount })},
})

// Product implements shop.View.
func (v *View) Product(id string) *shop.Product { return Products.get(v, id) }

// PutProduct implements shop.Writer.
func (s *Set) PutProduct(row *shop.Product) { Products.put(s, row) }

var skuProduct = textKey("product", func(s *shop.SKU) *string { return &s.Product })

var productSKUs = newList("SKUs of a product", list[string, struct{}, string, shop.SKU]{
	table: SKUs, owner: skuProduct, ownerMayChange: true,
	columns: slices.Concat(SKUs.key.columns, skuProduct.columns),
	matches: func(*shop.SKU, struct{}) bool { return true },
	compare: func(a, b *shop.SKU) int { return cmp.Compare(a.ID, b.ID) },
})

// SKUsOf implements shop.View.
func (v *View) SKUsOf(product string) (ids []string) {
	skus, _ := productSKUs.get(v, product, struct{}{})
	for _, sku := range skus {
		ids = append(ids, sku.ID)
	}
	return ids
}
