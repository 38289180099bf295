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
	return skus.get(ctx, r, "sku", id, id)
}

// SKUFilter narrows a list of SKUs.
type SKUFilter struct {
	SKUs    []string
	Product string
	// Search is words that the id or the name must contain, in any letter case.
	Search string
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
	if in.err != nil {
		return wire.Page[wire.SKU]{}, in.err
	}
	return skus.byKey(ctx, r, &f, p, "sku", func(s *shop.SKU) string { return s.ID })
}

// Movements lists the changes to a SKU's counters, newest first.
func (r *Reader) Movements(ctx context.Context, id string, period Period, p Paging) (wire.Page[wire.Movement], error) {
	sku, err := r.SKU(ctx, id)
	if err != nil {
		return wire.Page[wire.Movement]{}, err
	}
	return movements.list(ctx, r, sku.SKU, p, period)
}
