package query

import (
	"context"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var skus = source[shop.SKU, wire.SKU]{"SKU", store.SKUs.Select, store.SKUs.Columns, (*shop.SKU).Resource}

// SKU returns one SKU.
func (r *Reader) SKU(ctx context.Context, id string) (wire.SKU, error) {
	id, err := shop.Identifier("sku", id)
	if err != nil {
		return wire.SKU{}, err
	}
	sku, err := skus.get(ctx, r, "sku", id, id)
	if err != nil {
		return sku, err
	}
	one := []wire.SKU{sku}
	err = r.FillBundles(ctx, one)
	return one[0], err
}

// SKUFilter narrows a list of SKUs.
type SKUFilter struct {
	SKUs    []string
	Product string
	// Search is words that the id or the name must contain, in any letter case.
	Search string
	// MaxAvailable, if set, lists only SKUs with stock of their own that have no more than that available.
	MaxAvailable *int64
}

// SKUs lists SKUs by id.
func (r *Reader) SKUs(ctx context.Context, by SKUFilter, p Paging) (wire.Page[wire.SKU], error) {
	var in input
	var f filter
	if len(by.SKUs) > wire.MaxLines {
		return wire.Page[wire.SKU]{}, wire.Invalidf("sku", "is over the limit of %d values", wire.MaxLines)
	}
	if len(by.SKUs) > 0 {
		ids := make([]string, len(by.SKUs))
		for i, id := range by.SKUs {
			ids[i] = in.identifier("sku", id)
		}
		f.among("sku", ids)
	}
	f.equal("product", in.optionalIdentifier("product", by.Product))
	f.containing(in.text("q", by.Search))
	if by.MaxAvailable != nil {
		f.add("available <= ? and unlimited = 0 and coalesce(components, '') = ''", *by.MaxAvailable)
	}
	if in.err != nil {
		return wire.Page[wire.SKU]{}, in.err
	}
	page, err := skus.byKey(ctx, r, &f, p, "sku", func(s *shop.SKU) string { return s.ID })
	if err != nil {
		return page, err
	}
	return page, r.FillBundles(ctx, page.Items)
}

// Movements lists the changes to a SKU's counters, newest first.
func (r *Reader) Movements(ctx context.Context, id string, period Period, p Paging) (wire.Page[wire.Movement], error) {
	sku, err := r.SKU(ctx, id)
	if err != nil {
		return wire.Page[wire.Movement]{}, err
	}
	return movements.list(ctx, r, sku.SKU, p, period)
}
