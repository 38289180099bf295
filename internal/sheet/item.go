package sheet

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// item is what a file says of one SKU.
type item struct {
	Position
	sku string
	// variant is what the source knows the row by apart from its SKU, if anything.
	variant string
	values
	// bad says that the row has been reported.
	bad bool
}

type values struct {
	fields wire.SKUFields
	stock  wire.Optional[int64]
	// shelves is the stock by location, if the file has it.
	shelves     []shop.Shelf
	productName string
	// untracked makes a new SKU unlimited, and leaves an existing one as it is: a blank must not let it oversell.
	untracked bool
	// soldOut says that the source has none left, though it gives no count.
	soldOut bool
	// backorders says that the source sells on when its count runs out.
	backorders bool
	// statusUnknown pauses a new SKU, and leaves an existing one as it is.
	statusUnknown bool
	// seen and exported are what Stockade's own export saw.
	seen          wire.Optional[int64]
	exported      baseline
	shelvesEdited bool
}

// noCount is what files say where they have no count. It changes nothing, and is never 0.
var noCount = []string{"parent", "not stocked", "n/a", "-"}

func (r *row) stock() wire.Optional[int64] { return r.units(fieldStock) }

func (r *row) units(f field) wire.Optional[int64] {
	if slices.Contains(noCount, strings.ToLower(unescapeText(r.cell(f)))) {
		return wire.Optional[int64]{}
	}
	return r.whole(f)
}

func (r *row) item(sku string, v values) *item {
	if sku == "" && !r.bad {
		r.lacks("SKU")
	}
	return &item{Position: r.Position, sku: sku, values: v, bad: r.bad}
}

// eachSKUOnce leaves each SKU once. Rows that repeat a SKU with other values are all bad, as none can be preferred.
func eachSKUOnce(items []*item, report *Report) []*item {
	first, clashing := make(map[string]*item, len(items)), map[string]bool{}
	for _, it := range items {
		earlier, repeated := first[it.sku]
		switch {
		case it.sku == "":
		case !repeated:
			first[it.sku] = it
		case it.bad || earlier.bad || !reflect.DeepEqual(it.values, earlier.values):
			const differs = "the SKU %q is also on %s, with other values"
			report.reject(it.Position, differs, it.sku, earlier.Position)
			if !clashing[it.sku] {
				report.reject(earlier.Position, differs, it.sku, it.Position)
			}
			clashing[it.sku] = true
			report.sharesSKUs = report.sharesSKUs || it.variant != earlier.variant
		default:
			report.note(it.Position, "a row that repeats an earlier one was counted once", strconv.Quote(it.sku))
			it.bad = true
		}
	}
	items = slices.DeleteFunc(items, func(it *item) bool { return it.bad || clashing[it.sku] })
	for _, it := range items {
		if it.stock.Value < 0 {
			report.note(it.Position, "stock below zero was read as 0", strconv.Quote(it.sku)+" had "+strconv.FormatInt(it.stock.Value, 10))
			it.stock.Value = 0
		}
	}
	return items
}
