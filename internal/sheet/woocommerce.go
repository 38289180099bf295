package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stockade/stockade/wire"
)

// wooProduct is a variable row, which has variations and is not itself for sale.
type wooProduct struct {
	id, name string
	status   wire.Optional[wire.Status]
	bad      bool
	// counted says that it has a stock, which the variations without one share.
	counted bool
}

func readWooCommerce(t *table) (items []*item) {
	products := map[string]wooProduct{} // by each way that a Parent cell can name one
	parents := t.untypedParents()
	for r := range t.rows() {
		types := strings.Split(strings.ReplaceAll(word(r.cell(fieldType)), " ", ""), ",")
		sku, id := r.identifier(fieldSKU), r.identifier(fieldID)
		switch {
		case slices.Contains(types, "grouped"), slices.Contains(types, "external"):
			r.report.note(r.Position, "a grouped or external product, which is not sold itself, was left out", strconv.Quote(r.text(fieldName)))
		case strings.HasPrefix(types[0], "variable"), parents[sku], parents["id:"+id]:
			product := wooProduct{id: cmp.Or(sku, "id-"+id), name: r.text(fieldName), status: r.wooStatus()}
			product.bad, product.counted = r.bad, r.cell(fieldStock) != ""
			products[sku], products["id:"+id] = product, product
		default:
			if sku == "" && id != "" {
				sku = r.madeSKU("id-" + id)
			}
			it := r.item(sku, r.wooValues())
			it.variant = id
			if strings.HasSuffix(types[0], "variation") && !it.fields.Product.Sent {
				it.lacksParent(r.report)
			}
			items = append(items, it)
		}
	}
	for _, it := range items {
		parent := it.fields.Product.Value
		product, found := products[parent]
		switch {
		case parent == "":
			it.productName = it.fields.Name.Value
		case !found:
			if id, byID := strings.CutPrefix(parent, "id:"); byID {
				it.fields.Product.Value = "id-" + id
			}
			it.lacksParent(t.report)
		case product.bad && !it.bad:
			it.bad = true
			t.report.reject(it.Position, "its parent %q has a fault", parent)
		default:
			it.fields.Product.Value, it.productName = product.id, product.name
			if product.status.Value != wire.Active {
				it.fields.Status = leastOnSale(it.fields.Status, product.status)
			}
			if product.counted && it.untracked {
				it.sharesStock(it.Position, t.report)
			}
		}
	}
	return items
}

// untypedParents returns what the Parent cells name, in a file where no Type says which rows are variable.
func (t *table) untypedParents() map[string]bool {
	parents := map[string]bool{}
	if t.has(fieldParent) && !t.has(fieldType) {
		for rec := range t.body() {
			parents[(&row{table: t, cells: rec.cells, report: &Report{}}).text(fieldParent)] = true
		}
	}
	delete(parents, "")
	return parents
}

// lacksParent assumes nothing of a parent that is not in the file: it may be private, and may have the count.
func (it *item) lacksParent(report *Report) {
	if it.fields.Status.Value == wire.Active {
		it.fields.Status = wire.Optional[wire.Status]{}
	}
	if it.untracked {
		it.untracked = false
		report.note(it.Position, "a variation whose parent is not in the file may share its stock, so it was not made unlimited", strconv.Quote(it.sku))
	}
}

func (v *values) sharesStock(at Position, report *Report) {
	v.untracked, v.fields.Unlimited = false, wire.Set(false)
	report.note(at, "a variation that shares its parent's stock has no count of its own yet", "")
}

func (r *row) wooValues() values {
	v := values{stock: r.stock()}
	v.fields = wire.SKUFields{Name: r.optionalText(fieldName), Status: r.wooStatus(), Price: r.price(fieldRegularPrice)}
	if sale := r.price(fieldSalePrice); sale.Sent && r.saleIsOn() {
		v.fields.Price = sale
		r.report.note(r.Position, "the sale price was taken, and stays until you change it", "")
	}
	// WooCommerce does not sell what has no price, so such a row must not put a paused SKU on sale at its old one.
	if r.has(fieldRegularPrice) && !v.fields.Price.Sent && v.fields.Status.Value == wire.Active {
		v.fields.Status = wire.Optional[wire.Status]{}
	}
	if parent := r.identifier(fieldParent); parent != "" {
		v.fields.Product = wire.Set(parent)
	}
	r.wooStock(&v)
	return v
}

func (r *row) wooStock(v *values) {
	inStock, onBackorder := wire.Set(true), word(r.cell(fieldInStock)) == "backorder"
	if !onBackorder {
		inStock = r.flag(fieldInStock)
	}
	out := inStock == wire.Set(false)
	switch {
	case v.stock.Sent:
		v.fields.Unlimited = wire.Set(false)
		if out && v.stock.Value > 0 { // a site may call its last few units out of stock
			v.fields.Status = wire.Set(wire.Paused)
			r.report.note(r.Position, "a SKU that has a count and is said to be out of stock was paused", "")
		}
	case out:
		v.fields.Unlimited, v.soldOut = wire.Set(false), true
	case r.cell(fieldStock) != "":
		v.sharesStock(r.Position, r.report)
	default: // WooCommerce sells without counting where it has no count
		v.untracked = inStock.Value
	}
	v.backorders = !v.untracked && (onBackorder || r.allowsBackorders())
}

func (r *row) wooStatus() wire.Optional[wire.Status] {
	status := wire.Set(wire.Paused)
	if word(r.cell(fieldPublished)) != "2" { // pending review
		status = r.status(fieldPublished)
	}
	if word(r.cell(fieldVisibility)) == "hidden" && (!status.Sent || status.Value == wire.Active) {
		r.report.note(r.Position, "a product that is hidden from the catalog was paused", strconv.Quote(r.text(fieldName)))
		return wire.Set(wire.Paused)
	}
	return status
}

// saleIsOn compares days alone, because the dates are in the site's time zone, which the file does not name.
func (r *row) saleIsOn() bool {
	today := time.Now().Format(time.DateOnly)
	started := r.dayIs(fieldSalePriceStart, func(day string) bool { return day <= today })
	return r.dayIs(fieldSalePriceEnd, func(day string) bool { return day >= today }) && started
}

var (
	// dayLayouts has WooCommerce's own, and what spreadsheets make of it.
	dayLayouts = []string{"2006-1-2", "2006/1/2", "2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006"}
	timeOfDay  = regexp.MustCompile(`[T ]\d\d?:\d\d.*`)
)

// dayIs puts a date to a test, which a blank passes. 01/02/2030 is a fault only if its two readings disagree.
func (r *row) dayIs(f field, test func(day string) bool) bool {
	text := timeOfDay.ReplaceAllString(r.text(f), "")
	results := map[bool]bool{}
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, text); err == nil {
			results[test(day.Format(time.DateOnly))] = true
		}
	}
	if text != "" && len(results) != 1 {
		r.fail(f, "must be a date such as 2030-01-31, with the year first")
	}
	return !results[false]
}
