package client

import (
	"context"
	"iter"

	"github.com/stockade/stockade/wire"
)

func couponPath(code string) string { return "/v1/coupons/" + segment(code) }

// Coupon returns a coupon and its counters.
func (c *Client) Coupon(ctx context.Context, code string) (wire.Coupon, error) {
	return get[wire.Coupon](ctx, c, couponPath(code))
}

// PutCoupon creates a coupon. Replacing one with other values needs IfRevision.
func (c *Client) PutCoupon(ctx context.Context, code string, fields wire.CouponFields, conditions ...Condition) (wire.Coupon, error) {
	return put[wire.Coupon](ctx, c, couponPath(code), fields, conditions)
}

// PatchCoupon changes the fields that are set.
func (c *Client) PatchCoupon(ctx context.Context, code string, fields wire.CouponFields, conditions ...Condition) (wire.Coupon, error) {
	return patch[wire.Coupon](ctx, c, couponPath(code), fields, conditions)
}

// Coupons lists coupons by code.
func (c *Client) Coupons(ctx context.Context) iter.Seq2[wire.Coupon, error] {
	return list[wire.Coupon](ctx, c, "/v1/coupons", nil)
}

// ClaimCoupon claims a coupon for a member, first come, first served.
func (c *Client) ClaimCoupon(ctx context.Context, key, code, member string) (wire.Claim, error) {
	return create(ctx, c, key, couponPath(code)+"/claims", wire.ClaimRequest{Member: member}, func(v wire.VoidResult) *wire.Claim { return v.Claim })
}
