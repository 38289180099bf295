package audit

import (
	"iter"
	"strings"
)

const defaultLocation = "default"

// units is a SKU's counters at one location or over all, or a change to them.
type units struct {
	// Free is available less short. The two are one number to the books, as any movement nets them.
	Free      int64 `json:"free"`
	Held      int64 `json:"held"`
	Sold      int64 `json:"sold"`
	Shipped   int64 `json:"shipped"`
	Unlimited int64 `json:"unlimited"`
}

// total is the sum of the adjustments, counts and transfers.
func (u units) total() int64 { return u.Free + u.Held + u.Sold }

type locationUnits struct {
	Location string `json:"location"`
	units
}

// stock has the totals, and lists every location but the default one.
type stock struct {
	units
	Elsewhere []locationUnits `json:"locations"`
}

// locations returns the listed locations, and then the default one, which has the rest.
func (s stock) locations() iter.Seq2[string, units] {
	return func(yield func(string, units) bool) {
		rest := s.units
		for _, at := range s.Elsewhere {
			if !yield(at.Location, at.units) {
				return
			}
			rest.Free, rest.Held, rest.Sold, rest.Shipped = rest.Free-at.Free, rest.Held-at.Held, rest.Sold-at.Sold, rest.Shipped-at.Shipped
		}
		yield(defaultLocation, rest)
	}
}

// stockCounters names the counters of units, in the order of stockBooks.post.
var stockCounters = [...]string{"available", "held", "sold", "shipped", "sold_unlimited"}

// stockBooks is a book for each counter of units.
type stockBooks [len(stockCounters)]*book

// newStockBooks words each book with its counter for {counter}.
func newStockBooks(kind, text string) (b stockBooks) {
	for i, counter := range stockCounters {
		b[i] = &book{kind: kind + "." + counter, of: ofSKU, text: strings.ReplaceAll(text, "{counter}", counter)}
	}
	return b
}

// repairable makes them the books of the SKU's own counters.
func (b stockBooks) repairable() stockBooks {
	for i, counter := range stockCounters {
		b[i].counter = counter
	}
	return b
}

func (b stockBooks) available() *book { return b[0] }
func (b stockBooks) shipped() *book   { return b[3] }

// post records each counter in its own book's copy of the account.
func (b stockBooks) post(side func(account, int64), to account, u units) {
	for i, amount := range [len(b)]int64{u.Free, u.Held, u.Sold, u.Shipped, u.Unlimited} {
		to.book = b[i]
		side(to, amount)
	}
}
