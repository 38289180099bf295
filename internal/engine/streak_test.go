package engine_test

import (
	"crypto/rand"
	"maps"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// crowd is enough orders in one batch for a streak.
const crowd = 40

type outcomes map[wire.Code]int

// rush sends a crowd of orders for a tee and a point in one batch, the first ones under the keys.
func (in *instance) rush(keys ...string) outcomes {
	order := cart("tee")
	order.Points = 1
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

// warmUp is enough batches for either lane to begin a streak, and to remember its rows.
const warmUp = 4

func TestAStreakYieldsToWhatAnotherInstanceWrote(t *testing.T) {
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
		"it sold the last unit to a twin": {
			warmUp*crowd + 1, func(other *instance) { other.rush("twin") },
			outcomes{replayed: 1, wire.OutOfStock: crowd - 1},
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
			for _, kind := range dbtest.Engines {
				t.Run(string(kind), func(t *testing.T) {
					location := audited(t, kind)
					in, other := start(t, location, engine.Options{}), start(t, location, engine.Options{})
					in.stock(test.units, "tee")
					in.credit(1000)
					for range warmUp {
						in.rush()
					}
					test.meanwhile(other)
					if got := in.rush("twin"); !maps.Equal(got, test.want) {
						t.Errorf("the answers are %v, want %v", got, test.want)
					}
				})
			}
		})
	}
}

// The version is what the streak trusts, so only a change that leaves it alone shows that rows are remembered.
func TestAStreakDoesNotLoadItsRowsAgainAndALullEndsIt(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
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
