package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// overtaken stops an order after its decision, runs something else, and lets the order go on.
func (in *instance) overtaken(key string, order wire.OrderRequest, meanwhile func()) <-chan answer {
	in.t.Helper()
	stop := in.stopAt(engine.Committing, key, 0)
	answer := in.send(in.t.Context(), key, order)
	receive(in.t, stop.reached)
	meanwhile()
	stop.resume()
	return answer
}

// The same interleaving, and the same audit, for the right guards and the wrong ones.
func TestASecondBuyerReadsTheLastUnitBeforeTheFirstCommits(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		for _, test := range []struct {
			strategy engine.Strategy
			first    wire.Code
		}{
			{strategies.Optimistic, wire.OutOfStock},
			{strategies.Atomic, wire.OutOfStock},
			{strategies.NoLock, placed},
			{strategies.UnlockBeforeCommit, placed},
		} {
			in, sku := start(t, location, engine.Options{Strategy: test.strategy}), test.strategy.Name
			in.stock(1, sku)
			want(t, in.overtaken(sku+"1", cart(sku), func() { want(t, in.buy(sku+"2", sku), placed) }), test.first)

			report := must(audit.Run(t.Context(), in.db, audit.Options{}))
			if oversold := test.first == placed; names(report, sku) != oversold {
				t.Errorf("%s: oversold is %t, and the audit found %v", sku, oversold, report.Discrepancies)
			}
		}
	})
}

func TestOppositeCartsDeadlockOnlyWhenLocksAreUnordered(t *testing.T) {
	t.Parallel()
	for _, kind := range []db.Engine{db.PostgreSQL, db.MySQL} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			location := audited(t, kind)
			wrong := start(t, location, engine.Options{Strategy: strategies.UnorderedLocks})
			wrong.stock(10, "a", "b")
			hasA, hasB := wrong.stopAt(engine.Locked, "ab", 0), wrong.stopAt(engine.Locked, "ba", 0)
			ab, ba := wrong.buy("ab", "a", "b"), wrong.buy("ba", "b", "a")
			receive(t, hasA.reached)
			receive(t, hasB.reached)
			hasA.resume()
			hasB.resume()
			await(t, "a deadlock was counted", func() bool { return wrong.engine.Stats().Deadlocks > 0 })
			receive(t, ab)
			receive(t, ba)

			// While [A, B] has its locks, [B, A] waits for the first of them, and so has none.
			right := start(t, location, engine.Options{Strategy: strategies.Pessimistic})
			ab = right.overtaken("ordered ab", cart("a", "b"), func() {
				ba = right.buy("ordered ba", "b", "a")
				await(t, "the second cart had waited", func() bool { return right.engine.Stats().LockTimeouts > 0 })
			})
			want(t, ab, placed)
			want(t, ba, placed)
			if n := right.engine.Stats().Deadlocks; n != 0 {
				t.Errorf("%d deadlocks under ordered locks", n)
			}
		})
	}
}

func TestARowThatWasOnlyReadIsCheckedToo(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{Strategy: strategies.Optimistic})
		in.stock(1, "gift")
		in.credit(1)
		must(in.EditSKU(t.Context(), "gift", shop.Edit{}, wire.SKUFields{Price: wire.Set[int64](0)}))
		free := cart("gift")
		free.PayInPoints = true // so it reads the wallet, and leaves it as it is
		want(t, in.overtaken("free", free, func() { in.credit(1) }), placed)
		if retries := in.engine.Stats().Retries; retries != 1 {
			t.Errorf("%d retries, want 1", retries)
		}
		audittest.Check(t, location)
	})
}

func TestARefusalOnStaleRowsIsDecidedAgain(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.PostgreSQL), engine.Options{Strategy: strategies.Optimistic})
	in.stock(1, "tee")
	stop := in.stopAt(engine.Loaded, "two", 0)
	two := in.buy("two", "tee", "tee")
	receive(t, stop.reached)
	in.restock("tee", 1)
	stop.resume()
	want(t, two, placed)
}

