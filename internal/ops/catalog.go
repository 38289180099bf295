package ops

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func skuOf(c *shop.Changes) wire.SKU { return shop.ResultOf[*shop.SKU](c).Resource() }

// EditSKU creates or changes a SKU.
func (s *Service) EditSKU(ctx context.Context, id string, how shop.Edit, fields wire.SKUFields) (Edited[wire.SKU], error) {
	command, err := shop.NewEditSKU(id, how, fields)
	edited, err := edit(ctx, s, command, err, skuOf)
	if err != nil {
		return edited, err
	}
	one := []wire.SKU{edited.Resource}
	err = s.FillBundles(ctx, one)
	return Edited[wire.SKU]{one[0], edited.Created}, err
}

// AdjustStock changes what is available of a SKU.
func (s *Service) AdjustStock(ctx context.Context, call Call, sku string, body wire.StockAdjustment) (Made[wire.SKU], error) {
	command, err := shop.NewAdjustStock(sku, body)
	if err != nil {
		return Made[wire.SKU]{}, err
	}
	request, err := keyed(call, command, "adjust stock", command.SKU, body)
	if err != nil {
		return Made[wire.SKU]{}, err
	}
	return resolve(ctx, s.engine.Do(ctx, request), skuOf, s.SKU)
}

// EditProduct creates or changes a product.
func (s *Service) EditProduct(ctx context.Context, id string, how shop.Edit, fields wire.ProductFields) (Edited[wire.Product], error) {
	command, err := shop.NewEditProduct(id, how, fields)
	edited, err := edit(ctx, s, command, err, func(c *shop.Changes) wire.Product { return shop.ResultOf[*shop.Product](c).Resource() })
	if err == nil {
		edited.Resource, err = s.Described(ctx, edited.Resource)
	}
	return edited, err
}

// SetLike records whether a member likes a product.
func (s *Service) SetLike(product, member string, liked bool) (wire.Likes, error) {
	product, badProduct := shop.Identifier("id", product)
	member, badMember := shop.Identifier("member", member)
	if err := cmp.Or(badProduct, badMember); err != nil {
		return wire.Likes{}, err
	}
	for start := time.Now(); time.Since(start) < db.LockWait; {
		switch likes, err := s.likes.do(store.LikeChange{Like: store.Like{Member: member, Product: product}, Liked: liked}); {
		case likes == store.NoSuchProduct:
			return wire.Likes{}, shop.NotFound("product", product)
		case likes != store.LikesLocked && !errors.Is(err, db.ErrLockTimeout):
			return wire.Likes{Product: product, Member: member, Liked: liked, Likes: likes}, err
		}
	}
	return wire.Likes{}, db.ErrLockTimeout
}
