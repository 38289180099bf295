package ops

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stockade/stockade/wire"
)

// smallBody is too small to hold a list that is worth cutting short.
const smallBody = 8 << 10

var (
	strict = json.RejectUnknownMembers(true)
	// A list that will be refused is kept only as far as the rules need to see why.
	strictAndCapped = json.JoinOptions(strict, json.WithUnmarshalers(json.JoinUnmarshalers(
		capped(wire.MaxLines, func(l *wire.LineRequest) bool { return l.SKU == "" && l.Name == "" && l.UnitPrice == nil }),
		capped[wire.RefundLineRequest](wire.MaxLines, nil), capped[wire.KeyedOrder](wire.MaxBulkOrders, nil),
		capped[wire.ShipmentLineRequest](wire.MaxLines, nil), capped[wire.CountItem](wire.MaxCountItems, nil),
		capped[wire.Component](wire.MaxComponents, nil), capped[string](wire.MaxLocations, nil),
	)))
)

// Footprint estimates the memory that a request takes from its decoding to its answer. Text is copied
// at each step, and an object such as a line becomes a struct at each, however short it is.
func Footprint(body []byte) int64 {
	const copies, objectBytes = 8, 640
	return int64(copies*len(body) + objectBytes*bytes.Count(body, []byte{'{'}))
}

// Decode parses a JSON request. Unknown fields, repeated fields and invalid UTF-8 are errors.
func Decode[T any](body []byte) (request T, err error) {
	options := strict
	if len(body) > smallBody {
		options = strictAndCapped
	}
	if err := json.Unmarshal(body, &request, options); err != nil {
		return request, explainJSON(err)
	}
	return request, nil
}

// capped decodes a list, and keeps nothing after an item that is sure to be refused. Every list that is
// over the limit becomes the same one, of which the rules read only the length.
func capped[T any](limit int, refused func(*T) bool) *json.Unmarshalers {
	tooLong := sync.OnceValue(func() []T { return make([]T, limit+1) })
	return json.UnmarshalFromFunc(func(dec *jsontext.Decoder, list *[]T) error {
		if dec.PeekKind() != '[' {
			return errors.ErrUnsupported // the usual decoding says what is wrong
		}
		_, err := dec.ReadToken()
		item, keep := new(T), true
		for n := 0; err == nil && dec.PeekKind() != ']'; n++ {
			if n >= limit {
				*list, err = tooLong(), dec.SkipValue()
				continue
			}
			*item = *new(T)
			if err = json.UnmarshalDecode(dec, item); keep {
				*list, keep = append(*list, *item), refused == nil || !refused(item)
			}
		}
		if err == nil {
			_, err = dec.ReadToken()
		}
		return err
	})
}

func explainJSON(err error) *wire.Problem {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return wire.Problemf(wire.MalformedRequest, "The body is not valid JSON at byte %d: %v.", syntax.ByteOffset, syntax.Err)
	}
	misfit, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok || misfit.JSONPointer == "":
		return wire.Problemf(wire.MalformedRequest, "The body must be a JSON object.")
	case errors.Is(err, json.ErrUnknownName):
		return wire.Invalidf(fieldPath(misfit.JSONPointer), "is not a field of this request")
	}
	return wire.Invalidf(fieldPath(misfit.JSONPointer), "must be %s", describeType(misfit.GoType))
}

// fieldPath turns /lines/0/sku into lines[0].sku.
func fieldPath(pointer jsontext.Pointer) string {
	var path string
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil && path != "" {
			path += "[" + token + "]"
		} else {
			path += "." + token
		}
	}
	const longest = 200
	return strings.ToValidUTF8(path[1:min(len(path), longest)], "")
}

func describeType(t reflect.Type) string {
	if t == nil {
		return "of another type"
	}
	if t.Kind() == reflect.Struct {
		if optional, ok := t.FieldByName("Value"); ok {
			t = optional.Type
		}
	}
	switch {
	case t.String() == "time.Time":
		return "an RFC 3339 time with an offset, such as 2030-01-31T09:00:00+09:00"
	case t.Kind() == reflect.Int64:
		return "a whole number up to " + strconv.FormatInt(wire.MaxAmount, 10)
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Slice:
		return "a list"
	}
	return "an object"
}
