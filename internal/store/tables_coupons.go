package store

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

var offerColumns = db.Columns[shop.Offer]{
	db.Int("amount_off", func(o *shop.Offer) *int64 { return &o.AmountOff }),
	db.Int("percent_off", func(o *shop.Offer) *int64 { return &o.PercentOff }),
	db.Int("max_discount", func(o *shop.Offer) *int64 { return &o.MaxDiscount }),
	db.Int("min_subtotal", func(o *shop.Offer) *int64 { return &o.MinSubtotal }),
	db.Int("starts_at", func(o *shop.Offer) *shop.Time { return &o.StartsAt }),
	db.Int("ends_at", func(o *shop.Offer) *shop.Time { return &o.EndsAt }),
}

// Coupons describes the coupons table.
var Coupons = lockable(40, "coupons", textKey("coupon", func(c *shop.Coupon) *string { return &c.Key }), layout[string, shop.Coupon]{
	terms: append(
		db.Within("", func(c *shop.Coupon) *shop.Offer { return &c.Offer }, offerColumns),
		db.Text("code", func(c *shop.Coupon) *string { return &c.Code }),
		db.Int("quantity", func(c *shop.Coupon) *int64 { return &c.Quantity }),
		db.Int("limit_per_member", func(c *shop.Coupon) *int64 { return &c.LimitPerMember }),
		db.Int("claim_ends_at", func(c *shop.Coupon) *shop.Time { return &c.ClaimEndsAt }),
		db.Flag("claim_on_order", func(c *shop.Coupon) *bool { return &c.ClaimOnOrder }),
		db.Text("status", func(c *shop.Coupon) *wire.Status { return &c.Status }),
		db.Int("limit_tightened_at", func(c *shop.Coupon) *shop.ID { return &c.LimitTightenedAt }),
		db.Int("revision", func(c *shop.Coupon) *int64 { return &c.Revision }),
	),
	edited: func(old, c *shop.Coupon) bool { return old.Revision != c.Revision },
	counters: []counter[shop.Coupon]{
		{"claimed", func(c *shop.Coupon) *int64 { return &c.Claimed }},
		{"used", func(c *shop.Coupon) *int64 { return &c.Used }},
	},
})

// Coupon implements shop.View.
func (v *View) Coupon(key string) *shop.Coupon { return Coupons.get(v, key) }

// PutCoupon implements shop.Writer.
func (s *Set) PutCoupon(row *shop.Coupon) { Coupons.put(s, row) }

var couponAliases = insertOnly(45, "coupon_aliases", textKey("shared_key", func(a *shop.CouponAlias) *string { return &a.SharedKey }), layout[string, shop.CouponAlias]{
	terms:     db.Columns[shop.CouponAlias]{db.Text("coupon", func(a *shop.CouponAlias) *string { return &a.Coupon })},
	freshKeys: true,
})

// CouponAlias implements shop.View.
func (v *View) CouponAlias(sharedKey string) *shop.CouponAlias {
	return couponAliases.get(v, sharedKey)
}

// AddCouponAlias implements shop.Writer.
func (s *Set) AddCouponAlias(row *shop.CouponAlias) { couponAliases.put(s, row) }

func couponMemberKey[R any](field func(*R) *shop.CouponMember) keyOf[shop.CouponMember, R] {
	return textsKey(field,
		keyPart[shop.CouponMember]{"coupon", func(c *shop.CouponMember) *string { return &c.Coupon }},
		keyPart[shop.CouponMember]{"member_id", func(c *shop.CouponMember) *string { return &c.Member }},
	)
}

var claimOwner = couponMemberKey(func(c *shop.Claim) *shop.CouponMember { return &c.CouponMember })

// Claims describes the claims table.
var Claims = child(100, "claims", idKey(func(c *shop.Claim) *shop.ID { return &c.ID }), layout[shop.ID, shop.Claim]{
	terms: slices.Concat(
		claimOwner.columns,
		db.Within("", func(c *shop.Claim) *shop.Offer { return &c.Offer }, offerColumns),
		db.Columns[shop.Claim]{
			db.Text("code", func(c *shop.Claim) *string { return &c.Code }),
			db.Flag("on_order", func(c *shop.Claim) *bool { return &c.OnOrder }),
		},
	),
	state: db.Columns[shop.Claim]{
		db.Text("status", func(c *shop.Claim) *wire.ClaimStatus { return &c.Status }),
		db.Int("order_id", func(c *shop.Claim) *shop.ID { return &c.Order }),
		db.DerivedInt("usable_until", func(c *shop.Claim) int64 { return int64(c.UsableUntil()) }),
	},
	freshKeys: true,
})

// Claim implements shop.View.
func (v *View) Claim(id shop.ID) *shop.Claim { return Claims.get(v, id) }

// PutClaim implements shop.Writer.
func (s *Set) PutClaim(row *shop.Claim) { Claims.put(s, row) }

func endsSooner(a, b *shop.Claim) int {
	return cmp.Or(cmp.Compare(a.UsableUntil(), b.UsableUntil()), cmp.Compare(a.ID, b.ID))
}

// The clock is in a subquery, so that it is read once and can bound the search of an index.
var (
	usableClaims = newList("usable claims", list[shop.CouponMember, int, shop.ID, shop.Claim]{
		table: Claims, owner: claimOwner,
		filter: "order_id = 0 and usable_until > (select $NOW)", orderBy: "usable_until, id", index: "claims_usable",
		matches: func(c *shop.Claim, _ int) bool { return c.Status == wire.ClaimUnused },
		compare: endsSooner,
		params:  func(most, _ int) ([]int64, int64) { return nil, int64(most) },
	})
	endedClaims = newList("ended claims", list[shop.CouponMember, struct{}, shop.ID, shop.Claim]{
		table: Claims, owner: claimOwner,
		filter: "order_id = 0 and usable_until <= (select $NOW)", orderBy: "usable_until desc, id desc", index: "claims_usable",
		matches: func(*shop.Claim, struct{}) bool { return false }, // one that changed is among the usable
		compare: endsSooner,
		params:  func(struct{}, int) ([]int64, int64) { return nil, 1 },
	})
)

// UsableClaims implements shop.View.
func (v *View) UsableClaims(of shop.CouponMember, most int) ([]*shop.Claim, bool) {
	return usableClaims.get(v, of, most)
}

// EndedClaim implements shop.View.
func (v *View) EndedClaim(of shop.CouponMember) *shop.Claim {
	if claims, _ := endedClaims.get(v, of, struct{}{}); len(claims) > 0 {
		return claims[0]
	}
	return nil
}

var claimCountKey = couponMemberKey(func(c *shop.ClaimCount) *shop.CouponMember { return &c.CouponMember })

var claimCounts = child(110, "claim_counts", claimCountKey, layout[shop.CouponMember, shop.ClaimCount]{
	state: db.Columns[shop.ClaimCount]{db.Int("claims", func(c *shop.ClaimCount) *int64 { return &c.Claims })},
})

// ClaimCount implements shop.View.
func (v *View) ClaimCount(of shop.CouponMember) *shop.ClaimCount { return claimCounts.get(v, of) }

// PutClaimCount implements shop.Writer.
func (s *Set) PutClaimCount(row *shop.ClaimCount) { claimCounts.put(s, row) }
