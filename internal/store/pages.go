package store

import (
	"errors"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

const (
	// markEvery is how many of an owner's pages go to one index entry.
	markEvery = 32
	// BundleSize is the most entries that several pages share a row for, which keeps it near 1 KiB.
	// A bundle's id is a multiple of it, and its pages' ids follow from there.
	BundleSize = 8
)

// Page is one transaction's entries in the history of one SKU or wallet, oldest first.
//
// An index by owner would cost every order a write at a random place for each of its SKUs and its
// wallet. So pages are appended, each pointing to its owner's previous one, and only the marked
// ones are indexed, to find a time without walking the whole trail.
type Page[E any] struct {
	ID        shop.ID
	Owner     string
	Previous  shop.ID
	CreatedAt shop.Time
	Entries   []*E
}

// Bundle is a row of history: one page, or a few small ones, because a row costs more than its bytes.
type Bundle[E any] struct {
	ID        shop.ID
	CreatedAt shop.Time
	// Mark is the first page's owner, if that page is marked.
	Mark string
	// Owners, Previous and Sizes have an element for each page, and Entries has theirs one after another.
	Owners   []string
	Previous []shop.ID
	Sizes    []int
	Entries  []*E
}

var errTornBundle = errors.New("a row of history does not add up: run stockade audit")

// Pages takes the bundle apart.
func (b *Bundle[E]) Pages() ([]Page[E], error) {
	if len(b.Previous) != len(b.Owners) || len(b.Sizes) != len(b.Owners) || slices.Contains(b.Entries, nil) {
		return nil, errTornBundle
	}
	pages, rest := make([]Page[E], len(b.Owners)), b.Entries
	for i, size := range b.Sizes {
		if size < 1 || size > len(rest) {
			return nil, errTornBundle
		}
		pages[i] = Page[E]{ID: b.ID + shop.ID(i), Owner: b.Owners[i], Previous: b.Previous[i], CreatedAt: b.CreatedAt, Entries: rest[:size]}
		rest = rest[size:]
	}
	if len(rest) > 0 {
		return nil, errTornBundle
	}
	return pages, nil
}

// History is a table of bundles.
type History[E any] struct {
	*Table[shop.ID, Bundle[E]]
}

// The histories of stock and of points.
var (
	StockPages = newHistory[shop.Movement]("stock_history")
	PointPages = newHistory[shop.PointEntry]("point_history")
)

func newHistory[E any](name string) History[E] {
	return History[E]{newTable(layout[shop.ID, Bundle[E]]{
		name: name, keys: idKeys, keyOf: func(b *Bundle[E]) shop.ID { return b.ID },
		key: db.Columns[Bundle[E]]{db.Int("id", func(b *Bundle[E]) *shop.ID { return &b.ID })},
		terms: db.Columns[Bundle[E]]{
			db.Int("created_at", func(b *Bundle[E]) *shop.Time { return &b.CreatedAt }),
			db.Text("indexed_owner", func(b *Bundle[E]) *string { return &b.Mark }),
			db.JSON("owners", func(b *Bundle[E]) *[]string { return &b.Owners }),
			db.JSON("previous", func(b *Bundle[E]) *[]shop.ID { return &b.Previous }),
			db.JSON("sizes", func(b *Bundle[E]) *[]int { return &b.Sizes }),
			db.JSON("entries", func(b *Bundle[E]) *[]*E { return &b.Entries }),
		},
	})}
}

// Name returns the table's name.
func (h History[E]) Name() string { return h.name }

// turn makes a page of each owner's entries, and moves the owner's trail onto it.
func (History[E]) turn(w *writes, entries map[string][]*E, trailOf func(owner string) *shop.Trail) (bundles []*Bundle[E]) {
	var open *Bundle[E]
	for owner, list := range entries {
		trail := trailOf(owner)
		trail.Pages++
		marked := trail.Pages%markEvery == 0
		if open == nil || marked || len(open.Entries)+len(list) > BundleSize {
			room := min(BundleSize, len(entries))
			open = &Bundle[E]{
				ID: w.nextID(), CreatedAt: w.now,
				Owners: make([]string, 0, room), Previous: make([]shop.ID, 0, room), Sizes: make([]int, 0, room), Entries: make([]*E, 0, room),
			}
			bundles = append(bundles, open)
		}
		if marked {
			open.Mark = owner
		}
		open.Owners, open.Previous = append(open.Owners, owner), append(open.Previous, trail.LastPage)
		open.Sizes, open.Entries = append(open.Sizes, len(list)), append(open.Entries, list...)
		trail.LastPage = open.ID + shop.ID(len(open.Owners)-1)
	}
	return bundles
}
