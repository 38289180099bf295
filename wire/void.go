package wire

// VoidResult says that an idempotency key will never make anything, or what it made, as that stands now.
type VoidResult struct {
	Voided   bool      `json:"voided"`
	Order    *Order    `json:"order,omitzero"`
	Refund   *Refund   `json:"refund,omitzero"`
	Shipment *Shipment `json:"shipment,omitzero"`
	Claim    *Claim    `json:"claim,omitzero"`
	SKU      *SKU      `json:"sku,omitzero" doc:"The SKU that the key adjusted or transferred."`
	Points   *Points   `json:"points,omitzero" doc:"The wallet that the key adjusted."`
}
