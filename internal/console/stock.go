package console

import (
	"cmp"

	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// searchedAtOnce bounds one request's part of a search.
const searchedAtOnce = 20_000

type skusView struct {
	wire.Page[wire.SKU]
	// Wanted is how many more matches would fill the page.
	Wanted int
}

func (c *Console) skusPage(v *visit) (err error) {
	var found wire.Page[wire.SKU]
	if words := v.Asked("q"); words != "" {
		found, err = c.Service.SearchSKUs(v.ctx, words, searchedAtOnce, v.paging("cursor"))
	} else {
		found, err = c.Service.SKUs(v.ctx, query.SKUFilter{Product: v.Asked("product")}, v.paging("cursor"))
	}
	if err != nil {
		return err
	}
	return show(v, "skus", "Stock", skusView{found, pageSize - len(found.Items)})
}

type skuView struct {
	SKU       wire.SKU
	Movements wire.Page[wire.Movement]
}

func (c *Console) skuPage(v *visit) (err error) {
	var data skuView
	if data.SKU, err = c.Service.SKU(v.ctx, v.id()); err != nil {
		return err
	}
	if data.Movements, err = c.Service.Movements(v.ctx, v.id(), query.Period{}, v.paging("cursor")); err != nil {
		return err
	}
	return show(v, "sku", cmp.Or(data.SKU.Name, data.SKU.SKU), data)
}

func (c *Console) adjustStock(v *visit) error {
	units, err := v.number("units", "Units")
	if err != nil {
		return err
	}
	if units < 0 || units == 0 && v.Typed("how") != "set" {
		return wire.Invalidf("Units", "must be above 0, or 0 for a count")
	}
	adjustment := wire.StockAdjustment{Reason: v.Typed("reason")}
	switch v.Typed("how") {
	case "add":
		adjustment.Delta = &units
	case "remove":
		adjustment.Delta = new(-units)
	case "set":
		expected, err := v.number("expected", "The count that the page showed")
		if err != nil {
			return err
		}
		adjustment.SetAvailable, adjustment.Expected = &units, &expected
	default:
		return wire.Invalidf("The change", "must be add, remove or set")
	}
	_, err = c.Service.AdjustStock(v.ctx, v.call(), v.id(), adjustment)
	return err
}

func (c *Console) setSKUStatus(status wire.Status) func(*visit) error {
	return func(v *visit) error {
		_, err := c.Service.EditSKU(v.ctx, v.id(), shop.Edit{}, wire.SKUFields{Status: wire.Set(status)})
		return err
	}
}

// gauge is a SKU's units as shares of a bar that is 100 wide: available, then held, then sold.
type gauge struct{ Available, Unsold float64 }

func gaugeOf(sku wire.SKU) gauge {
	total := float64(max(1, sku.Available+sku.Held+sku.Sold))
	return gauge{100 * float64(sku.Available) / total, 100 * float64(sku.Available+sku.Held) / total}
}

// availability says in a word or two how a SKU stands.
func availability(sku wire.SKU) string {
	switch {
	case sku.Status != wire.Active:
		return string(sku.Status)
	case sku.Unlimited:
		return "unlimited"
	case sku.Available > 0:
		return "in stock"
	case sku.Held > 0:
		return "all held"
	case sku.Sold > 0:
		return "sold out"
	}
	return "no stock"
}
