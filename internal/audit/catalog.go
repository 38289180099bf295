package audit

import "github.com/stockade/stockade/internal/db"

var (
	skuCounts  = counterBook("product.sku_count", ofProduct, "sku_count", "counts {stored} SKUs, and has {derived}")
	likeCounts = counterBook("product.likes", ofLikes, "likes", "counts {stored} likes, and its members have given {derived}")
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
		a.fault(subject{}, "product.rules", "SKU %q goes by another status or limit than its product %q: change the product's status and change it back, which hands both down", row.Text(0), row.Text(1))
	})
}
