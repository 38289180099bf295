//go:build unix

package torture

import (
	"math/rand/v2"
	"slices"
)

func chance(r *rand.Rand, percent int) bool { return r.IntN(100) < percent }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// recent picks from the last few, where concurrent callers will meet.
func recent[T any](r *rand.Rand, all []T, few int) T {
	return all[len(all)-1-r.IntN(min(few, len(all)))]
}

// draw returns a shop's next request: one call, or a bulk request's orders.
func (s *shop) draw(r *rand.Rand) []*call {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch n := r.IntN(100); {
	case n < 32 && len(s.orders) > 0:
		return []*call{s.drawOnOrder(r)}
	case n < 38 && len(s.keys) > 0: // its first call may still be running
		k := recent(r, s.keys, 3)
		return []*call{{command: k.command, key: k}}
	case n < 40 && len(s.keys) > 0:
		return []*call{{command: voidKey{}, key: recent(r, s.keys, 2)}}
	case n < 60:
		return []*call{s.keyed(drawCart(r))}
	case n < 63:
		return []*call{s.keyed(drawCart(r)), s.keyed(drawCart(r))}
	case n < 79:
		return []*call{s.keyed(s.drawSupply(r))}
	case n < 84:
		return []*call{{command: s.drawCount(r)}}
	case n < 91:
		return []*call{{command: drawEdit(r)}}
	}
	sku, member := r.IntN(skuCount), r.IntN(memberCount)
	reads := []command{readSKU{sku: sku}, readBundle{}, readPoints{member: member}, readCoupon{}, readProduct{}, readMember{member: member}, quote{drawCart(r)}}
	return []*call{{command: reads[r.IntN(len(reads))]}}
}

func drawCart(r *rand.Rand) place {
	p := place{member: r.IntN(memberCount), coupon: chance(r, 25), holdSeconds: pick[int64](r, 0, 0, shortHold, longHold)}
	p.items = []item{{pick(r, plainSKU, plainSKU, plainSKU, splitSKU, splitSKU, splitSKU, splitSKU, bundleSKU, bundleSKU, unlimitedSKU), pick[int64](r, 1, 1, 2, 2, 3)}}
	for len(p.items) < maxLines && chance(r, 40) {
		extra := item{r.IntN(skuCount+1) + charge, 1}
		p.items = append(p.items, extra)
	}
	if !slices.ContainsFunc(p.items, func(i item) bool { return takes(i.sku)[plainSKU] > 0 }) {
		p.choice = pick(r, byPriority, byPriority, eastFirst, eastOnly)
	}
	switch n := r.IntN(100); {
	case n < 35:
		p.points = 1 + r.Int64N(30)
	case n < 43:
		p.payInPoints = true
	case n < 50:
		p.expectedTotal = p.items[0].quantity * openingPrice
	}
	return p
}

func (s *shop) drawOnOrder(r *rand.Rand) *call {
	// Older orders come up too, to meet their deadlines.
	order := recent(r, s.orders, pick(r, 2, 4, 30))
	cart := order.placed.command.(place)
	n := r.IntN(100)
	if cart.holdSeconds == 0 && chance(r, 75) {
		n = 45 + r.IntN(55)
	}
	switch {
	case n < 30:
		return &call{command: confirm{order, chance(r, 50), pick(r, "", "paid", "paid again")}}
	case n < 36:
		return &call{command: extend{order}}
	case n < 45:
		return &call{command: release{order}}
	case n < 54:
		return &call{command: cancel{order}}
	case n < 58:
		return &call{command: readOrder{order}}
	}
	line, quantity, location := r.IntN(len(cart.items)), pick[int64](r, 1, 1, 2), anywhere
	if cart.items[line].sku == splitSKU {
		location = pick(r, anywhere, home, east)
	}
	switch restock := chance(r, 70); {
	case n < 65 || n < 79 && cart.items[line].sku == charge:
		return s.keyed(ship{order, everyLine, 0, anywhere})
	case n < 79:
		return s.keyed(ship{order, line, quantity, location})
	case restock:
		return s.keyed(refund{order, line, quantity, returned{chance(r, 50), true, location}, chance(r, 30)})
	}
	return s.keyed(refund{order, line, quantity, returned{chance(r, 50), false, anywhere}, chance(r, 30)})
}

func drawShelf(r *rand.Rand) onShelf {
	return pick(r, onShelf{readSKU{sku: plainSKU}, home}, onShelf{readSKU{sku: splitSKU}, pick(r, home, east)})
}

// drawCount makes counts that come twice and out of order, and that often find a shortage.
func (s *shop) drawCount(r *rand.Rand) count {
	at := drawShelf(r)
	s.counts++
	return count{at, s.counts + r.Int64N(4), openingStock[at.sku][at.location] + pick[int64](r, -6, -2, 0, 0, 3, 7), chance(r, 30)}
}

func (s *shop) drawSupply(r *rand.Rand) command {
	at, member := drawShelf(r), r.IntN(memberCount)
	switch n := r.IntN(100); {
	case n < 38:
		return adjustStock{at, pick[int64](r, -3, -1, 3, 5, 8, 8)}
	case n < 42 && at.sku == plainSKU: // to expect 0 would not say how much a saga has taken
		return setStock{at, max(1, s.available[at.sku][at.location]), r.Int64N(10)}
	case n < 46:
		return setStock{onShelf{readSKU{sku: splitSKU}, at.location}, s.available[splitSKU][at.location], r.Int64N(10)}
	case n < 60:
		return transfer{onShelf{readSKU{sku: splitSKU}, pick(r, home, east)}, 1 + r.Int64N(4)}
	case n < 80:
		return adjustPoints{readPoints{member: member}, pick[int64](r, -60, -5, 40, 90)}
	}
	return claimCoupon{member}
}

func drawEdit(r *rand.Rand) command {
	e, member := edit{paused: chance(r, 12), ifRevision: pick[int64](r, 0, 0, 1, 2)}, r.IntN(memberCount)
	switch n := r.IntN(100); {
	case n < 30:
		e.value = openingPrice + r.Int64N(9)
		return editSKU{readSKU{sku: r.IntN(skuCount)}, e}
	case n < 42:
		return editCoupon{edit: e}
	case n < 54:
		return editProduct{e}
	case n < 70:
		return editMember{readMember{member: member}, edit{value: r.Int64N(1000), ifRevision: e.ifRevision}}
	}
	return like{member, chance(r, 60)}
}
