package sheet

import (
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// A list in one cell is written as in "cup=2;saucer=2". It is itself a CSV record, so a name may have any character.

const pairSeparator = ';'

func pairsText[T any](list []T, pair func(T) (string, int64)) string {
	if len(list) == 0 {
		return ""
	}
	cells := make([]string, len(list))
	for i, one := range list {
		name, n := pair(one)
		cells[i] = name + "=" + integer(n)
	}
	var text strings.Builder
	record := csv.NewWriter(&text)
	record.Comma = pairSeparator
	_ = record.WriteAll([][]string{cells}) // a Builder takes everything
	return strings.TrimSuffix(text.String(), "\n")
}

func readPairs[T any](r *row, f field, example string, from func(string, int64) T) (list []T) {
	if r.cell(f) == "" {
		return nil
	}
	for rec := range records([]byte(r.text(f)), pairSeparator) {
		if rec.err != nil {
			r.fail(f, "is not a list: %v", rec.err)
			return nil
		}
		for _, cell := range rec.cells {
			if cell == "" {
				continue
			}
			at := strings.LastIndexByte(cell, '=')
			n, err := strconv.ParseInt(strings.TrimSpace(cell[at+1:]), 10, 64)
			if at < 1 || err != nil || n > wire.MaxAmount || n < -wire.MaxAmount {
				r.fail(f, "must be a list such as %s. If the column means something else, pass --column %s=", example, f)
				return nil
			}
			list = append(list, from(r.asIdentifier(f, cell[:at]), n))
		}
	}
	return list
}

func componentsText(components []wire.Component) string {
	return pairsText(components, func(c wire.Component) (string, int64) { return c.SKU, c.Quantity })
}

func (r *row) components() wire.Optional[[]wire.Component] {
	list := readPairs(r, fieldComponents, "cup=2;saucer=1", func(sku string, n int64) wire.Component { return wire.Component{SKU: sku, Quantity: n} })
	return wire.Optional[[]wire.Component]{Sent: list != nil, Value: list}
}

func shelvesText(shelves []shop.Shelf) string {
	return pairsText(shelves, func(s shop.Shelf) (string, int64) { return s.Location, s.Units })
}

func (r *row) shelves() []shop.Shelf {
	return readPairs(r, fieldShelves, "north=4;south=0", func(location string, n int64) shop.Shelf { return shop.Shelf{Location: location, Units: n} })
}
