package ops

import (
	"context"
	"net/http"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// ClaimCoupons makes each claim on its own, first come, first served.
func (s *Service) ClaimCoupons(ctx context.Context, actor string, claims []wire.KeyedClaim) []wire.QueueResult {
	results := make([]wire.QueueResult, len(claims))
	var requests []engine.Request
	var indexes []int
	for i, claim := range claims {
		if request, err := claimRequest(Call{Actor: actor, Key: claim.IdempotencyKey}, claim.Coupon, claim.ClaimRequest); err != nil {
			results[i] = s.claimResult(observed(s, shop.KindClaim, Made[wire.Claim]{}, err))
		} else {
			requests, indexes = append(requests, request), append(indexes, i)
		}
	}
	for i, result := range s.engine.DoAll(ctx, requests) {
		results[indexes[i]] = s.claimResult(s.claimed(ctx, result))
	}
	return results
}

func (s *Service) claimResult(made Made[wire.Claim], err error) wire.QueueResult {
	if err != nil {
		return wire.QueueResult{OrderResult: s.orderResult(Made[wire.Order]{}, err).OrderResult}
	}
	return wire.QueueResult{OrderResult: wire.OrderResult{Status: http.StatusCreated, Replayed: made.Replayed}, Claim: &made.Resource}
}
