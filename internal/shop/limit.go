package shop

import (
	"time"

	"github.com/stockade/stockade/wire"
)

// Limit caps what one member may hold and buy. It is counted from the member's orders, so there is
// no counter to drift, and it can reach back to before it was set.
type Limit struct {
	// PerMember is 0 for no limit.
	PerMember int64
	Since     Time
	// SetAt is when orders began to be marked Limited. Only a limit that reaches back further
	// has to look at orders without the mark.
	SetAt Time
}

func (l Limit) applies(placed Time) bool { return l.PerMember > 0 && placed >= l.Since }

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

func needLimits(v View, member string, sku *SKU) {
	if member == "" {
		return
	}
	if sku.Limit.PerMember > 0 {
		v.Purchases(member, sku.Limit)
	}
	if sku.Inherited.Limit.PerMember > 0 {
		v.Product(sku.Product)
		v.Purchases(member, sku.Inherited.Limit)
	}
}

// scope is what a limit is on: a SKU or a product.
type scope struct{ sku, product string }

// allowance is one limit that an order comes under.
type allowance struct {
	scope
	limit          Limit
	firstSKU       string
	wanted, bought int64
}

// checkLimits refuses an order that would take its member past a SKU's or a product's limit.
func checkLimits(v View, order *Order, demands []demand) *Refusal {
	var allowances []*allowance
	var byScope map[scope]*allowance
	add := func(on scope, limit Limit, d demand) {
		if !limit.applies(order.ID.Time()) {
			return
		}
		if byScope == nil {
			byScope = map[scope]*allowance{}
		}
		if byScope[on] == nil {
			byScope[on] = &allowance{scope: on, limit: limit, firstSKU: d.sku}
			allowances = append(allowances, byScope[on])
		}
		byScope[on].wanted += d.units
	}
	for _, d := range demands {
		if sku := v.SKU(d.sku); sku != nil {
			add(scope{sku: sku.ID}, sku.Limit, d)
			add(scope{product: sku.Product}, sku.Inherited.Limit, d)
		}
	}
	if allowances == nil {
		return nil
	}
	if order.Member != "" {
		countBought(v, order.Member, allowances, byScope)
	}
	return overLimit(allowances)
}

func countBought(v View, member string, allowances []*allowance, byScope map[scope]*allowance) {
	limits := make([]Limit, len(allowances))
	for i, a := range allowances {
		limits[i] = a.limit
	}
	for _, earlier := range v.Purchases(member, limits...) {
		for i := range earlier.Lines {
			line := &earlier.Lines[i]
			for _, on := range [...]scope{{sku: line.SKU}, {product: line.Product}} {
				if a := byScope[on]; a != nil && a.limit.applies(earlier.ID.Time()) {
					a.bought += earlier.unitsKept(line)
				}
			}
		}
	}
}

func overLimit(allowances []*allowance) *Refusal {
	var refusal *Refusal
	for _, a := range allowances {
		if a.bought+a.wanted <= a.limit.PerMember {
			continue
		}
		if refusal == nil {
			refusal = wire.Problemf(wire.PurchaseLimit, "%q is limited to %d a member. This member has %d and wants %d more.",
				a.sku+a.product, a.limit.PerMember, a.bought, a.wanted)
			refusal.Limit, refusal.Wanted = &a.limit.PerMember, &a.wanted
		}
		refusal.SKUs = append(refusal.SKUs, wire.SKUProblem{
			SKU: a.firstSKU, Product: a.product, Wanted: a.wanted, Limit: &a.limit.PerMember, Bought: &a.bought,
		})
	}
	return refusal
}
