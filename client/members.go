package client

import (
	"context"
	"iter"

	"github.com/stockade/stockade/wire"
)

func memberPath(id string) string { return "/v1/members/" + segment(id) }

// Member returns a member's profile.
func (c *Client) Member(ctx context.Context, id string) (wire.Member, error) {
	return get[wire.Member](ctx, c, memberPath(id))
}

// PutMember creates a profile. Replacing one with other values needs IfRevision.
func (c *Client) PutMember(ctx context.Context, id string, fields wire.MemberFields, conditions ...Condition) (wire.Member, error) {
	return put[wire.Member](ctx, c, memberPath(id), fields, conditions)
}

// PatchMember changes the fields that are set.
func (c *Client) PatchMember(ctx context.Context, id string, fields wire.MemberFields, conditions ...Condition) (wire.Member, error) {
	return patch[wire.Member](ctx, c, memberPath(id), fields, conditions)
}

// Points returns a member's wallet.
func (c *Client) Points(ctx context.Context, member string) (wire.Points, error) {
	return get[wire.Points](ctx, c, memberPath(member)+"/points")
}

// AdjustPoints credits or debits a member's points, never below 0.
func (c *Client) AdjustPoints(ctx context.Context, key, member string, adjustment wire.PointsAdjustment) (wire.Points, error) {
	return create(ctx, c, key, memberPath(member)+"/points", adjustment, func(v wire.VoidResult) *wire.Points { return v.Points })
}

// PointEntries lists a member's ledger, newest first.
func (c *Client) PointEntries(ctx context.Context, member string, period Period) iter.Seq2[wire.PointEntry, error] {
	return list[wire.PointEntry](ctx, c, memberPath(member)+"/points/entries", period.query())
}

// Claims lists a member's coupon claims, newest first.
func (c *Client) Claims(ctx context.Context, member string, period Period) iter.Seq2[wire.Claim, error] {
	return list[wire.Claim](ctx, c, memberPath(member)+"/coupons", period.query())
}

// Likes lists the products that a member likes, by id.
func (c *Client) Likes(ctx context.Context, member string) iter.Seq2[wire.Like, error] {
	return list[wire.Like](ctx, c, memberPath(member)+"/likes", nil)
}
