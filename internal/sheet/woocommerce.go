package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stockade/stockade/wire"
)

var wooCommerce = &layout{
	name: "WooCommerce",
	headers: map[field][]string{
		fieldID: {"ID"}, fieldType: {"Type"}, fieldSKU: {"SKU"}, fieldName: {"Name"}, fieldParent: {"Parent"},
		fieldPublished: {"Published"}, fieldInStock: {"In stock?"}, fieldStock: {"Stock"},
		fieldRegularPrice: {"Regular price"}, fieldSalePrice: {"Sale price"},
		fieldSalePriceStart: {"Date sale price starts"}, fieldSalePriceEnd: {"Date sale price ends"},
	},
	fits: func(has func(field) bool) bool {
		return (has(fieldSKU) || has(fieldID)) && (has(fieldRegularPrice) || has(fieldType) && has(fieldParent))
	},
}

// wooProduct is a variable row, which has variations and is not itself for sale.
type wooProduct struct {
	id, name string
	status   wire.Optional[wire.Status]
	bad      bool
	// counted says that it has a stock, which the variations without one share.
	counted bool
}

const sharedStockNote = "a variation that shares its parent's stock has no count of its own yet"

func readWooCommerce(t *table) (items []*item) {
	products := map[string]wooProduct{} // by each way that a Parent cell can name one
	for r := range t.rows() {
		types := strings.Split(strings.ReplaceAll(strings.ToLower(r.cell(fieldType)), " ", ""), ",")
		sku, id := r.identifier(fieldSKU), r.identifier(fieldID)
		switch {
		case slices.Contains(types, "grouped"), slices.Contains(types, "external"):
			r.report.note(r.Place, "a grouped or external product, which is not sold itself, was left out", strconv.Quote(r.text(fieldName)))
		case strings.HasPrefix(types[0], "variable"):
			product := wooProduct{id: cmp.Or(sku, "id-"+id), name: r.text(fieldName), status: r.published()}
			product.bad, product.counted = r.bad, r.cell(fieldStock) != ""
			products[sku], products["id:"+id] = product, product
		default:
			if sku == "" && id != "" {
				sku = r.madeSKU("id-" + id)
			}
			items = append(items, r.item(sku, r.wooValues()))
		}
	}
	for _, it := range items {
		parent := it.fields.Product.Value
		product, found := products[parent]
		switch {
		case parent == "":
			it.productName = it.fields.Name.Value
		case !found && strings.HasPrefix(parent, "id:"):
			it.fields.Product.Value = "id-" + strings.TrimPrefix(parent, "id:")
		case found && product.bad && !it.bad:
			it.bad = true
			t.report.reject(it.Place, "its parent %q has a fault", parent)
		case found:
			it.fields.Product.Value, it.productName = product.id, product.name
			if product.status.Value == wire.Paused {
				it.fields.Status = product.status
			}
			if product.counted && it.untracked {
				it.untracked = false
				t.report.note(it.Place, sharedStockNote, "")
			}
		}
	}
	return items
}

func (r *row) wooValues() values {
	v := values{stock: r.stock()}
	v.fields = wire.SKUFields{Name: r.optionalText(fieldName), Status: r.published(), Price: r.price(fieldRegularPrice)}
	if sale := r.price(fieldSalePrice); sale.Sent && r.saleIsOn() {
		v.fields.Price = sale
		r.report.note(r.Place, "the sale price was taken, and stays until you change it", "")
	}
	if parent := r.identifier(fieldParent); parent != "" {
		v.fields.Product = wire.Set(parent)
	}
	switch inStock := strings.ToLower(r.cell(fieldInStock)); {
	case v.stock.Sent, inStock == "0":
		v.fields.Unlimited = wire.Set(false)
	case r.cell(fieldStock) != "":
		r.report.note(r.Place, sharedStockNote, "")
	default:
		// WooCommerce sells without counting where it has no count.
		v.untracked = r.has(fieldStock) && (inStock == "1" || inStock == "backorder")
	}
	return v
}

func (r *row) published() wire.Optional[wire.Status] {
	switch strings.ToLower(dropTextMark(r.cell(fieldPublished))) {
	case "":
		return wire.Optional[wire.Status]{}
	case "1", "true":
		return wire.Set(wire.Active)
	case "0", "-1", "2", "false": // private, draft or pending
	default:
		r.fail(fieldPublished, "must be 1, 0 or -1")
	}
	return wire.Set(wire.Paused)
}

// saleIsOn compares days alone, because the dates are in the site's time zone, which the file does not name.
func (r *row) saleIsOn() bool {
	today := time.Now().Format(time.DateOnly)
	day := func(f field) string {
		day, _, _ := strings.Cut(strings.Replace(r.text(f), "T", " ", 1), " ")
		if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
			r.fail(f, "must be a date such as 2030-01-31")
		}
		return cmp.Or(day, today)
	}
	starts, ends := day(fieldSalePriceStart), day(fieldSalePriceEnd)
	return starts <= today && today <= ends
}
