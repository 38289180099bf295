package engine_test

import (
	"crypto/rand"
	"maps"
	"sync"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// crowd is enough orders in one batch for an overlap.
const crowd = 40

type outcomes map[wire.Code]int

// rush sends a crowd of orders for a tee and a point in one batch, the first ones under the keys.
func (in *instance) rush(keys ...string) outcomes {
	order := cart("tee")
	order.Points = 1
	return in.rushWith(order, keys...)
}

func (in *instance) rushWith(order wire.OrderRequest, keys ...string) outcomes {
	for len(keys) < crowd {
		keys = append(keys, rand.Text())
	}
	var requests []engine.Request
	for _, key := range keys {
		requests = append(requests, request(key, order))
	}
	got := outcomes{}
	for _, result := range in.engine.DoAll(in.t.Context(), requests) {
		a := answer{err: result.Err}
		a.Replayed = result.Repeat != nil
		got[a.code()]++
	}
	return got
}

func eachWithOverlaps(t *testing.T, test func(t *testing.T, location string)) {
	for _, kind := range []db.Engine{db.SQLite, db.PostgreSQL} {
		t.Run(string(kind), func(t *testing.T) { test(t, audited(t, kind)) })
	}
}

// warmUp is enough batches for either worker to begin an overlap, and to remember its rows.
const warmUp = 4

func TestAnOverlapYieldsToWhatAnotherInstanceWrote(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		units     int64
		meanwhile func(other *instance)
		want      outcomes
	}{
		"it took stock": {
			1000, func(other *instance) { other.restock("tee", warmUp*crowd-1000+3) },
			outcomes{placed: 3, wire.OutOfStock: crowd - 3},
		},
		"it took points": {
			1000, func(other *instance) { other.credit(warmUp*crowd - 1000 + 3) },
			outcomes{placed: 3, wire.InsufficientPoints: crowd - 3},
		},
		"it restocked what had sold out": {
			1, func(other *instance) { other.restock("tee", 3) },
			outcomes{placed: 3, wire.OutOfStock: crowd - 3},
		},
		"it sold the last unit to a concurrent repeat": {
			warmUp*crowd + 1, func(other *instance) { other.rush("repeat") },
			outcomes{replayed: 1, wire.OutOfStock: crowd - 1},
		},
		"a counter moved and its version did not": {
			1000, func(other *instance) {
				other.restock("tee", warmUp*crowd-1000)
				other.exec("update skus set version = version - 1")
			},
			outcomes{wire.OutOfStock: crowd},
		},
		"it paused the product": {
			1000, func(other *instance) {
				must(other.EditProduct(other.t.Context(), "tee", shop.Edit{}, wire.ProductFields{Status: wire.Set(wire.Paused)}))
			},
			outcomes{wire.NotForSale: crowd},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachWithOverlaps(t, func(t *testing.T, location string) {
				in, other := start(t, location, engine.Options{}), start(t, location, engine.Options{})
				in.stock(test.units, "tee")
				in.credit(1000)
				for range warmUp {
					in.rush()
				}
				test.meanwhile(other)
				if got := in.rush("repeat"); !maps.Equal(got, test.want) {
					t.Errorf("the answers are %v, want %v", got, test.want)
				}
			})
		})
	}
}

// The overlap trusts versions and counters, so only a change that leaves them alone shows that rows are remembered.
func TestAnOverlapDoesNotLoadItsRowsAgainAndALullEndsIt(t *testing.T) {
	t.Parallel()
	eachWithOverlaps(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(1_000_000, "tee")
		in.credit(1_000_000)
		await(t, "a batch was decided on remembered rows", func() bool {
			in.exec("update skus set status = 'active'")
			for range warmUp {
				in.rush()
			}
			in.exec("update skus set status = 'paused'")
			return in.rush()[placed] == crowd
		})
		const lull = 3
		for range lull {
			receive(t, in.buy(rand.Text(), "tee"))
		}
		want(t, in.buy(rand.Text(), "tee"), wire.NotForSale)
	})
}

