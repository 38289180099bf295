package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// longHistory takes three steps to count.
const longHistory = 2200

var longAgo = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

// buyMany has ann order one unit of each SKU many times, and returns the orders, oldest first.
func (in *instance) buyMany(times int, skus ...string) (orders []wire.Order) {
	for _, result := range repeat(in.t, in.engine, times, must(shop.NewPlaceOrder(cart(skus...)))) {
		orders = append(orders, shop.ResultOf[*shop.Order](result.Changes).Resource())
	}
	return orders
}

func limitSince(sku string, units int64, since time.Time) shop.Command {
	return must(shop.NewEditSKU(sku, shop.Edit{}, wire.SKUFields{LimitPerMember: wire.Set(units), LimitSince: wire.Set(since)}))
}

// wantBought checks that an order is refused by a limit under which its member has so many units.
func wantBought(t *testing.T, from <-chan answer, units int64) {
	t.Helper()
	got := receive(t, from)
	if refusal, _ := errors.AsType[*wire.Problem](got.err); got.code() != wire.PurchaseLimit || *refusal.SKUs[0].Bought != units {
		t.Fatalf("the answer is %s (%v), want a refusal because of %d units", got.code(), got.err, units)
	}
}

func TestConcurrentOrdersStopAtABackdatedLimit(t *testing.T) {
	t.Parallel()
	const room, buyers = 3, 12
	dbtest.Each(t, func(t *testing.T, location string) {
		other := start(t, location, engine.Options{})
		other.stock(2*longHistory, "tee")
		other.buyMany(longHistory, "tee")
		eachStrategy(t, location, func(in *instance, name string) {
			bought := in.counters("tee")[2]
			// Another start has the orders counted afresh.
			in.do(limitSince("tee", bought+room, longAgo.Add(time.Duration(bought)*time.Second)))
			var answers []<-chan answer
			for i := range buyers {
				answers = append(answers, []*instance{in, in, other}[i%3].buy(fmt.Sprint(name, i), "tee"))
			}
			got := outcomes{}
			for _, from := range answers {
				got[receive(in.t, from).code()]++
			}
			if got[placed] != room || got[wire.PurchaseLimit] != buyers-room {
				in.t.Errorf("the answers are %v, want %d placed and the others over the limit", got, room)
			}
		})
		audittest.Check(t, location)
	})
}

func TestReturnsAndEditsBetweenTheStepsOfACount(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in, other := start(t, location, engine.Options{}), start(t, location, engine.Options{Strategy: strategies.Optimistic})
		in.stock(longHistory+1, "tee")
		orders := in.buyMany(longHistory, "tee")
		// buy stops an order after its first step.
		buy := func(key string, meanwhile func()) <-chan answer {
			stepped := in.stopAt(engine.Committed, key, 0)
			answer := in.buy(key, "tee")
			receive(t, stepped.reached)
			meanwhile()
			stepped.resume()
			return answer
		}

		in.do(limitSince("tee", 1, longAgo))
		wantBought(t, buy("returns", func() {
			counted, uncounted := orders[longHistory-1], orders[0]
			must(other.CancelOrder(t.Context(), "", counted.ID))
			must(other.CancelOrder(t.Context(), "", uncounted.ID))
		}), longHistory-2)

		in.do(limitSince("tee", 1, longAgo.Add(time.Second)))
		since := orders[longHistory-50].CreatedAt
		wantBought(t, buy("a later start", func() { other.do(limitSince("tee", 1, since)) }),
			int64(longHistory-1-slices.IndexFunc(orders, func(o wire.Order) bool { return o.CreatedAt.Equal(since) })))

		in.do(limitSince("tee", 1, longAgo))
		want(t, buy("a higher limit", func() { other.do(limitSince("tee", longHistory-1, longAgo)) }), placed)
		wantBought(t, in.buy("one more", "tee"), longHistory-1)
		audittest.Check(t, location)
	})
}

// The return finds no count to lower, and the count is made from the order as it was.
func TestAReturnOvertakesACountThatWasMadeWithoutLocks(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{Strategy: strategies.Optimistic})
		in.stock(9, "old", "new")
		in.moveTo("shirts", "old", "new")
		orders := in.buyMany(2, "old")
		in.moveTo("archive", "old") // so the return and the order share no SKU
		in.limitProduct("shirts", 3)
		want(t, in.overtaken("first", cart("new"), func() { must(in.CancelOrder(t.Context(), "", orders[0].ID)) }), placed)
		want(t, in.buy("second", "new"), placed)
		wantBought(t, in.buy("third", "new"), 3)
		audittest.Check(t, location)
	})
}

