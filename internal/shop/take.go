package shop

import (
	"slices"
	"strings"

	"github.com/stockade/stockade/wire"
)

func needStock(v View, member string, demands []demand) {
	for _, d := range demands {
		if sku := v.SKU(d.sku); sku != nil {
			needLimits(v, member, sku)
		}
	}
}

// checkStock applies the rules on whether the order may have its units now.
func (r *refusals) checkStock(v View, order *Order, demands []demand, now Time) {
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
	r.add(checkLimits(v, order, demands))
	r.add(short)
}

// take gives an order that has passed every check its stock, coupon and points: on hold if the order
// is held, and otherwise for good.
func (c *Changes) take(v View, order *Order, demands []demand, claim *Claim, at Env) *Refusal {
	demands = slices.Clone(demands)
	var guarded map[string]bool
	for i := range demands {
		sku := v.SKU(demands[i].sku)
		demands[i].unlimited = sku.Unlimited
		order.Limited = order.Limited || sku.Limit.PerMember > 0 || sku.Inherited.Limit.PerMember > 0
		// Orders for different SKUs meet only at the product, so its version must show them.
		if sku.Inherited.Limit.PerMember > 0 && !guarded[sku.Product] {
			if guarded == nil {
				guarded = map[string]bool{}
			}
			guarded[sku.Product] = true
			c.Products = append(c.Products, changed(v.Product(sku.Product)))
		}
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
	if claim != nil {
		c.useClaim(v, claim, order)
	}
	return c.movePoints(v, order.Member, heldPoints, PointEntry{Cause: cause, Delta: -order.Points, Order: order.ID, Actor: at.Actor})
}
