package audit

import (
	"cmp"
	"math"

	"github.com/stockade/stockade/internal/db"
)

var (
	claimedCounts = counterBook("coupon.claimed", ofCoupon, "claimed", "counts {stored} claimed, and its claims come to {derived}")
	usedCounts    = counterBook("coupon.used", ofCoupon, "used", "counts {stored} used, and its used claims come to {derived}")
	claimCounts   = counterBook("coupon.claim_count", ofClaimCount, "claims", "counts {stored} claimed by member {member}, whose claims come to {derived}")
	claimUses     = &book{kind: "claim.order", of: ofCoupon, text: "only {only in} says that {order} uses claim {claim}, of coupon {name} and member {member}"}
)

func (a *auditor) postCoupons() error {
	err := a.scan("coupons", "coupon, quantity, claimed, used", func(row db.Row) {
		coupon, quantity, claimed := row.Text(0), row.Int(1), row.Int(2)
		if quantity >= 0 && claimed > quantity {
			a.fault(subject{}, "coupon.quantity", "coupon %q counts %d claimed, and its quantity is %d", coupon, claimed, quantity)
		}
		a.stored(account{book: claimedCounts, name: coupon}, claimed)
		a.stored(account{book: usedCounts, name: coupon}, row.Int(3))
	})
	if err != nil {
		return err
	}
	return a.scan("claim_counts", "coupon, member_id, claims", func(row db.Row) {
		a.stored(account{book: claimCounts, name: row.Text(0), member: row.Text(1)}, row.Int(2))
	})
}

func (a *auditor) postClaims() error {
	return a.scan("claims", "id, coupon, member_id, code, status, order_id, on_order, ends_at, usable_until", func(row db.Row) {
		id, coupon, member, status, madeByOrder := row.Int(0), row.Text(1), row.Text(2), row.Text(4), row.Int(6) == 1
		switch {
		case status == "withdrawn" && madeByOrder:
			return
		case status == "used":
			a.derived(account{book: usedCounts, name: coupon}, 1)
			a.stored(account{book: claimUses, name: row.Text(3), member: member, order: row.Int(5), n: id}, 1)
		case status != "unused" || madeByOrder:
			a.explainingFault(ofCoupon.named(coupon), "claim.status", "claim %s of coupon %q and member %q has the status %q, which does not fit how it was made",
				shown(claimPrefix, id), coupon, member, status)
		}
		if end := cmp.Or(row.Int(7), math.MaxInt64); status == "unused" && row.Int(8) != end {
			a.fault(subject{}, "claim.usable_until", "orders may overlook claim %s of coupon %q and member %q: its usable_until is %d, and should be %d",
				shown(claimPrefix, id), coupon, member, row.Int(8), end)
		}
		a.derived(account{book: claimedCounts, name: coupon}, 1)
		a.derived(account{book: claimCounts, name: coupon, member: member}, 1)
	})
}
