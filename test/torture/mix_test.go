//go:build unix

package torture

import "math/rand/v2"

func chance(r *rand.Rand, percent int) bool { return r.IntN(100) < percent }

func pick(r *rand.Rand, choices ...int64) int64 { return choices[r.IntN(len(choices))] }

// recent picks from the last few, where concurrent callers will meet.
func recent[T any](r *rand.Rand, all []T, few int) T {
	return all[len(all)-1-r.IntN(min(few, len(all)))]
}

// draw returns a shop's next request: one call, or a bulk request's orders.
func (s *shop) draw(r *rand.Rand) []*call {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch n := r.IntN(100); {
	case n < 28 && len(s.orders) > 0:
		return []*call{s.drawOnOrder(r)}
	case n < 35 && len(s.keys) > 0: // its twin may still be running
		k := recent(r, s.keys, 3)
		return []*call{{command: k.command, key: k}}
	case n < 38 && len(s.keys) > 0:
		return []*call{{command: voidKey{}, key: recent(r, s.keys, 2)}}
	case n < 60:
		return []*call{s.keyed(drawCart(r))}
	case n < 63:
		return []*call{s.keyed(drawCart(r)), s.keyed(drawCart(r))}
	case n < 80:
		return []*call{s.keyed(s.drawSupply(r))}
	case n < 89:
		return []*call{{command: drawEdit(r)}}
	}
	sku, member := r.IntN(skuCount), r.IntN(memberCount)
	reads := []command{readSKU{sku: sku}, readPoints{member: member}, readCoupon{}, readProduct{}, readMember{member: member}, quote{drawCart(r)}}
	return []*call{{command: reads[r.IntN(len(reads))]}}
}

func drawCart(r *rand.Rand) place {
	p := place{member: r.IntN(memberCount), coupon: chance(r, 25), holdSeconds: pick(r, 0, 0, shortHold, longHold)}
	p.items = []item{{r.IntN(unlimitedSKU), 1 + r.Int64N(3)}}
	for len(p.items) < maxLines && chance(r, 40) {
		extra := item{r.IntN(skuCount+1) + charge, 1}
		p.items = append(p.items, extra)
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
	order := recent(r, s.orders, int(pick(r, 2, 4, 30)))
	cart := order.placed.command.(place)
	n := r.IntN(100)
	if cart.holdSeconds == 0 && chance(r, 70) {
		n = 55 + r.IntN(45)
	}
	switch {
	case n < 35:
		return &call{command: confirm{order, chance(r, 50)}}
	case n < 43:
		return &call{command: extend{order}}
	case n < 55:
		return &call{command: release{order}}
	case n < 68:
		return &call{command: cancel{order}}
	case n < 75:
		return &call{command: readOrder{order}}
	}
	return s.keyed(refund{order, r.IntN(len(cart.items)), pick(r, 1, 1, 2), chance(r, 70)})
}

func (s *shop) drawSupply(r *rand.Rand) command {
	sku, member := readSKU{sku: r.IntN(unlimitedSKU)}, r.IntN(memberCount)
	switch n := r.IntN(100); {
	case n < 40:
		return adjustStock{sku, pick(r, -3, -1, 2, 3, 5, 8)}
	case n < 50:
		return setStock{sku, s.available[sku.sku], r.Int64N(10)}
	case n < 75:
		return adjustPoints{readPoints{member: member}, pick(r, -60, -5, 40, 90)}
	}
	return claimCoupon{member}
}

func drawEdit(r *rand.Rand) command {
	e, member := edit{paused: chance(r, 12), ifRevision: pick(r, 0, 0, 1, 2)}, r.IntN(memberCount)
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
