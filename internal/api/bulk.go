package api

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

// bulkWithin bounds all the parts of a bulk call together. Orders that have not begun by then are answered busy.
const bulkWithin = 20 * time.Second

func bulkRoute(s *ops.Service) route {
	r := act[wire.BulkRequest, wire.BulkResponse](http.MethodPost, "/v1/orders/bulk", "placeOrders", "Place many orders, each on its own", auth.Checkout, nil)
	r.handle = func(c *call) error {
		body, err := decode[wire.BulkRequest](c)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(c.ctx, bulkWithin)
		defer cancel()
		return sendFrom(c, http.StatusOK, jsonType, func(to io.Writer) error {
			before := `{"results":[`
			for _, part := range bulkParts(body.Orders) {
				results, err := s.PlaceOrders(ctx, c.actor, wire.BulkRequest{Orders: part})
				if err == nil {
					err = writeResults(to, before, results)
				}
				if before = ","; err != nil {
					return err
				}
			}
			_, err := io.WriteString(to, "]}")
			return err
		})
	}
	return r
}

// bulkParts cuts the orders into parts that are placed and encoded one after another. The body does not show which
// lines are bundles, and those take up to fifty times the memory. A list that will be refused for its length stays whole.
func bulkParts(orders []wire.KeyedOrder) (parts [][]wire.KeyedOrder) {
	start, lines := 0, 0
	for i := 0; i < len(orders) && len(orders) <= wire.MaxBulkOrders; i++ {
		if lines += len(orders[i].Lines); lines > wire.MaxLines && i > start {
			parts, start, lines = append(parts, orders[start:i]), i, len(orders[i].Lines)
		}
	}
	return append(parts, orders[start:])
}

// writeResults writes items of a wire.BulkResponse, around the orders that are encoded already.
func writeResults(to io.Writer, first string, results []ops.OrderResult) (err error) {
	write := func(parts ...[]byte) {
		for i := 0; i < len(parts) && err == nil; i++ {
			_, err = to.Write(parts[i])
		}
	}
	before, comma, opening, closing := []byte(first), []byte(","), []byte(`{"status":201,"order":`), []byte("}")
	for i := range results {
		if write(before); results[i].OrderJSON != nil {
			write(opening, results[i].OrderJSON, closing)
		} else if err == nil {
			err = json.MarshalWrite(to, &results[i].OrderResult)
		}
		before = comma
	}
	return err
}
