package wire

import "time"

// RefundRequest returns units of a confirmed order.
type RefundRequest struct {
	Lines  []RefundLineRequest `json:"lines"`
	Reason string              `json:"reason,omitzero"`
}

// RefundLineRequest returns units of one line.
type RefundLineRequest struct {
	Line     int64  `json:"line"`
	Quantity int64  `json:"quantity"`
	Restock  *bool  `json:"restock" nullable:"false" doc:"Whether the units can be sold again."`
	Shipped  *bool  `json:"shipped,omitzero" doc:"Whether the units had been shipped. Needed if the line has both kinds."`
	Location string `json:"location,omitzero" doc:"Where they are restocked. Default: where they came from."`
}

// Refund is what a return, or the cancellation of a confirmed order, gave back.
type Refund struct {
	ID        string       `json:"id"`
	Order     string       `json:"order"`
	Member    string       `json:"member"`
	Kind      Cause        `json:"kind" enum:"refund,cancel"`
	Points    int64        `json:"points" doc:"Already back in the member's balance."`
	Amount    int64        `json:"amount" doc:"What the shop must repay."`
	Reason    string       `json:"reason,omitzero"`
	Lines     []RefundLine `json:"lines"`
	CreatedAt time.Time    `json:"created_at"`
}

// RefundLine is one line's part of a refund.
type RefundLine struct {
	Line     int64  `json:"line"`
	Quantity int64  `json:"quantity"`
	Restock  bool   `json:"restock"`
	Points   int64  `json:"points"`
	Amount   int64  `json:"amount"`
	Shipped  bool   `json:"shipped,omitzero"`
	Location string `json:"location,omitzero" doc:"As the request named it."`
}
