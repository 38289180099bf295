package simulation

import "github.com/stockade/stockade/wire"

// shelf is what is really at a spot. The books learn of it only through what the shop tells them.
type shelf struct {
	units int64
	// moved adds up what has arrived and left. Units that are lost or found are not in it.
	moved int64
	// latest is the newest count that the books have had.
	latest count
}

// count is what somebody saw on a shelf.
type count struct {
	spot
	asOf, onHand, unshipped int64
	// sold is the books' figure at that time, and moved the shelf's.
	sold, moved int64
	// reporting says that the shop had reported all that had left.
	reporting bool
}

func (m *model) shelf(at spot) *shelf {
	if m.shelves[at] == nil {
		m.shelves[at] = &shelf{}
	}
	return m.shelves[at]
}

// move is a delivery, or below 0 a departure. Whoever takes more than is there has found the rest.
func (s *shelf) move(units int64) { s.units, s.moved = max(0, s.units+units), s.moved+units }

// since returns a count with all that has moved since on top.
func (s *shelf) since(c count) int64 { return c.onHand + s.moved - c.moved }

// known is all that the shop can know to be there.
func (s *shelf) known() int64 { return s.since(s.latest) }

// correct is the shop's word that so many more are there. It stands for a count.
func (s *shelf) correct(units, now int64) {
	s.latest = count{asOf: now, onHand: s.known() + units, moved: s.moved}
}

// waiting counts the units that are promised and have not really left. Gone counts those that have, without a word.
func (m *model) waiting() (waiting, gone map[spot]int64) {
	waiting, gone = map[spot]int64{}, map[spot]int64{}
	for id := range m.skus {
		waiting[spot{id, wire.DefaultLocation}] = m.reserved(id)
	}
	for _, o := range m.orders {
		for _, u := range o.units() {
			if u.state == open && o.sentSilently {
				gone[u.spot]++
			} else if u.state == open {
				waiting[u.spot]++
			}
		}
	}
	return waiting, gone
}

// sendSilently sends a confirmed order off, if all of it is there, and tells the books nothing.
func (m *model) sendSilently(o *order) {
	if !o.paid || o.sentSilently {
		return
	}
	for at, units := range o.openUnits() {
		if m.shelf(at).units < units {
			return
		}
	}
	for at, units := range o.openUnits() {
		m.shelf(at).move(-units)
	}
	o.sentSilently = true
}

func (m *model) look(at spot) count {
	f, s := m.books()[at], m.shelf(at)
	waiting, _ := m.waiting()
	return count{spot: at, asOf: m.now, onHand: s.units, unshipped: waiting[at] - f.held, sold: f.sold, moved: s.moved, reporting: m.reporting}
}

func (m *model) needsUnshipped(c count) bool {
	return !m.hasShipments && (c.sold > 0 || m.books()[spot{sku: c.sku}].sold > 0)
}

// applyCount returns how many units the count has found. It asks only the shelf, and never what the books had.
func (m *model) applyCount(c count, hasUnshipped bool) (found int64, stale bool, f faults) {
	s := m.shelf(c.spot)
	if f = m.ownStockFaults(c.sku, c.location); f != nil || c.asOf <= s.latest.asOf {
		return 0, true, f
	}
	if !hasUnshipped && m.needsUnshipped(c) {
		return 0, false, faults{wire.UnshippedRequired}
	}
	c.onHand += max(0, -s.since(c)) // what has left must have been there
	found, s.latest = s.since(c)-s.known(), c
	m.received[c.spot] += found
	return found, false, nil
}
