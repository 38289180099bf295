package shop

import "github.com/stockade/stockade/wire"

// Holder is a member in relation to one coupon, which is named by its key.
type Holder struct{ Coupon, Member string }

// Tally counts a holder's claims, so that a member with many is checked as fast as one with none.
type Tally struct {
	Holder
	Claims int64
	Versioned
}

// Claim is a member's right to use a coupon once.
type Claim struct {
	ID ID
	Holder
	Code string
	Offer
	Status wire.ClaimStatus
	// Order is the order that uses the claim. If the claim is OnOrder, that order made it.
	Order   ID
	OnOrder bool
	Versioned
}

// Resource returns the claim as users see it.
func (c *Claim) Resource() wire.Claim {
	return wire.Claim{
		ID: KindClaim.Format(c.ID), Coupon: c.Code, Member: c.Member, Status: c.Status,
		Order: KindOrder.Format(c.Order), Offer: c.resource(), CreatedAt: c.ID.Time().UTC(),
	}
}

// ClaimCoupon gives a member a claim, first come, first served.
type ClaimCoupon struct {
	Holder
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
	return &ClaimCoupon{Holder: Holder{Coupon: Fold(code), Member: member}, code: code}, nil
}

// Needs implements Command.
func (c *ClaimCoupon) Needs(v View) {
	v.Coupon(c.Coupon)
	v.Tally(c.Holder)
}

// Decide implements Command.
func (c *ClaimCoupon) Decide(v View, at Env) (*Changes, *Refusal) {
	coupon := v.Coupon(c.Coupon)
	if coupon == nil {
		return nil, NotFound("coupon", c.code)
	}
	claim, refusal := newClaim(v, coupon, c.Member, at)
	if refusal != nil {
		return nil, refusal
	}
	changes := &Changes{Made: Ref{KindClaim, KindClaim.Format(claim.ID)}, Claim: changed(claim)}
	changes.count(v, 1, 0)
	return changes, nil
}

// newClaim returns the claim that the member could be given now, with no version yet.
func newClaim(v View, coupon *Coupon, member string, at Env) (*Claim, *Refusal) {
	holder := Holder{Coupon: coupon.Key, Member: member}
	switch {
	case coupon.Status != wire.Active:
		return nil, coupon.refuseStatus()
	case !coupon.validAt(at.Now):
		return nil, coupon.refuseTime(coupon.Offer, at.Now)
	case coupon.ClaimEndsAt.passed(at.Now):
		return nil, coupon.refuse(wire.CouponNotValid, "could be claimed until %s", coupon.ClaimEndsAt)
	}
	if member != "" {
		if tally := v.Tally(holder); tally != nil && tally.Claims >= coupon.LimitPerMember {
			refusal := coupon.refuse(wire.CouponLimit, "is limited to %d a member, and %q has had %d", coupon.LimitPerMember, member, tally.Claims)
			refusal.Limit = &coupon.LimitPerMember
			return nil, refusal
		}
	}
	if coupon.Claimed == coupon.Quantity {
		return nil, coupon.refuse(wire.CouponSoldOut, "is gone: all %d are claimed", coupon.Quantity)
	}
	return &Claim{ID: at.ID, Holder: holder, Code: coupon.Code, Offer: coupon.Offer, Status: wire.ClaimUnused}, nil
}

func (c *Coupon) refuseStatus() *Refusal { return c.refuse(wire.CouponNotValid, "is %s", c.Status) }

func (c *Coupon) refuseTime(offer Offer, now Time) *Refusal {
	if offer.StartsAt.ahead(now) {
		return c.refuse(wire.CouponNotValid, "starts at %s", offer.StartsAt)
	}
	return c.refuse(wire.CouponNotValid, "ended at %s", offer.EndsAt)
}

// count moves the counters that stand over the changed claim.
func (c *Changes) count(v View, claimed, used int64) {
	c.Coupon = changed(v.Coupon(c.Claim.Coupon))
	c.Coupon.Claimed += claimed
	c.Coupon.Used += used
	if claimed != 0 {
		c.Tally = changed(v.Tally(c.Claim.Holder))
		c.Tally.Holder = c.Claim.Holder
		c.Tally.Claims += claimed
	}
	if claimed > 0 {
		c.emit(wire.EventCouponClaimed, new(c.Claim.Resource()))
	}
}
