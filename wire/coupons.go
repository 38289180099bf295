package wire

import "time"

// CouponFields is the body of a PUT or PATCH of a coupon. A coupon has AmountOff or PercentOff;
// sending one clears the other.
type CouponFields struct {
	AmountOff      Optional[int64]     `json:"amount_off,omitzero"`
	PercentOff     Optional[int64]     `json:"percent_off,omitzero" doc:"1 to 100. The discount rounds down."`
	MaxDiscount    Optional[int64]     `json:"max_discount,omitzero"`
	MinSubtotal    Optional[int64]     `json:"min_subtotal,omitzero" doc:"Of the discountable lines."`
	Quantity       Optional[int64]     `json:"quantity,omitzero" doc:"How many claims there are. Default: no limit."`
	LimitPerMember Optional[int64]     `json:"limit_per_member,omitzero" doc:"Default: 1."`
	StartsAt       Optional[time.Time] `json:"starts_at,omitzero" doc:"When claims and use open."`
	EndsAt         Optional[time.Time] `json:"ends_at,omitzero"`
	ClaimEndsAt    Optional[time.Time] `json:"claim_ends_at,omitzero"`
	ClaimOnOrder   Optional[bool]      `json:"claim_on_order,omitzero" doc:"An order that names the code makes the claim itself."`
	Status         Optional[Status]    `json:"status,omitzero" enum:"active,paused,archived"`
}

// Offer is what a coupon gives, and when. A claim keeps the offer that it was given under.
type Offer struct {
	AmountOff   *int64     `json:"amount_off"`
	PercentOff  *int64     `json:"percent_off"`
	MaxDiscount *int64     `json:"max_discount"`
	MinSubtotal *int64     `json:"min_subtotal"`
	StartsAt    *time.Time `json:"starts_at"`
	EndsAt      *time.Time `json:"ends_at"`
}

// Coupon is a discount that members claim, with its counters.
type Coupon struct {
	Code string `json:"code"`
	Offer
	Quantity       *int64     `json:"quantity"`
	LimitPerMember int64      `json:"limit_per_member"`
	ClaimEndsAt    *time.Time `json:"claim_ends_at"`
	ClaimOnOrder   bool       `json:"claim_on_order"`
	Status         Status     `json:"status" enum:"active,paused,archived"`
	Claimed        int64      `json:"claimed"`
	Used           int64      `json:"used" doc:"Claims that held and confirmed orders have."`
	Revision       int64      `json:"revision"`
}

// ClaimRequest claims a coupon for a member.
type ClaimRequest struct {
	Member string `json:"member"`
}

// ClaimStatus says where a claim stands.
type ClaimStatus string

// A claim is withdrawn when the order that made it is undone. It then counts toward no limit.
const (
	ClaimUnused    ClaimStatus = "unused"
	ClaimUsed      ClaimStatus = "used"
	ClaimWithdrawn ClaimStatus = "withdrawn"
)

// Claim is a member's right to use a coupon once.
type Claim struct {
	ID     string      `json:"id"`
	Coupon string      `json:"coupon"`
	Member string      `json:"member"`
	Status ClaimStatus `json:"status" enum:"unused,used,withdrawn"`
	Order  string      `json:"order,omitzero" doc:"The order that used it."`
	Offer
	CreatedAt time.Time `json:"created_at"`
}
