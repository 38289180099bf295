package console

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestOrderRateCountsALateCommitAndEachSettledSecondOnce(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		database := dbtest.Open(t, location)
		const start = 1_800_000_000 * shop.Second
		place := func(times ...shop.Time) {
			for _, at := range times {
				if err := database.Write(t.Context(), func(q db.Querier) error {
					_, err := q.Exec(`insert into orders (id, member_id, subtotal, discount, points, coupon, reference, metadata, status, expires_at,
						confirmed_at, refunded_points, refunded_amount, claim_id, limited, payment_reference, line_items, version)
						values (?, 'm', 0, 0, 0, '', '', '', 'confirmed', 0, 0, 0, 0, 0, 0, '', '[]', 1)`, int64(shop.FirstID(start+at)))
					return err
				}); err != nil {
					t.Fatal(err)
				}
			}
		}
		var rate orderRate
		expect := func(now shop.Time, want ...int64) {
			t.Helper()
			got, err := rate.recent(t.Context(), query.NewReader(database), start+now)
			if err != nil || len(got) != chartSeconds || !slices.Equal(got[:len(want)], want) {
				t.Errorf("got %v, %v; want it to begin with %v", got, err, want)
			}
		}
		place(0, shop.Second-1, shop.Second, 3*shop.Second, 4*shop.Second)
		expect(4*shop.Second+5, 1, 0, 1, 2, 0)
		place(1, 3*shop.Second+1)
		expect(5*shop.Second, 1, 2, 0, 1, 2, 0)
		if expect(500*shop.Second, 0); len(rate.settled) > chartSeconds {
			t.Errorf("%d seconds are remembered", len(rate.settled))
		}
	})
}

func TestRefusalRateForgetsWhatLeavesTheChart(t *testing.T) {
	var rate refusalRate
	rate.record(nil)
	for second := range int64(chartSeconds + 5) {
		rate.record(map[wire.Code]int64{wire.OutOfStock: 2 * second, wire.CouponLimit: 7})
	}
	series, byCode := rate.recent()
	if !slices.Equal(series, slices.Repeat([]int64{2}, chartSeconds)) || !maps.Equal(byCode, map[wire.Code]int64{wire.OutOfStock: 2 * chartSeconds}) {
		t.Errorf("got %v and %v", series, byCode)
	}
}

func TestAuditRunsApartFromItsRequestAndNeverTwiceAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := auditor{wanted: make(chan struct{}, 1)}
		runs, finish := 0, make(chan error)
		go a.serve(t.Context(), slog.New(slog.DiscardHandler), func(opts audit.Options) (audit.Report, error) {
			runs++
			opts.Progress(audit.Progress{Table: "orders"})
			return audit.Report{}, <-finish
		})
		for range 2 {
			a.start()
			synctest.Wait()
		}
		if state := a.state(); !state.Running || state.Progress.Table != "orders" {
			t.Errorf("while it runs, the state is %+v", state)
		}
		finish <- context.DeadlineExceeded
		synctest.Wait()
		if state := a.state(); runs != 1 || state.Running || !state.Failed {
			t.Errorf("after %d runs, the state is %+v", runs, state)
		}
	})
}
