package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// manyClaims is more than a command loads at first.
const manyClaims = 20

func withCoupon(code string) wire.OrderRequest {
	order := cart("tee")
	order.Coupon = code
	return order
}

// claimMany gives ann claims that take so much off, and end so many hours from now.
func (in *instance) claimMany(code string, claims int, off int64, hours time.Duration) {
	in.coupon(code, wire.CouponFields{AmountOff: wire.Set(off), EndsAt: wire.Set(time.Now().Add(hours * time.Hour))})
	repeat(in.t, in.engine, claims, claim(code, "ann"))
}

// lapse ends every claim that has been made.
func (in *instance) lapse() {
	in.exec("update claims set ends_at = 1000, usable_until = 1000 where order_id = 0")
}

func TestOrdersUseEveryClaimSoonestFirstAndNoLapsedOne(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(1000, "tee")
		in.claimMany("sale", 200, 1, 1)
		in.lapse()
		in.claimMany("sale", manyClaims, 20, 2)
		in.claimMany("sale", manyClaims, 10, 1)

		requests := make([]engine.Request, 2*manyClaims+1)
		for i := range requests {
			requests[i] = request(fmt.Sprint(i), withCoupon("sale"))
		}
		results := in.engine.DoAll(t.Context(), requests)
		for i, result := range results[:2*manyClaims] {
			if result.Err != nil {
				t.Fatalf("order %d: %v", i, result.Err)
			}
			if got, want := shop.ResultOf[*shop.Order](result.Changes).Discount, int64(10+10*(i/manyClaims)); got != want {
				t.Errorf("order %d got %d off, want %d", i, got, want)
			}
		}
		if code := (answer{err: results[2*manyClaims].Err}).code(); code != wire.CouponNotValid {
			t.Errorf("with only lapsed claims left, the answer is %s", code)
		}
		audittest.Check(t, location)
	})
}

func TestConcurrentOrdersUseEachClaimOnce(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		other := start(t, location, engine.Options{})
		other.stock(1000, "tee")
		eachStrategy(t, location, func(in *instance, name string) {
			other.claimMany(name, manyClaims, 10, 1)
			var answers []<-chan answer
			for i := range manyClaims + 4 {
				answers = append(answers, []*instance{in, other}[i%2].send(t.Context(), fmt.Sprint(name, i), withCoupon(name)))
			}
			got := outcomes{}
			for _, from := range answers {
				got[receive(in.t, from).code()]++
			}
			if got[placed] != manyClaims || got[wire.CouponNotHeld] != 4 {
				in.t.Errorf("the answers are %v, want %d placed and the others without a claim", got, manyClaims)
			}
		})
		audittest.Check(t, location)
	})
}

func TestReacquiringFindsAClaimBehindManyWeakerOnes(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(2, "tee")
		in.claimMany("sale", 1, 50, 2)
		hold := withCoupon("sale")
		hold.HoldSeconds = new(int64(1))
		id := want(t, in.send(t.Context(), "hold", hold), placed)
		await(t, "the hold expired", func() bool { return in.counters("tee")[1] == 0 })
		in.lapse()
		in.claimMany("sale", 10*manyClaims, 10, 1)

		if _, err := in.ConfirmOrder(t.Context(), "", id, wire.ConfirmRequest{Reacquire: true}); (answer{err: err}).code() != wire.OrderExpired {
			t.Errorf("with only weaker claims, the error is %v", err)
		}
		in.claimMany("sale", 1, 50, 2)
		must(in.ConfirmOrder(t.Context(), "", id, wire.ConfirmRequest{Reacquire: true}))
		if off := in.text("select amount_off from claims where status = 'used'"); off != "50" {
			t.Errorf("the order used a claim of %s off", off)
		}
		audittest.Check(t, location)
	})
}
