package conformance

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
)

var scenarios = []testCase{
	{"identifiers as they are", identifiersAsTheyAre},
	{"identifiers normalised", identifiersNormalised},
	{"identifiers refused", identifiersRefused},
	{"coupon codes", couponCodes},
	{"references as typed", referencesAsTyped},
	{"search without accents", searchWithoutAccents},
	{"free text", freeText},
	{"editing", editing},
	{"PUT and PATCH of a SKU", skuFields},
	{"profiles", profiles},
	{"products", products},
	{"likes", likes},
	{"idempotency", idempotency},
	{"idempotency keys", idempotencyKeys},
	{"voiding", voiding},
	{"bad bodies", badBodies},
	{"bad routes and queries", badRoutes},
	{"order limits", orderLimits},
	{"amount limits", amountLimits},
	{"bulk limit", bulkLimit},
	{"body limit", bodyLimit},
	{"adjustments", adjustments},
	{"not for sale", notForSale},
	{"purchase limits", purchaseLimits},
	{"points", points},
	{"coupon claims", couponClaims},
	{"coupon terms", couponTerms},
	{"typed promotions", typedPromotions},
	{"coupon that takes nothing off", couponThatTakesNothingOff},
	{"coupon back with its goods", couponBackWithItsGoods},
	{"an order's fields", orderFields},
	{"order refusals", orderRefusals},
	{"quotes", quotes},
	{"holds", holds},
	{"expired holds", expiredHolds},
	{"cancel after expiry", cancelAfterExpiry},
	{"prompt expiry", promptExpiry},
	{"refunds", refunds},
	{"refund shares", refundShares},
	{"order lists", orderLists},
	{"catalog lists", catalogLists},
	{"product rankings", productRankings},
	{"histories", histories},
}

func TestAPI(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, c *client) {
		var running sync.WaitGroup
		for i, scenario := range scenarios {
			alongside(t, &running, scenario.name, func(t *testing.T) { scenario.run(c.For(t, fmt.Sprintf("s%02d-", i))) })
		}
		running.Wait()
	})
}

// onEachDatabase runs a test on one instance of each database, and holds every answer to the OpenAPI document.
func onEachDatabase(t *testing.T, test func(*testing.T, *client)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		_, c := serve(t, server.Config{DB: location})
		c.Inspect = readDocument(c).inspector(t)
		test(t, c)
		everyChangeHasOneEvent(c)
		audittest.Check(t, location)
	})
}

func serve(t *testing.T, config server.Config) (*servertest.Instance, *client) {
	instance := servertest.Start(t, config)
	return instance, apitest.New(t, instance.URL)
}
