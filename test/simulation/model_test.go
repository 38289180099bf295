package simulation

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/stockade/stockade/wire"
)

// model is the contract written a second time, as simply as can be. It keeps no counters: it keeps
// what happened, and adds that up whenever it is asked. Times are microseconds, and 0 is none.
type model struct {
	now      int64
	skus     map[string]*sku
	products map[string]*product
	coupons  map[string]*coupon
	credited map[string]int64
	claims   []*claim
	orders   []*order
	sagas    map[string]saga

	*company
	// received adds up a spot's adjustments, counts and transfers. It lists every spot where a SKU has been.
	received map[spot]int64
	shelves  map[spot]*shelf
	// counts have been taken, and may be sent at any time, or never.
	counts []count
	// reporting says that the shop reports its shipments.
	reporting bool
	// presumed is the only thing that is read from the rules: how many units they guess to have left without a word.
	presumed map[spot]int64
}

// company is what all the simulations in one database have in common.
type company struct {
	locations    map[string]*location
	hasShipments bool
}

type limit struct{ most, since, setAt int64 }

type sku struct {
	product                          string
	price, opens, closes, backorders int64
	components                       []part
	paused, unlimited, fullPrice     bool
	limit
}

type product struct {
	paused bool
	limit
}

type offer struct{ amount, percent, cap, minimum, starts, ends int64 }

type coupon struct {
	offer
	quantity, perMember, claimsEnd int64
	paused, typed                  bool
}

type claim struct {
	offer
	code, member string
	usedBy       *order
	madeByOrder  bool
}

type order struct {
	id, placed, confirmed, deadline int64
	member, code, payment           string
	status                          wire.OrderStatus
	paid                            bool
	// sentSilently says that the order's goods have left, and that the books were not told.
	sentSilently bool
	locations    []string
	claim        *claim
	lines        []line
}

type line struct {
	// part is the line's own SKU, which takes no stock if it has components.
	part
	components                        []part
	quantity, price, discount, points int64
	refunded, restocked               int64
	// returned is the part of shipped that was refunded.
	shipped, returned int64
	units             []unit
}

// part is so many units of a SKU for each unit of a line.
type part struct {
	sku, product string
	each         int64
	unlimited    bool
}

// parts returns what a line takes stock of.
func (l line) parts() []part {
	if l.components != nil {
		return l.components
	}
	return l.items()
}

// items returns what must be for sale, and counts toward limits.
func (l line) items() []part {
	if l.sku == "" {
		return nil
	}
	return append([]part{l.part}, l.components...)
}

// faults lists every code that a request could rightly be refused with.
type faults []wire.Code

func (f *faults) when(wrong bool, code wire.Code) {
	if wrong {
		*f = append(*f, code)
	}
}

func sum[T any](items []T, of func(T) int64) (total int64) {
	for _, item := range items {
		total += of(item)
	}
	return total
}

func only(condition bool, n int64) int64 {
	if condition {
		return n
	}
	return 0
}

// fraction returns n*part/whole and its remainder.
func fraction(n, part, whole int64) (quotient, remainder int64) {
	if whole == 0 {
		return 0, 0
	}
	q, r := new(big.Int).QuoRem(new(big.Int).Mul(big.NewInt(n), big.NewInt(part)), big.NewInt(whole), new(big.Int))
	return q.Int64(), r.Int64()
}

// apportion hands out what rounding down leaves, one unit at a time, to the first of the largest remainders.
func apportion(total int64, weights []int64) []int64 {
	same := func(n int64) int64 { return n }
	parts, remainders := make([]int64, len(weights)), make([]int64, len(weights))
	for i, weight := range weights {
		parts[i], remainders[i] = fraction(total, weight, sum(weights, same))
	}
	for sum(parts, same) < total {
		i := slices.Index(remainders, slices.Max(remainders))
		parts[i], remainders[i] = parts[i]+1, -1
	}
	return parts
}

func (l line) amount() int64 { return l.quantity * l.price }

// repaid returns the points and the money that the line's refunded units are worth.
func (l line) repaid() (points, money int64) {
	points, _ = fraction(l.points, l.refunded, l.quantity)
	money, _ = fraction(l.amount()-l.discount-l.points, l.refunded, l.quantity)
	return points, money
}

func (o *order) discount() int64 { return sum(o.lines, func(l line) int64 { return l.discount }) }

func (o *order) total() int64 {
	return sum(o.lines, func(l line) int64 { return l.amount() - l.discount })
}

// pointsOut returns the points that the order has taken and not given back.
func (o *order) pointsOut() int64 {
	return only(o.paid || o.status == wire.Held, sum(o.lines, func(l line) int64 {
		back, _ := l.repaid()
		return l.points - back
	}))
}

// taken adds up the units that orders have taken and not put back, over the matching parts or items of their lines.
func (m *model) taken(match func(*order, part) bool, of func(line) []part) int64 {
	return sum(m.orders, func(o *order) int64 {
		return sum(o.lines, func(l line) int64 {
			return sum(of(l), func(p part) int64 {
				return only((o.paid || o.status == wire.Held) && match(o, p), p.each*(l.quantity-l.restocked))
			})
		})
	})
}

func (m *model) balance(member string) int64 {
	return m.credited[member] - sum(m.orders, func(o *order) int64 { return only(o.member == member, o.pointsOut()) })
}

func (m *model) countClaims(match func(*claim) bool) int64 {
	return sum(m.claims, func(c *claim) int64 { return only(match(c), 1) })
}

func (m *model) claimed(code string) int64 {
	return m.countClaims(func(c *claim) bool { return c.code == code })
}

func (m *model) within(starts, ends int64) bool {
	return m.now >= starts && (ends == 0 || m.now < ends)
}

func (m *model) newClaim(code, member string) (*claim, faults) {
	c := m.coupons[code]
	var f faults
	f.when(c.paused || !m.within(c.starts, c.ends) || !m.within(0, c.claimsEnd), wire.CouponNotValid)
	f.when(m.countClaims(func(c *claim) bool { return c.code == code && c.member == member }) >= c.perMember, wire.CouponLimit)
	f.when(m.claimed(code) >= c.quantity, wire.CouponSoldOut)
	return &claim{offer: c.offer, code: code, member: member}, f
}

func (m *model) claimFor(o *order) (*claim, faults) {
	c := m.coupons[o.code]
	switch {
	case c == nil:
		return nil, faults{wire.UnknownCoupon}
	case c.paused:
		return nil, faults{wire.CouponNotValid}
	}
	var valid []*claim
	var f faults
	for _, held := range m.claims {
		if held.code == o.code && held.member == o.member && held.usedBy == nil {
			switch f = (faults{wire.CouponNotValid}); {
			case !m.within(held.starts, held.ends):
			case held == o.claim:
				return held, nil
			case m.covers(o, held):
				valid = append(valid, held)
			}
		}
	}
	switch {
	case valid != nil:
		const never = 1 << 62
		return slices.MinFunc(valid, func(a, b *claim) int { return cmp.Compare(cmp.Or(a.ends, never), cmp.Or(b.ends, never)) }), nil
	case !c.typed && f != nil:
		return nil, f
	case !c.typed:
		return nil, faults{wire.CouponNotHeld}
	}
	made, refused := m.newClaim(o.code, o.member)
	if refused.when(!m.covers(o, made), wire.CouponNotValid); refused != nil {
		return nil, append(f, refused...)
	}
	made.madeByOrder = true
	return made, nil
}
