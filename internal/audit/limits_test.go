package audit_test

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func anyKey() ops.Call { return ops.Call{Key: rand.Text()} }

func buy(t *testing.T, s *ops.Service, member, sku string, units, points int64) (ops.Made[wire.Order], error) {
	return s.PlaceOrder(t.Context(), anyKey(), wire.OrderRequest{Member: member, Points: points, Lines: []wire.LineRequest{wire.Item(sku, units)}})
}

// wantKinds audits, and wants exactly these findings, in any order.
func wantKinds(t *testing.T, database *db.DB, want ...string) audit.Report {
	t.Helper()
	report := must(audit.Run(t.Context(), database, audit.Options{}))
	var got []string
	for _, d := range report.Discrepancies {
		got = append(got, d.Kind)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("want %v, got %v", want, report.Discrepancies)
	}
	return report
}

// limited is a SKU, a product or a coupon, with the means to edit it and to take one more of it.
type limited struct {
	kind, table, forget string
	setLimit            func(int64)
	editOtherwise, take func()
}

func eachLimited(t *testing.T, s *ops.Service) []limited {
	ctx := t.Context()
	must(s.EditSKU(ctx, "cap", put, wire.SKUFields{Price: wire.Set[int64](1), Unlimited: wire.Set(true)}))
	must(s.EditSKU(ctx, "hat", put, wire.SKUFields{Price: wire.Set[int64](1), Unlimited: wire.Set(true)}))
	must(s.EditCoupon(ctx, "gift", put, wire.CouponFields{AmountOff: wire.Set[int64](1)}))
	return []limited{{
		"sku", "skus", "update purchase_counts set units = 0 where kind = 'sku'",
		func(n int64) { must(s.EditSKU(ctx, "cap", shop.Edit{}, wire.SKUFields{LimitPerMember: wire.Set(n)})) },
		func() { must(s.EditSKU(ctx, "cap", shop.Edit{}, wire.SKUFields{Name: wire.Set("Cap")})) },
		func() { must(buy(t, s, "ann", "cap", 1, 0)) },
	}, {
		"product", "products", "update purchase_counts set units = 0 where kind = 'product'",
		func(n int64) {
			must(s.EditProduct(ctx, "hat", shop.Edit{}, wire.ProductFields{LimitPerMember: wire.Set(n)}))
		},
		func() { must(s.EditProduct(ctx, "hat", shop.Edit{}, wire.ProductFields{Name: wire.Set("Hat")})) },
		func() { must(buy(t, s, "ann", "hat", 1, 0)) },
	}, {
		"coupon", "coupons", "update claim_counts set claims = 0",
		func(n int64) {
			must(s.EditCoupon(ctx, "gift", shop.Edit{}, wire.CouponFields{LimitPerMember: wire.Set(n)}))
		},
		func() { must(s.EditCoupon(ctx, "gift", shop.Edit{}, wire.CouponFields{AmountOff: wire.Set[int64](2)})) },
		func() { must(s.ClaimCoupon(ctx, anyKey(), "gift", wire.ClaimRequest{Member: "ann"})) },
	}}
}

// takeOneTooMany does what a fault in the rules would: every count stays right.
func (l limited) takeOneTooMany(t *testing.T, database *db.DB) {
	t.Helper()
	exec(t, database, "update "+l.table+" set limit_per_member = limit_per_member + 9, version = version + 1 where limit_per_member > 0")
	l.take()
	exec(t, database, "update "+l.table+" set limit_per_member = limit_per_member - 9, version = version + 1 where limit_per_member > 0")
}

func TestLimitsAreJudgedAfterEdits(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]func(limited){
		"another field": func(l limited) { l.editOtherwise() },
		"a raise":       func(l limited) { l.setLimit(3); l.take() },
		"a lowering":    func(l limited) { l.setLimit(1) },
	} {
		for i := range 3 {
			database := dbtest.Open(t, dbtest.New(t, db.SQLite))
			l := eachLimited(t, serve(t, database))[i]
			t.Run(l.kind+" after "+name, func(t *testing.T) {
				l.setLimit(2)
				l.take()
				l.take()
				edit(l)
				wantKinds(t, database)
				l.takeOneTooMany(t, database)
				wantKinds(t, database, l.kind+".limit_per_member")
				l.editOtherwise()
				wantKinds(t, database, l.kind+".limit_per_member")
			})
		}
	}
}

func TestABackdatedLimitIsNoDiscrepancy(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s, ctx := serve(t, database), t.Context()
		sku := eachLimited(t, s)[0]
		must(buy(t, s, "ann", "cap", 5, 0))
		must(buy(t, s, "bob", "cap", 1, 0))
		sku.setLimit(2)
		sku.take()
		two, yesterday := wire.Set[int64](2), wire.Set(time.Now().Add(-24*time.Hour))
		must(s.EditSKU(ctx, "cap", shop.Edit{}, wire.SKUFields{LimitSince: yesterday}))
		must(s.EditProduct(ctx, "cap", shop.Edit{}, wire.ProductFields{LimitPerMember: two, LimitSince: yesterday}))
		wantKinds(t, database)
		if _, err := buy(t, s, "ann", "cap", 1, 0); err == nil {
			t.Error("ann has 6 under a limit of 2, and got one more")
		}
		must(buy(t, s, "bob", "cap", 1, 0))
		wantKinds(t, database)
	})
}
