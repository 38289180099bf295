package audit

import "github.com/stockade/stockade/internal/db"

// idTimeShift takes an id to its creation time.
const idTimeShift = 11

// scope is a SKU or a product.
type scope struct{ kind, id string }

type limit struct{ perMember, since int64 }

// checkLimits judges only limits that were never edited. An edit may lower a limit or move its
// start, after which a member can rightly be over it, and no history of edits is kept.
func (a *auditor) checkLimits() error {
	limits := map[scope]limit{}
	collect := func(kind, query string) func() error {
		return func() error {
			return a.each(query+" where limit_per_member > 0 and revision = 1", func(row db.Row) {
				limits[scope{kind, row.Text(0)}] = limit{row.Int(1), max(row.Int(2), row.Int(3))}
			})
		}
	}
	return steps(
		collect("sku", "select sku, limit_per_member, limit_since, 0 from skus"),
		// A product can sell before it is first described, even within that transaction.
		collect("product", "select id, limit_per_member, limit_since, limit_set_at + 1 from products"),
		func() error { return a.checkPurchases(limits) },
		a.checkClaimLimits,
	)
}

func (a *auditor) checkPurchases(limits map[scope]limit) error {
	if len(limits) == 0 {
		return nil
	}
	var o order
	var member string
	var bought map[scope]int64
	return a.each("select "+orderColumns+" from orders where limited = 1 order by member_id, id", func(row db.Row) {
		if !o.read(row) || o.status != "held" && o.confirmedAt == 0 {
			return
		}
		if bought == nil || o.member != member {
			member, bought = o.member, map[scope]int64{}
		}
		for _, l := range o.lines {
			for _, on := range [...]scope{{"sku", l.SKU}, {"product", l.Product}} {
				allowed, limited := limits[on]
				if !limited || o.id>>idTimeShift < allowed.since {
					continue
				}
				wasWithin := bought[on] <= allowed.perMember
				if bought[on] += l.Quantity - l.Restocked; wasWithin && bought[on] > allowed.perMember {
					a.fault(on.kind+".limit_per_member", "%q is limited to %d a member, and with %s %q has %d",
						on.id, allowed.perMember, shown(orderPrefix, o.id), member, bought[on])
				}
			}
		}
	})
}

func (a *auditor) checkClaimLimits() error {
	return a.each(`select t.coupon, c.limit_per_member, t.member_id, t.claims from claim_counts t join coupons c on c.coupon = t.coupon
		where c.revision = 1 and t.claims > c.limit_per_member`, func(row db.Row) {
		a.fault("coupon.limit_per_member", "coupon %q is limited to %d a member, and %q has %d", row.Text(0), row.Int(1), row.Text(2), row.Int(3))
	})
}
