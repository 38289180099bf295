package api

import (
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

func bulkRoute(s *ops.Service) route {
	r := act[wire.BulkRequest, wire.BulkResponse](http.MethodPost, "/v1/orders/bulk", "placeOrders", "Place many orders, each on its own", auth.Checkout, nil)
	r.handle = func(c *call) error {
		body, err := decode[wire.BulkRequest](c)
		if err != nil {
			return err
		}
		results, err := s.PlaceOrders(c.ctx, c.actor, body)
		if err != nil {
			return err
		}
		return sendFrom(c, http.StatusOK, jsonType, func(to io.Writer) error { return writeBulkResponse(to, results) })
	}
	return r
}

// writeBulkResponse writes a wire.BulkResponse around the orders that are encoded already.
func writeBulkResponse(to io.Writer, results []ops.OrderResult) (err error) {
	write := func(parts ...[]byte) {
		for i := 0; i < len(parts) && err == nil; i++ {
			_, err = to.Write(parts[i])
		}
	}
	before, comma, opening, closing := []byte(`{"results":[`), []byte(","), []byte(`{"status":201,"order":`), []byte("}")
	for i := range results {
		if write(before); results[i].OrderJSON != nil {
			write(opening, results[i].OrderJSON, closing)
		} else if err == nil {
			err = json.MarshalWrite(to, &results[i].OrderResult)
		}
		before = comma
	}
	write([]byte("]}"))
	return err
}
