package wire

// KeyedClaim is a coupon claim that carries its idempotency key, as the work queue takes it.
type KeyedClaim struct {
	IdempotencyKey string `json:"idempotency_key"`
	Coupon         string `json:"coupon"`
	ClaimRequest
}

// QueueResult answers a message of the work queue as HTTP would have answered its request.
type QueueResult struct {
	// IdempotencyKey is empty if the message had none that could be read.
	IdempotencyKey string `json:"idempotency_key"`
	// RequestSeq is the message's sequence in its stream, which the broker told its publisher.
	RequestSeq uint64 `json:"request_seq"`
	OrderResult
	Claim *Claim `json:"claim,omitzero"`
}