func TestARequestThatLosesEveryRaceLocksInTheEnd(t *testing.T) {
	t.Parallel()
	location := audited(t, db.PostgreSQL)
	rival := start(t, location, engine.Options{})
	rival.stock(1, "hot")
	for price, strategy := range []engine.Strategy{strategies.Optimistic, strategies.Atomic, strategies.RedisLock} {
		in := start(t, location, engine.Options{Strategy: strategy, Trace: func(step engine.Trace) {
			if step.Point == engine.Loaded {
				rival.exec("update skus set version = version + 1 where sku in (select sku from skus for update skip locked)")
			}
		}})
		_, err := in.EditSKU(t.Context(), "hot", shop.Edit{}, wire.SKUFields{Price: wire.Set(int64(price))})
		if retries := in.engine.Stats().Retries; err != nil || retries == 0 {
			t.Errorf("%s: the edit got the error %v after %d retries", strategy.Name, err, retries)
		}
	}
}

func TestDeltasNeedNoRetryAndKeepHistoryExact(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{Strategy: strategies.Atomic})
		in.stock(2, "tee")
		in.credit(20)
		must(in.EditCoupon(t.Context(), "TEN", shop.Edit{Replace: true}, wire.CouponFields{AmountOff: wire.Set[int64](10), ClaimOnOrder: wire.Set(true)}))
		order := cart("tee")
		order.Points, order.Coupon = 10, "TEN"
		want(t, in.overtaken("slow", order, func() {
			must(in.ClaimCoupon(t.Context(), ops.Call{Key: "claim"}, "TEN", wire.ClaimRequest{Member: "bob"}))
			order.Coupon = ""
			want(t, in.send(t.Context(), "quick", order), placed)
		}), placed)

		if retries := in.engine.Stats().Retries; retries != 0 {
			t.Errorf("%d retries", retries)
		}
		var after []int64
		for _, movement := range must(in.Movements(t.Context(), "tee", query.Period{}, query.Paging{})).Items {
			after = append(after, movement.Available)
		}
		if soldOut := in.events(wire.EventStockSoldOut); !slices.Equal(after, []int64{0, 1, 2}) || soldOut != 1 {
			t.Errorf("the movements left %v, with %d sold_out events", after, soldOut)
		}
		audittest.Check(t, location)
	})
}

func TestDeltasDoNotCommitOnTermsThatHaveChanged(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{Strategy: strategies.Atomic})
	in.credit(1000)
	for sku, test := range map[string]struct {
		edit wire.SKUFields
		want wire.Code
	}{
		"paused":    {wire.SKUFields{Status: wire.Set(wire.Paused)}, wire.NotForSale},
		"limited":   {wire.SKUFields{LimitPerMember: wire.Set[int64](1)}, wire.PurchaseLimit},
		"dearer":    {wire.SKUFields{Price: wire.Set[int64](150)}, placed},
		"unlimited": {wire.SKUFields{Unlimited: wire.Set(true)}, placed},
	} {
		in.stock(5, sku)
		order := cart(sku, sku)
		order.PayInPoints = true
		want(t, in.overtaken(sku, order, func() { must(in.EditSKU(t.Context(), sku, shop.Edit{}, test.edit)) }), test.want)
	}
	in.wantStock("paused", 5, 0, 0)
	in.wantStock("unlimited", 5, 0, 0)
	if balance := must(in.Points(t.Context(), "ann")).Balance; balance != 1000-2*150-2*100 {
		t.Errorf("%d points are left", balance)
	}
}

// The member's orders were read for the first SKU's limit, before the second had one.
func TestDeltasHeedALimitThatWasSetMeanwhile(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.SQLite), engine.Options{Strategy: strategies.Atomic})
	in.stock(5, "a", "b")
	must(in.EditProduct(t.Context(), "a", shop.Edit{}, wire.ProductFields{LimitPerMember: wire.Set[int64](1)}))
	want(t, in.overtaken("both", cart("a", "b"), func() {
		must(in.EditSKU(t.Context(), "b", shop.Edit{}, wire.SKUFields{LimitPerMember: wire.Set[int64](1)}))
		want(t, in.buy("one", "b"), placed)
	}), wire.PurchaseLimit)
}

func names(report audit.Report, sku string) bool {
	return slices.ContainsFunc(report.Discrepancies, func(d audit.Discrepancy) bool { return strings.Contains(d.Detail, sku) })
}
