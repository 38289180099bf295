package audit_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// repair returns what it did, and fails unless the audit is clean afterwards.
func repair(t *testing.T, s *ops.Service, progress func(audit.Progress)) (done []*shop.Repair) {
	t.Helper()
	left, err := s.Repair(t.Context(), ops.RepairOptions{Reason: "ticket 7", Progress: progress, Repaired: func(r *shop.Repair) { done = append(done, r) }})
	if err != nil || !left.Clean() {
		t.Fatalf("the repair left %v: %v", left.Discrepancies, err)
	}
	return done
}

func number(t *testing.T, database *db.DB, query string) (n int64) {
	t.Helper()
	if err := database.Read(t.Context(), func(q db.Querier) (err error) { n, err = q.Int(query); return err }); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestOneDamageIsOneFindingAndOnlyCountersAreRepaired(t *testing.T) {
	t.Parallel()
	counters := strings.Fields(`sku.available sku.held sku.sold sku.sold_unlimited sku.reserved sku.purchases sku.unrecorded_change wallet.balance
		wallet.held wallet.unrecorded_change coupon.claimed coupon.used coupon.claim_count product.sku_count product.likes product.purchases`)
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s := serve(t, database)
		trade(t, s)
		for _, c := range corruptions {
			if slices.Contains(counters, c.kind) {
				continue
			}
			exec(t, database, c.damage)
			if report := must(audit.Run(t.Context(), database, audit.Options{})); report.Unrepairable == 0 || report.Corrections != nil {
				t.Errorf("%s: would be repaired by %+v", c.damage, report.Corrections)
			}
			exec(t, database, c.mend)
		}
		for _, c := range corruptions {
			if !slices.Contains(counters, c.kind) {
				continue
			}
			exec(t, database, c.damage)
			must(buy(t, s, "eve", "mug", 1, 0))
			wantKinds(t, database, c.kind)
			if done := repair(t, s, nil); len(done) != 1 {
				t.Errorf("%s: %d repairs", c.damage, len(done))
			}
		}
		for _, table := range []string{"like_counts", "claim_counts", "purchase_counts"} {
			exec(t, database, "delete from "+table)
		}
		repair(t, s, nil)
		if again := repair(t, s, nil); again != nil {
			t.Errorf("a second run did %v", again)
		}
	})
}

func TestRepairAfterSalesIsInTheHistory(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s, ctx := serve(t, database), t.Context()
		trade(t, s)
		available, balance := must(s.SKU(ctx, "mug")).Available, must(s.Points(ctx, "bob")).Balance
		for range 2 { // the same damage is found again
			for _, by := range []string{"+ 7", "- 2"} {
				exec(t, database, "update skus set available = available "+by+" where sku = 'mug'")
				exec(t, database, "update wallets set balance = balance "+by+" where member_id = 'bob'")
				must(buy(t, s, "bob", "mug", 1, 10))
				available, balance = available-1, balance-10
			}
			found := wantKinds(t, database, "sku.available", "wallet.balance").Discrepancies[0].Detail
			if !strings.Contains(found, "(5 too many); available changed without a record by +7 between 20") || !strings.Contains(found, "by -2 between") {
				t.Error(found)
			}
			repair(t, s, nil)
			m := must(s.Movements(ctx, "mug", query.Period{}, query.Paging{})).Items[0]
			if m.Kind != wire.ByRepair || m.Delta != -5 || m.Available != available || m.Reason != "ticket 7" || must(s.SKU(ctx, "mug")).Available != available {
				t.Errorf("want %d available, got %+v", available, m)
			}
			e := must(s.PointEntries(ctx, "bob", query.Period{}, query.Paging{})).Items[0]
			if e.Kind != wire.ByRepair || e.Delta != -5 || e.Balance != balance || e.Reason != "ticket 7" || must(s.Points(ctx, "bob")).Balance != balance {
				t.Errorf("want a balance of %d, got %+v", balance, e)
			}
		}
	})
}

func TestRepairOfWhatWasGivenOutTooOften(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s, ctx := serve(t, database), t.Context()
		wantExcess := func(want ...int64) {
			t.Helper()
			var got []int64
			for _, r := range repair(t, s, nil) {
				got = append(got, r.Excess)
			}
			if !slices.Equal(got, want) {
				t.Errorf("the excesses are %v, want %v", got, want)
			}
		}
		limits := eachLimited(t, s)
		for _, l := range limits {
			l.setLimit(1)
			l.take()
			exec(t, database, l.forget)
			l.take()
			wantExcess(1)
			l.takeOneTooMany(t, database)
			wantKinds(t, database, l.kind+".limit_per_member")
			l.setLimit(9)
		}

		must(s.EditCoupon(ctx, "gift", shop.Edit{}, wire.CouponFields{Quantity: wire.Set[int64](3)}))
		exec(t, database, "update coupons set claimed = 0")
		limits[2].take()
		wantExcess(1)
		if coupon := must(s.Coupon(ctx, "gift")); coupon.Claimed != 4 || *coupon.Quantity != 4 {
			t.Errorf("%+v", coupon)
		}

		must(s.EditSKU(ctx, "mug", put, wire.SKUFields{Price: wire.Set[int64](100)}))
		must(s.AdjustStock(ctx, anyKey(), "mug", wire.StockAdjustment{Delta: new(int64(2))}))
		must(s.AdjustPoints(ctx, anyKey(), "bob", wire.PointsAdjustment{Delta: 10}))
		exec(t, database, "update skus set available = 9 where sku = 'mug'")
		exec(t, database, "update wallets set balance = 100")
		order := must(buy(t, s, "bob", "mug", 5, 50)).Resource
		if found := wantKinds(t, database, "sku.available", "wallet.balance").Discrepancies[0].Detail; !strings.Contains(found, "oversold by 3") {
			t.Error(found)
		}
		wantExcess(3, 40)
		if m := must(s.Movements(ctx, "mug", query.Period{}, query.Paging{})).Items[0]; m.Available != 0 || m.ShortDelta != 3 || m.Reason != "ticket 7 (oversold by 3)" {
			t.Errorf("%+v", m)
		}
		must(s.CancelOrder(ctx, "", order.ID))
		stockroom{s, t}.wantAvailable("mug", 2)
		wantKinds(t, database)
	})
}

