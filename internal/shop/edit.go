package shop

import (
	"slices"
	"strconv"
	"time"

	"github.com/stockade/stockade/wire"
)

// Edit says how an edit applies: as a PUT or as a PATCH, and to which revisions.
type Edit struct {
	// Replace resets the fields that were not sent, and creates what does not exist.
	Replace bool
	// IfMatch lists the revisions that may be edited; "*" is any. Nil is no condition.
	IfMatch []string
}

// target is what an edit finds.
type target struct {
	kind, id string
	exists   bool
	// revision is 0 for a product that a SKU has mentioned and nobody has described.
	revision int64
}

// find refuses an edit of something that does not exist, unless it may create it.
func (e Edit) find(t target) *Refusal {
	switch {
	case t.exists:
		return nil
	case !e.Replace:
		return NotFound(t.kind, t.id)
	case e.IfMatch != nil:
		return wire.Problemf(wire.VersionMismatch, "There is no %s %q to match. Leave If-Match out to create it.", t.kind, t.id)
	}
	return nil
}

// admit refuses an edit that could overwrite what its sender has not seen.
func (e Edit) admit(t target, same bool) *Refusal {
	switch {
	case !t.exists, e.Replace && same:
		return nil
	case e.IfMatch != nil && !slices.Contains(e.IfMatch, "*") && !slices.Contains(e.IfMatch, strconv.FormatInt(t.revision, 10)):
		return wire.Problemf(wire.VersionMismatch, "The %s %q has changed, and its ETag is now \"%d\". Read it again, then repeat the edit.", t.kind, t.id, t.revision)
	case e.IfMatch == nil && e.Replace && t.revision > 0:
		return wire.Problemf(wire.VersionRequired, "The %s %q exists with other values. Send its ETag in If-Match to replace it, or use PATCH.", t.kind, t.id)
	}
	return nil
}

// NotFound refuses a request for something that does not exist.
func NotFound(kind, id string) *Refusal {
	return wire.Problemf(wire.NotFound, "There is no %s %.200q.", kind, id)
}

// assign applies one field of an edit to a value whose default is given.
func assign[T any](e Edit, to *T, field wire.Optional[T], byDefault T) {
	switch {
	case field.HasValue():
		*to = field.Value
	case field.Sent || e.Replace:
		*to = byDefault
	}
}

func assignTime(e Edit, to *Time, field wire.Optional[time.Time]) {
	assign(e, to, wire.Optional[Time]{Sent: field.Sent, Null: field.Null, Value: TimeOf(field.Value)}, 0)
}

// required fails a field that has no default, if a PUT leaves it out or any edit clears it.
func required[T any](c *check, e Edit, name string, field wire.Optional[T]) {
	if field.Null || e.Replace && !field.Sent {
		c.fail(name, "is required")
	}
}

func (c *check) optionalBetween(name string, field wire.Optional[int64], low, high int64) {
	if field.HasValue() {
		c.between(name, field.Value, low, high)
	}
}

func (c *check) status(field wire.Optional[wire.Status]) {
	if field.HasValue() && !slices.Contains(statuses, field.Value) {
		c.fail("status", "must be active, paused or archived")
	}
}

// time fails an instant whose year RFC 3339 could not show in UTC.
func (c *check) time(name string, field wire.Optional[time.Time]) {
	if year := field.Value.UTC().Year(); field.HasValue() && (year < 0 || year > 9999) {
		c.fail(name, "must be in the years 0 to 9999 in UTC")
	}
}

func inOrder(startField string, start Time, endField string, end Time) *Refusal {
	if start != 0 && end != 0 && end <= start {
		return wire.Invalidf(endField, "must be after %s (%s)", startField, start)
	}
	return nil
}

func unlessZero(n int64) *int64 {
	if n == 0 {
		return nil
	}
	return &n
}
