package events_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func TestStockAndCatalogChangesHaveTheirEvents(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		c, after := apitest.New(t, open(t, location).url), int64(0)
		// want takes a type and a pattern of the data, for each event since the last call.
		want := func(events ...string) {
			t.Helper()
			for i, event := range events {
				kind, data, _ := strings.Cut(event, " ")
				events[i] = fmt.Sprintf(`{"type": %q, "data": %s}`, kind, data)
			}
			after = apitest.Decode[wire.EventPage](c.Get(fmt.Sprint("/v1/events?after=", after)).Has(`{"items": [%s]}`, strings.Join(events, ","))).LastSeq
		}
		for range 2 {
			c.Do("PUT /v1/skus/tee", `{"price": 100}`)
			c.Do("PATCH /v1/products/tee", `{"name": "Tee"}`)
			c.Locations("store")
		}
		want(`sku.updated {"sku": "tee", "price": 100}`, `product.updated {"id": "tee", "name": "Tee"}`, `location.updated {"id": "store"}`)

		counted := apitest.Now()
		c.Count(counted, "tee", 5).Counted("changed", 5)
		c.Count(counted, "tee", 6).Counted("stale", 0)
		c.Count(apitest.Now(), "tee", 5).Counted("unchanged", 0)
		want(`stock.adjusted {"delta": 5, "on_hand": 5}`, `stock.restocked {"available": 5}`)

		c.Transfer("tee", "default", "store", 1).Is(http.StatusCreated)
		want(`stock.transferred {"delta": 0, "locations": [{"location": "default", "delta": -1}, {"location": "store", "delta": 1}]}`)

		c.Ship(c.Buy("m", "tee", 4).ID(), 1).Is(http.StatusCreated)
		want(`order.confirmed {"version": 1}`, `order.shipped {"version": 2, "lines": [{"shipped_quantity": 1}]}`)

		c.Count(apitest.Now(), "tee", 0).Counted("changed", -3)
		want(`stock.adjusted {"delta": -1}`, `stock.sold_out {"available": 0}`, `stock.short {"short": 2, "shipped": 1, "on_hand": 1}`)
	})
}

func TestAQueuedOrderTakesABundleFromItsLocations(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	c := apitest.New(t, linked(t, location, nats).url)
	c.Locations("store")
	c.Stock("cup", 5, `{"price": 100}`)
	c.Deliver("cup", "store", 3)
	c.Stock("set", 0, `{"price": 180, "components": [{"sku": "cup", "quantity": 2}]}`)
	for i, from := range []string{"store", "store", "attic"} {
		nats.enqueue("orders", orderOf("set", keyField(fmt.Sprint(i)), `"locations": ["`+from+`"]`))
	}
	results := nats.results()
	equal(t, "allocation", results[0].Order.Lines[0].Allocations[0], wire.Allocation{SKU: "cup", Location: "store", Quantity: 2})
	equal(t, "the second order", results[1].Problem.Code, wire.OutOfStock)
	equal(t, "the third order", results[2].Problem.Code, wire.UnknownLocation)
	c.WantStock("cup", 6, 0, 2)
}
