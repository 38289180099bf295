//go:build unix

package torture

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

const (
	openingStock, openingPoints = 8, 150
	openingPrice                = 23
)

// shop is one product, its SKUs, a coupon and two members. No command touches two shops, so each
// history is short and is checked alone, while the instances batch them all together.
type shop struct {
	name string
	terms

	mu       sync.Mutex
	calls    []*call
	keys     []*key
	orders   []onOrder
	unknowns int
	// available is what was last seen of each SKU.
	available [skuCount]int64
}

func newShop(name string, r *rand.Rand) *shop {
	return &shop{name: name, terms: terms{
		skuLimit: pick(r, 0, 0, 3, 6), productLimit: pick(r, 0, 0, 12), percentOff: 5 + r.Int64N(40), claimOnOrder: chance(r, 50),
	}}
}

func (s *shop) sku(i int) string    { return fmt.Sprintf("%s/sku %d", s.name, i) }
func (s *shop) member(i int) string { return fmt.Sprintf("%s/member %d", s.name, i) }

// opening is the state that open leaves.
func (s *shop) opening() *state {
	st := &state{slots: make([]*slot, len(s.keys))}
	st.terms, st.product.revision, st.coupon.revision = s.terms, 1, 1
	for i := range st.skus {
		if st.skus[i].edited = (edited{value: openingPrice, revision: 1}); i != unlimitedSKU {
			st.skus[i].available = openingStock
		}
	}
	// The other member has no wallet yet, so that its first writers race to make one.
	st.members[0].balance = openingPoints
	for i := range st.members {
		st.members[i].profile.revision = 1
	}
	return st
}

func limit(n int64) wire.Optional[int64] { return wire.Optional[int64]{Sent: n > 0, Value: n} }

func errorOf[T any](_ T, err error) error { return err }

// open creates the shop. It stops at the first error, and a shop that failed to open is not used.
func (s *shop) open(ctx context.Context, to *client.Client) error {
	steps := []func() error{
		func() error {
			return errorOf(to.PutProduct(ctx, s.name, wire.ProductFields{Name: wire.Set(s.name), LimitPerMember: limit(s.productLimit)}))
		},
		func() error {
			return errorOf(to.PutCoupon(ctx, s.name, wire.CouponFields{
				PercentOff: wire.Set(s.percentOff), Quantity: limit(couponQuantity), LimitPerMember: limit(claimsPerMember), ClaimOnOrder: wire.Set(s.claimOnOrder),
			}))
		},
		func() error {
			return errorOf(to.AdjustPoints(ctx, "", s.member(0), wire.PointsAdjustment{Delta: openingPoints}))
		},
	}
	for i := range skuCount {
		fields := wire.SKUFields{
			Price: wire.Set[int64](openingPrice), Product: wire.Set(s.name),
			Unlimited: wire.Set(i == unlimitedSKU), Discountable: wire.Set(i != unlimitedSKU),
		}
		if i == 0 {
			fields.LimitPerMember = limit(s.skuLimit)
		}
		steps = append(steps, func() error { return errorOf(to.PutSKU(ctx, s.sku(i), fields)) })
		if i != unlimitedSKU {
			steps = append(steps, func() error {
				return errorOf(to.AdjustStock(ctx, "", s.sku(i), wire.StockAdjustment{Delta: new(int64(openingStock))}))
			})
		}
	}
	for i := range memberCount {
		steps = append(steps, func() error { return errorOf(to.PutMember(ctx, s.member(i), wire.MemberFields{Name: wire.Set("0")})) })
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// keyed returns a call of the command under a new key. The shop must be locked.
func (s *shop) keyed(command command) *call {
	k := &key{text: fmt.Sprintf("%s/key %d", s.name, len(s.keys)), slot: len(s.keys), command: command}
	s.keys = append(s.keys, k)
	return &call{command: command, key: k}
}

// perform sends one call, or several orders as a bulk request, and records what came of each.
func (s *shop) perform(ctx context.Context, to *client.Client, instance int, calls ...*call) {
	for _, c := range calls {
		c.instance, c.start = instance, now()
	}
	if len(calls) == 1 {
		calls[0].finish(calls[0].command.send(ctx, to, s, calls[0]))
	} else {
		s.placeInBulk(ctx, to, calls)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range calls {
		s.calls = append(s.calls, c)
		if c.outcome == unknown {
			s.unknowns++
		}
		if order := c.answer.Order; order != nil && c.key != nil {
			s.orders = append(s.orders, onOrder{c.key, order.ID})
		}
		for i := range s.available {
			if sku := c.answer.SKU; sku != nil && sku.SKU == s.sku(i) {
				s.available[i] = sku.Available
			}
		}
	}
}

func (s *shop) placeInBulk(ctx context.Context, to *client.Client, calls []*call) {
	orders := make([]wire.KeyedOrder, len(calls))
	for i, c := range calls {
		orders[i] = wire.KeyedOrder{IdempotencyKey: c.key.text, OrderRequest: c.command.(place).request(s, c.key.text)}
	}
	results, err := to.PlaceOrders(ctx, orders)
	for i, c := range calls {
		switch {
		case err != nil:
			c.finish(err)
		case results[i].Order != nil:
			c.answer.Order = results[i].Order
			c.finish(nil)
		case results[i].Status >= 500:
			c.finish(&client.UnknownError{Err: results[i].Problem})
		default:
			c.finish(results[i].Problem)
		}
	}
}

// unsettled returns a void for each key that has a call with an unknown outcome.
func (s *shop) unsettled() (voids []*call) {
	seen := map[*key]bool{nil: true}
	for _, c := range s.calls {
		if c.outcome == unknown && !seen[c.key] {
			seen[c.key] = true
			voids = append(voids, &call{command: voidKey{}, key: c.key})
		}
	}
	return voids
}

// stocktaking returns a read of everything in the shop.
func (s *shop) stocktaking() []*call {
	calls := []*call{{command: readCoupon{}}, {command: readProduct{}}}
	for i := range skuCount {
		calls = append(calls, &call{command: readSKU{sku: i}})
	}
	for i := range memberCount {
		calls = append(calls, &call{command: readPoints{member: i}}, &call{command: readMember{member: i}})
	}
	seen := map[onOrder]bool{}
	for _, order := range s.orders {
		if !seen[order] {
			seen[order] = true
			calls = append(calls, &call{command: readOrder{order}})
		}
	}
	return calls
}
