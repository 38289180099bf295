package shop

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stockade/stockade/wire"
)

// Line is a line of an order. A charge has no SKU.
type Line struct {
	SKU       string `json:"sku,omitzero"`
	Product   string `json:"product,omitzero"`
	Name      string `json:"name,omitzero"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"price"`
	Discount  int64  `json:"discount,omitzero"`
	Points    int64  `json:"points,omitzero"`
	// Unlimited says that the line took no stock.
	Unlimited bool  `json:"unlimited,omitzero"`
	Refunded  int64 `json:"refunded,omitzero"`
	Restocked int64 `json:"restocked,omitzero"`
	// Shipped counts the units of reported shipments, and Returned those of them that were refunded since.
	Shipped  int64 `json:"shipped,omitzero"`
	Returned int64 `json:"returned,omitzero"`
	// Lost counts the units that were refunded without restock, and so have left. Schema 1 did not count them.
	Lost int64 `json:"lost,omitzero"`
	// Components is what each unit of a bundle took.
	Components []Part `json:"components,omitzero"`
	// Allocations is nil if all the units are from the default location.
	Allocations []Allocation    `json:"allocations,omitzero"`
	Metadata    json.RawMessage `json:"metadata,omitzero"`
	// Unknown keeps the fields that a later release has stored, when this one updates the order.
	Unknown jsontext.Value `json:",embed"`
}

// Part is what each unit of a line takes of one SKU: a bundle's component, or else the line's own SKU.
type Part struct {
	SKU       string         `json:"sku"`
	Product   string         `json:"product"`
	Quantity  int64          `json:"quantity"`
	Unlimited bool           `json:"unlimited,omitzero"`
	Unknown   jsontext.Value `json:",embed"`
}

// Allocation is the units of one SKU that a line takes from one location.
type Allocation struct {
	SKU      string `json:"sku"`
	Location string `json:"location"`
	Quantity int64  `json:"quantity"`
	// Open units are neither shipped nor refunded. Out ones are shipped and not refunded, and Lost ones
	// refunded without restock. The rest are back in stock.
	Open    int64          `json:"open,omitzero"`
	Out     int64          `json:"out,omitzero"`
	Lost    int64          `json:"lost,omitzero"`
	Unknown jsontext.Value `json:",embed"`
}

func (l *Line) amount() int64 { return l.Quantity * l.UnitPrice }

// out and open count as an allocation's do.
func (l *Line) out() int64  { return l.Shipped - l.Returned }
func (l *Line) open() int64 { return l.Quantity - l.Refunded - l.out() }

func (l *Line) own() Part {
	return Part{SKU: l.SKU, Product: l.Product, Quantity: 1, Unlimited: l.Unlimited}
}

// parts returns what the line takes stock of.
func (l *Line) parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		more := l.Components != nil || l.SKU != "" && yield(l.own())
		for i := 0; i < len(l.Components) && more; i++ {
			more = yield(l.Components[i])
		}
	}
}

// items returns what counts toward limits: the parts, and a bundle itself too.
func (l *Line) items() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		more := l.SKU != "" && yield(l.own())
		for i := 0; i < len(l.Components) && more; i++ {
			more = yield(l.Components[i])
		}
	}
}

// allocated returns the line's allocations, also those that it leaves unsaid.
func (l *Line) allocated() iter.Seq[Allocation] {
	return func(yield func(Allocation) bool) {
		for _, a := range l.Allocations {
			if !yield(a) {
				return
			}
		}
		if l.Allocations != nil {
			return
		}
		for p := range l.parts() {
			n := p.Quantity
			if !p.Unlimited && !yield(Allocation{
				SKU: p.SKU, Location: wire.DefaultLocation, Quantity: n * l.Quantity, Open: n * l.open(), Out: n * l.out(), Lost: n * l.Lost,
			}) {
				return
			}
		}
	}
}

// setAllocations takes a list that agrees with the line's counts, or will once the command has changed them.
func (l *Line) setAllocations(all []Allocation) {
	l.Allocations = slices.DeleteFunc(all, func(a Allocation) bool { return a.Quantity == 0 })
	if !slices.ContainsFunc(l.Allocations, func(a Allocation) bool { return a.Location != wire.DefaultLocation }) {
		l.Allocations = nil
	}
}

// addAllocation adds to the list's allocation of the same SKU and location, or else to the list.
func addAllocation(all []Allocation, more Allocation) []Allocation {
	i := slices.IndexFunc(all, func(a Allocation) bool { return a.SKU == more.SKU && a.Location == more.Location })
	if i < 0 {
		return append(all, more)
	}
	all[i].Quantity, all[i].Open, all[i].Out = all[i].Quantity+more.Quantity, all[i].Open+more.Open, all[i].Out+more.Out
	return all
}

func (a Allocation) resource(lineSKU string) wire.Allocation {
	resource := wire.Allocation{Location: a.Location, Quantity: a.Quantity}
	if a.SKU != lineSKU {
		resource.SKU = a.SKU
	}
	return resource
}

// demand is the units of one SKU over all of an order's lines and bundles.
type demand struct {
	sku   string
	units int64
	// fromStock leaves out the units of lines with components, even if their SKU is no bundle any more.
	fromStock int64
}

// demandsOf returns the demands in the order of their SKUs' bytes.
func demandsOf(lines []Line) []demand {
	demands := make([]demand, 0, len(lines))
	for i := range lines {
		for item := range lines[i].items() {
			d := demand{sku: item.SKU, units: item.Quantity * lines[i].Quantity}
			if lines[i].Components == nil || item.SKU != lines[i].SKU {
				d.fromStock = d.units
			}
			demands = append(demands, d)
		}
	}
	slices.SortFunc(demands, func(a, b demand) int { return cmp.Compare(a.sku, b.sku) })
	merged := demands[:0]
	for _, d := range demands {
		if last := len(merged) - 1; last >= 0 && merged[last].sku == d.sku {
			merged[last].units += d.units
			merged[last].fromStock += d.fromStock
		} else {
			merged = append(merged, d)
		}
	}
	return merged
}

// checkUnits refuses demands that are too large.
func checkUnits(demands []demand) *Refusal {
	var c check
	for _, d := range demands {
		if d.units > wire.MaxUnits {
			c.failLimit("lines", wire.MaxUnits, "are over the limit of %d units of one SKU in an order")
			c.refusal.SKUs = append(c.refusal.SKUs, wire.SKUProblem{SKU: d.sku, Wanted: d.units})
		}
	}
	return c.refusal
}
