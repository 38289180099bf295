package shop

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/wire"
)

// demand is the units of one SKU over all of an order's lines.
type demand struct {
	sku       string
	units     int64
	unlimited bool
}

// demandsOf sums the units that count(line) gives by SKU, in the order of the SKUs' bytes.
func demandsOf(lines []Line, count func(index int) int64) []demand {
	demands := make([]demand, 0, len(lines))
	for i := range lines {
		if units := count(i); lines[i].SKU != "" && units > 0 {
			demands = append(demands, demand{sku: lines[i].SKU, units: units, unlimited: lines[i].Unlimited})
		}
	}
	slices.SortFunc(demands, func(a, b demand) int { return cmp.Compare(a.sku, b.sku) })
	merged := demands[:0]
	for _, d := range demands {
		if last := len(merged) - 1; last >= 0 && merged[last].sku == d.sku {
			merged[last].units += d.units
		} else {
			merged = append(merged, d)
		}
	}
	return merged
}

func allDemands(lines []Line) []demand {
	return demandsOf(lines, func(i int) int64 { return lines[i].Quantity })
}

// unitState says where an order's units are.
type unitState int

const (
	onShelf unitState = iota
	onHold
	withBuyer
)

// counters returns how the demand's units count while they are in a state.
func (d demand) counters(in unitState, sign int64) Stock {
	units := sign * d.units
	switch {
	case d.unlimited && in == withBuyer:
		return Stock{SoldUnlimited: units}
	case d.unlimited:
		return Stock{}
	case in == onShelf:
		return Stock{Available: units}
	case in == onHold:
		return Stock{Held: units}
	}
	return Stock{Sold: units}
}

// transfer moves an order's units from one state to another.
func (c *Changes) transfer(v View, order *Order, demands []demand, from, to unitState, cause wire.Cause) {
	const others = 3 // the order, its wallet and a ledger entry
	c.Rows = slices.Grow(c.Rows, 2*len(demands)+others)
	for _, d := range demands {
		delta := d.counters(from, -1)
		delta.add(d.counters(to, +1))
		c.move(v.SKU(d.sku), &Movement{Cause: cause, Stock: delta, Order: order.ID})
	}
}
