package wire

import "encoding/json"

// Optional is a field of an edit. It is absent (the zero value), null (back to its default) or set.
type Optional[T any] struct {
	Sent  bool
	Null  bool
	Value T
}

// Set returns a field that is sent with the value.
func Set[T any](value T) Optional[T] { return Optional[T]{Sent: true, Value: value} }

// Null returns a field that is sent as null.
func Null[T any]() Optional[T] { return Optional[T]{Sent: true, Null: true} }

// HasValue reports whether the field was sent and is not null.
func (o Optional[T]) HasValue() bool { return o.Sent && !o.Null }

// IsZero makes omitzero leave an absent field out.
func (o Optional[T]) IsZero() bool { return !o.Sent }

// MarshalJSON implements json.Marshaler.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.HasValue() {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	*o = Optional[T]{Sent: true, Null: string(data) == "null"}
	if o.Null {
		return nil
	}
	return json.Unmarshal(data, &o.Value)
}
