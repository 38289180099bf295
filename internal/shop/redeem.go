package shop

import (
	"cmp"

	"github.com/stockade/stockade/wire"
)

// claimsAtOnce is how many of a member's claims are loaded at first, however many they have.
const claimsAtOnce = 16

func anyClaim(*Claim) bool { return true }

// soonestClaim returns the first to end of the member's unused claims that fit.
func soonestClaim(v View, of CouponMember, fits func(*Claim) bool) *Claim {
	for most := claimsAtOnce; ; most *= 8 {
		claims, more := v.UsableClaims(of, most)
		for _, claim := range claims {
			if fits(claim) {
				return claim
			}
		}
		if !more {
			return nil
		}
	}
}

// invalidClaim returns an unused claim that fits and is not valid now, to explain a refusal.
func invalidClaim(v View, of CouponMember, fits func(*Claim) bool, now Time) *Claim {
	if count := v.ClaimCount(of); count == nil || count.Claims == 0 {
		return nil
	}
	if claim := soonestClaim(v, of, func(c *Claim) bool { return fits(c) && !c.validAt(now) }); claim != nil {
		return claim
	}
	if claim := v.EndedClaim(of); claim != nil && fits(claim) {
		return claim
	}
	return nil
}

func needClaims(v View, of CouponMember, fits func(*Claim) bool) {
	v.Coupon(of.Coupon)
	if of.Member == "" {
		return
	}
	if count, claim := v.ClaimCount(of), soonestClaim(v, of, fits); claim == nil && count != nil && count.Claims > 0 {
		v.EndedClaim(of)
	}
}

// chooseClaim returns the claim for a new order. A quote without a member is priced as a new claim would be.
func chooseClaim(v View, coupon *Coupon, member string, env Env) (*Claim, *Refusal) {
	if member == "" {
		return newClaim(v, coupon, member, env)
	}
	return chooseAmong(v, coupon, member, anyClaim, env)
}

// givesAsMuch returns a test for the claims that would give the order its discount, or more.
func (o *Order) givesAsMuch(v View) func(*Claim) bool {
	_, discountable := o.discountable(v)
	return func(c *Claim) bool { return discountable >= c.MinSubtotal && c.discountOn(discountable) >= o.Discount }
}

// chooseClaimAgain returns the claim for an expired order. The order keeps its discount, so it takes
// its own claim if it can, and otherwise none that would give less.
func chooseClaimAgain(v View, order *Order, env Env) (*Claim, *Refusal) {
	of := order.couponMember()
	coupon := v.Coupon(of.Coupon)
	if coupon == nil {
		return nil, unknownCoupon(order.Coupon)
	}
	if own := v.Claim(order.Claim); coupon.Status == wire.Active && own != nil && own.Status == wire.ClaimUnused && own.validAt(env.Now) {
		return own, nil
	}
	fits := order.givesAsMuch(v)
	claim, refusal := chooseAmong(v, coupon, order.Member, fits, env)
	hasWeaker := refusal != nil && refusal.Code == wire.CouponNotHeld &&
		(soonestClaim(v, of, anyClaim) != nil || invalidClaim(v, of, anyClaim, env.Now) != nil)
	if hasWeaker || refusal == nil && !fits(claim) {
		return nil, coupon.refuse(wire.CouponNotValid, "no longer gives the %d off that the order was held with", order.Discount)
	}
	return claim, refusal
}

// chooseAmong returns the valid claim that fits and ends soonest, or else a new one if the coupon is claimed on order.
func chooseAmong(v View, coupon *Coupon, member string, fits func(*Claim) bool, env Env) (*Claim, *Refusal) {
	if coupon.Status != wire.Active {
		return nil, coupon.refuseStatus()
	}
	of := CouponMember{Coupon: coupon.Key, Member: member}
	if claim := soonestClaim(v, of, func(c *Claim) bool { return fits(c) && c.validAt(env.Now) }); claim != nil {
		return claim, nil
	}
	var refusal *Refusal
	if coupon.ClaimOnOrder {
		var claim *Claim
		if claim, refusal = newClaim(v, coupon, member, env); refusal == nil {
			claim.OnOrder = true
			return claim, nil
		}
	}
	if invalid := invalidClaim(v, of, fits, env.Now); invalid != nil {
		return nil, coupon.refuseTime(invalid.Offer, env.Now)
	}
	return nil, cmp.Or(refusal, coupon.refuse(wire.CouponNotHeld, "needs an unused claim, and %q has none", member))
}

func (c *Changes) useClaim(v View, chosen *Claim, order *Order, env Env) {
	claim, claimed := changed(chosen), int64(0)
	if claim.OnOrder {
		claim.ID, claimed = c.nextID(env), 1
	}
	claim.Status, claim.Order, order.Claim = wire.ClaimUsed, order.ID, claim.ID
	put(c, claim.ID, claim)
	c.countClaim(v, claim, claimed, 1)
}

func (c *Changes) returnClaim(v View, order *Order) {
	claim := edit(c, order.Claim, v.Claim(order.Claim))
	if claim.OnOrder {
		claim.Status = wire.ClaimWithdrawn
		c.countClaim(v, claim, -1, -1)
	} else {
		claim.Status, claim.Order = wire.ClaimUnused, 0
		c.countClaim(v, claim, 0, -1)
	}
}
