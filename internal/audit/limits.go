package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/db"
)

// idTimeShift takes an id to its creation time.
const idTimeShift = 11

// membersAtOnce is how many members' purchases are in memory together.
const membersAtOnce = 200

// item is a SKU or a product.
type item struct{ kind, id string }

// limit has ids for times: firstOrder is the first that counts.
type limit struct{ perMember, firstOrder, countingFrom, tightenedAt int64 }

type memberItem struct {
	member string
	item
}

// purchases is what one member has under one limit.
type purchases struct {
	// stored is the member's count, which is for the orders from countedFrom on. counted is what those come to.
	stored, countedFrom, counted int64
	// all is every order that counts, and lastOrder the newest of them.
	all, lastOrder int64
}

// checkLimits judges a member who has ordered since a limit was last tightened. That order had to fit
// with all before it. Anybody else may rightly be over a limit that was lowered or backdated.
func (a *auditor) checkLimits() error {
	limits := map[item]limit{}
	collect := func(kind, table, key string) func() error {
		return func() error {
			return a.each("select "+key+", limit_per_member, limit_since, limit_counting_from, limit_tightened_at from "+table+
				" where limit_per_member > 0", func(row db.Row) {
				const lastTime = 1<<(63-idTimeShift) - 1
				l := limit{row.Int(1), min(max(row.Int(2), 0), lastTime) << idTimeShift, row.Int(3), row.Int(4)}
				if l.firstOrder>>idTimeShift == l.countingFrom>>idTimeShift { // orders before the edit, in its own transaction
					l.firstOrder = l.countingFrom
				}
				limits[item{kind, row.Text(0)}] = l
			})
		}
	}
	return steps(collect("sku", "skus", "sku"), collect("product", "products", "id"), func() error { return a.checkBuyers(limits) }, a.checkClaimLimits)
}

// checkBuyers goes through the members who have a count, or should have one.
func (a *auditor) checkBuyers(limits map[item]limit) error {
	for after := ""; len(limits) > 0; {
		var members []any
		err := a.each(`select member_id from (select distinct member_id from orders where limited = 1 and member_id > ? order by member_id limit ?) buyers
			union select member_id from (select distinct member_id from purchase_counts where member_id > ? order by member_id limit ?) counted
			order by member_id limit ?`, func(row db.Row) {
			after = row.Text(0)
			members = append(members, after)
		}, after, membersAtOnce, after, membersAtOnce, membersAtOnce)
		if err != nil || members == nil {
			return err
		}
		found, err := a.readPurchases(limits, members)
		if err != nil {
			return err
		}
		a.judgePurchases(limits, found)
	}
	return nil
}

func (a *auditor) readPurchases(limits map[item]limit, members []any) (map[memberItem]*purchases, error) {
	found, among := map[memberItem]*purchases{}, " where member_id in ("+db.Marks(len(members))+")"
	err := a.each("select member_id, kind, item, counting_from, first_order, units from purchase_counts"+among, func(row db.Row) {
		of := memberItem{row.Text(0), item{row.Text(1), row.Text(2)}}
		if l, limited := limits[of.item]; limited && l.countingFrom == row.Int(3) { // any other is out of date, and unused
			found[of] = &purchases{stored: row.Int(5), countedFrom: row.Int(4)}
		}
	}, members...)
	if err != nil {
		return nil, err
	}
	var o order
	return found, a.each("select "+orderColumns+" from orders"+among, func(row db.Row) {
		if !o.read(row) {
			return
		}
		for _, l := range o.lines {
			for _, on := range [...]item{{"sku", l.SKU}, {"product", l.Product}} {
				allowed, limited := limits[on]
				if !limited || o.id < allowed.firstOrder {
					continue
				}
				of := memberItem{o.member, on}
				if found[of] == nil {
					found[of] = &purchases{countedFrom: allowed.countingFrom}
				}
				found[of].add(&o, l)
			}
		}
	}, members...)
}

func (p *purchases) add(o *order, l line) {
	p.lastOrder = max(p.lastOrder, o.id)
	if o.status != "held" && o.confirmedAt == 0 {
		return
	}
	if p.all += l.Quantity - l.Restocked; o.id >= p.countedFrom {
		p.counted += l.Quantity - l.Restocked
	}
}

func (a *auditor) judgePurchases(limits map[item]limit, found map[memberItem]*purchases) {
	for _, of := range slices.SortedFunc(maps.Keys(found), func(a, b memberItem) int {
		return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.kind, b.kind), cmp.Compare(a.id, b.id))
	}) {
		p, allowed := found[of], limits[of.item]
		if p.stored != p.counted {
			a.fault(of.kind+".purchases", "%q is counted as having %d of %q, and their orders come to %d", of.member, p.stored, of.id, p.counted)
		}
		if p.lastOrder >= allowed.tightenedAt && p.all > allowed.perMember {
			a.fault(of.kind+".limit_per_member", "%q is limited to %d a member, and with %s %q has %d",
				of.id, allowed.perMember, shown(orderPrefix, p.lastOrder), of.member, p.all)
		}
	}
}

func (a *auditor) checkClaimLimits() error {
	return a.each(`select n.coupon, c.limit_per_member, n.member_id, n.claims from claim_counts n join coupons c on c.coupon = n.coupon
		where n.claims > c.limit_per_member
			and exists (select 1 from claims where member_id = n.member_id and coupon = n.coupon and id >= c.limit_tightened_at)`, func(row db.Row) {
		a.fault("coupon.limit_per_member", "coupon %q is limited to %d a member, and %q has %d", row.Text(0), row.Int(1), row.Text(2), row.Int(3))
	})
}
