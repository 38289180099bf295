package ops

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// bulkDeadline bounds a bulk call. Orders that have not begun by then are answered busy.
const bulkDeadline = 20 * time.Second

// extraWeight counts ten lines, or 2 KiB of the shop's own text, as much as a small order.
func extraWeight(body *wire.OrderRequest) int {
	text := len(body.Metadata)
	for i := range body.Lines {
		text += len(body.Lines[i].Metadata) + len(body.Lines[i].Name)
	}
	return len(body.Lines)/10 + text/2048
}

// orderOf takes the order from the first event, if the command announced it.
func orderOf(c *shop.Changes) wire.Order {
	if len(c.Events) > 0 {
		if announced, isOrder := c.Events[0].Data.(*wire.Order); isOrder {
			return *announced
		}
	}
	return shop.ResultOf[*shop.Order](c).Resource()
}

func orderRequest(call Call, body wire.OrderRequest) (engine.Request, error) {
	command, err := shop.NewPlaceOrder(body)
	if err != nil {
		return engine.Request{}, err
	}
	request, err := keyed(call, command, "place order", "", &command.Request)
	command.Key, request.Extra = request.Key, extraWeight(&command.Request)
	return request, err
}

// PlaceOrder takes stock, a coupon and points together, or nothing.
func (s *Service) PlaceOrder(ctx context.Context, call Call, body wire.OrderRequest) (Made[wire.Order], error) {
	request, err := orderRequest(call, body)
	if err != nil {
		return s.placed(ctx, engine.Result{Err: err})
	}
	return s.placed(ctx, s.engine.Do(ctx, request))
}

func (s *Service) placed(ctx context.Context, result engine.Result) (Made[wire.Order], error) {
	made, err := resolve(ctx, result, orderOf, s.Order)
	if len(result.Events) > 0 { // a new order is its own first event
		made.JSON = result.Events[0].Data
	}
	return observed(s, shop.KindOrder, made, err)
}

// PlaceOrders places each order on its own, in their order. One that is refused leaves the others alone.
func (s *Service) PlaceOrders(ctx context.Context, actor string, body wire.BulkRequest) ([]OrderResult, error) {
	if n := len(body.Orders); n == 0 || n > wire.MaxBulkOrders {
		refusal := wire.Invalidf("orders", "must have from 1 to the limit of %d orders a call", wire.MaxBulkOrders)
		refusal.Limit = new(int64(wire.MaxBulkOrders))
		return nil, refusal
	}
	results := make([]OrderResult, len(body.Orders))
	requests, indexes := make([]engine.Request, 0, len(results)), make([]int, 0, len(results))
	for i, order := range body.Orders {
		if request, err := orderRequest(Call{Actor: actor, Key: order.IdempotencyKey}, order.OrderRequest); err != nil {
			results[i] = s.orderResult(s.placed(ctx, engine.Result{Err: err}))
		} else {
			requests, indexes = append(requests, request), append(indexes, i)
		}
	}
	queued, cancel := context.WithTimeout(ctx, bulkDeadline)
	defer cancel()
	for i, result := range s.engine.DoAll(queued, requests) {
		results[indexes[i]] = s.orderResult(s.placed(ctx, result))
	}
	return results, nil
}

// OrderResult is the answer to an order as a value, for interfaces that have no status line of their own.
type OrderResult struct {
	wire.OrderResult
	// OrderJSON is a new order encoded, if that has been done already.
	OrderJSON []byte
}

func (s *Service) orderResult(made Made[wire.Order], err error) OrderResult {
	if err != nil {
		problem := Explain(s.engine.Log, err)
		return OrderResult{OrderResult: wire.OrderResult{Status: problem.Status, Problem: problem}}
	}
	return OrderResult{wire.OrderResult{Status: http.StatusCreated, Order: &made.Resource, Replayed: made.Replayed}, made.JSON}
}

