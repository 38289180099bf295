package race

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

// scriptedCheckout gives one buyer these answers in turn. Nil is an order.
type scriptedCheckout struct {
	checkout
	script []error
	keys   []string
}

func (s *scriptedCheckout) PlaceOrder(_ context.Context, call ops.Call, _ wire.OrderRequest) (ops.Made[wire.Order], error) {
	s.keys = append(s.keys, call.Key)
	return ops.Made[wire.Order]{Resource: wire.Order{Lines: []wire.Line{{Quantity: 1}}}}, s.script[len(s.keys)-1]
}

func play(t *testing.T, script ...error) (answers, []string, error) {
	t.Helper()
	s := stockSale(nil, []string{"tee"}, 2, func(buyer, _ int) wire.OrderRequest { return cart(buyer, "tee") })
	s.soldOutCode = wire.OutOfStock
	scripted := &scriptedCheckout{script: script}
	told, _, err := stampede(t.Context(), scripted, s, "1", 1, timeLimits{time.Hour, time.Hour})
	return told, scripted.keys, err
}

func TestBuyerCountsEachAnswerOnceAndRepeatsAnUnknownOne(t *testing.T) {
	busy := wire.Problemf(wire.Busy, "Busy.")
	told, keys, err := play(t, nil, busy, db.ErrUnavailable, busy, nil, wire.Problemf(wire.OutOfStock, "Gone."))
	if err != nil || told.orders != 2 || told.units != 2 || told.busy != 1 || told.refusals != 1 || !told.soldOut || len(told.waits) != 4 {
		t.Errorf("%+v, %v", told, err)
	}
	if keys[1] == keys[2] || keys[2] != keys[3] || keys[3] != keys[4] {
		t.Errorf("only the unknown order may keep its key: %q", keys)
	}
}

func TestHeatStopsOnAnAnswerThatItCannotCount(t *testing.T) {
	if _, _, err := play(t, db.ErrUnavailable, db.ErrUnavailable, db.ErrUnavailable); !errors.Is(err, db.ErrUnavailable) {
		t.Errorf("an outcome that stays unknown: got %v", err)
	}
	if _, _, err := play(t, wire.Problemf(wire.NotForSale, "Paused.")); err == nil {
		t.Error("a refusal that the workload cannot cause was accepted")
	}
}

func TestReconcile(t *testing.T) {
	for name, c := range map[string]struct {
		told                      answers
		left                      int64
		oversold, undersold, lost int64
	}{
		"sold out":                          {told: answers{units: 3, soldOut: true}},
		"time ran out":                      {told: answers{units: 1}, left: 2},
		"oversold, with counters at 0":      {told: answers{units: 5, soldOut: true}, oversold: 2, lost: 2},
		"oversold, with counters to match":  {told: answers{units: 5}, left: -2, oversold: 2},
		"refused with units left":           {told: answers{units: 2, soldOut: true}, left: 1, undersold: 1},
		"taken, and no buyer told":          {told: answers{units: 1}, left: 1, lost: 1},
		"a member's second, within supply":  {told: answers{units: 3, members: []string{"a", "b", "a"}}, oversold: 1},
		"a member's second, beyond it, too": {told: answers{units: 4, members: []string{"a", "b", "a", "c"}}, left: -1, oversold: 1},
	} {
		var r Result
		if r.reconcile(&sale{supply: 3}, &c.told, c.left); r.Oversold != c.oversold || r.Undersold != c.undersold || r.Lost != c.lost {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestMeasure(t *testing.T) {
	told := answers{orders: 150}
	for wait := 200; wait > 0; wait-- {
		told.waits = append(told.waits, time.Duration(wait)*time.Millisecond)
	}
	var r Result
	if r.measure(&told, 4*time.Second); r.OrdersPerSecond != 37.5 || r.P50 != 100 || r.P99 != 198 {
		t.Errorf("%+v", r)
	}
}

// slowCheckout answers each order after a minute, or busy once its buyer has gone.
type slowCheckout struct{ checkout }

func (slowCheckout) PlaceOrder(ctx context.Context, _ ops.Call, _ wire.OrderRequest) (made ops.Made[wire.Order], err error) {
	select {
	case <-time.After(time.Minute):
		return made, nil
	case <-ctx.Done():
		return made, wire.Problemf(wire.Busy, "Gone.")
	}
}

func TestWaitsThatOutlastAHeatAreNotHidden(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := stockSale(nil, nil, 0, func(buyer, _ int) wire.OrderRequest { return cart(buyer) })
		for closing, want := range map[time.Duration]string{time.Hour: "60,000", 2 * time.Second: "2,000+"} {
			told, took, err := stampede(t.Context(), slowCheckout{}, s, "1", 3, timeLimits{time.Second, closing})
			var r Result
			if r.measure(&told, took); err != nil || r.showWait(r.P99) != want || r.Orders+r.Withdrawn != 3 || r.Timeouts != 0 {
				t.Errorf("closing after %s: %+v, %v", closing, r, err)
			}
		}
	})
}
