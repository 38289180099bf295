package shop

import (
	"cmp"
	"math"

	"github.com/stockade/stockade/wire"
)

// CouponMember is a member in relation to one coupon, which is named by its key.
type CouponMember struct{ Coupon, Member string }

// ClaimCount counts a member's claims of a coupon, so that one with many is checked as fast as one with none.
type ClaimCount struct {
	CouponMember
	Claims int64
	Versioned
}

// RowKey implements Changeable.
func (c *ClaimCount) RowKey() CouponMember { return c.CouponMember }

// SaveTo implements Row.
func (c *ClaimCount) SaveTo(to Writer) { to.PutClaimCount(c) }

// Claim is a member's right to use a coupon once.
type Claim struct {
	ID ID
	CouponMember
	Code string
	Offer
	Status wire.ClaimStatus
	// Order is the order that uses the claim. If the claim is OnOrder, that order made it.
	Order   ID
	OnOrder bool
	Versioned
}

// RowKey implements Changeable.
func (c *Claim) RowKey() ID { return c.ID }

// SaveTo implements Row.
func (c *Claim) SaveTo(to Writer) { to.PutClaim(c) }

// UsableUntil puts the claims that never end after all others.
func (c *Claim) UsableUntil() Time { return cmp.Or(c.EndsAt, math.MaxInt64) }

// Resource returns the claim as users see it.
func (c *Claim) Resource() wire.Claim {
	return wire.Claim{
		ID: KindClaim.Format(c.ID), Coupon: c.Code, Member: c.Member, Status: c.Status,
		Order: KindOrder.Format(c.Order), Offer: c.resource(), CreatedAt: c.ID.Time().UTC(),
	}
}

// ClaimCoupon gives a member a claim, first come, first served.
type ClaimCoupon struct {
	CouponMember
	code string
}

// NewClaimCoupon validates a claim.
func NewClaimCoupon(code string, r wire.ClaimRequest) (*ClaimCoupon, error) {
	var c check
	code = c.identifier("code", code)
	member := c.identifier("member", r.Member)
	if c.refusal != nil {
		return nil, c.refusal
	}
	return &ClaimCoupon{CouponMember: CouponMember{Coupon: Fold(code), Member: member}, code: code}, nil
}

// Needs implements Command.
func (c *ClaimCoupon) Needs(v View) {
	key := FindCouponKey(v, c.Coupon)
	v.Coupon(key)
	v.ClaimCount(CouponMember{Coupon: key, Member: c.Member})
}

// Decide implements Command.
func (c *ClaimCoupon) Decide(v View, env Env) (*Changes, *Refusal) {
	coupon := v.Coupon(FindCouponKey(v, c.Coupon))
	if coupon == nil {
		return nil, NotFound("coupon", c.code)
	}
	claim, refusal := newClaim(v, coupon, c.Member, env)
	if refusal != nil {
		return nil, refusal
	}
	claim = changed(claim)
	claim.ID = env.ID
	changes := &Changes{Made: Ref{KindClaim, KindClaim.Format(claim.ID)}, Result: claim}
	put(changes, claim.ID, claim)
	changes.countClaim(v, claim, 1, 0)
	return changes, nil
}

// newClaim returns the claim that the member could be given now, with no id or version yet.
func newClaim(v View, coupon *Coupon, member string, env Env) (*Claim, *Refusal) {
	of := CouponMember{Coupon: coupon.Key, Member: member}
	switch {
	case coupon.Status != wire.Active:
		return nil, coupon.refuseStatus()
	case !coupon.validAt(env.Now):
		return nil, coupon.refuseTime(coupon.Offer, env.Now)
	case coupon.ClaimEndsAt.passed(env.Now):
		return nil, coupon.refuse(wire.CouponNotValid, "could be claimed until %s", coupon.ClaimEndsAt)
	}
	if member != "" {
		if count := v.ClaimCount(of); count != nil && count.Claims >= coupon.LimitPerMember {
			refusal := coupon.refuse(wire.CouponLimit, "is limited to %d a member, and %q has had %d", coupon.LimitPerMember, member, count.Claims)
			refusal.Limit = &coupon.LimitPerMember
			return nil, refusal
		}
	}
	if coupon.Claimed == coupon.Quantity {
		return nil, coupon.refuse(wire.CouponSoldOut, "is gone: all %d are claimed", coupon.Quantity)
	}
	return &Claim{CouponMember: of, Code: coupon.Code, Offer: coupon.Offer, Status: wire.ClaimUnused}, nil
}

func (c *Coupon) refuseStatus() *Refusal { return c.refuse(wire.CouponNotValid, "is %s", c.Status) }

func (c *Coupon) refuseTime(offer Offer, now Time) *Refusal {
	if offer.StartsAt.ahead(now) {
		return c.refuse(wire.CouponNotValid, "starts at %s", offer.StartsAt)
	}
	return c.refuse(wire.CouponNotValid, "ended at %s", offer.EndsAt)
}

// countClaim moves the counters that stand over a claim.
func (c *Changes) countClaim(v View, claim *Claim, claimed, used int64) {
	coupon := edit(c, claim.Coupon, v.Coupon(claim.Coupon))
	coupon.Claimed += claimed
	coupon.Used += used
	if claimed != 0 {
		count := edit(c, claim.CouponMember, v.ClaimCount(claim.CouponMember))
		count.CouponMember = claim.CouponMember
		count.Claims += claimed
	}
	if claimed > 0 {
		c.emit(wire.EventCouponClaimed, new(claim.Resource()))
	}
}
