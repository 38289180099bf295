package wire

import (
	"fmt"
	"net/http"
)

// Code names why a request was refused. Codes are stable; details are not.
type Code string

// The problem codes.
const (
	MalformedRequest       Code = "malformed_request"
	IdempotencyKeyRequired Code = "idempotency_key_required"
	Unauthorized           Code = "unauthorized"
	Forbidden              Code = "forbidden"
	NotFound               Code = "not_found"
	MethodNotAllowed       Code = "method_not_allowed"
	CursorExpired          Code = "cursor_expired"
	VersionMismatch        Code = "version_mismatch"
	TooLarge               Code = "too_large"
	VersionRequired        Code = "version_required"

	InvalidRequest       Code = "invalid_request"
	UnknownSKU           Code = "unknown_sku"
	UnknownCoupon        Code = "unknown_coupon"
	UnknownLocation      Code = "unknown_location"
	UnshippedRequired    Code = "unshipped_required"
	PointsExceedTotal    Code = "points_exceed_total"
	IdempotencyKeyReused Code = "idempotency_key_reused"

	OutOfStock           Code = "out_of_stock"
	NotForSale           Code = "not_for_sale"
	PurchaseLimit        Code = "purchase_limit"
	TotalChanged         Code = "total_changed"
	StockChanged         Code = "stock_changed"
	InsufficientPoints   Code = "insufficient_points"
	CouponSoldOut        Code = "coupon_sold_out"
	CouponLimit          Code = "coupon_limit"
	CouponNotHeld        Code = "coupon_not_held"
	CouponNotValid       Code = "coupon_not_valid"
	CouponMinimum        Code = "coupon_minimum"
	CouponNotApplicable  Code = "coupon_not_applicable"
	OrderExpired         Code = "order_expired"
	OrderCancelled       Code = "order_cancelled"
	OrderConfirmed       Code = "order_confirmed"
	OrderNotConfirmed    Code = "order_not_confirmed"
	OrderShipped         Code = "order_shipped"
	PaymentMismatch      Code = "payment_mismatch"
	ShipmentExceedsOrder Code = "shipment_exceeds_order"
	RefundExceedsOrder   Code = "refund_exceeds_order"
	IdempotencyKeyVoided Code = "idempotency_key_voided"

	InternalError Code = "internal_error"
	Busy          Code = "busy"
	Unavailable   Code = "unavailable"
)

// Statuses maps every code to its HTTP status.
var Statuses = map[Code]int{
	MalformedRequest:       http.StatusBadRequest,
	IdempotencyKeyRequired: http.StatusBadRequest,
	Unauthorized:           http.StatusUnauthorized,
	Forbidden:              http.StatusForbidden,
	NotFound:               http.StatusNotFound,
	MethodNotAllowed:       http.StatusMethodNotAllowed,
	CursorExpired:          http.StatusGone,
	VersionMismatch:        http.StatusPreconditionFailed,
	TooLarge:               http.StatusRequestEntityTooLarge,
	VersionRequired:        http.StatusPreconditionRequired,
	InvalidRequest:         http.StatusUnprocessableEntity,
	UnknownSKU:             http.StatusUnprocessableEntity,
	UnknownCoupon:          http.StatusUnprocessableEntity,
	UnknownLocation:        http.StatusUnprocessableEntity,
	UnshippedRequired:      http.StatusUnprocessableEntity,
	PointsExceedTotal:      http.StatusUnprocessableEntity,
	IdempotencyKeyReused:   http.StatusUnprocessableEntity,
	OutOfStock:             http.StatusConflict,
	NotForSale:             http.StatusConflict,
	PurchaseLimit:          http.StatusConflict,
	TotalChanged:           http.StatusConflict,
	StockChanged:           http.StatusConflict,
	InsufficientPoints:     http.StatusConflict,
	CouponSoldOut:          http.StatusConflict,
	CouponLimit:            http.StatusConflict,
	CouponNotHeld:          http.StatusConflict,
	CouponNotValid:         http.StatusConflict,
	CouponMinimum:          http.StatusConflict,
	CouponNotApplicable:    http.StatusConflict,
	OrderExpired:           http.StatusConflict,
	OrderCancelled:         http.StatusConflict,
	OrderConfirmed:         http.StatusConflict,
	OrderNotConfirmed:      http.StatusConflict,
	OrderShipped:           http.StatusConflict,
	PaymentMismatch:        http.StatusConflict,
	ShipmentExceedsOrder:   http.StatusConflict,
	RefundExceedsOrder:     http.StatusConflict,
	IdempotencyKeyVoided:   http.StatusConflict,
	InternalError:          http.StatusInternalServerError,
	Busy:                   http.StatusServiceUnavailable,
	Unavailable:            http.StatusServiceUnavailable,
}

// Problem is an RFC 9457 error. Which facts it carries depends on its code.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   Code   `json:"code"`
	Detail string `json:"detail" doc:"What happened and what to do, for a person."`

	Field     string       `json:"field,omitzero" doc:"The field or parameter at fault."`
	SKUs      []SKUProblem `json:"skus,omitzero" doc:"Every SKU that the problem concerns."`
	Coupon    string       `json:"coupon,omitzero"`
	Location  string       `json:"location,omitzero"`
	Wanted    *int64       `json:"wanted,omitzero" doc:"The units or points asked for; of the first SKU, if there are several."`
	Available *int64       `json:"available,omitzero"`
	Held      *int64       `json:"held,omitzero" doc:"What unpaid holds have, and may still give back."`
	Expected  *int64       `json:"expected,omitzero"`
	Total     *int64       `json:"total,omitzero"`
	Limit     *int64       `json:"limit,omitzero"`
	Minimum   *int64       `json:"minimum,omitzero"`
	Problems  []*Problem   `json:"problems,omitzero" doc:"Why an expired order could not be reacquired."`

	PaymentReference string `json:"payment_reference,omitzero" doc:"The payment that confirmed the order."`
}

// SKUProblem is one SKU's part in a problem.
type SKUProblem struct {
	SKU       string `json:"sku"`
	Wanted    int64  `json:"wanted"`
	Available *int64 `json:"available,omitzero"`
	Held      *int64 `json:"held,omitzero"`
	Reason    string `json:"reason,omitzero" enum:"paused,archived,sale_not_started,sale_ended"`
	Product   string `json:"product,omitzero" doc:"Set when the limit is the product's; wanted and bought then cover all its SKUs."`
	Limit     *int64 `json:"limit,omitzero"`
	Bought    *int64 `json:"bought,omitzero" doc:"Units that already count toward the limit."`
}

// Problemf returns a problem with the code's status and a formatted detail.
func Problemf(code Code, format string, args ...any) *Problem {
	status := Statuses[code]
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Invalidf returns an invalid_request problem whose detail begins with the field's name.
func Invalidf(field, format string, args ...any) *Problem {
	problem := Problemf(InvalidRequest, "%s %s.", field, fmt.Sprintf(format, args...))
	problem.Field = field
	return problem
}

func (p *Problem) Error() string { return string(p.Code) + ": " + p.Detail }
