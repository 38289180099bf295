package client_test

import (
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

func TestLocationRoutes(t *testing.T) {
	c, ctx := newNetwork(t).direct, t.Context()
	const id = "Köln/2"
	ok(c.PutLocation(ctx, id, wire.LocationFields{Name: wire.Set("Store")}))
	equal(t, "priority", ok(c.PatchLocation(ctx, id, wire.LocationFields{Priority: wire.Set[int64](3)}, client.IfRevision(1))).Priority, 3)
	_, err := c.PutLocation(ctx, id, wire.LocationFields{Name: wire.Set("Shop")}, client.IfRevision(1))
	equal(t, "stale edit", client.Code(err), wire.VersionMismatch)
	equal(t, "name", ok(c.Location(ctx, id)).Name, "Store")
	equal(t, "locations", count(c.Locations(ctx)), 2)
}

func TestACountIsRepeatedAndAppliedOnce(t *testing.T) {
	n := newNetwork(t)
	n.stock(3)
	c, ctx := n.client(), t.Context()
	shelves := wire.CountRequest{AsOf: time.Now(), Items: []wire.CountItem{{SKU: "tee", OnHand: new(int64(0))}, {SKU: "cap", OnHand: new(int64(1))}}}
	soldOut := client.SKUFilter{MaxAvailable: new(int64(0))}
	equal(t, "sold out before", count(c.SKUs(ctx, soldOut)), 0)
	n.play(n.loseAnswer)
	results := ok(c.CountStock(ctx, shelves))
	equal(t, "the repeated item", results[0].Status, wire.CountStale)
	equal(t, "the unknown item", results[1].Problem.Code, wire.UnknownSKU)
	equal(t, "sold out after", count(c.SKUs(ctx, soldOut)), 1)
}

func TestShipmentsAndTransfersSurviveALostAnswer(t *testing.T) {
	n := newNetwork(t)
	n.stock(5)
	c, ctx := n.client(), t.Context()
	ok(c.PutLocation(ctx, "store", wire.LocationFields{Name: wire.Set("Store")}))
	n.play(n.loseAnswer)
	moved := ok(c.TransferStock(ctx, "", wire.Transfer{SKU: "tee", From: wire.DefaultLocation, To: "store", Quantity: 2}))
	equal(t, "units at the store", moved.Locations[1].Available, 2)

	order := ok(c.PlaceOrder(ctx, "", oneTee))
	n.play(n.loseAnswer)
	shipment := ok(c.ShipOrder(ctx, "box-1", order.ID, wire.ShipmentRequest{}))
	equal(t, "what the key made", ok(c.VoidKey(ctx, "box-1")).Shipment.ID, shipment.ID)
	equal(t, "on hand", ok(c.SKU(ctx, "tee")).OnHand, 4)
	equal(t, "the order's shipments", count(c.OrderShipments(ctx, order.ID)), 1)
	equal(t, "all shipments", count(c.Shipments(ctx, client.Period{})), 1)
	equal(t, "later shipments", count(c.Shipments(ctx, client.Period{From: time.Now().Add(time.Hour)})), 0)
}
