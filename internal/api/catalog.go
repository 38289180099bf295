package api

import (
	"net/http"
	"slices"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/wire"
)

func catalogRoutes(s *ops.Service) []route {
	skus := editable[wire.SKUFields, wire.SKU]{
		path: "/v1/skus/{sku}", key: "sku", name: "SKU", noun: "a SKU",
		read: s.SKU, write: s.EditSKU, revision: func(sku *wire.SKU) int64 { return sku.Revision },
	}
	products := editable[wire.ProductFields, wire.Product]{
		path: "/v1/products/{id}", key: "id", name: "Product", noun: "a product",
		read: s.Product, write: s.EditProduct, revision: func(p *wire.Product) int64 { return p.Revision },
	}
	setLike := func(liked bool) func(*call, noBody) (wire.Likes, error) {
		return func(c *call, _ noBody) (wire.Likes, error) {
			return s.SetLike(c.path("id"), c.path("member"), liked)
		}
	}
	return tagged("Catalog", slices.Concat(skus.routes(), []route{
		list("/v1/skus", "listSKUs", "List SKUs, by id",
			func(c *call) (wire.Page[wire.SKU], error) {
				by := query.SKUFilter{SKUs: c.query["sku"], Product: c.query.Get("product"), Search: c.query.Get("q")}
				if c.query.Get("max_available") != "" {
					by.MaxAvailable = new(c.integer("max_available"))
				}
				return s.SKUs(c.ctx, by, c.paging())
			},
			param{name: "sku", doc: "Only these SKUs.", kind: repeatedFilter},
			param{name: "product", doc: "Only this product's.", kind: filter}, searchParam,
			param{name: "max_available", doc: "Only those with at most this many available, and not unlimited SKUs or bundles.", kind: integerFilter, high: wire.MaxAmount}),
		create("/v1/skus/{sku}/adjustments", "adjustStock", "Change what is available, never below 0", auth.Admin,
			func(c *call, by ops.Call, body wire.StockAdjustment) (ops.Made[wire.SKU], error) {
				return s.AdjustStock(c.ctx, by, c.path("sku"), body)
			}),
		history("/v1/skus/{sku}/movements", "listMovements", "List the changes to a SKU's counters, newest first",
			func(c *call) (wire.Page[wire.Movement], error) {
				return s.Movements(c.ctx, c.path("sku"), c.period(), c.paging())
			}),
	}, products.routes(), []route{
		list("/v1/products", "listProducts", "List products",
			func(c *call) (wire.Page[wire.Product], error) {
				return s.Products(c.ctx, query.ProductFilter{Search: c.query.Get("q"), Sort: c.query.Get("sort")}, c.paging())
			},
			searchParam, param{name: "sort", doc: "likes or sold, most first. Default: by id."}),
		act(http.MethodPut, "/v1/products/{id}/likes/{member}", "like", "Like a product; a member counts once", auth.Checkout, setLike(true)),
		act(http.MethodDelete, "/v1/products/{id}/likes/{member}", "unlike", "Take a like back", auth.Checkout, setLike(false)),
	})...)
}
