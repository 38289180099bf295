package ops

import (
	"context"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// VoidKey returns what an idempotency key made, or makes sure that it never makes anything.
func (s *Service) VoidKey(ctx context.Context, key string) (answer wire.VoidResult, err error) {
	if key, err = shop.IdempotencyKey(key); err != nil {
		return answer, err
	}
	result := s.engine.Do(ctx, engine.Request{Command: shop.VoidKey{}, Key: key, Urgent: true})
	if result.Err != nil {
		return answer, result.Err
	}
	made := shop.Ref{Kind: shop.KindVoid}
	if result.Repeat != nil {
		made = *result.Repeat
	}
	switch made.Kind {
	case shop.KindVoid:
		answer.Voided = true
	case shop.KindOrder:
		answer.Order, err = pointerTo(s.Order(ctx, made.ID))
	case shop.KindRefund:
		answer.Refund, err = pointerTo(s.Refund(ctx, made.ID))
	case shop.KindShipment:
		answer.Shipment, err = pointerTo(s.Shipment(ctx, made.ID))
	case shop.KindClaim:
		answer.Claim, err = pointerTo(s.Claim(ctx, made.ID))
	case shop.KindSKU:
		answer.SKU, err = pointerTo(s.SKU(ctx, made.ID))
	case shop.KindWallet:
		answer.Points, err = pointerTo(s.Points(ctx, made.ID))
	}
	return answer, err
}

func pointerTo[T any](value T, err error) (*T, error) { return &value, err }
