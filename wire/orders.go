package wire

import (
	"encoding/json"
	"time"
)

// OrderRequest asks for stock, a coupon and points, all or nothing.
type OrderRequest struct {
	Member        string          `json:"member,omitzero" doc:"Required, except in a quote."`
	Lines         []LineRequest   `json:"lines"`
	Coupon        string          `json:"coupon,omitzero"`
	Points        int64           `json:"points,omitzero"`
	PayInPoints   bool            `json:"pay_in_points,omitzero" doc:"Points pay the whole total."`
	HoldSeconds   *int64          `json:"hold_seconds,omitzero" doc:"The order starts held for this long, and not confirmed."`
	ExpectedTotal *int64          `json:"expected_total,omitzero" doc:"The total that the buyer saw. Any other is refused."`
	Reference     string          `json:"reference,omitzero" doc:"The shop's own; orders can be found by it."`
	Metadata      json.RawMessage `json:"metadata,omitzero" doc:"Any JSON object."`
	Locations     []string        `json:"locations,omitzero" doc:"Those that the order may take from, the preferred one first. Default: all that are active, by priority."`
}

// LineRequest is a SKU and a quantity, or a charge: a name and a unit price.
type LineRequest struct {
	SKU       string          `json:"sku,omitzero"`
	Quantity  *int64          `json:"quantity,omitzero" doc:"Required with sku. A charge defaults to 1."`
	Name      string          `json:"name,omitzero" doc:"With unit_price and no sku: a charge, which takes no stock and no discount."`
	UnitPrice *int64          `json:"unit_price,omitzero"`
	Metadata  json.RawMessage `json:"metadata,omitzero"`
}

// Item returns a line of a SKU.
func Item(sku string, quantity int64) LineRequest {
	return LineRequest{SKU: sku, Quantity: &quantity}
}

// Charge returns a line such as shipping or tax.
func Charge(name string, amount int64) LineRequest {
	return LineRequest{Name: name, UnitPrice: &amount}
}

// OrderStatus says where an order stands.
type OrderStatus string

// The order statuses.
const (
	Held      OrderStatus = "held"
	Confirmed OrderStatus = "confirmed"
	Cancelled OrderStatus = "cancelled"
	Expired   OrderStatus = "expired"
	Refunded  OrderStatus = "refunded"
)

// Totals is what an order costs.
type Totals struct {
	Subtotal  int64 `json:"subtotal"`
	Discount  int64 `json:"discount"`
	Total     int64 `json:"total" doc:"The subtotal less the discount."`
	Points    int64 `json:"points"`
	AmountDue int64 `json:"amount_due" doc:"The total less the points: what the shop collects."`
}

// Order is a placed order.
type Order struct {
	ID          string      `json:"id"`
	Member      string      `json:"member"`
	Status      OrderStatus `json:"status" enum:"held,confirmed,cancelled,expired,refunded"`
	Version     int64       `json:"version" doc:"Rises by one with each change."`
	CreatedAt   time.Time   `json:"created_at"`
	ExpiresAt   *time.Time  `json:"expires_at" doc:"The deadline of a held or expired order."`
	ConfirmedAt *time.Time  `json:"confirmed_at"`
	Totals
	RefundedPoints   int64           `json:"refunded_points"`
	RefundedAmount   int64           `json:"refunded_amount"`
	Coupon           string          `json:"coupon,omitzero"`
	Reference        string          `json:"reference,omitzero"`
	PaymentReference string          `json:"payment_reference,omitzero"`
	Locations        []string        `json:"locations,omitzero" doc:"As the request named them."`
	Metadata         json.RawMessage `json:"metadata,omitzero"`
	Lines            []Line          `json:"lines"`
}

// Line is a line of an order, with its shares of the discount and the points.
type Line struct {
	Line             int             `json:"line" doc:"From 1."`
	SKU              *string         `json:"sku" doc:"Null for a charge."`
	Name             string          `json:"name"`
	Quantity         int64           `json:"quantity"`
	UnitPrice        int64           `json:"unit_price"`
	Discount         int64           `json:"discount"`
	Points           int64           `json:"points"`
	RefundedQuantity int64           `json:"refunded_quantity"`
	ShippedQuantity  int64           `json:"shipped_quantity"`
	Allocations      []Allocation    `json:"allocations,omitzero" doc:"Where its units come from. A charge or an unlimited SKU has none."`
	Metadata         json.RawMessage `json:"metadata,omitzero"`
}

// Quote is what an order would cost now, and everything that would refuse it.
type Quote struct {
	Totals
	Lines    []Line     `json:"lines"`
	Problems []*Problem `json:"problems"`
}

// BulkRequest places many orders, each on its own.
type BulkRequest struct {
	Orders []KeyedOrder `json:"orders"`
}

// KeyedOrder is an order that carries its idempotency key.
type KeyedOrder struct {
	IdempotencyKey string `json:"idempotency_key"`
	OrderRequest
}

// BulkResponse has one result for each order, in the request's order.
type BulkResponse struct {
	Results []OrderResult `json:"results"`
}

// OrderResult is the answer that the order would have had on its own.
type OrderResult struct {
	Status   int      `json:"status"`
	Replayed bool     `json:"replayed,omitzero"`
	Order    *Order   `json:"order,omitzero"`
	Problem  *Problem `json:"problem,omitzero"`
}

// ConfirmRequest turns a hold into a sale.
type ConfirmRequest struct {
	PaymentReference string `json:"payment_reference,omitzero"`
	Reacquire        bool   `json:"reacquire,omitzero" doc:"Past the deadline, take everything again at the held price, if that is possible."`
}

// ExtendRequest gives a live hold a new deadline, counted from now.
type ExtendRequest struct {
	HoldSeconds int64 `json:"hold_seconds"`
}
