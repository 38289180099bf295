package shop

import (
	"math"
	"time"

	"github.com/stockade/stockade/wire"
)

// Limit caps what one member may hold and buy, in the orders placed from Since on.
type Limit struct {
	// PerMember is 0 for no limit.
	PerMember int64
	Since     Time
	// SetAt is when there began to be a limit, which is the default of Since.
	SetAt Time
}

// LimitEdits has the ids of the last commands that changed a limit in two ways.
type LimitEdits struct {
	// CountingFrom set the limit or moved its start, which put every PurchaseCount out of date.
	CountingFrom ID
	// TightenedAt may have left members over the limit. The audit judges those who have ordered since.
	TightenedAt ID
}

func (c *check) limit(perMember wire.Optional[int64], since wire.Optional[time.Time]) {
	c.optionalBetween("limit_per_member", perMember, 1, wire.MaxAmount)
	c.time("limit_since", since)
}

// edited starts a limit, by default, when it was first set, so that raising it or repeating a PUT does
// not forget what members have bought.
func (l Limit) edited(e Edit, perMember wire.Optional[int64], since wire.Optional[time.Time], now Time) Limit {
	stood := l.PerMember > 0
	assign(e, &l.PerMember, perMember, 0)
	switch {
	case l.PerMember == 0 && (stood || e.Replace):
		l = Limit{}
	case l.PerMember > 0 && !stood:
		l.SetAt = now
	}
	assignTime(e, &l.Since, since)
	if l.Since == 0 {
		l.Since = l.SetAt
	}
	return l
}

// after returns the record with one more edit.
func (e LimitEdits) after(old, next Limit, command ID) LimitEdits {
	if next.PerMember == 0 {
		return LimitEdits{}
	}
	if old.PerMember == 0 || next.Since != old.Since {
		e.CountingFrom = command
	}
	if old.PerMember == 0 || next.Since < old.Since || next.PerMember < old.PerMember {
		e.TightenedAt = command
	}
	return e
}

func (s *SKU) limitFor(member string) memberLimit {
	return memberLimit{MemberItem{member, ItemSKU, s.ID}, s.Limit, s.LimitEdits.CountingFrom}
}

func (p *Product) limitFor(member string) memberLimit {
	return memberLimit{MemberItem{member, ItemProduct, p.ID}, p.Limit, p.LimitEdits.CountingFrom}
}

// wantedLimit is one limit that an order comes under, and the units that it wants there.
type wantedLimit struct {
	memberLimit
	firstSKU string
	wanted   int64
}

// anyOrder stands for an order whose id is not known yet. It comes under every limit.
const anyOrder ID = math.MaxInt64

// limitsOn returns the limits of SKUs and products that an order with the id and demands comes under.
func limitsOn(v View, member string, order ID, demands []demand) (limits []wantedLimit) {
	var ofProduct map[string]int
	for _, d := range demands {
		sku := v.SKU(d.sku)
		if sku == nil {
			continue
		}
		if l := sku.limitFor(member); l.PerMember > 0 && order >= l.firstOrder() {
			limits = append(limits, wantedLimit{l, d.sku, d.units})
		}
		if sku.Inherited.Limit.PerMember == 0 {
			continue
		}
		if i, seen := ofProduct[sku.Product]; seen {
			limits[i].wanted += d.units
		} else if product := v.Product(sku.Product); product != nil && order >= product.limitFor(member).firstOrder() {
			if ofProduct == nil {
				ofProduct = map[string]int{}
			}
			ofProduct[product.ID] = len(limits)
			limits = append(limits, wantedLimit{product.limitFor(member), d.sku, d.units})
		}
	}
	return limits
}

// checkLimits refuses an order that would take its member past a limit. A quote may have no member.
func checkLimits(v View, limits []wantedLimit) (refusal *Refusal) {
	for _, l := range limits {
		var count PurchaseCount
		if l.Member != "" {
			count, _ = l.count(v)
		}
		if count.Units+l.wanted <= l.PerMember {
			continue
		}
		problem := wire.SKUProblem{SKU: l.firstSKU, Wanted: l.wanted, Limit: new(l.PerMember), Bought: new(count.Units)}
		if l.Kind == ItemProduct {
			problem.Product = l.Item
		}
		if refusal == nil {
			refusal = wire.Problemf(wire.PurchaseLimit, "%q is limited to %d a member. This member has %d and wants %d more.",
				l.Item, l.PerMember, count.Units, l.wanted)
			refusal.Limit, refusal.Wanted = problem.Limit, new(l.wanted)
		}
		refusal.SKUs = append(refusal.SKUs, problem)
	}
	return refusal
}
