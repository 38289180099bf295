package query

import (
	"cmp"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// input normalises what a read is asked for, and keeps the first error.
type input struct{ err error }

func (in *input) identifier(field, text string) string {
	id, err := shop.Identifier(field, text)
	in.err = cmp.Or(in.err, err)
	return id
}

func (in *input) optionalIdentifier(field, text string) string {
	if text == "" {
		return ""
	}
	return in.identifier(field, text)
}

func (in *input) text(field, text string) string {
	if err := shop.CheckText(field, text, wire.MaxReferenceChars); err != nil {
		in.err = cmp.Or(in.err, err)
		return ""
	}
	return text
}
