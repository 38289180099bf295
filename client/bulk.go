package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/stockade/stockade/wire"
)

// bulkRetryAfter stands in for the header, which one result of many does not have.
const bulkRetryAfter = time.Second

// PlaceOrders places up to wire.MaxBulkOrders orders, each on its own, and returns their results in order.
// It writes a key into each order that has none, so after an error the same slice can be passed again.
// It repeats the orders that are answered 503. A result whose Status is still 500 or more is unknown.
func (c *Client) PlaceOrders(ctx context.Context, orders []wire.KeyedOrder) ([]wire.OrderResult, error) {
	results, pending := make([]wire.OrderResult, len(orders)), make([]int, len(orders))
	for i := range orders {
		orders[i].IdempotencyKey, pending[i] = cmp.Or(orders[i].IdempotencyKey, NewKey()), i
	}
	r := &request{method: http.MethodPost, path: "/v1/orders/bulk", kind: repeatable}
	for n := 1; len(pending) > 0 && (n == 1 || c.pause(ctx, n-1, bulkRetryAfter)); n++ {
		var body wire.BulkRequest
		for _, i := range pending {
			body.Orders = append(body.Orders, orders[i])
		}
		response, err := submit[wire.BulkResponse](ctx, c, r, body)
		if err == nil && len(response.Results) != len(pending) {
			err = &UnknownError{Err: fmt.Errorf("%d orders got %d results", len(pending), len(response.Results))}
		}
		if err != nil && n == 1 {
			return nil, r.unknownIfStraggling(err)
		} else if err != nil {
			break // the earlier results stand, and the others say that they are unknown
		}
		straggling, again := r.straggling, []int(nil)
		for j, result := range response.Results {
			i := pending[j]
			if result.Status >= http.StatusInternalServerError {
				again = append(again, i)
				r.straggling = r.straggling || result.Problem == nil || result.Problem.Code != wire.Busy
			} else if result.Problem != nil && straggling {
				result = c.settleResult(ctx, orders[i].IdempotencyKey, result)
			}
			results[i] = result
		}
		pending = again
	}
	return results, nil
}

func (c *Client) settleResult(ctx context.Context, key string, refused wire.OrderResult) wire.OrderResult {
	order, err := settle(ctx, c, key, refused.Problem, madeOrder)
	switch {
	case err == nil:
		return wire.OrderResult{Status: http.StatusCreated, Replayed: true, Order: &order}
	case IsUnknown(err):
		return wire.OrderResult{Status: http.StatusServiceUnavailable, Problem: wire.Problemf(wire.Unavailable, "%v", err)}
	}
	return refused
}
