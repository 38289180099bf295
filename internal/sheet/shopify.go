package sheet

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stockade/stockade/wire"
)

var shopifyProducts = &layout{
	name: "Shopify products",
	headers: map[field][]string{
		fieldHandle: {"Handle", "URL handle"}, fieldName: {"Title"},
		fieldStatus: {"Status"}, fieldPublished: {"Published", "Published on online store"},
		fieldOption1: {"Option1 Value"}, fieldOption2: {"Option2 Value"}, fieldOption3: {"Option3 Value"},
		fieldSKU: {"Variant SKU", "SKU"}, fieldPrice: {"Variant Price", "Price"},
		fieldTracker:    {"Variant Inventory Tracker", "Inventory tracker"},
		fieldStock:      {"Variant Inventory Qty", "Inventory quantity"},
		fieldBackorders: {"Variant Inventory Policy", "Inventory policy", "Continue selling when out of stock"},
	},
	fits: func(h *header) bool {
		return h.has(fieldHandle) && !isShopifyInventory(h) &&
			(h.hasAny(fieldPrice, fieldStock, fieldOption1) || h.hasName("Variant SKU"))
	},
}

// shopifyInventory never reads On hand, which includes units that are already sold.
var shopifyInventory = &layout{
	name: "Shopify inventory",
	headers: map[field][]string{
		fieldHandle: {"Handle"}, fieldSKU: {"SKU"}, fieldLocation: {"Location"},
		fieldOption1: {"Option1 Value"}, fieldOption2: {"Option2 Value"}, fieldOption3: {"Option3 Value"},
		fieldStock: {"Available", "Available (not editable)"},
	},
	fits: func(h *header) bool { return h.has(fieldHandle) && (h.has(fieldLocation) || isShopifyInventory(h)) },
}

// isShopifyInventory tells an inventory file, which may have a column for each location, from a file of products.
// Both have handles and titles, and reading the first as the second would rename its SKUs.
func isShopifyInventory(h *header) bool {
	return h.hasName("Handle") && h.hasName("SKU") && h.hasName("Location", "HS Code", "COO", "Option1 Value") &&
		!h.hasAny(fieldPrice, fieldPriceMinor, fieldStatus, fieldPublished, fieldTracker) && !h.hasName("Inventory quantity", "Variant Inventory Qty")
}

// handle returns the row's product. Shopify's handles may be longer than an identifier.
func (r *row) handle() string { return r.asIdentifier(fieldHandle, shortened(r.text(fieldHandle))) }

// options returns a variant's option values. A product without variants has a placeholder.
func (r *row) options() (options []string) {
	for _, f := range []field{fieldOption1, fieldOption2, fieldOption3} {
		if value := r.text(f); value != "" && !strings.EqualFold(value, "Default Title") {
			options = append(options, value)
		}
	}
	return options
}

// variantSKU returns the row's SKU, or makes one that every export of the same variant leads to.
func (r *row) variantSKU(handle string, options []string) string {
	if sku := r.identifier(fieldSKU); sku != "" || handle == "" {
		return sku
	}
	return r.madeSKU(shortened(strings.Join(append([]string{handle}, options...), "-")))
}

func variantOf(handle string, options []string) string {
	return strings.Join(append([]string{handle}, options...), "\n")
}

func readShopifyProducts(t *table) (items []*item) {
	// Only a product's first row has these, and sorting the sheet may move it.
	type product struct {
		title  string
		status wire.Optional[wire.Status]
		bad    *Position
	}
	products := map[string]product{}
	for r := range t.rows() {
		handle, options := r.handle(), r.options()
		p := products[handle]
		p.title = cmp.Or(p.title, r.text(fieldName))
		status, published := r.status(fieldStatus), r.status(fieldPublished)
		p.status = leastOnSale(p.status, status, published)
		if status.Value == wire.Active && published.Value == wire.Paused {
			r.report.note(r.Position, "an active product that is not published was paused. To go by Status alone, pass --column published=", strconv.Quote(handle))
		}
		if r.bad {
			p.bad = &r.Position
		}
		products[handle] = p
		if r.cell(fieldSKU)+r.cell(fieldPrice)+r.cell(fieldOption1)+r.cell(fieldStock) == "" {
			continue // a further image
		}
		if handle == "" {
			r.lacks("handle")
		}
		var v values
		v.fields.Product, v.fields.Price, v.fields.Name.Value = wire.Set(handle), r.price(fieldPrice), strings.Join(options, " / ")
		if r.cell(fieldTracker) != "" {
			v.fields.Unlimited = wire.Set(false)
		}
		if v.untracked = t.has(fieldTracker) && r.cell(fieldTracker) == ""; !v.untracked {
			v.stock, v.backorders = r.stock(), r.allowsBackorders()
		}
		it := r.item(r.variantSKU(handle, options), v)
		it.variant = variantOf(handle, options)
		items = append(items, it)
	}
	for _, it := range items {
		p, options := products[it.fields.Product.Value], it.fields.Name.Value
		it.productName, it.fields.Status, it.fields.Name = p.title, p.status, wire.Optional[string]{}
		it.statusUnknown = p.title == "" && !p.status.Sent && t.has(fieldName) && t.hasAny(fieldStatus, fieldPublished)
		switch {
		case p.bad != nil && !it.bad:
			it.bad = true
			t.report.reject(it.Position, "its product has a fault on %s", p.bad)
		case p.title != "" && (options == "" || options == p.title):
			it.fields.Name = wire.Set(p.title)
		case p.title != "":
			it.fields.Name = wire.Set(p.title + " - " + options)
		}
	}
	return items
}