func (in *instance) moveTo(product string, skus ...string) {
	for _, sku := range skus {
		must(in.EditSKU(in.t.Context(), sku, shop.Edit{}, wire.SKUFields{Product: wire.Set(product)}))
	}
}

func (in *instance) limitProduct(product string, units int64) {
	must(in.EditProduct(in.t.Context(), product, shop.Edit{}, wire.ProductFields{LimitPerMember: wire.Set(units), LimitSince: wire.Set(longAgo)}))
}

func TestAProductsLimitCountsLinesByTheProductThatTheyWereSoldUnder(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(2*longHistory, "leaves", "stays", "joins")
		in.moveTo("shirts", "leaves", "stays")
		orders := in.buyMany(longHistory, "leaves", "joins")
		in.moveTo("archive", "leaves")
		in.moveTo("shirts", "joins")
		in.limitProduct("shirts", longHistory+1)

		want(t, in.buy("1", "joins"), placed)
		wantBought(t, in.buy("2", "stays"), longHistory+1)
		want(t, in.buy("3", "leaves"), placed)
		must(in.CancelOrder(t.Context(), "", orders[0].ID))
		wantBought(t, in.buy("4", "stays", "joins"), longHistory)
		want(t, in.buy("5", "stays"), placed)
		audittest.Check(t, location)
	})
}

func TestAQuoteCountsALongHistoryOnce(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(longHistory+1, "tee")
		in.buyMany(longHistory, "tee")
		in.do(limitSince("tee", longHistory, longAgo))
		quote := func() (transactions int64) {
			before := in.engine.Stats().Transactions
			problems := must(in.Quote(t.Context(), cart("tee"))).Problems
			if len(problems) != 1 || problems[0].Code != wire.PurchaseLimit || *problems[0].SKUs[0].Bought != longHistory {
				t.Errorf("the quote's problems are %v", problems)
			}
			return in.engine.Stats().Transactions - before
		}
		if first, second := quote(), quote(); first < 3 || second != 0 {
			t.Errorf("the first quote took %d transactions, and the second %d", first, second)
		}
		audittest.Check(t, location)
	})
}

func TestABulkCallKeepsItsOrderAroundALongCount(t *testing.T) {
	t.Parallel()
	by := func(member string) engine.Request {
		order := cart("tee")
		order.Member = member
		return engine.Request{Command: must(shop.NewPlaceOrder(order))}
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(longHistory, "tee")
		in.buyMany(longHistory, "tee")
		for name, first := range map[string]engine.Request{
			"in one batch": {Command: shop.VoidKey{}},
			// Those after the edit need other rows than were loaded, and run again in chunks.
			"in chunks": {Command: limitSince("tee", 2*longHistory, longAgo)},
			"in halves": {Command: faulty(func(shop.SKU) *shop.Changes { panic("a bug") })},
		} {
			in.restock("tee", 2)
			in.do(limitSince("tee", 2*longHistory, longAgo.Add(time.Duration(in.counters("tee")[2])*time.Second)))
			results := in.engine.DoAll(t.Context(), []engine.Request{first, by("bob"), by("ann"), by("bob"), by("bob"), by("bob")})
			for i, result := range results[1:] {
				if (result.Err == nil) != (i < 2) {
					t.Errorf("%s: order %d got the error %v, and the two units are for the first two", name, i+1, result.Err)
				}
			}
		}
		audittest.Check(t, location)
	})
}

func TestASagaTakesNothingForAnOrderThatNeedsSteps(t *testing.T) {
	t.Parallel()
	location := audited(t, db.SQLite)
	other, in := start(t, location, engine.Options{}), start(t, location, engine.Options{Strategy: strategies.RedisSaga})
	other.stock(longHistory+2, "tee")
	other.buyMany(longHistory, "tee")
	other.do(limitSince("tee", longHistory+2, longAgo))
	for _, wantSaga := range []bool{false, true} {
		want(t, in.buy(fmt.Sprint(wantSaga), "tee"), placed)
		beforeOrder := must(in.Movements(t.Context(), "tee", query.Period{}, query.Paging{})).Items[1]
		if ranSaga := beforeOrder.Kind == wire.ByUnreserve; ranSaga != wantSaga {
			t.Errorf("a saga ran: %t, want %t", ranSaga, wantSaga)
		}
	}
}
