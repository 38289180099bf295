package api

import (
	"net/http"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/wire"
)

func orderRoutes(s *ops.Service) []route {
	const post = http.MethodPost
	return tagged("Orders",
		create("/v1/orders", "placeOrder", "Take stock, a coupon and points together, or nothing", auth.Checkout,
			func(c *call, by ops.Call, body wire.OrderRequest) (ops.Made[wire.Order], error) {
				return s.PlaceOrder(c.ctx, by, body)
			}),
		act(post, "/v1/orders/quote", "quoteOrder", "Price an order and list its problems, with no effect", auth.Read,
			func(c *call, body wire.OrderRequest) (wire.Quote, error) { return s.Quote(c.ctx, body) }),
		bulkRoute(s),
		get("/v1/orders/{id}", "getOrder", "Get an order",
			func(c *call) (wire.Order, error) { return s.Order(c.ctx, c.path("id")) }),
		history("/v1/orders", "listOrders", "List orders, newest first",
			func(c *call) (wire.Page[wire.Order], error) {
				return s.Orders(c.ctx, query.OrderFilter{
					Member: c.query.Get("member"), Status: wire.OrderStatus(c.query.Get("status")),
					Reference: c.query.Get("reference"), Period: c.period(),
				}, c.paging())
			},
			param{name: "member", doc: "Only this member's.", kind: filter},
			param{name: "status", doc: "held, confirmed, cancelled, expired or refunded."},
			param{name: "reference", doc: "Only those with this reference. Space around it and its Unicode form do not matter.", kind: filter}),
		act(post, "/v1/orders/{id}/confirm", "confirmOrder", "Turn a hold into a sale, at the held price", auth.Checkout,
			func(c *call, body wire.ConfirmRequest) (wire.Order, error) {
				return s.ConfirmOrder(c.ctx, c.actor, c.path("id"), body)
			}).withOptionalBody(),
		act(post, "/v1/orders/{id}/extend", "extendHold", "Give a live hold a new deadline, counted from now", auth.Checkout,
			func(c *call, body wire.ExtendRequest) (wire.Order, error) {
				return s.ExtendHold(c.ctx, c.actor, c.path("id"), body)
			}),
		act(post, "/v1/orders/{id}/release", "releaseHold", "Cancel a hold, and never a confirmed order", auth.Checkout,
			func(c *call, _ noBody) (wire.Order, error) { return s.ReleaseHold(c.ctx, c.actor, c.path("id")) }),
		act(post, "/v1/orders/{id}/cancel", "cancelOrder", "Give back whatever a held or confirmed order still has", auth.Checkout,
			func(c *call, _ noBody) (wire.Order, error) { return s.CancelOrder(c.ctx, c.actor, c.path("id")) }),
		create("/v1/orders/{id}/refunds", "refundOrder", "Return units of a confirmed order", auth.Checkout,
			func(c *call, by ops.Call, body wire.RefundRequest) (ops.Made[wire.Refund], error) {
				return s.RefundOrder(c.ctx, by, c.path("id"), body)
			}),
		history("/v1/orders/{id}/refunds", "listOrderRefunds", "List an order's refunds, newest first",
			func(c *call) (wire.Page[wire.Refund], error) {
				if _, err := s.Order(c.ctx, c.path("id")); err != nil {
					return wire.Page[wire.Refund]{}, err
				}
				return s.Refunds(c.ctx, query.RefundFilter{Order: c.path("id"), Period: c.period()}, c.paging())
			}),
		history("/v1/refunds", "listRefunds", "List refunds, newest first",
			func(c *call) (wire.Page[wire.Refund], error) {
				return s.Refunds(c.ctx, query.RefundFilter{Order: c.query.Get("order"), Period: c.period()}, c.paging())
			},
			param{name: "order", doc: "Only this order's.", kind: filter}),
		act(post, "/v1/idempotency-keys/{key}/void", "voidKey", "Get what a key made, or make sure that it never makes anything", auth.Checkout,
			func(c *call, _ noBody) (wire.VoidResult, error) { return s.VoidKey(c.ctx, c.path("key")) }),
	)
}
