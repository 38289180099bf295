package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// EditLocation creates or changes a location.
func (s *Service) EditLocation(ctx context.Context, id string, how shop.Edit, fields wire.LocationFields) (Edited[wire.Location], error) {
	command, err := shop.NewEditLocation(id, how, fields)
	return edit(ctx, s, command, err, func(c *shop.Changes) wire.Location { return shop.ResultOf[*shop.Location](c).Resource() })
}

// TransferStock moves available units between two locations.
func (s *Service) TransferStock(ctx context.Context, call Call, body wire.Transfer) (Made[wire.SKU], error) {
	command, err := shop.NewTransferStock(body)
	if err != nil {
		return Made[wire.SKU]{}, err
	}
	request, err := keyed(call, command, "transfer stock", "", command.Request)
	if err != nil {
		return Made[wire.SKU]{}, err
	}
	return resolve(ctx, s.engine.Do(ctx, request), skuOf, s.SKU)
}

// ShipOrder reports that units of a confirmed order have left.
func (s *Service) ShipOrder(ctx context.Context, call Call, order string, body wire.ShipmentRequest) (Made[wire.Shipment], error) {
	id, err := shop.OrderID(order)
	if err != nil {
		return Made[wire.Shipment]{}, err
	}
	command, err := shop.NewShipOrder(id, body)
	if err != nil {
		return Made[wire.Shipment]{}, err
	}
	request, err := keyed(call, command, "ship order", order, command.Request)
	if err != nil {
		return Made[wire.Shipment]{}, err
	}
	request.Extra = len(body.Lines) / 10
	return resolve(ctx, s.engine.Do(ctx, request), func(c *shop.Changes) wire.Shipment {
		return shop.ResultOf[*shop.Shipment](c).Resource()
	}, s.Shipment)
}

// stockChunk keeps each transaction short, so that orders get their rows in between.
const stockChunk = 500

// CountStock applies each item of a count on its own, in their order.
func (s *Service) CountStock(ctx context.Context, actor string, body wire.CountRequest) (wire.CountResponse, error) {
	if n := len(body.Items); n == 0 || n > wire.MaxCountItems {
		refusal := wire.Invalidf("items", "must have from 1 to the limit of %d items a call", wire.MaxCountItems)
		refusal.Limit = new(int64(wire.MaxCountItems))
		return wire.CountResponse{}, refusal
	}
	now, err := s.Now(ctx)
	if err != nil {
		return wire.CountResponse{}, err
	}
	asOf, err := shop.CheckCountTime(body.AsOf, now)
	if err != nil {
		return wire.CountResponse{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, bulkDeadline)
	defer cancel()
	results := make([]wire.CountResult, 0, len(body.Items))
	for items := range slices.Chunk(body.Items, stockChunk) {
		results = append(results, s.countChunk(ctx, actor, asOf, items)...)
	}
	return wire.CountResponse{Results: results}, nil
}

func (s *Service) countChunk(ctx context.Context, actor string, asOf shop.Time, items []wire.CountItem) []wire.CountResult {
	results := make([]wire.CountResult, len(items))
	counts, indexes := s.prepareCounts(ctx, asOf, items, results)
	requests := make([]engine.Request, len(counts))
	for i, count := range counts {
		requests[i] = engine.Request{Command: count, Actor: actor}
	}
	for i, result := range s.engine.DoAll(ctx, requests) {
		if to := &results[indexes[i]]; result.Err != nil {
			to.Problem = Explain(s.engine.Log, result.Err)
		} else {
			to.Status, to.Delta = shop.CountOutcome(result.Changes)
		}
	}
	return results
}

// prepareCounts returns the commands for the items that can be applied, and their indexes. The others get their problem.
func (s *Service) prepareCounts(ctx context.Context, asOf shop.Time, items []wire.CountItem, results []wire.CountResult) (counts []*shop.CountStock, indexes []int) {
	var skus []string
	for i, item := range items {
		count, err := shop.NewCountStock(asOf, item)
		if results[i].SKU, results[i].Location = count.Item.SKU, count.Item.Location; err != nil {
			results[i].Problem = Explain(s.engine.Log, err)
			continue
		}
		counts, indexes, skus = append(counts, count), append(indexes, i), append(skus, count.Item.SKU)
	}
	if counts == nil {
		return nil, nil
	}
	traffic, err := s.TrafficAt(ctx, skus, asOf)
	if err != nil {
		problem := Explain(s.engine.Log, err)
		for _, i := range indexes {
			results[i].Problem = problem
		}
		return nil, nil
	}
	for _, count := range counts {
		count.Then = traffic[count.Item.SKU]
	}
	return counts, indexes
}

// Marked is what MarkShipped has done so far.
type Marked struct {
	Orders int
	// Refusals names each order whose units are not on hand, and says why.
	Refusals []string
}

// MarkShipped books every order that was confirmed before a time as shipped. It is safe to run again.
func (s *Service) MarkShipped(ctx context.Context, actor string, before shop.Time, progress func(Marked)) (marked Marked, err error) {
	for from := shop.ID(1); from != 0; progress(marked) {
		var ids []shop.ID
		if ids, from, err = s.UnmarkedOrders(ctx, from, before, stockChunk); err != nil {
			return marked, err
		}
		requests := make([]engine.Request, len(ids))
		for i, id := range ids {
			requests[i] = engine.Request{Command: shop.MarkShipped{ID: id}, Actor: actor}
		}
		for i, result := range s.engine.DoAll(ctx, requests) {
			switch refusal, refused := errors.AsType[*shop.Refusal](result.Err); {
			case result.Err == nil:
				marked.Orders++
			case !refused || refusal.Code != wire.OutOfStock:
				return marked, result.Err
			default:
				marked.Refusals = append(marked.Refusals, fmt.Sprint(shop.KindOrder.Format(ids[i]), ": ", refusal.Detail))
			}
		}
	}
	return marked, nil
}
