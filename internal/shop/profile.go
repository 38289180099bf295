package shop

import (
	"encoding/json"

	"github.com/stockade/stockade/wire"
)

// Profile is what a shop says of a member. No order reads it, so it is edited outside the cycle.
type Profile struct {
	Member string
	Name   string
	// Attributes is a JSON object.
	Attributes string
	// Revision is 0 for a profile that does not exist.
	Revision int64
}

// Resource returns the profile as users see it.
func (p Profile) Resource() wire.Member {
	return wire.Member{ID: p.Member, Name: p.Name, Attributes: json.RawMessage(p.Attributes), Revision: p.Revision}
}

// Edited returns the profile after a PUT or PATCH. Its revision rises only if it changed.
func (p Profile) Edited(edit Edit, fields wire.MemberFields) (Profile, error) {
	var c check
	c.text("name", fields.Name.Value, wire.MaxTextChars)
	attributes := c.object("attributes", fields.Attributes.Value)
	if c.refusal != nil {
		return p, c.refusal
	}
	found := target{kind: "member", id: p.Member, exists: p.Revision > 0, revision: p.Revision}
	if refusal := edit.find(found); refusal != nil {
		return p, refusal
	}
	next := p
	assign(edit, &next.Name, fields.Name, "")
	assign(edit, &next.Attributes, wire.Optional[string]{Sent: fields.Attributes.Sent, Null: attributes == nil, Value: string(attributes)}, "{}")
	if refusal := edit.admit(found, next == p); refusal != nil {
		return p, refusal
	}
	if next != p {
		next.Revision++
	}
	return next, nil
}
