package shop

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/stockade/stockade/wire"
)

// Stock is a SKU's counters over all locations, or a change to them.
//
// Available + Held + Sold - Short is the sum of its adjustments and counts. Available and Short are
// never both above 0, and Shipped is part of Sold.
type Stock struct {
	Available     int64 `json:"available,omitzero"`
	Held          int64 `json:"held,omitzero"`
	Sold          int64 `json:"sold,omitzero"`
	SoldUnlimited int64 `json:"unlimited,omitzero"`
	Shipped       int64 `json:"shipped,omitzero"`
	Short         int64 `json:"short,omitzero"`
}

func (s Stock) units() Units {
	return Units{Free: s.Available - s.Short, Held: s.Held, Sold: s.Sold, Shipped: s.Shipped}
}

// Units is a SKU's stock at one location, or a change to it.
type Units struct {
	// Free is what no order has. Below 0, it is what the location is short.
	Free    int64 `json:"free,omitzero"`
	Held    int64 `json:"held,omitzero"`
	Sold    int64 `json:"sold,omitzero"`
	Shipped int64 `json:"shipped,omitzero"`
}

func (u Units) plus(v Units, times int64) Units {
	return Units{u.Free + times*v.Free, u.Held + times*v.Held, u.Sold + times*v.Sold, u.Shipped + times*v.Shipped}
}

// total is the sum of the adjustments, counts and transfers.
func (u Units) total() int64 { return u.Free + u.Held + u.Sold }

func (u Units) onHand() int64 { return u.total() - u.Shipped }

// LocationUnits is the units at one location.
type LocationUnits struct {
	Location string `json:"location"`
	Units
}

// Elsewhere lists the units at every location but the default one, by id. The default location has
// the rest of the totals, so a shop with no other keeps no list.
type Elsewhere []LocationUnits

func (e Elsewhere) find(location string) (int, bool) {
	return slices.BinarySearchFunc(e, location, func(at LocationUnits, id string) int { return cmp.Compare(at.Location, id) })
}

func (e Elsewhere) at(location string, totals Units) Units {
	if location == wire.DefaultLocation {
		for _, at := range e {
			totals = totals.plus(at.Units, -1)
		}
		return totals
	}
	if i, found := e.find(location); found {
		return e[i].Units
	}
	return Units{}
}

// all returns the default location, and then the others.
func (e Elsewhere) all(totals Units) iter.Seq[LocationUnits] {
	return func(yield func(LocationUnits) bool) {
		more := yield(LocationUnits{wire.DefaultLocation, e.at(wire.DefaultLocation, totals)})
		for i := 0; i < len(e) && more; i++ {
			more = yield(e[i])
		}
	}
}

// add changes the list in place.
func (e *Elsewhere) add(location string, delta Units) {
	if location == wire.DefaultLocation {
		return
	}
	i, found := e.find(location)
	if !found {
		*e = slices.Insert(*e, i, LocationUnits{Location: location})
	}
	(*e)[i].Units = (*e)[i].plus(delta, 1)
}

func (s *SKU) unitsAt(location string) Units { return s.Elsewhere.at(location, s.units()) }

// hasBeenAt reports whether the SKU has, or had, anything to do with a location.
func (s *SKU) hasBeenAt(location string) bool {
	if location == wire.DefaultLocation {
		return len(s.Elsewhere) == 0 || s.unitsAt(location) != Units{} || s.lastCountAt(location).At != 0
	}
	_, found := s.Elsewhere.find(location)
	return found
}

func (s *SKU) locationResources() []wire.LocationStock {
	resources := []wire.LocationStock{}
	for at := range s.Elsewhere.all(s.units()) {
		if s.hasBeenAt(at.Location) && !s.isBundle() {
			resources = append(resources, wire.LocationStock{
				Location: at.Location, Available: max(0, at.Free), Short: max(0, -at.Free), OnHand: at.onHand(),
				CountedAt: s.lastCountAt(at.Location).At.optional(),
			})
		}
	}
	return resources
}

// outOfStock adds a SKU to a refusal, which it starts if that is nil.
func outOfStock(refusal *Refusal, sku *SKU, available, wanted int64) *Refusal {
	problem := wire.SKUProblem{SKU: sku.ID, Wanted: wanted, Available: &available, Held: new(sku.Held)}
	if refusal == nil {
		refusal = wire.Problemf(wire.OutOfStock, "%q has %d available, and %d are wanted.", sku.ID, available, wanted)
		refusal.Wanted, refusal.Available, refusal.Held = &wanted, problem.Available, problem.Held
	}
	refusal.SKUs = append(refusal.SKUs, problem)
	return refusal
}

// outOfStockAt is outOfStock for one location, whose units are available or on hand.
func outOfStockAt(sku *SKU, location, state string, has, wanted int64) *Refusal {
	refusal := outOfStock(nil, sku, has, wanted)
	refusal.Detail = fmt.Sprintf("%q has %d %s at %q, and %d are wanted.", sku.ID, has, state, location, wanted)
	refusal.Location = location
	return refusal
}

func overMaximum(field, what string) *Refusal {
	var c check
	c.failLimit(field, wire.MaxAmount, "would take the "+what+" over the limit of %d")
	return c.refusal
}
