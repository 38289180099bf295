//go:build unix

package torture

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

const openingPoints, openingPrice = 150, 23

var openingStock = [stockedSKUs][locationCount]int64{plainSKU: {home: 8}, splitSKU: {home: 6, east: 6}}

// shop is four SKUs, a coupon and two members. No command touches two shops, so each
// history is short and is checked alone, while the instances batch them all together.
type shop struct {
	name string
	terms
	// quiet is a time after the shop opened, and before its first call.
	quiet time.Time

	mu       sync.Mutex
	calls    []*call
	keys     []*key
	orders   []onOrder
	unknowns int
	counts   int64
	// available is what was last seen on each shelf.
	available [skuCount][locationCount]int64
}

func newShop(name string, r *rand.Rand) *shop {
	return &shop{name: name, terms: terms{
		skuLimit: pick[int64](r, 0, 0, 3, 6), productLimit: pick[int64](r, 0, 0, 16), backorderLimit: pick[int64](r, 0, 3),
		percentOff: 5 + r.Int64N(40), claimOnOrder: chance(r, 50),
	}}
}

func (s *shop) sku(i int) string    { return fmt.Sprintf("%s/sku %d", s.name, i) }
func (s *shop) member(i int) string { return fmt.Sprintf("%s/member %d", s.name, i) }

// skuNumber undoes shop.sku.
func skuNumber(id string) int { return int(id[len(id)-1] - '0') }

// opening is the state that open leaves.
func (s *shop) opening() *state {
	st := &state{slots: make([]*slot, len(s.keys))}
	st.terms, st.product.revision, st.coupon.revision = s.terms, 1, 1
	for i := range st.skus {
		st.skus[i].edited = edited{value: openingPrice, revision: 1}
	}
	for i, shelves := range openingStock {
		for location, units := range shelves {
			st.skus[i].at[location].free = units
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
		steps = append(steps, func() error { return errorOf(to.PutSKU(ctx, s.sku(i), s.skuFields(i))) })
	}
	for i, shelves := range openingStock {
		for location, units := range shelves {
			if units > 0 {
				delivery := wire.StockAdjustment{Delta: &units, Location: locationIDs[location], Reason: "opening"}
				steps = append(steps, func() error { return errorOf(to.AdjustStock(ctx, "", s.sku(i), delivery)) })
			}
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
	time.Sleep(time.Duration(clockSlack))
	s.quiet = time.Now()
	time.Sleep(time.Duration(clockSlack))
	return nil
}

func (s *shop) skuFields(sku int) wire.SKUFields {
	fields := wire.SKUFields{
		Price: wire.Set[int64](openingPrice), Product: wire.Set(s.name),
		Unlimited: wire.Set(sku == unlimitedSKU), Discountable: wire.Set(sku != unlimitedSKU),
	}
	switch sku {
	case plainSKU:
		fields.LimitPerMember, fields.BackorderLimit = limit(s.skuLimit), limit(s.backorderLimit)
	case splitSKU:
		fields.BackorderLimit = limit(s.backorderLimit)
	case bundleSKU:
		fields.Product, fields.Components.Sent = wire.Set(s.sku(sku)), true
		for component, each := range takes(sku) {
			fields.Components.Value = append(fields.Components.Value, wire.Component{SKU: s.sku(component), Quantity: each})
		}
	}
	return fields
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
		if sku := c.answer.SKU; sku != nil {
			for _, at := range sku.Locations {
				s.available[skuNumber(sku.SKU)][slices.Index(locationIDs[:], at.Location)] = at.Available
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
		default:
			c.finish(errorOfItem(results[i].Problem))
		}
	}
}

// errorOfItem returns what the problem of one of a request's items, if any, would be for a whole request.
func errorOfItem(problem *wire.Problem) error {
	switch {
	case problem == nil:
		return nil
	case problem.Status >= 500:
		return &client.UnknownError{Err: problem}
	}
	return problem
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

// readAll returns a read of everything in the shop.
func (s *shop) readAll() []*call {
	calls := []*call{{command: readCoupon{}}, {command: readBundle{}}, {command: readProduct{}}}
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
