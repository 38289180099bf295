package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/stockade/stockade/wire"
)

func orderPath(id string) string { return "/v1/orders/" + segment(id) }

func madeOrder(v wire.VoidResult) *wire.Order { return v.Order }

// PlaceOrder takes stock, a coupon and points together, or nothing. A key that was used before returns
// its order as it stands now, so look at its Status.
func (c *Client) PlaceOrder(ctx context.Context, key string, order wire.OrderRequest) (wire.Order, error) {
	return create(ctx, c, key, "/v1/orders", order, madeOrder)
}

// Quote prices an order and lists its problems, with no effect.
func (c *Client) Quote(ctx context.Context, order wire.OrderRequest) (wire.Quote, error) {
	return submit[wire.Quote](ctx, c, &request{method: http.MethodPost, path: "/v1/orders/quote"}, order)
}

// Order returns an order.
func (c *Client) Order(ctx context.Context, id string) (wire.Order, error) {
	return get[wire.Order](ctx, c, orderPath(id))
}

// OrderFilter narrows a list of orders. The zero filter lists them all.
type OrderFilter struct {
	// Member and Reference are set with new, as in Member: new(id). An empty one is refused, so that an
	// unset variable cannot list everybody's orders.
	Member, Reference *string
	Status            wire.OrderStatus
	Period
}

// Orders lists orders, newest first.
func (c *Client) Orders(ctx context.Context, f OrderFilter) iter.Seq2[wire.Order, error] {
	query := withFilters(f.query(), map[string]string{"status": string(f.Status)})
	return list[wire.Order](ctx, c, "/v1/orders", withGiven(query, map[string]*string{"member": f.Member, "reference": f.Reference}))
}

// ConfirmOrder turns a hold into a sale, at the held price. If another payment has confirmed the order, it
// returns wire.PaymentMismatch.
func (c *Client) ConfirmOrder(ctx context.Context, id string, confirmation wire.ConfirmRequest) (wire.Order, error) {
	r := &request{method: http.MethodPost, path: orderPath(id) + "/confirm", kind: repeatable}
	order, err := submit[wire.Order](ctx, c, r, confirmation)
	if confirmation.Reacquire && Code(err) == wire.OrderExpired {
		err = r.unknownIfStraggling(err) // stock may come back before the earlier attempt arrives
	}
	return order, err
}

// ExtendHold gives a live hold a new deadline, counted from now.
func (c *Client) ExtendHold(ctx context.Context, id string, seconds int64) (wire.Order, error) {
	return postRepeatable[wire.Order](ctx, c, orderPath(id)+"/extend", wire.ExtendRequest{HoldSeconds: seconds})
}

// ReleaseHold cancels a hold, and never a confirmed order.
func (c *Client) ReleaseHold(ctx context.Context, id string) (wire.Order, error) {
	return postRepeatable[wire.Order](ctx, c, orderPath(id)+"/release", struct{}{})
}

// CancelOrder gives back whatever a held or confirmed order still has, and closes an expired one. Once a
// unit has been shipped, it returns wire.OrderShipped.
func (c *Client) CancelOrder(ctx context.Context, id string) (wire.Order, error) {
	return postRepeatable[wire.Order](ctx, c, orderPath(id)+"/cancel", struct{}{})
}

// RefundOrder returns units of a confirmed order.
func (c *Client) RefundOrder(ctx context.Context, key, id string, refund wire.RefundRequest) (wire.Refund, error) {
	return create(ctx, c, key, orderPath(id)+"/refunds", refund, func(v wire.VoidResult) *wire.Refund { return v.Refund })
}

// OrderRefunds lists one order's refunds, newest first.
func (c *Client) OrderRefunds(ctx context.Context, id string) iter.Seq2[wire.Refund, error] {
	return list[wire.Refund](ctx, c, orderPath(id)+"/refunds", nil)
}

// Refunds lists every order's refunds, newest first.
func (c *Client) Refunds(ctx context.Context, period Period) iter.Seq2[wire.Refund, error] {
	return list[wire.Refund](ctx, c, "/v1/refunds", period.query())
}
