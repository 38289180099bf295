package shop

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stockade/stockade/wire"
)

// goods is what an order's lines ask of the shelves.
type goods struct {
	lines   []Line
	demands []demand
	limits  []wantedLimit
	sources []*Location
	// mayHaveSaga says that a saga holds units of one of the SKUs.
	mayHaveSaga bool
	// problem is why the order cannot be judged further.
	problem *Refusal
}

// find adds the limits and the locations, and so looks at every row that taking the goods needs.
func (g goods) find(v View, member string, order ID, locations []string) goods {
	var unknown *Refusal
	g.sources, unknown = sourcesFor(v, locations)
	g.limits, g.problem = limitsOn(v, member, order, g.demands), cmp.Or(g.problem, unknown)
	return g
}

func (g goods) needCounts(v View) {
	for _, l := range g.limits {
		if l.Member != "" {
			l.count(v)
		}
	}
}

// goods returns the cart's lines with their bundles' components. The lines are shared, and must not be changed.
func (c *cart) goods(v View, order ID) goods {
	g := goods{lines: c.lines, demands: c.demands}
	hasBundle, hasLimit := false, false
	for _, d := range c.demands {
		if sku := v.SKU(d.sku); sku != nil {
			hasBundle, g.mayHaveSaga = hasBundle || sku.isBundle(), g.mayHaveSaga || sku.Reserved > 0
			hasLimit = hasLimit || sku.Limit.PerMember > 0 || sku.Inherited.Limit.PerMember > 0
		}
	}
	if hasBundle {
		g = g.withComponents(v)
	} else if !hasLimit { // which spares most orders a second look at each SKU
		g.sources, g.problem = sourcesFor(v, c.Request.Locations)
		return g
	}
	return g.find(v, c.Request.Member, order, c.Request.Locations)
}

func (g goods) withComponents(v View) goods {
	lines, parts := slices.Clone(g.lines), len(g.lines)
	for i := range lines {
		if lines[i].SKU == "" || v.SKU(lines[i].SKU) == nil {
			continue
		}
		components := v.SKU(lines[i].SKU).Components
		if parts += len(components); parts > wire.MaxOrderParts {
			var c check
			c.failLimit("lines", wire.MaxOrderParts, "are over the limit of %d, with the components of their bundles")
			g.problem = c.refusal
			return g
		}
		for _, one := range components {
			lines[i].Components = append(lines[i].Components, Part{SKU: one.SKU, Quantity: one.Quantity})
		}
	}
	g.lines, g.demands = lines, demandsOf(lines)
	g.problem = checkUnits(g.demands)
	return g
}

// describe records on the lines what the catalog says of their SKUs now.
func (o *Order) describe(v View) {
	for i := range o.Lines {
		line := &o.Lines[i]
		if line.SKU == "" {
			continue
		}
		if sku := v.SKU(line.SKU); sku != nil {
			line.Product, line.Unlimited = sku.Product, sku.Unlimited
		}
		line.Components = slices.Clone(line.Components)
		for j := range line.Components {
			if sku := v.SKU(line.Components[j].SKU); sku != nil {
				line.Components[j].Product, line.Components[j].Unlimited = sku.Product, sku.Unlimited
			}
		}
	}
}

// checkStock applies the rules on whether the order may have its units now, and if so allocates them.
func (r *refusals) checkStock(v View, order *Order, g goods, now Time) {
	var closed, short *Refusal
	allKnown := true
	for _, d := range g.demands {
		sku := v.SKU(d.sku)
		if sku == nil {
			allKnown = false
			continue
		}
		if reason := sku.whyNotForSale(now); reason != "" {
			if closed == nil {
				closed = wire.Problemf(wire.NotForSale, "%q is not for sale: %s.", sku.ID, strings.ReplaceAll(reason, "_", " "))
			}
			closed.SKUs = append(closed.SKUs, wire.SKUProblem{SKU: sku.ID, Wanted: d.units, Reason: reason})
		}
		if !sku.takesStock() {
			continue
		}
		if room := sku.room(g.sources); d.fromStock > room {
			short = outOfStock(short, sku, room, d.fromStock)
		}
	}
	r.add(closed)
	r.add(checkLimits(v, g.limits))
	r.add(short)
	order.describe(v)
	if allKnown && short == nil && g.problem == nil {
		order.allocate(v, g.demands, g.sources)
		return
	}
	for i := range order.Lines {
		order.Lines[i].Allocations = []Allocation{} // for a quote to show none
	}
}

// take gives an order that has passed every check its stock, coupon and points: on hold if the order
// is held, and otherwise for good.
func (c *Changes) take(v View, order *Order, limits []wantedLimit, claim *Claim, env Env) *Refusal {
	to, cause, heldPoints := withBuyer, wire.ByOrder, int64(0)
	if order.Status == wire.Held {
		to, cause, heldPoints = onHold, wire.ByHold, order.Points
	}
	c.moveOrder(v, order, onShelf, to, cause)
	c.countTaken(v, limits)
	order.Limited = order.Limited || len(limits) > 0
	if claim != nil {
		c.useClaim(v, claim, order, env)
	}
	return c.movePoints(v, order.Member, heldPoints, PointEntry{Cause: cause, Delta: -order.Points, Order: order.ID, Actor: env.Actor})
}
