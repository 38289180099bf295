//go:build unix

package torture

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

// The locations, in the order of their priority.
const (
	home = iota
	east
	locationCount
)

var locationIDs = [locationCount]string{wire.DefaultLocation, "east"}

// shelf is a SKU at one location.
type shelf struct {
	// free is below 0 if the location is short.
	free, held, sold, shipped int64
	// found is what counts have added, and lastCount the number of the newest.
	found, lastCount int64
}

func (s shelf) onHand() int64 { return s.free + s.held + s.sold - s.shipped }

type skuState struct {
	edited    // its value is the price
	at        [locationCount]shelf
	unlimited int64
}

func (s skuState) free() int64 { return s.at[home].free + s.at[east].free }

// takes returns what one unit of a SKU takes of each that has stock.
func takes(sku int) (units [stockedSKUs]int64) {
	switch sku {
	case plainSKU, splitSKU:
		units[sku] = 1
	case bundleSKU:
		units = [stockedSKUs]int64{plainSKU: 1, splitSKU: 2}
	}
	return units
}

// room returns how many units an order may take from the locations.
func (s skuState) room(from []int, backorderLimit int64) int64 {
	var free, short int64
	for location, at := range s.at {
		if short += max(0, -at.free); slices.Contains(from, location) {
			free += max(0, at.free)
		}
	}
	return min(free+max(0, backorderLimit-short), s.free()+backorderLimit)
}

// removable returns how many units an adjustment may take off a location.
func (s skuState) removable(location int) int64 { return min(s.at[location].free, s.free()) }

// needStock refuses to take more than the SKU has, by some measure.
func (s *state) needStock(c *call, v *verdict, sku int, units int64, has func(skuState) int64) {
	v.must(units > 0 && units > has(s.skus[sku]), wire.OutOfStock)
	v.may(units > 0 && units > has(s.lending(sku, c.borrowed[sku])), wire.OutOfStock)
}

// lending returns a SKU as it looks while sagas have so many of its units.
func (s *state) lending(sku int, units int64) skuState {
	seen := s.skus[sku]
	seen.at[home].free -= units
	seen.at[home].held += units
	return seen
}

// allocation is a line's units of one SKU at one location. Open ones are neither shipped nor refunded, and out ones only shipped.
type allocation struct {
	location            int
	quantity, open, out int64
}

// allocations are in the order in which they were made. Those past the last have no quantity.
type allocations [locationCount]allocation

// add changes a location's allocation, and drops one that has no units left.
func (all *allocations) add(more allocation) {
	if more.quantity == 0 && more.open == 0 {
		return
	}
	i := slices.IndexFunc(all[:], func(a allocation) bool { return a.quantity == 0 || a.location == more.location })
	all[i] = allocation{more.location, all[i].quantity + more.quantity, all[i].open + more.open, all[i].out + more.out}
	if all[i].quantity == 0 {
		copy(all[i:], all[i+1:])
		all[len(all)-1] = allocation{}
	}
}

// allocate holds an order's units: at the first location that has everything, or else line by line.
func (s *state) allocate(o *orderState) {
	from, wanted := o.choice.locations(), o.units()
	for _, location := range from {
		has := func(sku int) bool { return wanted[sku] <= max(0, s.skus[sku].at[location].free) }
		if has(plainSKU) && has(splitSKU) {
			from = []int{location}
			break
		}
	}
	before := s.skus
	for i := range o.lines {
		line := &o.lines[i]
		line.from = [stockedSKUs]allocations{}
		for sku, each := range takes(line.sku) {
			left := each * line.quantity
			hold := func(location int, units int64) {
				line.from[sku].add(allocation{location: location, quantity: units, open: units})
				s.skus[sku].at[location].free -= units
				s.skus[sku].at[location].held += units
				left -= units
			}
			for _, location := range from {
				hold(location, min(left, max(0, s.skus[sku].at[location].free)))
			}
			// A backorder waits at the first location where the SKU has been.
			hasBeen := func(location int) bool { return location == east || sku == plainSKU || before[sku].at[home] != shelf{} }
			hold(from[max(0, slices.IndexFunc(from, hasBeen))], left)
		}
	}
}

// eachAllocation calls do with each shelf that the order has units from.
func (s *state) eachAllocation(o *orderState, do func(at *shelf, units int64)) {
	for _, line := range o.lines {
		for sku, all := range line.from {
			for _, a := range all {
				do(&s.skus[sku].at[a.location], a.quantity)
			}
		}
	}
}

// anywhere stands for a request that names no location.
const anywhere = -1

// ship sends off units of a line, from the named location or else from where they are allocated.
func (s *state) ship(line *lineState, quantity int64, named int, v *verdict) {
	line.shipped += quantity
	for sku, each := range takes(line.sku) {
		left, shelves := each*quantity, &s.skus[sku].at
		inOrder := line.from[sku]
		if inOrder[1].quantity > 0 && inOrder[1].location == named {
			slices.Reverse(inOrder[:])
		}
		for _, a := range inOrder {
			from := named
			if named == anywhere {
				from = a.location
			}
			units := min(left, a.open, max(0, shelves[from].onHand()))
			line.from[sku].add(allocation{location: from, quantity: units, out: units})
			line.from[sku].add(allocation{location: a.location, quantity: -units, open: -units})
			shelves[a.location].free += units
			shelves[a.location].sold -= units
			shelves[from].free -= units
			shelves[from].sold += units
			shelves[from].shipped += units
			left -= units
		}
		v.must(left > 0, wire.OutOfStock)
	}
}

// takeBack undoes the sale of a line's units, those of the last allocation first. What is not restocked has left.
func (s *state) takeBack(line *lineState, quantity int64, r returned) {
	for sku, each := range takes(line.sku) {
		left := each * quantity
		for i := range slices.Backward(line.from[sku][:]) {
			a := &line.from[sku][i]
			has, at := &a.open, &s.skus[sku].at[a.location]
			if r.shipped {
				has = &a.out
			}
			units := min(left, *has)
			if *has, left = *has-units, left-units; r.shipped {
				at.shipped -= units
			}
			switch {
			case !r.restock:
				at.shipped += units
			case r.location == anywhere:
				at.sold, at.free = at.sold-units, at.free+units
			default:
				at.sold -= units
				s.skus[sku].at[r.location].free += units
			}
		}
	}
}

func (s *state) showsSKU(c *call, sku int) bool {
	got := c.answer.SKU
	if got == nil || !s.skus[sku].is(got.Price, got.Status, got.Revision) || got.SoldUnlimited != s.skus[sku].unlimited {
		return false
	}
	borrowed := got.Held - s.skus[sku].at[home].held - s.skus[sku].at[east].held
	want := s.lending(sku, borrowed)
	var shown [locationCount]wire.LocationStock
	for _, at := range got.Locations {
		shown[slices.Index(locationIDs[:], at.Location)] = at
	}
	var sold, shipped, onHand int64
	for location, at := range want.at {
		if one := shown[location]; one.Available != max(0, at.free) || one.Short != max(0, -at.free) || one.OnHand != at.onHand() {
			return false
		}
		sold, shipped, onHand = sold+at.sold, shipped+at.shipped, onHand+at.onHand()
	}
	// What a bundle has available is read apart from the rest, and left to readBundle.
	return borrowed >= 0 && borrowed <= c.borrowed[sku] && (got.Available == max(0, want.free()) || sku == bundleSKU) &&
		got.Short == max(0, -want.free()) && got.Sold == sold && got.Shipped == shipped && got.OnHand == onHand
}
