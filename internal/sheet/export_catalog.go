package sheet

import (
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// countOf is blank for a SKU that has never had a count, which a 0 would give it.
func countOf(s *shop.SKU) string {
	if !s.EverCounted() || len(s.Components) > 0 {
		return ""
	}
	return integer(s.Available)
}

// shelvesOf returns nil where the SKU's available says it all.
func shelvesOf(s *shop.SKU) (shelves []shop.Shelf) {
	if len(s.Elsewhere) == 0 && s.Short == 0 || len(s.Components) > 0 {
		return nil
	}
	for _, at := range s.UnitsByLocation() {
		shelves = append(shelves, shop.Shelf{Location: at.Location, Units: at.Free})
	}
	return shelves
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
		text("limit_per_member", func(s sku) string { return blankIfZero(s.Limit.PerMember) }),
		timestamp("limit_since", func(s sku) shop.Time { return s.Limit.Since }),
		number("held", func(s sku) int64 { return s.Held }),
		number("sold", func(s sku) int64 { return s.Sold + s.SoldUnlimited }),
		column[sku]{"stock_seen", countOf},
		text("exported_as", baselineOf),
		column[sku]{"backorder_limit", func(s sku) string { return blankIfZero(s.BackorderLimit) }},
		text("components", func(s sku) string {
			return pairsText(s.Components, func(c shop.Component) (string, int64) { return c.SKU, c.Quantity })
		}),
		text("stock_by_location", func(s sku) string { return shelvesText(shelvesOf(s)) }),
	), "order by sku")
}
