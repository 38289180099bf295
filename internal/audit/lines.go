package audit

import (
	"iter"
	"slices"
)

// maxUnits bounds a line's quantity, and a component's.
const maxUnits = 1 << 31

type line struct {
	SKU       string `json:"sku"`
	Product   string `json:"product"`
	Quantity  int64  `json:"quantity"`
	Price     int64  `json:"price"`
	Discount  int64  `json:"discount"`
	Points    int64  `json:"points"`
	Unlimited bool   `json:"unlimited"`
	Refunded  int64  `json:"refunded"`
	Restocked int64  `json:"restocked"`
	// Returned is the shipped units that were refunded, and Lost the units refunded without restock.
	Shipped     int64        `json:"shipped"`
	Returned    int64        `json:"returned"`
	Lost        int64        `json:"lost"`
	Components  []part       `json:"components"`
	Allocations []allocation `json:"allocations"`
}

// part is what each unit of a line takes of one SKU.
type part struct {
	SKU       string `json:"sku"`
	Product   string `json:"product"`
	Quantity  int64  `json:"quantity"`
	Unlimited bool   `json:"unlimited"`
}

// allocation is a line's units of one SKU at one location.
type allocation struct {
	SKU      string `json:"sku"`
	Location string `json:"location"`
	allocated
}

// allocated has Open units, which are neither shipped nor refunded, and Out ones, which are only shipped.
type allocated struct {
	Quantity int64 `json:"quantity"`
	Open     int64 `json:"open"`
	Out      int64 `json:"out"`
	Lost     int64 `json:"lost"`
}

// hasUnitsInRange allows for schema 1, which refunded units without restock and did not count them as lost.
func (l *line) hasUnitsInRange() bool {
	return ascending(1, l.Quantity, maxUnits) && ascending(0, l.Restocked, l.Refunded, l.Quantity) && ascending(0, l.Lost, l.Refunded-l.Restocked) &&
		ascending(0, l.Returned, l.Refunded) && ascending(l.Returned, l.Shipped, l.Quantity-l.Refunded+l.Returned) &&
		!slices.ContainsFunc(l.Components, func(p part) bool { return !ascending(1, p.Quantity, maxUnits) })
}

func (l *line) own() part { return part{l.SKU, l.Product, 1, l.Unlimited} }

// parts returns what the line takes stock of: a bundle's components, or else its own SKU.
func (l *line) parts() iter.Seq[part] {
	return func(yield func(part) bool) {
		if len(l.Components) > 0 {
			slices.Values(l.Components)(yield)
		} else if l.SKU != "" {
			yield(l.own())
		}
	}
}

// needs returns what a part's allocations must add up to.
func (l *line) needs(p part) allocated {
	if p.Unlimited {
		return allocated{}
	}
	out := l.Shipped - l.Returned
	return allocated{p.Quantity * l.Quantity, p.Quantity * (l.Quantity - l.Refunded - out), p.Quantity * out, p.Quantity * l.Lost}
}

// hasRightAllocations reports whether they add up to the line. A line without any is all at the default location.
func (l *line) hasRightAllocations() bool {
	if len(l.Allocations) == 0 {
		return true
	}
	matched := 0
	for p := range l.parts() {
		var sum allocated
		for _, at := range l.Allocations {
			if at.SKU == p.SKU && min(at.Open, at.Out, at.Lost) >= 0 && at.Open+at.Out+at.Lost <= at.Quantity {
				sum, matched = allocated{sum.Quantity + at.Quantity, sum.Open + at.Open, sum.Out + at.Out, sum.Lost + at.Lost}, matched+1
			}
		}
		if sum != l.needs(p) {
			return false
		}
	}
	return matched == len(l.Allocations)
}

// taken returns how so many units count that the order has not given back.
func (o *order) taken(kept int64, unlimited bool) units {
	switch held := o.status == "held"; {
	case held && !unlimited:
		return units{Free: -kept, Held: kept}
	case held, o.confirmedAt == 0:
		return units{}
	case unlimited:
		return units{Unlimited: kept}
	}
	return units{Free: -kept, Sold: kept}
}

// postGoods records the units that an order has, where they are, and which have left.
func (a *auditor) postGoods(o *order) {
	postLeft := func(sku, location string, at allocated) {
		a.derived(account{book: presumedUnits, name: sku, location: location}, -at.Out-at.Lost)
	}
	for i := range o.lines {
		l := &o.lines[i]
		if !l.hasRightAllocations() {
			a.orderFault(o, "order.allocations", "has allocations on line %d that do not add up to its units", i+1)
		}
		for p := range l.parts() {
			postOrderUnits(a.derived, p.SKU, o.id, "", o.taken(p.Quantity*(l.Quantity-l.Restocked), p.Unlimited))
			if len(l.Allocations) == 0 {
				postLeft(p.SKU, defaultLocation, l.needs(p))
			}
		}
		for _, at := range l.Allocations {
			if postLeft(at.SKU, at.Location, at.allocated); at.Location != defaultLocation {
				postOrderUnits(a.derived, at.SKU, o.id, at.Location, o.taken(at.Open+at.Out+at.Lost, false))
			}
		}
	}
}
