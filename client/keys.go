package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"

	"github.com/stockade/stockade/wire"
)

// NewKey returns a random idempotency key.
func NewKey() string { return rand.Text() }

// create is a POST under an idempotency key. made picks its resource from the answer to a void.
func create[T, B any](ctx context.Context, c *Client, key, path string, body B, made func(wire.VoidResult) *T) (T, error) {
	r := &request{method: http.MethodPost, path: path, kind: repeatable, key: cmp.Or(key, NewKey())}
	resource, err := submit[T](ctx, c, r, body)
	if err == nil || IsUnknown(err) || !r.straggling {
		return resource, err
	}
	return settle(ctx, c, r.key, err, made)
}

// settle makes a refusal final. A refusal stores nothing, so an earlier attempt that is still on its
// way could use the key after it, and make an order that the caller was told does not exist.
func settle[T any](ctx context.Context, c *Client, key string, refusal error, made func(wire.VoidResult) *T) (none T, _ error) {
	if code := Code(refusal); code == wire.IdempotencyKeyReused || code == wire.IdempotencyKeyVoided {
		return none, refusal
	}
	result, err := c.VoidKey(ctx, key)
	if err != nil {
		return none, &UnknownError{Key: key, Err: err}
	}
	if resource := made(result); resource != nil {
		return *resource, nil
	}
	return none, refusal
}

// VoidKey returns what an idempotency key made, or makes sure that it never makes anything.
func (c *Client) VoidKey(ctx context.Context, key string) (wire.VoidResult, error) {
	return postRepeatable[wire.VoidResult](ctx, c, "/v1/idempotency-keys/"+segment(key)+"/void", struct{}{})
}
