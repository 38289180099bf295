package shop

// CouponAlias leads from a SharedKey to the coupon that has it, and never changes. Since a shared key
// has one alias at most, concurrent edits cannot make a coupon of each spelling.
type CouponAlias struct{ SharedKey, Coupon string }

// SaveTo implements Row.
func (a *CouponAlias) SaveTo(to Writer) { to.AddCouponAlias(a) }

// CouponFinder is the part of a View that FindCouponKey needs.
type CouponFinder interface {
	Coupon(key string) *Coupon
	CouponAlias(sharedKey string) *CouponAlias
}

// FindCouponKey returns the key of the coupon that a folded code names, or the code if there is none.
// A coupon with that very key comes first, because the first release kept KIŞ20 and kış20 apart.
func FindCouponKey(v CouponFinder, folded string) string {
	if v.Coupon(folded) != nil {
		return folded
	}
	shared := SharedKey(folded)
	if shared == "" {
		return folded
	}
	if v.Coupon(shared) != nil {
		return shared
	}
	if alias := v.CouponAlias(shared); alias != nil {
		return alias.Coupon
	}
	return folded
}

// addAlias gives a new coupon its alias, if its code can be spelled in other ways.
func (c *Changes) addAlias(v View, coupon *Coupon) {
	if shared := SharedKey(coupon.Key); shared != "" && v.CouponAlias(shared) == nil {
		c.Rows = append(c.Rows, &CouponAlias{SharedKey: shared, Coupon: coupon.Key})
	}
}
