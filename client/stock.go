package client

import (
	"context"
	"iter"

	"github.com/stockade/stockade/wire"
)

func locationPath(id string) string { return "/v1/locations/" + segment(id) }

// Location returns a location.
func (c *Client) Location(ctx context.Context, id string) (wire.Location, error) {
	return get[wire.Location](ctx, c, locationPath(id))
}

// PutLocation creates a location. Replacing one with other values needs IfRevision.
func (c *Client) PutLocation(ctx context.Context, id string, fields wire.LocationFields, conditions ...Condition) (wire.Location, error) {
	return put[wire.Location](ctx, c, locationPath(id), fields, conditions)
}

// PatchLocation changes the fields that are set.
func (c *Client) PatchLocation(ctx context.Context, id string, fields wire.LocationFields, conditions ...Condition) (wire.Location, error) {
	return patch[wire.Location](ctx, c, locationPath(id), fields, conditions)
}

// Locations lists locations by id.
func (c *Client) Locations(ctx context.Context) iter.Seq2[wire.Location, error] {
	return list[wire.Location](ctx, c, "/v1/locations", nil)
}

// CountStock says what was on up to wire.MaxCountItems shelves at one time, and returns their results in order.
// The same count is safe to send again: an item that has been applied is then wire.CountStale, as it is
// after a lost answer. An item whose Problem has a Status of 500 or more is unknown.
func (c *Client) CountStock(ctx context.Context, count wire.CountRequest) ([]wire.CountResult, error) {
	response, err := postRepeatable[wire.CountResponse](ctx, c, "/v1/stock/counts", count)
	return response.Results, err
}

// TransferStock moves available units between two locations, and returns their SKU.
func (c *Client) TransferStock(ctx context.Context, key string, transfer wire.Transfer) (wire.SKU, error) {
	return create(ctx, c, key, "/v1/stock/transfers", transfer, madeSKU)
}

// ShipOrder reports that units of a confirmed order have left. The zero request ships all that is left.
func (c *Client) ShipOrder(ctx context.Context, key, id string, shipment wire.ShipmentRequest) (wire.Shipment, error) {
	return create(ctx, c, key, orderPath(id)+"/shipments", shipment, func(v wire.VoidResult) *wire.Shipment { return v.Shipment })
}

// OrderShipments lists one order's shipments, newest first.
func (c *Client) OrderShipments(ctx context.Context, id string) iter.Seq2[wire.Shipment, error] {
	return list[wire.Shipment](ctx, c, orderPath(id)+"/shipments", nil)
}

// Shipments lists every order's shipments, newest first.
func (c *Client) Shipments(ctx context.Context, period Period) iter.Seq2[wire.Shipment, error] {
	return list[wire.Shipment](ctx, c, "/v1/shipments", period.query())
}
