package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"github.com/stockade/stockade/wire"
)

func skuPath(sku string) string    { return "/v1/skus/" + segment(sku) }
func productPath(id string) string { return "/v1/products/" + segment(id) }

func madeSKU(v wire.VoidResult) *wire.SKU { return v.SKU }

// SKU returns a SKU and its counters.
func (c *Client) SKU(ctx context.Context, sku string) (wire.SKU, error) {
	return get[wire.SKU](ctx, c, skuPath(sku))
}

// PutSKU creates a SKU. Replacing one with other values needs IfRevision.
func (c *Client) PutSKU(ctx context.Context, sku string, fields wire.SKUFields, conditions ...Condition) (wire.SKU, error) {
	return put[wire.SKU](ctx, c, skuPath(sku), fields, conditions)
}

// PatchSKU changes the fields that are set.
func (c *Client) PatchSKU(ctx context.Context, sku string, fields wire.SKUFields, conditions ...Condition) (wire.SKU, error) {
	return patch[wire.SKU](ctx, c, skuPath(sku), fields, conditions)
}

// SKUFilter narrows a list of SKUs. The zero filter lists them all.
type SKUFilter struct {
	// SKUs narrows the list only if it has any.
	SKUs []string
	// Product is set with new, as in Product: new(id). An empty one is refused, so that an unset
	// variable cannot list the whole catalog.
	Product *string
	// Search is words that the id or the name must contain.
	Search string
	// MaxAvailable leaves only the SKUs with at most so many available, and no unlimited SKU or bundle.
	MaxAvailable *int64
}

// SKUs lists SKUs by id.
func (c *Client) SKUs(ctx context.Context, f SKUFilter) iter.Seq2[wire.SKU, error] {
	query := withFilters(url.Values{"sku": f.SKUs}, map[string]string{"q": f.Search})
	if f.MaxAvailable != nil {
		query.Set("max_available", strconv.FormatInt(*f.MaxAvailable, 10))
	}
	return list[wire.SKU](ctx, c, "/v1/skus", withGiven(query, map[string]*string{"product": f.Product}))
}

// AdjustStock changes what is available, never below 0. For what is on a shelf, use CountStock.
func (c *Client) AdjustStock(ctx context.Context, key, sku string, adjustment wire.StockAdjustment) (wire.SKU, error) {
	return create(ctx, c, key, skuPath(sku)+"/adjustments", adjustment, madeSKU)
}

// Movements lists the changes to a SKU's counters, newest first.
func (c *Client) Movements(ctx context.Context, sku string, period Period) iter.Seq2[wire.Movement, error] {
	return list[wire.Movement](ctx, c, skuPath(sku)+"/movements", period.query())
}

// Product returns a product.
func (c *Client) Product(ctx context.Context, id string) (wire.Product, error) {
	return get[wire.Product](ctx, c, productPath(id))
}

// PutProduct creates a product. Replacing one with other values needs IfRevision.
func (c *Client) PutProduct(ctx context.Context, id string, fields wire.ProductFields, conditions ...Condition) (wire.Product, error) {
	return put[wire.Product](ctx, c, productPath(id), fields, conditions)
}

// PatchProduct changes the fields that are set.
func (c *Client) PatchProduct(ctx context.Context, id string, fields wire.ProductFields, conditions ...Condition) (wire.Product, error) {
	return patch[wire.Product](ctx, c, productPath(id), fields, conditions)
}

// ProductFilter narrows and sorts a list of products.
type ProductFilter struct {
	// Search is words that the id or the name must contain.
	Search string
	// Sort is "likes" or "sold", most first. The default is by id.
	Sort string
}

// Products lists products.
func (c *Client) Products(ctx context.Context, f ProductFilter) iter.Seq2[wire.Product, error] {
	return list[wire.Product](ctx, c, "/v1/products", withFilters(url.Values{}, map[string]string{"q": f.Search, "sort": f.Sort}))
}

// Like records that a member likes a product. A member counts once.
func (c *Client) Like(ctx context.Context, product, member string) (wire.Likes, error) {
	return c.setLike(ctx, http.MethodPut, product, member)
}

// Unlike takes a like back.
func (c *Client) Unlike(ctx context.Context, product, member string) (wire.Likes, error) {
	return c.setLike(ctx, http.MethodDelete, product, member)
}

func (c *Client) setLike(ctx context.Context, method, product, member string) (wire.Likes, error) {
	return fetch[wire.Likes](ctx, c, &request{method: method, path: productPath(product) + "/likes/" + segment(member), kind: repeatable})
}
