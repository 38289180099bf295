package audit_test

import (
	"fmt"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

var put = shop.Edit{Replace: true}

// must is for set-up that cannot fail unless the test is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T, database *db.DB) *ops.Service {
	t.Helper()
	e := must(engine.Start(database, engine.Options{}))
	t.Cleanup(e.Close)
	return ops.New(database, e)
}

// trade gives a shop some of everything that the audit looks at. An order's reference says how it stands.
func trade(t *testing.T, s *ops.Service) {
	t.Helper()
	ctx, calls := t.Context(), 0
	call := func() ops.Call {
		calls++
		return ops.Call{Key: fmt.Sprint("key-", calls)}
	}
	must(s.EditProduct(ctx, "shirt", put, wire.ProductFields{Name: wire.Set("Shirt"), LimitPerMember: wire.Set[int64](6)}))
	must(s.EditSKU(ctx, "tee", put, wire.SKUFields{Price: wire.Set[int64](1000), Product: wire.Set("shirt"), LimitPerMember: wire.Set[int64](5)}))
	must(s.EditSKU(ctx, "mug", put, wire.SKUFields{Price: wire.Set[int64](333)}))
	must(s.EditSKU(ctx, "pdf", put, wire.SKUFields{Price: wire.Set[int64](50), Unlimited: wire.Set(true)}))
	must(s.AdjustStock(ctx, call(), "tee", wire.StockAdjustment{Delta: new(int64(100))}))
	for range 33 { // enough segments for an index entry
		must(s.AdjustStock(ctx, call(), "mug", wire.StockAdjustment{Delta: new(int64(3))}))
	}
	must(s.EditCoupon(ctx, "Ten", put, wire.CouponFields{PercentOff: wire.Set[int64](10), LimitPerMember: wire.Set[int64](2)}))
	must(s.EditCoupon(ctx, "Typed", put, wire.CouponFields{AmountOff: wire.Set[int64](7), ClaimOnOrder: wire.Set(true)}))
	for _, member := range []string{"ann", "bob"} {
		must(s.AdjustPoints(ctx, call(), member, wire.PointsAdjustment{Delta: 5000}))
		must(s.ClaimCoupon(ctx, call(), "ten", wire.ClaimRequest{Member: member}))
		must(s.ClaimCoupon(ctx, call(), "ten", wire.ClaimRequest{Member: member}))
		must(s.SetLike("shirt", member, true))
	}

	place := func(reference, member, coupon string, hold *int64) string {
		return must(s.PlaceOrder(ctx, call(), wire.OrderRequest{
			Member: member, Reference: reference, Coupon: coupon, Points: 701, HoldSeconds: hold,
			Lines: []wire.LineRequest{wire.Item("tee", 2), wire.Item("mug", 3), wire.Item("pdf", 1), wire.Charge("Shipping", 250)},
		})).Resource.ID
	}
	hour := new(int64(3600))
	must(s.ReleaseHold(ctx, "", place("released", "ann", "typed", hour)))
	must(s.CancelOrder(ctx, "", place("cancelled", "ann", "ten", nil)))
	must(s.ConfirmOrder(ctx, "", place("confirmed", "ann", "ten", hour), wire.ConfirmRequest{}))
	place("held", "ann", "typed", hour)
	must(s.RefundOrder(ctx, call(), place("returned", "bob", "ten", nil), wire.RefundRequest{Lines: []wire.RefundLineRequest{
		{Line: 1, Quantity: 1, Restock: new(true)}, {Line: 2, Quantity: 2, Restock: new(false)},
	}}))
	must(s.VoidKey(ctx, "never-sent"))
}