func TestARepairThatOrdersAndAnotherRepairOvertake(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		s := serve(t, database)
		trade(t, s)
		for _, counter := range []struct{ damage, read string }{
			{"update skus set available = available + 5 where sku = 'mug'", "select available + sold + held from skus where sku = 'mug'"},
			{"update like_counts set likes = likes + 1", "select likes from like_counts"},
		} {
			right := number(t, database, counter.read)
			exec(t, database, counter.damage)
			var overtake sync.Once
			late := repair(t, s, func(p audit.Progress) {
				if p.SecondReading {
					overtake.Do(func() {
						must(buy(t, s, "eve", "mug", 1, 0))
						repair(t, s, nil)
					})
				}
			})
			if got := number(t, database, counter.read); got != right || late != nil {
				t.Errorf("%d for %d, after %d late repairs", got, right, len(late))
			}
		}

		must(s.AdjustStock(t.Context(), anyKey(), "mug", wire.StockAdjustment{Delta: new(int64(1000))}))
		exec(t, database, "update skus set available = available - 5 where sku = 'mug'")
		var all sync.WaitGroup
		var repairs atomic.Int64
		for range 3 {
			all.Go(func() { repairs.Add(int64(len(repair(t, s, nil)))) })
			all.Go(func() {
				for range 20 {
					must(buy(t, s, "eve", "mug", 1, 0))
				}
			})
		}
		all.Wait()
		if wantKinds(t, database); repairs.Load() != 1 {
			t.Errorf("%d repairs", repairs.Load())
		}
	})
}

func TestWideDamageIsRepairedPartByPart(t *testing.T) {
	t.Parallel()
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	const damaged = 600 // each has a wrong balance and a jump
	exec(t, database, fmt.Sprintf(`with recursive n (i) as (select 1 union all select i + 1 from n where i < %d)
		insert into wallets (member_id, balance, held, last_page, pages, version) select 'm' || i, i, 0, 0, 0, 1 from n`, damaged))
	if report := must(audit.Run(t.Context(), database, audit.Options{})); !report.Partial || report.Corrections != nil {
		t.Fatalf("one audit had room for %d corrections", len(report.Corrections))
	}
	if done := repair(t, serve(t, database), nil); len(done) != damaged {
		t.Errorf("%d repairs", len(done))
	}
}

func TestRepairCommandExitsByWhatIsLeft(t *testing.T) {
	t.Parallel()
	location := filepath.Join(t.TempDir(), "shop.db")
	run := func(status int, says string, args ...string) {
		t.Helper()
		got := binary.Run(t, append([]string{"repair", "--db", location}, args...)...)
		if got.Status != status || !strings.Contains(got.Stdout+got.Stderr, says) {
			t.Errorf("%v: want %d and %q, got %+v", args, status, says, got)
		}
	}
	run(2, "opening the database", "--reason", "none yet")
	database := dbtest.Open(t, location)
	s := serve(t, database)
	trade(t, s)
	exec(t, database, "update skus set available = 200 where sku = 'mug'")
	exec(t, database, "update wallets set held = 1 where member_id = 'bob'")
	must(buy(t, s, "eve", "mug", 100, 0))
	run(2, "--reason")
	run(0, `Would repair: sku.available: SKU "mug" has 100 available, and its movements add up to -10`, "--dry-run")
	exec(t, database, "update orders set subtotal = subtotal + 1 where reference = 'held'")
	run(1, "Cannot repair: order.subtotal", "--dry-run")
	run(1, "Repaired SKU \"mug\": available was 100 and is now 0, short was 0 and is now 10.\n  OVERSOLD by 10:", "--reason", "ticket 7")
	run(1, "Not repaired: order.subtotal", "--reason", "ticket 7")
	exec(t, database, "update orders set subtotal = subtotal - 1 where reference = 'held'")
	run(0, "Repairs: 0. Clean", "--reason", "ticket 7")
	for _, event := range []wire.EventType{wire.EventStockAdjusted, wire.EventPointsAdjusted} {
		if n := number(t, database, "select count(*) from outbox where events like '%"+string(event)+"%ticket 7%'"); n != 1 {
			t.Errorf("%d %s events", n, event)
		}
	}
}
