package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/internal/shop"
)

// field is what a column means. Its value is the name that --column takes.
type field string

// The fields of every layout.
const (
	fieldSKU            field = "sku"
	fieldName           field = "name"
	fieldProduct        field = "product"
	fieldPrice          field = "price"
	fieldPriceMinor     field = "price_minor"
	fieldCurrency       field = "currency"
	fieldStock          field = "stock"
	fieldStatus         field = "status"
	fieldPublished      field = "published"
	fieldUnlimited      field = "unlimited"
	fieldDiscountable   field = "discountable"
	fieldSaleStartsAt   field = "sale_starts_at"
	fieldSaleEndsAt     field = "sale_ends_at"
	fieldLimitPerMember field = "limit_per_member"
	fieldLimitSince     field = "limit_since"
	fieldBackorderLimit field = "backorder_limit"
	fieldComponents     field = "components"
	fieldShelves        field = "stock_by_location"
	fieldStockSeen      field = "stock_seen"
	fieldExported       field = "exported_as"

	fieldHandle     field = "handle"
	fieldOption1    field = "option1"
	fieldOption2    field = "option2"
	fieldOption3    field = "option3"
	fieldTracker    field = "tracker"
	fieldLocation   field = "location"
	fieldBackorders field = "backorders"

	fieldID             field = "id"
	fieldType           field = "type"
	fieldParent         field = "parent"
	fieldVisibility     field = "visibility"
	fieldInStock        field = "in_stock"
	fieldRegularPrice   field = "regular_price"
	fieldSalePrice      field = "sale_price"
	fieldSalePriceStart field = "sale_price_starts"
	fieldSalePriceEnd   field = "sale_price_ends"

	fieldOnHand      field = "on_hand"
	fieldUnshipped   field = "unshipped"
	fieldAsOf        field = "as_of"
	fieldNewOnHand   field = "new_on_hand"
	fieldCommitted   field = "committed"
	fieldUnavailable field = "unavailable"

	fieldMember field = "member"
	fieldPoints field = "points"
)

// layout is one kind of file. Columns vary by shop and year, so they are matched by name and the rest are ignored.
type layout struct {
	name string
	// headers lists the names that each field goes by.
	headers map[field][]string
	// lesserHeaders lists vaguer names, which count only in a file that has none of those.
	lesserHeaders map[field][]string
	// fits reports whether a file with this header has this layout.
	fits func(*header) bool
}

func (l *layout) knows(f field) bool {
	_, known := l.headers[f]
	return known
}

// meanings maps simplified headers to fields. A field that the user has mapped goes by that name alone, or by none if it is blank.
func (l *layout) meanings(opts Options) map[string]field {
	meanings := map[string]field{}
	for f, names := range l.headers {
		if _, mapped := opts.Columns[string(f)]; mapped {
			continue
		}
		for _, name := range names {
			meanings[simplify(name)] = f
			if f == fieldPrice {
				meanings[simplify(name+opts.Currency.Code)] = f // Price (EUR)
			}
		}
	}
	for name, column := range opts.Columns {
		if l.knows(field(name)) && column != "" {
			meanings[simplify(column)] = field(name)
		}
	}
	return meanings
}

// simplify drops what people vary in a name: letter case, spaces and punctuation.
func simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, shop.Fold(norm.NFKC.String(name)))
}

func fieldNames(layouts []*layout) string {
	var names []string
	for _, l := range layouts {
		for f := range l.headers {
			names = append(names, string(f))
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
