package shop

import (
	"cmp"

	"github.com/stockade/stockade/wire"
)

// NoQuantityLimit is the quantity of a coupon that never sells out.
const NoQuantityLimit = -1

// Coupon is a discount that members claim.
type Coupon struct {
	// Key is the folded code; Code is spelled as it was first given.
	Key, Code string
	CouponTerms
	// LimitTightenedAt is the id of the last edit that lowered LimitPerMember. The audit judges those who have claimed since.
	LimitTightenedAt ID
	Claimed          int64
	Used             int64
	Revision         int64
	Versioned
}

// RowKey implements Changeable.
func (c *Coupon) RowKey() string { return c.Key }

// SaveTo implements Row.
func (c *Coupon) SaveTo(to Writer) { to.PutCoupon(c) }

// CouponTerms is what an edit sets.
type CouponTerms struct {
	Offer
	Quantity       int64
	LimitPerMember int64
	ClaimEndsAt    Time
	ClaimOnOrder   bool
	Status         wire.Status
}

// Offer is what a coupon gives, and when. Zero is not set.
type Offer struct {
	AmountOff   int64
	PercentOff  int64
	MaxDiscount int64
	MinSubtotal int64
	StartsAt    Time
	EndsAt      Time
}

func (o Offer) validAt(now Time) bool { return !o.StartsAt.ahead(now) && !o.EndsAt.passed(now) }

// discountOn returns what the offer takes off the sum of the discountable lines.
func (o Offer) discountOn(discountable int64) int64 {
	discount := o.AmountOff + discountable*o.PercentOff/100
	if o.MaxDiscount > 0 {
		discount = min(discount, o.MaxDiscount)
	}
	return min(discount, discountable)
}

func (o Offer) resource() wire.Offer {
	return wire.Offer{
		AmountOff: unlessZero(o.AmountOff), PercentOff: unlessZero(o.PercentOff),
		MaxDiscount: unlessZero(o.MaxDiscount), MinSubtotal: unlessZero(o.MinSubtotal),
		StartsAt: o.StartsAt.optional(), EndsAt: o.EndsAt.optional(),
	}
}

// Resource returns the coupon as users see it.
func (c *Coupon) Resource() wire.Coupon {
	coupon := wire.Coupon{
		Code: c.Code, Offer: c.resource(), LimitPerMember: c.LimitPerMember, ClaimEndsAt: c.ClaimEndsAt.optional(),
		ClaimOnOrder: c.ClaimOnOrder, Status: c.Status, Claimed: c.Claimed, Used: c.Used, Revision: c.Revision,
	}
	if c.Quantity != NoQuantityLimit {
		coupon.Quantity = new(c.Quantity)
	}
	return coupon
}

func (c *Coupon) refuse(code wire.Code, format string, args ...any) *Refusal {
	refusal := wire.Problemf(code, "The coupon %q "+format+".", append([]any{c.Code}, args...)...)
	refusal.Coupon = c.Code
	return refusal
}

// EditCoupon creates or changes a coupon. Claims that were already given keep their offer.
type EditCoupon struct {
	code   string
	edit   Edit
	fields wire.CouponFields
}

// NewEditCoupon validates a PUT or PATCH of a coupon.
func NewEditCoupon(code string, edit Edit, fields wire.CouponFields) (*EditCoupon, error) {
	var c check
	code = c.identifier("code", code)
	c.optionalBetween("amount_off", fields.AmountOff, 1, wire.MaxAmount)
	c.optionalBetween("percent_off", fields.PercentOff, 1, 100)
	c.optionalBetween("max_discount", fields.MaxDiscount, 1, wire.MaxAmount)
	c.amount("min_subtotal", fields.MinSubtotal.Value)
	c.amount("quantity", fields.Quantity.Value)
	c.optionalBetween("limit_per_member", fields.LimitPerMember, 1, wire.MaxAmount)
	c.time("starts_at", fields.StartsAt)
	c.time("ends_at", fields.EndsAt)
	c.time("claim_ends_at", fields.ClaimEndsAt)
	c.status(fields.Status)
	switch amount, percent := fields.AmountOff.HasValue(), fields.PercentOff.HasValue(); {
	case amount && percent:
		c.fail("amount_off", "and percent_off exclude each other")
	case amount:
		fields.PercentOff = wire.Null[int64]()
	case percent:
		fields.AmountOff = wire.Null[int64]()
	}
	return &EditCoupon{code: code, edit: edit, fields: fields}, c.err()
}

// Needs implements Command.
func (e *EditCoupon) Needs(v View) { v.Coupon(FindCouponKey(v, Fold(e.code))) }

// Decide implements Command.
func (e *EditCoupon) Decide(v View, env Env) (*Changes, *Refusal) {
	key := FindCouponKey(v, Fold(e.code))
	old := v.Coupon(key)
	coupon := changed(old)
	found := target{kind: "coupon", id: e.code, exists: old != nil, revision: coupon.Revision}
	if refusal := e.edit.find(found); refusal != nil {
		return nil, refusal
	}

	if old == nil {
		// If the key is another spelling's, that coupon was made after it was looked for, and this insert will lose to it.
		coupon.Key, coupon.Code = key, e.code
	}
	assign(e.edit, &coupon.AmountOff, e.fields.AmountOff, 0)
	assign(e.edit, &coupon.PercentOff, e.fields.PercentOff, 0)
	assign(e.edit, &coupon.MaxDiscount, e.fields.MaxDiscount, 0)
	assign(e.edit, &coupon.MinSubtotal, e.fields.MinSubtotal, 0)
	assign(e.edit, &coupon.Quantity, e.fields.Quantity, NoQuantityLimit)
	assign(e.edit, &coupon.LimitPerMember, e.fields.LimitPerMember, 1)
	assign(e.edit, &coupon.ClaimOnOrder, e.fields.ClaimOnOrder, false)
	assign(e.edit, &coupon.Status, e.fields.Status, wire.Active)
	assignTime(e.edit, &coupon.StartsAt, e.fields.StartsAt)
	assignTime(e.edit, &coupon.EndsAt, e.fields.EndsAt)
	assignTime(e.edit, &coupon.ClaimEndsAt, e.fields.ClaimEndsAt)

	same := old != nil && coupon.CouponTerms == old.CouponTerms
	if refusal := cmp.Or(coupon.checkTerms(), e.edit.admit(found, same)); refusal != nil {
		return nil, refusal
	}
	if same {
		return &Changes{Result: old}, nil
	}
	coupon.Revision++
	if old != nil && coupon.LimitPerMember < old.LimitPerMember {
		coupon.LimitTightenedAt = env.ID
	}
	changes := &Changes{Result: coupon, Created: old == nil}
	put(changes, coupon.Key, coupon)
	if old == nil {
		changes.addAlias(v, coupon)
	}
	changes.emit(wire.EventCouponUpdated, new(coupon.Resource()))
	return changes, nil
}

func (c *Coupon) checkTerms() *Refusal {
	switch {
	case c.AmountOff == 0 && c.PercentOff == 0:
		return wire.Invalidf("amount_off", "or percent_off is required")
	case c.Quantity != NoQuantityLimit && c.Quantity < c.Claimed:
		return wire.Invalidf("quantity", "must be at least the %d already claimed", c.Claimed)
	}
	return cmp.Or(inOrder("starts_at", c.StartsAt, "ends_at", c.EndsAt), inOrder("starts_at", c.StartsAt, "claim_ends_at", c.ClaimEndsAt))
}
