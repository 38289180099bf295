package shop

import "github.com/stockade/stockade/wire"

// price copies names and prices from the catalog, and sums them. If the sum is too large it leaves
// the order free, so that nothing later overflows.
func (o *Order) price(v View) *Refusal {
	for i := range o.Lines {
		line := &o.Lines[i]
		if line.SKU != "" {
			if sku := v.SKU(line.SKU); sku != nil {
				line.Name, line.UnitPrice = sku.Name, sku.Price
			}
		}
		if line.UnitPrice > (wire.MaxAmount-o.Subtotal)/line.Quantity {
			o.Subtotal = 0
			for i := range o.Lines {
				o.Lines[i].UnitPrice = 0
			}
			return overMaximum("lines", "subtotal")
		}
		o.Subtotal += line.amount()
	}
	return nil
}

// discountable returns each line's amount if a coupon applies to it, and their sum. A line that was held
// with a discount counts, whatever the catalog says now.
func (o *Order) discountable(v View) (amounts []int64, sum int64) {
	amounts = make([]int64, len(o.Lines))
	for i := range o.Lines {
		if line := &o.Lines[i]; line.SKU != "" {
			if sku := v.SKU(line.SKU); line.Discount > 0 || sku != nil && sku.Discountable {
				amounts[i] = line.amount()
				sum += amounts[i]
			}
		}
	}
	return amounts, sum
}

// applyOffer shares the offer's discount over the discountable lines, by amount.
func (o *Order) applyOffer(v View, coupon *Coupon, offer Offer) *Refusal {
	weights, discountable := o.discountable(v)
	if discountable < offer.MinSubtotal {
		refusal := coupon.refuse(wire.CouponMinimum, "needs discountable lines of %d, and these come to %d", offer.MinSubtotal, discountable)
		refusal.Minimum, refusal.Total = new(offer.MinSubtotal), new(discountable)
		return refusal
	}
	if offer.discountOn(discountable) == 0 {
		return coupon.refuse(wire.CouponNotApplicable, "would take nothing off this order, so it is not spent")
	}
	o.Coupon, o.Discount = coupon.Code, offer.discountOn(discountable)
	for i, part := range share(o.Discount, weights) {
		o.Lines[i].Discount = part
	}
	return nil
}

// applyPoints shares the points over all the lines, by amount after discount.
func (o *Order) applyPoints(points int64) {
	if points == 0 {
		return
	}
	weights := make([]int64, len(o.Lines))
	for i := range o.Lines {
		weights[i] = o.Lines[i].amount() - o.Lines[i].Discount
	}
	o.Points = points
	for i, part := range share(points, weights) {
		o.Lines[i].Points = part
	}
}
