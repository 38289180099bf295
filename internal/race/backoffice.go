package race

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// backOffice puts things on sale and reads the counters afterwards. It has an engine of its own, so that
// its work is neither timed nor counted against the strategy that races.
type backOffice struct{ *ops.Service }

func opening(id string) ops.Call { return ops.Call{Key: "open " + id} }

func (office *backOffice) stock(ctx context.Context, skus []string, each int64) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, sku := range skus {
		group.Go(func() error {
			if _, err := office.EditSKU(ctx, sku, shop.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](price)}); err != nil {
				return err
			}
			_, err := office.AdjustStock(ctx, opening(sku), sku, wire.StockAdjustment{Delta: &each})
			return err
		})
	}
	return group.Wait()
}

func (office *backOffice) available(ctx context.Context, skus []string) (units int64, err error) {
	const perPage = 100
	for some := range slices.Chunk(skus, perPage) {
		page, err := office.SKUs(ctx, query.SKUFilter{SKUs: some}, query.Paging{Limit: perPage})
		if err != nil {
			return 0, err
		}
		for _, sku := range page.Items {
			units += sku.Available
		}
	}
	return units, nil
}
