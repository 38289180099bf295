package ops

import (
	"context"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// AdjustPoints credits or debits a member's points.
func (s *Service) AdjustPoints(ctx context.Context, call Call, member string, body wire.PointsAdjustment) (Made[wire.Points], error) {
	command, err := shop.NewAdjustPoints(member, body)
	if err != nil {
		return Made[wire.Points]{}, err
	}
	request, err := keyed(call, command, "adjust points", command.Member, body)
	if err != nil {
		return Made[wire.Points]{}, err
	}
	return resolve(ctx, s.engine.Do(ctx, request), func(c *shop.Changes) wire.Points { return shop.ResultOf[*shop.Wallet](c).Resource() }, s.Points)
}

// EditMember creates or changes a member's profile.
func (s *Service) EditMember(ctx context.Context, member string, how shop.Edit, fields wire.MemberFields) (Edited[wire.Member], error) {
	member, err := shop.Identifier("member", member)
	if err != nil {
		return Edited[wire.Member]{}, err
	}
	old, next, err := store.EditProfile(ctx, s.db, member, func(p shop.Profile) (shop.Profile, error) { return p.Edited(how, fields) })
	return Edited[wire.Member]{Resource: next.Resource(), Created: old.Revision == 0}, err
}

// EditCoupon creates or changes a coupon.
func (s *Service) EditCoupon(ctx context.Context, code string, how shop.Edit, fields wire.CouponFields) (Edited[wire.Coupon], error) {
	command, err := shop.NewEditCoupon(code, how, fields)
	return edit(ctx, s, command, err, func(c *shop.Changes) wire.Coupon { return shop.ResultOf[*shop.Coupon](c).Resource() })
}

func claimOf(c *shop.Changes) wire.Claim { return shop.ResultOf[*shop.Claim](c).Resource() }

func claimRequest(call Call, code string, body wire.ClaimRequest) (engine.Request, error) {
	command, err := shop.NewClaimCoupon(code, body)
	if err != nil {
		return engine.Request{}, err
	}
	return keyed(call, command, "claim coupon", command.Coupon, wire.ClaimRequest{Member: command.Member})
}

// ClaimCoupon gives a member a claim.
func (s *Service) ClaimCoupon(ctx context.Context, call Call, code string, body wire.ClaimRequest) (Made[wire.Claim], error) {
	request, err := claimRequest(call, code, body)
	if err != nil {
		return s.claimed(ctx, engine.Result{Err: err})
	}
	return s.claimed(ctx, s.engine.Do(ctx, request))
}

func (s *Service) claimed(ctx context.Context, result engine.Result) (Made[wire.Claim], error) {
	made, err := resolve(ctx, result, claimOf, s.Claim)
	return observed(s, shop.KindClaim, made, err)
}
