package console

import (
	"cmp"
	"slices"
	"time"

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
	// AsOf is the time that the count form speaks of.
	AsOf time.Time
	// ReportsShipments says that a count needs no unshipped.
	ReportsShipments bool
}

// HasLocations reports whether the SKU is anywhere but at the default location.
func (s skuView) HasLocations() bool {
	return slices.ContainsFunc(s.SKU.Locations, func(at wire.LocationStock) bool { return at.Location != wire.DefaultLocation })
}

func (c *Console) skuPage(v *visit) (err error) {
	var data skuView
	if data.AsOf, err = c.countTime(v); err != nil {
		return err
	}
	shipments, err := c.Service.Shipments(v.ctx, "", query.Period{}, query.Paging{Limit: 1})
	if err != nil {
		return err
	}
	data.ReportsShipments = len(shipments.Items) > 0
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
	if units <= 0 {
		return wire.Invalidf("Units", "must be above 0")
	}
	switch v.Typed("how") {
	case "add":
	case "remove":
		units = -units
	default:
		return wire.Invalidf("The change", "must be add or remove")
	}
	_, err = c.Service.AdjustStock(v.ctx, v.call(), v.id(), wire.StockAdjustment{Delta: &units, Reason: v.Typed("reason"), Location: v.Typed("location")})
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
	case sku.Short < sku.BackorderLimit:
		return "on backorder"
	case sku.Short > 0:
		return "short"
	case sku.Held > 0:
		return "all held"
	case sku.Sold > 0:
		return "sold out"
	}
	return "no stock"
}
