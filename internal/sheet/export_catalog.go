package sheet

import (
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// countOf is blank for a SKU that has never had a count, which a 0 would give it.
func countOf(s *shop.SKU) string {
	if !s.EverCounted() {
		return ""
	}
	return integer(s.Available)
}

func exportCatalog(e *exporter) error {
	type sku = *shop.SKU
	return each(e, store.SKUs, writer(e,
		text("sku", func(s sku) string { return s.ID }),
		text("name", func(s sku) string { return s.Name }),
		text("product", func(s sku) string { return s.Product }),
		amount(e, "price", func(s sku) int64 { return s.Price }),
		currencyCode[sku](e),
		column[sku]{"stock", countOf},
		text("status", func(s sku) string { return string(s.Status) }),
		flag("unlimited", func(s sku) bool { return s.Unlimited }),
		flag("discountable", func(s sku) bool { return s.Discountable }),
		timestamp("sale_starts_at", func(s sku) shop.Time { return s.SaleStartsAt }),
		timestamp("sale_ends_at", func(s sku) shop.Time { return s.SaleEndsAt }),
		text("limit_per_member", func(s sku) string {
			if s.Limit.PerMember == 0 {
				return ""
			}
			return integer(s.Limit.PerMember)
		}),
		timestamp("limit_since", func(s sku) shop.Time { return s.Limit.Since }),
		number("held", func(s sku) int64 { return s.Held }),
		number("sold", func(s sku) int64 { return s.Sold + s.SoldUnlimited }),
		column[sku]{"stock_seen", countOf},
		text("exported_as", func(s sku) string { return baselineOf(s.Version, fieldsOf(s)) }),
	), "order by sku")
}
