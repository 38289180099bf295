package conformance

import (
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func countKeepsASale(c *client) {
	c.Stock("$a", 10, `{"price": 100}`)
	first := c.Buy("$m", "$a", 2).ID()
	c.Buy("$m", "$a", 3).Is(201)
	c.Act(first, "shipments").Is(201)
	c.Count(apitest.Now(), "$a", 8).Counted("unchanged", 0)
	c.Get("/v1/skus/$a").Has(`{"available": 5, "sold": 5, "shipped": 2, "on_hand": 8}`)
}

func lateCount(c *client) {
	c.Stock("$a", 7, `{"price": 100}`)
	counted := apitest.Now()
	c.Deliver("$a", "default", 4)
	c.Count(counted, "$a", 10).Counted("changed", 3)
	c.Count(counted.Add(-time.Hour), "$a", 1).Counted("stale", 0)
	c.Get("/v1/skus/$a").Has(`{"available": 14, "on_hand": 14}`)
}

func shortageIsKept(c *client) {
	c.Stock("$a", 5, `{"price": 100}`)
	hold := c.Buy("$m", "$a", 4, `"hold_seconds": 600`).ID()
	c.Count(apitest.Now(), "$a", 2).Counted("changed", -3)
	c.Get("/v1/skus/$a").Has(`{"available": 0, "held": 4, "short": 2, "on_hand": 2}`)
	c.Act(hold, "release").Is(200)
	c.Get("/v1/skus/$a").Has(`{"available": 2, "held": 0, "short": 0, "on_hand": 2}`)
}

// countWhileOrdersFlow sends one count four times, among orders, shipments and deliveries that came after it.
func countWhileOrdersFlow(c *client) {
	c.Stock("$a", 100, `{"price": 100}`)
	c.Act(c.Buy("$m", "$a", 1).ID(), "shipments").Is(201)
	counted, statuses := apitest.Now(), map[wire.CountStatus]int{}
	answers := together(20, func(i int) *answer {
		switch i % 5 {
		case 0:
			return c.Count(counted, "$a", 90)
		case 1:
			return c.Act(c.Buy(member(i), "$a", 1).ID(), "shipments")
		case 2:
			return c.Do("POST /v1/skus/$a/adjustments", `{"delta": 10}`)
		}
		return c.Buy(member(i), "$a", 1)
	})
	c.WantOutcomes(answers, outcomes{"200": 4, "201": 16})
	for _, a := range answers {
		for _, result := range apitest.Decode[wire.CountResponse](a).Results {
			statuses[result.Status]++
		}
	}
	if statuses[wire.CountChanged] != 1 || statuses[wire.CountStale] != 3 {
		c.Errorf("the counts were %v, want one changed and three stale", statuses)
	}
	c.Get("/v1/skus/$a").Has(`{"available": %d, "sold": 13, "shipped": 5, "on_hand": %d}`, 90+40-12, 90+40-4)
}

func backorderLimit(c *client) {
	c.Stock("$a", 0, `{"price": 100, "backorder_limit": 3}`)
	c.WantOutcomes(together(12, func(i int) *answer { return c.Buy(member(i), "$a", 1) }), outcomes{"201": 3, "out_of_stock": 9})
	c.Get("/v1/skus/$a").Has(`{"available": 0, "sold": 3, "short": 3, "on_hand": 0}`)
	c.Deliver("$a", "default", 3)
	c.Get("/v1/skus/$a").Has(`{"available": 0, "sold": 3, "short": 0, "on_hand": 3}`)
}

func bundleBesideItsParts(c *client) {
	c.Stock("$cup", 5, `{"price": 100}`)
	c.Stock("$set", 0, `{"price": 180, "components": [{"sku": "$cup", "quantity": 2}]}`)
	c.Order(`{"member": "$m", "lines": [{"sku": "$set", "quantity": 2}, {"sku": "$cup", "quantity": 2}]}`).
		Refused(409, "out_of_stock").Has(`{"skus": [{"sku": "$cup", "wanted": 6, "available": 5}]}`)
	c.WantStock("$cup", 5, 0, 0)
	c.WantStock("$set", 2, 0, 0)
}

func bundlesAgainstTheirParts(c *client) {
	c.Stock("$cup", 8, `{"price": 100}`)
	c.Stock("$pot", 9, `{"price": 100}`)
	c.Stock("$set", 0, `{"price": 250, "components": [{"sku": "$pot", "quantity": 1}, {"sku": "$cup", "quantity": 2}]}`)
	answers := together(12, func(i int) *answer {
		if i%2 == 0 {
			return c.Buy(member(i), "$set", 1)
		}
		return c.Buy(member(i), "$cup", 2)
	})
	c.WantOutcomes(answers, outcomes{"201": 4, "out_of_stock": 8})
	var sets int64
	for i, a := range answers {
		if i%2 == 0 && a.Status == 201 {
			sets++
		}
	}
	c.WantStock("$cup", 0, 0, 8)
	c.WantStock("$pot", 9-sets, 0, sets)
}

func shipmentAgainstUndoing(c *client) {
	const rounds = 4
	c.Stock("$a", rounds, `{"price": 100}`)
	var shipped int64
	for round := range rounds {
		order := c.Buy("$m", "$a", 1).ID()
		undo, tooLateToUndo, tooLateToShip := func() *answer { return c.Act(order, "cancel") }, "order_shipped", "order_not_confirmed"
		if round >= rounds/2 {
			tooLateToUndo, tooLateToShip = "refund_exceeds_order", "shipment_exceeds_order"
			undo = func() *answer {
				return c.Do("POST /v1/orders/"+order+"/refunds", `{"lines": [{"line": 1, "quantity": 1, "restock": true, "shipped": false}]}`)
			}
		}
		answers := together(2, func(i int) *answer {
			if i == round%2 {
				return c.Ship(order, 1)
			}
			return undo()
		})
		if shipment, undoing := answers[round%2], answers[1-round%2]; shipment.Status == 201 {
			undoing.Refused(409, tooLateToUndo)
			shipped++
		} else {
			shipment.Refused(409, tooLateToShip)
		}
	}
	c.Get("/v1/skus/$a").Has(`{"available": %[1]d, "on_hand": %[1]d, "sold": %[2]d, "shipped": %[2]d}`, rounds-shipped, shipped)
}

func repeatedShipment(c *client) {
	c.Stock("$a", 9, `{"price": 100}`)
	order := c.Buy("$m", "$a", 9).ID()
	shipment := sendOften(c, 6, func() *answer { return c.Keyed("$key").Ship(order, 1) }).ID()
	c.Get("/v1/orders/"+order+"/shipments").Has(`{"items": [{"id": %q}]}`, shipment)
	done := 1 + voidAgainst(c, `{"shipment": {"order": "`+order+`"}}`, func(c *client) *answer { return c.Ship(order, 1) })
	c.Get("/v1/skus/$a").Has(`{"shipped": %d}`, done)
}

func twoWarehouses(c *client) {
	const shelves = `{"locations": [{"location": "A", "available": %d, "on_hand": 2}, {"location": "B", "available": %d, "on_hand": 3}]}`
	stockWarehouses(c, "$a", 2, 3)
	order := c.Buy("$m", "$a", 4).Has(`{"lines": [{"allocations": [{"location": "A", "quantity": 2}, {"location": "B", "quantity": 2}]}]}`).ID()
	c.Get("/v1/skus/$a").Has(shelves, 0, 1)
	c.Act(order, "cancel").Is(200)
	c.Get("/v1/skus/$a").Has(shelves, 2, 3)
}

// stockWarehouses creates a SKU at the locations A and B, which all cases share.
func stockWarehouses(c *client, sku string, a, b int64) {
	c.Helper()
	c.Locations("A", "B")
	c.Stock(sku, 0, `{"price": 100}`)
	c.Deliver(sku, "A", a)
	c.Deliver(sku, "B", b)
}

func splitOrdersAgainstTransfers(c *client) {
	stockWarehouses(c, "$a", 7, 5)
	ends := [...]string{"A", "B", "A"}
	answers := together(12, func(i int) *answer {
		if i%2 == 0 {
			return c.Buy(member(i), "$a", 3)
		}
		return c.Transfer("$a", ends[i/2%2], ends[i/2%2+1], 1)
	})
	var orders []*answer
	onHand, allocated := map[string]int64{"A": 7, "B": 5}, map[string]int64{}
	for i, a := range answers {
		switch {
		case i%2 == 0:
			orders = append(orders, a)
			for _, line := range apitest.Decode[struct{ Lines []wire.Line }](a).Lines {
				for _, from := range line.Allocations {
					allocated[from.Location] += from.Quantity
				}
			}
		case a.Status == 201:
			onHand[ends[i/2%2]]--
			onHand[ends[i/2%2+1]]++
		default:
			a.Refused(409, "out_of_stock")
		}
	}
	c.WantOutcomes(orders, outcomes{"201": 4, "out_of_stock": 2})
	if allocated["A"] != onHand["A"] || allocated["B"] != onHand["B"] {
		c.Errorf("the orders take %v, and the shelves have %v", allocated, onHand)
	}
	c.Get("/v1/skus/$a").Has(`{"available": 0, "locations": [{"short": 0, "on_hand": %d}, {"short": 0, "on_hand": %d}]}`, onHand["A"], onHand["B"])
}

func repeatedTransfer(c *client) {
	stockWarehouses(c, "$a", 9, 1)
	transfer := func(c *client) *answer { return c.Transfer("$a", "A", "B", 1) }
	sendOften(c, 6, func() *answer { return transfer(c.Keyed("$key")) })
	done := 1 + voidAgainst(c, `{"sku": {"sku": "$a"}}`, transfer)
	c.Get("/v1/skus/$a").Has(`{"locations": [{"available": %d}, {"available": %d}]}`, 9-done, 1+done)
}
