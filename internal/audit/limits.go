package audit

import (
	"cmp"
	"fmt"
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

// checkPurchases judges a member who has ordered since a limit was last tightened. That order had to fit
// with all before it. Anybody else may rightly be over a limit that was lowered or backdated.
func (a *auditor) checkPurchases() error {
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
	return steps(collect("sku", "skus", "sku"), collect("product", "products", "id"), func() error { return a.checkBuyers(limits) })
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
		if err := a.judgePurchases(limits, found); err != nil {
			return err
		}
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
	doubted := map[string]bool{} // a damaged order has been reported, and would only mislead here
	err = a.each("select "+orderColumns+" from orders"+among, func(row db.Row) {
		if !o.read(row) || a.explainedOrders[o.id] {
			doubted[o.member] = true
			return
		}
		count := func(p part, kept int64) {
			for _, on := range [...]item{{"sku", p.SKU}, {"product", p.Product}} {
				allowed, limited := limits[on]
				if !limited || o.id < allowed.firstOrder {
					continue
				}
				of := memberItem{o.member, on}
				if found[of] == nil {
					found[of] = &purchases{countedFrom: allowed.countingFrom}
				}
				found[of].add(&o, p.Quantity*kept)
			}
		}
		for _, l := range o.lines {
			count(l.own(), l.Quantity-l.Restocked)
			for _, component := range l.Components {
				count(component, l.Quantity-l.Restocked)
			}
		}
	}, members...)
	maps.DeleteFunc(found, func(of memberItem, _ *purchases) bool { return doubted[of.member] })
	return found, err
}

func (p *purchases) add(o *order, kept int64) {
	p.lastOrder = max(p.lastOrder, o.id)
	if o.status != "held" && o.confirmedAt == 0 {
		return
	}
	if p.all += kept; o.id >= p.countedFrom {
		p.counted += kept
	}
}

func (a *auditor) judgePurchases(limits map[item]limit, found map[memberItem]*purchases) error {
	for _, of := range slices.SortedFunc(maps.Keys(found), func(a, b memberItem) int {
		return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.kind, b.kind), cmp.Compare(a.id, b.id))
	}) {
		p, allowed := found[of], limits[of.item]
		count := subject{purchasesOf[of.kind], of.id, of.member}
		if p.stored != p.counted && a.opts.Part.has(count) {
			correction := newCorrection(count)
			correction.Deltas[Counter{Name: "units"}], correction.CountingFrom = p.counted-p.stored, allowed.countingFrom
			remember(a, a.corrections, count, correction)
			detail := fmt.Sprintf("%s counts %d toward the limit of member %q, whose orders come to %d", count, p.stored, of.member, p.counted)
			a.add(Discrepancy{of.kind + ".purchases", detail + offBy(p.stored, p.counted), true})
		}
		if p.lastOrder >= allowed.tightenedAt && p.all > allowed.perMember {
			detail := fmt.Sprintf("%s is limited to %d a member, and member %q has %d since %s", count, allowed.perMember, of.member, p.all, describeOrder(p.lastOrder))
			if err := a.overLimit(count, p.lastOrder, of.kind+".limit_per_member", detail); err != nil {
				return err
			}
		}
	}
	return nil
}

var purchasesOf = map[string]*subjectKind{"sku": ofSKUPurchases, "product": ofProductPurchases}

// checkClaimLimits goes by the members' counts, and leaves one alone that is about to be repaired.
func (a *auditor) checkClaimLimits() error {
	return a.each(`select n.coupon, c.limit_per_member, n.member_id, n.claims from claim_counts n join coupons c on c.coupon = n.coupon
		where n.claims > c.limit_per_member and exists (
			select 1 from claims where member_id = n.member_id and coupon = n.coupon and id >= c.limit_tightened_at and not exists (
				select 1 from repairs r where r.subject = ? and r.name = n.coupon and r.member_id = n.member_id and r.created_at * ? + ? > claims.id))`,
		func(row db.Row) {
			count := subject{ofClaimCount, row.Text(0), row.Text(2)}
			if _, miscounted := a.corrections[count]; !miscounted && a.opts.Part.has(count) {
				detail := fmt.Sprintf("%s is limited to %d a member, and member %q has %d", count, row.Int(1), count.member, row.Int(3))
				a.add(Discrepancy{Kind: "coupon.limit_per_member", Detail: detail})
			}
		}, ofClaimCount.word, 1<<idTimeShift, 1<<idTimeShift)
}
