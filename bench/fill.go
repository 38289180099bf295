package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	plenty         = 1_000_000_000_000
	price          = 2500
	skusPerProduct = 4
)

// size is how much a shop has. Its members are m0, m1 and so on, its SKUs s0 and its products p0.
type size struct{ orders, members, skus int }

func member(i int) string  { return "m" + strconv.Itoa(i) }
func sku(i int) string     { return "s" + strconv.Itoa(i) }
func product(i int) string { return "p" + strconv.Itoa(i/skusPerProduct) }

var put = shop.Edit{Replace: true}

// filler stores commands through an engine in this process, which is the fastest way that keeps every rule.
type filler struct {
	*bench
	engine  *engine.Engine
	waiting []engine.Request
	// placed has the orders of the last flush.
	placed []shop.ID
	err    error
}

func (b *bench) filling(do func(*filler)) error {
	e, err := engine.Start(b.db, engine.Options{NoExpiry: true})
	if err != nil {
		return err
	}
	defer e.Close()
	f := &filler{bench: b, engine: e}
	do(f)
	if f.flush(); f.err != nil {
		return fmt.Errorf("filling the shop: %w", f.err)
	}
	return nil
}

func (f *filler) add(command shop.Command, err error) {
	f.waiting, f.err = append(f.waiting, engine.Request{Command: command}), cmp.Or(f.err, err)
}

func (f *filler) flush() {
	f.placed = nil
	if f.err == nil {
		for _, result := range f.engine.DoAll(f.ctx, f.waiting) {
			if f.err = cmp.Or(f.err, result.Err); result.Changes != nil && result.Changes.Made.Kind == shop.KindOrder {
				f.placed = append(f.placed, shop.ResultOf[*shop.Order](result.Changes).ID)
			}
		}
	}
	f.waiting = f.waiting[:0]
}

// each adds the commands for from up to to, and shows its progress if that takes long.
func (f *filler) each(what string, from, to int, add func(i int)) {
	const flushEvery, showEvery = 2000, 10 * time.Second
	for i, shown := from, time.Now(); i < to && f.err == nil; i++ {
		if add(i); len(f.waiting) < flushEvery && i < to-1 {
			continue
		}
		if f.flush(); time.Since(shown) > showEvery {
			shown = time.Now()
			fmt.Fprintf(f.log, "storing %s: %d of %d\n", what, i, to)
		}
	}
}

func (f *filler) stock(id string, fields wire.SKUFields) {
	fields.Price = wire.Set[int64](price)
	f.add(shop.NewEditSKU(id, put, fields))
	f.add(shop.NewAdjustStock(id, wire.StockAdjustment{Delta: new(int64(plenty))}))
}

// open stores the shop that every scenario starts from.
func (b *bench) open() error {
	tenPercent, three := wire.Set[int64](10), wire.Set[int64](3)
	err := b.filling(func(f *filler) {
		f.stock("limited", wire.SKUFields{LimitPerMember: three})
		f.add(shop.NewEditSKU("gone", put, wire.SKUFields{Price: wire.Set[int64](price)}))
		f.add(shop.NewEditCoupon("drop", put, wire.CouponFields{PercentOff: tenPercent, Quantity: wire.Set[int64](plenty)}))
		f.add(shop.NewEditCoupon("typed", put, wire.CouponFields{
			PercentOff: tenPercent, Quantity: wire.Set[int64](plenty), LimitPerMember: three, ClaimOnOrder: wire.Set(true),
		}))
	})
	if err != nil {
		return err
	}
	return b.grow(size{orders: b.Members, members: b.Members, skus: b.SKUs})
}

// grow adds members, SKUs and orders up to a size, with some claims, refunds, references and likes.
func (b *bench) grow(to size) error {
	from := b.shop
	to = size{max(from.orders, to.orders), max(from.members, to.members), max(from.skus, to.skus)}
	b.shop = to
	err := b.filling(func(f *filler) {
		f.each("SKUs", from.skus, to.skus, func(i int) {
			f.stock(sku(i), wire.SKUFields{Name: wire.Set("Shirt " + strconv.Itoa(i)), Product: wire.Set(product(i))})
		})
		f.each("members", from.members, to.members, func(i int) {
			if f.add(shop.NewAdjustPoints(member(i), wire.PointsAdjustment{Delta: plenty})); i%10 == 0 {
				f.add(shop.NewClaimCoupon("drop", wire.ClaimRequest{Member: member(i)}))
			}
		})
		f.each("orders", from.orders, to.orders, func(i int) {
			f.refundSome()
			f.addOrder(i, to)
		})
		if len(f.placed) > 0 {
			b.anOrder = shop.KindOrder.Format(f.placed[0])
		}
		f.refundSome()
		f.describeSome()
	})
	if err != nil {
		return err
	}
	return b.analyze()
}

func (f *filler) addOrder(i int, within size) {
	order := wire.OrderRequest{Member: member(i % within.members), Lines: []wire.LineRequest{wire.Item(sku(i/4%within.skus), 1)}}
	if i%4 == 0 {
		order.Points, order.Reference, order.Lines = 100, "r"+strconv.Itoa(i), append(order.Lines, wire.Item(sku(0), 1))
	}
	f.add(shop.NewPlaceOrder(order))
	// Rising keys are quick to store. They span the range of random ones, which then land among them.
	f.waiting[len(f.waiting)-1].Key = fmt.Sprintf("%016x%016x", math.MaxUint64/uint64(within.orders)*uint64(i), within.orders)
}

// refundSome returns a unit of one in a hundred of the orders that were just placed.
func (f *filler) refundSome() {
	for some := range slices.Chunk(f.placed, 100) {
		f.add(shop.NewRefundOrder(some[0], wire.RefundRequest{Lines: []wire.RefundLineRequest{{Line: 1, Quantity: 1, Restock: new(true)}}}))
	}
	f.placed = nil
}

// describeSome gives m0 a profile and likes, which take a transaction each.
func (f *filler) describeSome() {
	service := ops.New(f.db, f.engine)
	_, err := service.EditMember(f.ctx, member(0), put, wire.MemberFields{Name: wire.Set("First member")})
	for i := 0; i < min(f.shop.skus, 100*skusPerProduct) && err == nil; i += skusPerProduct {
		_, err = service.SetLike(product(i), member(0), true)
	}
	f.err = cmp.Or(f.err, err)
}
