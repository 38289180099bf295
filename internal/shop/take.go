package shop

import (
	"slices"
	"strings"

	"github.com/stockade/stockade/wire"
)

func needStock(v View, member string, demands []demand) {
	for _, l := range limitsOn(v, member, anyOrder, demands) {
		if member != "" {
			l.count(v)
		}
	}
}

// checkStock applies the rules on whether the order may have its units now.
func (r *refusals) checkStock(v View, demands []demand, limits []wantedLimit, now Time) {
	var closed, short *Refusal
	for _, d := range demands {
		sku := v.SKU(d.sku)
		if sku == nil {
			continue
		}
		if reason := sku.whyNotForSale(now); reason != "" {
			if closed == nil {
				closed = wire.Problemf(wire.NotForSale, "%q is not for sale: %s.", sku.ID, strings.ReplaceAll(reason, "_", " "))
			}
			closed.SKUs = append(closed.SKUs, wire.SKUProblem{SKU: sku.ID, Wanted: d.units, Reason: reason})
		}
		if !sku.Unlimited && d.units > sku.Available {
			short = outOfStock(short, sku, d.units)
		}
	}
	r.add(closed)
	r.add(checkLimits(v, limits))
	r.add(short)
}

// take gives an order that has passed every check its stock, coupon and points: on hold if the order
// is held, and otherwise for good.
func (c *Changes) take(v View, order *Order, demands []demand, limits []wantedLimit, claim *Claim, env Env) *Refusal {
	demands = slices.Clone(demands)
	for i := range demands {
		demands[i].unlimited = v.SKU(demands[i].sku).Unlimited
	}
	for i := range order.Lines {
		if line := &order.Lines[i]; line.SKU != "" {
			sku := v.SKU(line.SKU)
			line.Product, line.Unlimited = sku.Product, sku.Unlimited
		}
	}

	to, cause, heldPoints := withBuyer, wire.ByOrder, int64(0)
	if order.Status == wire.Held {
		to, cause, heldPoints = onHold, wire.ByHold, order.Points
	}
	c.transfer(v, order, demands, onShelf, to, cause)
	c.countTaken(v, limits)
	order.Limited = order.Limited || len(limits) > 0
	if claim != nil {
		c.useClaim(v, claim, order, env)
	}
	return c.movePoints(v, order.Member, heldPoints, PointEntry{Cause: cause, Delta: -order.Points, Order: order.ID, Actor: env.Actor})
}
