package ops

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stockade/stockade/wire"
)

// smallBody is too small to hold a list that is worth cutting short.
const smallBody = 8 << 10

var (
	strict = json.RejectUnknownMembers(true)
	// A list far past its limit is kept only until the rules can see that it is.
	strictAndCapped = json.JoinOptions(strict, json.WithUnmarshalers(json.JoinUnmarshalers(
		capped[wire.LineRequest](wire.MaxLines), capped[wire.RefundLineRequest](wire.MaxLines), capped[wire.KeyedOrder](wire.MaxBulkOrders),
	)))
)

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

func capped[T any](limit int) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(dec *jsontext.Decoder, list *[]T) error {
		if dec.PeekKind() != '[' {
			return errors.ErrUnsupported // the usual decoding says what is wrong
		}
		_, err := dec.ReadToken()
		for err == nil && dec.PeekKind() != ']' {
			if len(*list) > limit {
				err = dec.SkipValue()
				continue
			}
			*list = append(*list, *new(T))
			err = json.UnmarshalDecode(dec, &(*list)[len(*list)-1])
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
