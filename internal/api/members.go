package api

import (
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

func memberRoutes(s *ops.Service) []route {
	profiles := editable[wire.MemberFields, wire.Member]{
		path: "/v1/members/{id}", key: "id", name: "Member", noun: "a member's profile",
		read: s.Member, write: s.EditMember, revision: func(m *wire.Member) int64 { return m.Revision },
	}
	return tagged("Members", append(profiles.routes(),
		create("/v1/members/{id}/points", "adjustPoints", "Credit or debit points, never below 0", auth.Admin,
			func(c *call, by ops.Call, body wire.PointsAdjustment) (ops.Made[wire.Points], error) {
				return s.AdjustPoints(c.ctx, by, c.path("id"), body)
			}),
		get("/v1/members/{id}/points", "getPoints", "Get a member's points",
			func(c *call) (wire.Points, error) { return s.Points(c.ctx, c.path("id")) }),
		history("/v1/members/{id}/points/entries", "listPointEntries", "List a member's ledger, newest first",
			func(c *call) (wire.Page[wire.PointEntry], error) {
				return s.PointEntries(c.ctx, c.path("id"), c.period(), c.paging())
			}),
		history("/v1/members/{id}/coupons", "listClaims", "List a member's claims, newest first",
			func(c *call) (wire.Page[wire.Claim], error) {
				return s.Claims(c.ctx, c.path("id"), c.period(), c.paging())
			}),
		list("/v1/members/{id}/likes", "listLikes", "List the products that a member likes, by id",
			func(c *call) (wire.Page[wire.Like], error) { return s.Likes(c.ctx, c.path("id"), c.paging()) }),
	)...)
}

func couponRoutes(s *ops.Service) []route {
	coupons := editable[wire.CouponFields, wire.Coupon]{
		path: "/v1/coupons/{code}", key: "code", name: "Coupon", noun: "a coupon",
		read: s.Coupon, write: s.EditCoupon, revision: func(c *wire.Coupon) int64 { return c.Revision },
	}
	return tagged("Coupons", append(coupons.routes(),
		list("/v1/coupons", "listCoupons", "List coupons, by code",
			func(c *call) (wire.Page[wire.Coupon], error) { return s.Coupons(c.ctx, c.paging()) }),
		create("/v1/coupons/{code}/claims", "claimCoupon", "Claim a coupon, first come, first served", auth.Checkout,
			func(c *call, by ops.Call, body wire.ClaimRequest) (ops.Made[wire.Claim], error) {
				return s.ClaimCoupon(c.ctx, by, c.path("code"), body)
			}),
	)...)
}
