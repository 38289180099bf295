package sheet

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/wire"
)

var (
	yeses = []string{"true", "yes", "y", "1", "wahr", "vrai", "verdadero", "ja", "oui", "sí", "si", "sim"} // spreadsheets translate TRUE
	noes  = []string{"false", "no", "n", "0", "falsch", "faux", "falso", "nein", "non", "nee", "não"}
)

// statuses has the words that shops use, apart from yes and no.
var statuses = map[string]wire.Status{
	"active": wire.Active, "unlisted": wire.Active, "enabled": wire.Active, "published": wire.Active, "publish": wire.Active, "visible": wire.Active,

	"paused": wire.Paused, "draft": wire.Paused, "inactive": wire.Paused, "disabled": wire.Paused, "unpublished": wire.Paused,
	"private": wire.Paused, "pending": wire.Paused, "hidden": wire.Paused,

	"archived": wire.Archived, "discontinued": wire.Archived,
}

// word returns a cell that is one of a few words, spelled one way. Some programs write 1 as 1.0.
func word(cell string) string {
	said := strings.ReplaceAll(strings.ToLower(norm.NFKC.String(unescapeText(cell))), "−", "-")
	return strings.TrimSuffix(said, ".0")
}

func (r *row) flag(f field) wire.Optional[bool] {
	said := word(r.cell(f))
	if said == "" {
		return wire.Optional[bool]{}
	}
	if !slices.Contains(yeses, said) && !slices.Contains(noes, said) {
		r.fail(f, "must be true or false")
	}
	return wire.Set(slices.Contains(yeses, said))
}

// statusOf returns "" for a word that is no status.
func statusOf(word string) wire.Status {
	switch {
	case slices.Contains(yeses, word):
		return wire.Active
	case slices.Contains(noes, word), word == "-1": // WooCommerce's draft
		return wire.Paused
	}
	return statuses[word]
}

func (r *row) status(f field) wire.Optional[wire.Status] {
	said := word(r.cell(f))
	if said == "" {
		return wire.Optional[wire.Status]{}
	}
	status := statusOf(said)
	if status == "" {
		r.fail(f, "must be active, paused or archived, or yes or no")
	}
	return wire.Set(status)
}

// leastOnSale settles several cells that speak of one SKU: any of them can take it off sale.
func leastOnSale(said ...wire.Optional[wire.Status]) wire.Optional[wire.Status] {
	for _, status := range []wire.Status{wire.Archived, wire.Paused, wire.Active} {
		if slices.Contains(said, wire.Set(status)) {
			return wire.Set(status)
		}
	}
	return wire.Optional[wire.Status]{}
}

// allowsBackorders reads Shopify's inventory policy, or WooCommerce's setting. It only leads to a note, so no word is an error.
func (r *row) allowsBackorders() bool {
	said := word(r.cell(fieldBackorders))
	return said == "continue" || said == "notify" || slices.Contains(yeses, said)
}
