package shop

import (
	"cmp"
	"math"
	"slices"

	"github.com/stockade/stockade/wire"
)

func needClaims(v View, holder Holder) {
	v.Coupon(holder.Coupon)
	if holder.Member != "" {
		v.Tally(holder)
		v.UnusedClaims(holder)
	}
}

// chooseClaim returns the claim for a new order. A quote without a member is priced as a new claim would be.
func chooseClaim(v View, coupon *Coupon, member string, at Env) (*Claim, *Refusal) {
	if member == "" {
		return newClaim(v, coupon, member, at)
	}
	return chooseAmong(v, coupon, member, v.UnusedClaims(Holder{Coupon: coupon.Key, Member: member}), at)
}

// chooseClaimAgain returns the claim for an expired order. The order keeps its discount, so it takes
// its own claim if it can, and otherwise none that would give less.
func chooseClaimAgain(v View, order *Order, at Env) (*Claim, *Refusal) {
	coupon := v.Coupon(Fold(order.Coupon))
	if coupon == nil {
		return nil, unknownCoupon(order.Coupon)
	}
	_, discountable := order.discountable(v)
	weaker := func(c *Claim) bool {
		return discountable < c.MinSubtotal || c.discountOn(discountable) < order.Discount
	}

	unused := v.UnusedClaims(order.holder())
	if own := slices.IndexFunc(unused, func(c *Claim) bool { return c.ID == order.Claim && c.validAt(at.Now) }); own >= 0 {
		return chooseAmong(v, coupon, order.Member, unused[own:own+1], at)
	}
	claim, refusal := chooseAmong(v, coupon, order.Member, slices.DeleteFunc(slices.Clone(unused), weaker), at)
	if refusal == nil && weaker(claim) || refusal != nil && refusal.Code == wire.CouponNotHeld && len(unused) > 0 {
		return nil, coupon.refuse(wire.CouponNotValid, "no longer gives the %d off that the order was held with", order.Discount)
	}
	return claim, refusal
}

// chooseAmong returns the valid claim that ends soonest, or else a new one if the coupon is claimed on order.
func chooseAmong(v View, coupon *Coupon, member string, unused []*Claim, at Env) (*Claim, *Refusal) {
	if coupon.Status != wire.Active {
		return nil, coupon.refuseStatus()
	}
	var soonest *Claim
	var lapsed *Refusal
	for _, claim := range unused {
		switch {
		case !claim.validAt(at.Now):
			lapsed = cmp.Or(lapsed, coupon.refuseTime(claim.Offer, at.Now))
		case soonest == nil || claim.endsBefore(soonest):
			soonest = claim
		}
	}
	switch {
	case soonest != nil:
		return soonest, nil
	case !coupon.ClaimOnOrder:
		return nil, cmp.Or(lapsed, coupon.refuse(wire.CouponNotHeld, "needs an unused claim, and %q has none", member))
	}
	claim, refusal := newClaim(v, coupon, member, at)
	if refusal != nil {
		return nil, cmp.Or(lapsed, refusal)
	}
	claim.OnOrder = true
	return claim, nil
}

func (c *Claim) endsBefore(other *Claim) bool {
	return cmp.Or(cmp.Compare(cmp.Or(c.EndsAt, math.MaxInt64), cmp.Or(other.EndsAt, math.MaxInt64)), cmp.Compare(c.ID, other.ID)) < 0
}

func (c *Changes) useClaim(v View, claim *Claim, order *Order) {
	c.Claim = changed(claim)
	c.Claim.Status, c.Claim.Order = wire.ClaimUsed, order.ID
	order.Claim = claim.ID
	if claim.OnOrder {
		c.count(v, 1, 1)
	} else {
		c.count(v, 0, 1)
	}
}

func (c *Changes) returnClaim(v View, order *Order) {
	c.Claim = changed(v.Claim(order.Claim))
	if c.Claim.OnOrder {
		c.Claim.Status = wire.ClaimWithdrawn
		c.count(v, -1, -1)
	} else {
		c.Claim.Status, c.Claim.Order = wire.ClaimUnused, 0
		c.count(v, 0, -1)
	}
}