// Quote prices an order without placing it.
func (s *Service) Quote(ctx context.Context, body wire.OrderRequest) (quote wire.Quote, err error) {
	command, err := shop.NewQuoteOrder(body)
	if err != nil {
		return quote, err
	}
	err = db.Retry(func() error {
		counted := false
		err := s.engine.Peek(ctx, command.Needs, func(v shop.View, env shop.Env) { quote, counted = command.Quote(v, env) })
		if err != nil || counted {
			return err
		}
		return cmp.Or(s.engine.Do(ctx, engine.Request{Command: shop.CountPurchases{Quote: command}}).Err, db.ErrConflict)
	})
	return quote, err
}

// ConfirmOrder turns a hold into a sale.
func (s *Service) ConfirmOrder(ctx context.Context, actor, id string, body wire.ConfirmRequest) (wire.Order, error) {
	return s.changeOrder(ctx, actor, id, func(id shop.ID) (shop.Command, error) { return shop.NewConfirmOrder(id, body) })
}

// ExtendHold gives a live hold a new deadline.
func (s *Service) ExtendHold(ctx context.Context, actor, id string, body wire.ExtendRequest) (wire.Order, error) {
	return s.changeOrder(ctx, actor, id, func(id shop.ID) (shop.Command, error) { return shop.NewExtendHold(id, body) })
}

// ReleaseHold cancels a hold, and never a confirmed order.
func (s *Service) ReleaseHold(ctx context.Context, actor, id string) (wire.Order, error) {
	return s.changeOrder(ctx, actor, id, func(id shop.ID) (shop.Command, error) { return shop.EndOrder{ID: id, Cause: wire.ByRelease}, nil })
}

// CancelOrder gives back whatever a held or confirmed order still has.
func (s *Service) CancelOrder(ctx context.Context, actor, id string) (wire.Order, error) {
	return s.changeOrder(ctx, actor, id, func(id shop.ID) (shop.Command, error) { return shop.EndOrder{ID: id, Cause: wire.ByCancel}, nil })
}

func (s *Service) changeOrder(ctx context.Context, actor, text string, build func(shop.ID) (shop.Command, error)) (wire.Order, error) {
	id, err := shop.OrderID(text)
	if err != nil {
		return wire.Order{}, err
	}
	command, err := build(id)
	if err != nil {
		return wire.Order{}, err
	}
	result := s.engine.Do(ctx, engine.Request{Command: command, Actor: actor, Urgent: true})
	if result.Err != nil {
		return wire.Order{}, result.Err
	}
	if budget.Charge(ctx, answerFootprint(shop.ResultOf[*shop.Order](result.Changes))) == nil {
		return orderOf(result.Changes), nil
	}
	// To wait for room with the order in hand would bound nothing, so it is read again.
	order, err := s.Order(ctx, text)
	if errors.Is(err, budget.ErrNoRoom) {
		err = budget.ErrNoRoomToAnswer
	}
	return order, err
}

// answerFootprint estimates the memory that it takes to answer with an order.
func answerFootprint(order *shop.Order) int64 {
	const copies, lineBytes = 5, 128
	text := len(order.Metadata)
	for i := range order.Lines {
		text += lineBytes + len(order.Lines[i].Metadata) + len(order.Lines[i].Name)
	}
	return int64(copies * text)
}

// RefundOrder returns units of a confirmed order.
func (s *Service) RefundOrder(ctx context.Context, call Call, order string, body wire.RefundRequest) (Made[wire.Refund], error) {
	id, err := shop.OrderID(order)
	if err != nil {
		return Made[wire.Refund]{}, err
	}
	command, err := shop.NewRefundOrder(id, body)
	if err != nil {
		return Made[wire.Refund]{}, err
	}
	request, err := keyed(call, command, "refund order", order, body)
	if err != nil {
		return Made[wire.Refund]{}, err
	}
	request.Extra = len(body.Lines) / 10
	return resolve(ctx, s.engine.Do(ctx, request), func(c *shop.Changes) wire.Refund { return shop.ResultOf[*shop.Refund](c).Resource() }, s.Refund)
}
