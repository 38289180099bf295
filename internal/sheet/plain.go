package sheet

import (
	"cmp"
	"strings"

	"github.com/stockade/stockade/wire"
)

var plainLayout = &layout{
	name: "plain sheet",
	headers: map[field][]string{
		fieldSKU:     {"sku", "sku code", "item code", "stock code", "product code", "article number"},
		fieldName:    {"name", "title", "product name", "item name"},
		fieldProduct: {"product"},
		fieldPrice:   {"price", "unit price"},
		fieldStock:   {"stock", "available", "quantity", "qty", "inventory", "stock quantity"},

		fieldPriceMinor: {"price_minor"}, fieldCurrency: {"currency"}, fieldStatus: {"status"},
		fieldPublished: {"published", "active", "enabled"},
		fieldUnlimited: {"unlimited"}, fieldDiscountable: {"discountable"},
		fieldSaleStartsAt: {"sale_starts_at"}, fieldSaleEndsAt: {"sale_ends_at"},
		fieldLimitPerMember: {"limit_per_member"}, fieldLimitSince: {"limit_since"},
		fieldBackorderLimit: {"backorder_limit"}, fieldComponents: {"components"}, fieldShelves: {"stock_by_location"},
		fieldStockSeen: {"stock_seen"}, fieldExported: {"exported_as"},
	},
	fits: func(h *header) bool { return h.has(fieldSKU) && !isShopifyInventory(h) },
}

// readPlain reads a sheet with one row a SKU, which Stockade's own export is too.
func readPlain(t *table) (items []*item) {
	for r := range t.rows() {
		v := values{stock: r.stock(), seen: r.whole(fieldStockSeen), exported: r.baseline(), shelves: r.shelves()}
		v.fields = wire.SKUFields{
			Price: cmp.Or(r.price(fieldPrice), r.whole(fieldPriceMinor)), Name: r.optionalText(fieldName), Status: leastOnSale(r.status(fieldStatus), r.status(fieldPublished)),
			Unlimited: r.flag(fieldUnlimited), Discountable: r.flag(fieldDiscountable),
			SaleStartsAt: r.instant(fieldSaleStartsAt), SaleEndsAt: r.instant(fieldSaleEndsAt),
			LimitPerMember: r.whole(fieldLimitPerMember), LimitSince: r.instant(fieldLimitSince),
			BackorderLimit: r.whole(fieldBackorderLimit), Components: r.components(),
		}
		// Among rows that end early, only this shows a cell left out of the middle.
		if name := r.cell(fieldName); len(r.cells) < t.named && numberLike.MatchString(name) {
			r.fail(fieldName, "is a number in a row that has too few cells: is one missing?")
		}
		if product := r.identifier(fieldProduct); product != "" {
			v.fields.Product = wire.Set(product)
		}
		v.shelvesEdited = v.exported != baseline{} && hashOf(shelvesText(v.shelves)) != v.exported.Shelves
		if !v.stock.Sent && v.shelves != nil {
			v.stock = wire.Set(availableOn(v.shelves))
		}
		if code := r.cell(fieldCurrency); code != "" && t.opts.Currency.Code != "" && !strings.EqualFold(code, t.opts.Currency.Code) {
			r.fail(fieldCurrency, "is not the shop's currency, %s", t.opts.Currency.Code)
		}
		items = append(items, r.item(r.identifier(fieldSKU), v))
	}
	return items
}
