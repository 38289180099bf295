package audit

import "github.com/stockade/stockade/internal/db"

var (
	skuCounts  = &book{"product.sku_count", "product {name} counts {stored} SKUs, and has {derived}"}
	likeCounts = &book{"product.likes", "product {name} counts {stored} likes, and {derived} members like it"}
)

func (a *auditor) postProducts() error {
	return a.scan("products", "id, sku_count", func(row db.Row) {
		a.stored(account{book: skuCounts, name: row.Text(0)}, row.Int(1))
	})
}

func (a *auditor) postLikes() error {
	err := a.scan("like_counts", "product, likes", func(row db.Row) {
		a.stored(account{book: likeCounts, name: row.Text(0)}, row.Int(1))
	})
	if err != nil {
		return err
	}
	return a.scan("likes", "product", func(row db.Row) {
		a.derived(account{book: likeCounts, name: row.Text(0)}, 1)
	})
}

// checkCatalog compares each SKU's copy of its product's rules with the original.
func (a *auditor) checkCatalog() error {
	return a.each(`select s.sku, s.product from skus s join products p on p.id = s.product
		where s.product_status <> p.status or s.product_limit_per_member <> p.limit_per_member
			or s.product_limit_since <> p.limit_since or s.product_limit_set_at <> p.limit_set_at`, func(row db.Row) {
		a.fault("product.rules", "SKU %q goes by another status or limit than its product %q", row.Text(0), row.Text(1))
	})
}
