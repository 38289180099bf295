package api

import (
	"net/http"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

func stockRoutes(s *ops.Service) []route {
	locations := editable[wire.LocationFields, wire.Location]{
		path: "/v1/locations/{id}", key: "id", name: "Location", noun: "a location",
		read: s.Location, write: s.EditLocation, revision: func(l *wire.Location) int64 { return l.Revision },
	}
	return tagged("Stock", append(locations.routes(),
		list("/v1/locations", "listLocations", "List locations, by id",
			func(c *call) (wire.Page[wire.Location], error) { return s.Locations(c.ctx, c.paging()) }),
		act(http.MethodPost, "/v1/stock/counts", "countStock", "Say what was on the shelves at some time", auth.Admin,
			func(c *call, body wire.CountRequest) (wire.CountResponse, error) {
				return s.CountStock(c.ctx, c.actor, body)
			}),
		create("/v1/stock/transfers", "transferStock", "Move available units between two locations", auth.Admin,
			func(c *call, by ops.Call, body wire.Transfer) (ops.Made[wire.SKU], error) {
				return s.TransferStock(c.ctx, by, body)
			}),
		create("/v1/orders/{id}/shipments", "shipOrder", "Report that units of a confirmed order have left", auth.Checkout,
			func(c *call, by ops.Call, body wire.ShipmentRequest) (ops.Made[wire.Shipment], error) {
				return s.ShipOrder(c.ctx, by, c.path("id"), body)
			}).withOptionalBody(),
		history("/v1/orders/{id}/shipments", "listOrderShipments", "List an order's shipments, newest first",
			func(c *call) (wire.Page[wire.Shipment], error) {
				if _, err := s.Order(c.ctx, c.path("id")); err != nil {
					return wire.Page[wire.Shipment]{}, err
				}
				return s.Shipments(c.ctx, c.path("id"), c.period(), c.paging())
			}),
		history("/v1/shipments", "listShipments", "List shipments, newest first",
			func(c *call) (wire.Page[wire.Shipment], error) {
				return s.Shipments(c.ctx, c.query.Get("order"), c.period(), c.paging())
			},
			param{name: "order", doc: "Only this order's.", kind: filter}),
	)...)
}