// overlap runs two crowds that share a key, and has the second decided before the first is stored.
func (in *instance) overlap() (first, second outcomes) {
	in.t.Helper()
	committing, loaded := in.stopAt(engine.Committing, "first", 0), in.stopAt(engine.Loaded, "second", 0)
	firstAnswers := later(func() outcomes { return in.rushWith(cart("tee"), "first", "repeat") })
	receive(in.t, committing.reached)
	secondAnswers := later(func() outcomes { return in.rushWith(cart("tee"), "second", "repeat") })
	receive(in.t, loaded.reached)
	loaded.resume()
	committing.resume()
	return receive(in.t, firstAnswers), receive(in.t, secondAnswers)
}

// startOverlap uses SQLite, whose one worker begins its overlap with the second crowd. The tee has that many units left.
func startOverlap(t *testing.T, units int64) (in, other *instance) {
	location := audited(t, db.SQLite)
	in, other = start(t, location, engine.Options{}), start(t, location, engine.Options{})
	in.stock(units+2*crowd, "tee")
	in.rushWith(cart("tee"))
	in.rushWith(cart("tee"))
	return in, other
}

func TestAnOverlapSeesTheKeysAndUnitsOfTheBatchThatIsStillCommitting(t *testing.T) {
	t.Parallel()
	in, _ := startOverlap(t, crowd)
	first, second := in.overlap()
	if first[placed] != crowd || !maps.Equal(second, outcomes{replayed: 1, wire.OutOfStock: crowd - 1}) {
		t.Errorf("the answers are %v and %v", first, second)
	}
	if retries := in.engine.Stats().Retries; retries != 0 {
		t.Errorf("it took %d retries", retries)
	}
}

// The other instance leaves the tee just as the first crowd would have, so the second's check of it passes.
func TestABatchIsDecidedAgainIfTheOneItRestedOnFails(t *testing.T) {
	t.Parallel()
	in, other := startOverlap(t, crowd)
	other.rushWith(cart("tee"))
	first, second := in.overlap()
	if want := (outcomes{wire.OutOfStock: crowd}); !maps.Equal(first, want) || !maps.Equal(second, want) {
		t.Errorf("the answers are %v and %v, want %v for both", first, second, want)
	}
}

// A saga's last step must lock, because no version stands for the saga.
func TestAJobThatNeedsLocksEndsAnOverlap(t *testing.T) {
	t.Parallel()
	in, _ := startOverlap(t, 1)
	in.exec("update skus set status = 'paused'")
	if got := (answer{err: in.engine.DoWithLocks(t.Context(), request("key", cart("tee"))).Err}).code(); got != wire.NotForSale {
		t.Errorf("the answer is %s, so the job did not load its row", got)
	}
}

func TestAnOverlapKeepsLimits(t *testing.T) {
	t.Parallel()
	const limit, crowds = 5*crowd + 3, 12
	withCoupon := cart("tee")
	withCoupon.Coupon = "spring"
	for name, test := range map[string]struct {
		order wire.OrderRequest
		sku   wire.SKUFields
	}{
		"of a member": {order: cart("tee"), sku: wire.SKUFields{LimitPerMember: wire.Set[int64](limit)}},
		"of a coupon": {order: withCoupon},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachWithOverlaps(t, func(t *testing.T, location string) {
				in := start(t, location, engine.Options{})
				in.stock(1000, "tee")
				must(in.EditSKU(t.Context(), "tee", shop.Edit{}, test.sku))
				must(in.EditCoupon(t.Context(), "spring", shop.Edit{Replace: true}, wire.CouponFields{
					AmountOff: wire.Set[int64](1), Quantity: wire.Set[int64](limit), LimitPerMember: wire.Set[int64](1000), ClaimOnOrder: wire.Set(true),
				}))
				var rushes sync.WaitGroup
				for range 3 {
					rushes.Go(func() {
						for range crowds / 3 {
							in.rushWith(test.order)
						}
					})
				}
				rushes.Wait()
				in.wantStock("tee", 1000-limit, 0, limit)
			})
		})
	}
}
