package demo

import (
	"context"
	"fmt"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

const (
	currency = "EUR"
	// The drop is the product that sells out.
	dropProduct = "field-jacket"
	dropName    = "Lichen field jacket"
	dropLimit   = 2
	couponCode  = "FIRSTFROST"
	// Every tenth member has points.
	loyalEvery    = 10
	openingPoints = 2_500
)

// article is a SKU of the sample shop. Its stock is a percentage of the drop's units.
type article struct {
	sku, product, name string
	price, share       int64
}

var (
	drop = []article{
		{"jacket-s", dropProduct, dropName + ", S", 149_00, 25},
		{"jacket-m", dropProduct, dropName + ", M", 149_00, 40},
		{"jacket-l", dropProduct, dropName + ", L", 149_00, 35},
	}
	extras = []article{
		{"beanie-moss", "beanie", "Merino beanie, moss", 29_00, 40},
		{"wax-tin", "wax", "Fabric wax, 60 g", 9_50, 30},
	}
	shelf = []article{
		{"beanie-rust", "beanie", "Merino beanie, rust", 29_00, 15},
		{"flask-500", "flask", "Steel flask, 500 ml", 34_00, 10},
		{"socks-trail", "socks", "Trail socks, two pairs", 18_00, 20},
	}
)

func member(number int) string { return fmt.Sprint("m-", 1000+number) }

// stock opens the sample shop through the API.
func (s *sale) stock(ctx context.Context) error {
	_, err := s.api.PutProduct(ctx, dropProduct, wire.ProductFields{Name: wire.Set(dropName), LimitPerMember: wire.Set[int64](dropLimit)})
	if err != nil {
		return err
	}
	for _, articles := range [][]article{drop, extras, shelf} {
		for _, a := range articles {
			if err := a.stock(ctx, s.api, s.Units); err != nil {
				return err
			}
		}
	}
	_, err = s.api.PutCoupon(ctx, couponCode, wire.CouponFields{
		PercentOff: wire.Set[int64](15), MaxDiscount: wire.Set[int64](30_00), Quantity: wire.Set(s.Units / 6), ClaimOnOrder: wire.Set(true),
	})
	return err
}

func (a article) stock(ctx context.Context, api *client.Client, units int64) error {
	_, err := api.PutSKU(ctx, a.sku, wire.SKUFields{Name: wire.Set(a.name), Product: wire.Set(a.product), Price: wire.Set(a.price)})
	if err == nil {
		_, err = api.AdjustStock(ctx, "", a.sku, wire.StockAdjustment{Delta: new(units * a.share / 100), Reason: "Opening delivery"})
	}
	return err
}
