package audit

import (
	"cmp"
	"math"

	"github.com/stockade/stockade/internal/db"
)

var (
	claimedCounts = &book{"coupon.claimed", "coupon {name} counts {stored} claimed, and has {derived} claims"}
	usedCounts    = &book{"coupon.used", "coupon {name} counts {stored} used, and has {derived} used claims"}
	tallies       = &book{"coupon.tally", "coupon {name} counts {stored} claims by {member}, who has {derived}"}
	claimUses     = &book{"claim.order", "{claim} of coupon {name} and member {member} is used by {order} {stored} times by its own row, and {derived} times by the order's"}
)

func (a *auditor) postCoupons() error {
	err := a.scan("coupons", "coupon, quantity, claimed, used", func(row db.Row) {
		coupon, quantity, claimed := row.Text(0), row.Int(1), row.Int(2)
		if quantity >= 0 && claimed > quantity {
			a.fault("coupon.quantity", "coupon %q has %d claimed of %d", coupon, claimed, quantity)
		}
		a.stored(account{book: claimedCounts, name: coupon}, claimed)
		a.stored(account{book: usedCounts, name: coupon}, row.Int(3))
	})
	if err != nil {
		return err
	}
	return a.scan("claim_counts", "coupon, member_id, claims", func(row db.Row) {
		a.stored(account{book: tallies, name: row.Text(0), member: row.Text(1)}, row.Int(2))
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
			a.fault("claim.status", "%s of coupon %q cannot be %q", shown(claimPrefix, id), coupon, status)
		}
		if status == "unused" && row.Int(8) != cmp.Or(row.Int(7), math.MaxInt64) {
			a.fault("claim.usable_until", "%s of coupon %q is looked up under another end than its own", shown(claimPrefix, id), coupon)
		}
		a.derived(account{book: claimedCounts, name: coupon}, 1)
		a.derived(account{book: tallies, name: coupon, member: member}, 1)
	})
}
