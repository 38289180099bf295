package shop

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stockade/stockade/wire"
)

// UsedKey records what an idempotency key made. It commits with that effect, and never expires.
type UsedKey struct {
	Key string
	// Fingerprint is a hash of the route and the decoded body.
	Fingerprint int64
	Made        Ref
}

// IdempotencyKey validates a key, which may be in double quotes.
func IdempotencyKey(text string) (string, error) {
	key := strings.TrimSpace(text)
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = strings.TrimSpace(unescaper.Replace(key[1 : len(key)-1]))
	}
	switch {
	case key == "":
		return "", wire.Problemf(wire.IdempotencyKeyRequired, "Send an Idempotency-Key, such as a UUID, and send the same one when you retry.")
	case len(key) > wire.MaxKeyBytes:
		return "", wire.Problemf(wire.MalformedRequest, "The Idempotency-Key is over the limit of %d bytes.", wire.MaxKeyBytes)
	case !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl):
		return "", wire.Problemf(wire.MalformedRequest, "The Idempotency-Key must be UTF-8 without control characters.")
	}
	return key, nil
}

// unescaper undoes the two escapes of an RFC 8941 string.
var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// Admit refuses a request that is not a repeat of the one that used the key.
func (k *UsedKey) Admit(fingerprint int64) *Refusal {
	switch {
	case k.Made.Kind == KindVoid:
		return wire.Problemf(wire.IdempotencyKeyVoided, "The key %q was voided, so it will never make anything. Use a new key.", k.Key)
	case k.Fingerprint != fingerprint:
		return wire.Problemf(wire.IdempotencyKeyReused, "The key %q was used for another request. Use a new key for each.", k.Key)
	}
	return nil
}

// VoidKey spends an idempotency key on nothing, so that a request still on its way cannot use it.
type VoidKey struct{}

// Needs implements Command.
func (VoidKey) Needs(View) {}

// Decide implements Command.
func (VoidKey) Decide(View, Env) (*Changes, *Refusal) {
	return &Changes{Made: Ref{Kind: KindVoid}}, nil
}
