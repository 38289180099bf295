package shop

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/wire"
)

// Identifier returns a shop's own identifier as it is stored and compared: trimmed and NFC-normalised.
func Identifier(field, text string) (string, error) {
	var c check
	id := c.identifier(field, text)
	return id, c.err()
}

// CheckText refuses free text that is too long, or that a database could not store.
func CheckText(field, text string, maxChars int) error {
	var c check
	c.text(field, text, maxChars)
	return c.err()
}

// check collects the first thing that is wrong with a request.
type check struct{ refusal *Refusal }

func (c *check) fail(field, format string, args ...any) {
	if c.refusal == nil {
		c.refusal = wire.Invalidf(field, format, args...)
	}
}

func (c *check) failLimit(field string, limit int64, format string) {
	if c.refusal == nil {
		c.fail(field, format, limit)
		c.refusal.Limit = &limit
	}
}

func (c *check) err() error {
	if c.refusal == nil {
		return nil
	}
	return c.refusal
}

// within puts the path of an enclosing list item before the field that failed.
func (c *check) within(path string) {
	c.refusal.Field = path + "." + c.refusal.Field
	c.refusal.Detail = path + "." + c.refusal.Detail
}

// longestDecomposition bounds the bytes that normalising can shrink to one character.
const longestDecomposition = 16

func (c *check) identifier(field, text string) string {
	id := strings.TrimSpace(text)
	if len(id) <= wire.MaxIdentifierChars*longestDecomposition {
		id = norm.NFC.String(id)
	}
	switch {
	case id == "":
		c.fail(field, "is required")
	case strings.ContainsFunc(id, unicode.IsControl):
		c.fail(field, "must have no control characters")
	default:
		c.text(field, id, wire.MaxIdentifierChars)
	}
	return id
}

func (c *check) text(field, text string, maxChars int) {
	switch {
	case !utf8.ValidString(text):
		c.fail(field, "must be UTF-8")
	case strings.ContainsRune(text, 0): // PostgreSQL cannot store it
		c.fail(field, "must have no NUL character")
	case len(text) > maxChars && utf8.RuneCountInString(text) > maxChars:
		c.failLimit(field, int64(maxChars), "is over the limit of %d characters")
	}
}

func (c *check) between(field string, n, low, high int64) {
	switch {
	case n < low:
		c.fail(field, "must be at least %d, not %d", low, n)
	case n > high:
		c.failLimit(field, high, "is over the limit of %d")
	}
}

func (c *check) amount(field string, n int64) { c.between(field, n, 0, wire.MaxAmount) }

func (c *check) delta(n int64) {
	if n == 0 {
		c.fail("delta", "is required, and must not be 0")
	}
	c.between("delta", n, -wire.MaxAmount, wire.MaxAmount)
}

// object returns a JSON object in one form for all its spellings, with its numbers untouched.
func (c *check) object(field string, raw json.RawMessage) json.RawMessage {
	if len(raw) == 0 {
		return nil
	}
	if tooDeep(raw) { // first, as sorting the fields takes their size times their depth
		c.failLimit(field, wire.MaxObjectDepth, "is nested over the limit of %d levels")
		return nil
	}
	value := jsontext.Value(raw).Clone()
	err := value.Format(jsontext.ReorderRawObjects(true))
	if err == nil && value.Kind() == 'n' {
		return nil
	}
	if err != nil || value.Kind() != '{' {
		c.fail(field, "must be a JSON object")
	}
	return json.RawMessage(value)
}

// tooDeep keeps out what could be parsed in its request, but not once a list or an event wraps it.
func tooDeep(value []byte) bool {
	if len(value) <= 2*wire.MaxObjectDepth {
		return false
	}
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(value)); decoder.StackDepth() <= wire.MaxObjectDepth; {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
