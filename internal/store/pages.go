package store

import (
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// MarkEvery is how many of an owner's pages go to one index entry.
const MarkEvery = 32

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
	Marked    bool
	Size      int64
	Entries   []E
}

// History is a table of pages.
type History[E any] struct {
	*Table[shop.ID, Page[E]]
}

// The histories of stock and of points.
var (
	StockPages = newHistory[shop.Movement]("stock_pages")
	PointPages = newHistory[shop.PointEntry]("point_pages")
)

func newHistory[E any](name string) History[E] {
	return History[E]{newTable(layout[shop.ID, Page[E]]{
		name: name, keys: idKeys, keyOf: func(p *Page[E]) shop.ID { return p.ID },
		key: db.Columns[Page[E]]{db.Int("id", func(p *Page[E]) *shop.ID { return &p.ID })},
		terms: db.Columns[Page[E]]{
			db.Text("owner", func(p *Page[E]) *string { return &p.Owner }),
			db.Int("previous", func(p *Page[E]) *shop.ID { return &p.Previous }),
			db.Int("created_at", func(p *Page[E]) *shop.Time { return &p.CreatedAt }),
			db.Flag("marked", func(p *Page[E]) *bool { return &p.Marked }),
			db.Int("size", func(p *Page[E]) *int64 { return &p.Size }),
			db.JSON("entries", func(p *Page[E]) *[]E { return &p.Entries }),
		},
	})}
}

// Name returns the table's name.
func (h History[E]) Name() string { return h.name }

// turn makes a page of each owner's entries, and moves the owner's trail onto it.
func (History[E]) turn(w *writes, entries map[string][]E, trailOf func(owner string) *shop.Trail) []*Page[E] {
	pages := make([]*Page[E], 0, len(entries))
	for owner, list := range entries {
		trail := trailOf(owner)
		page := &Page[E]{ID: w.nextPage, Owner: owner, Previous: trail.LastPage, CreatedAt: w.now, Size: int64(len(list)), Entries: list}
		w.nextPage++
		trail.LastPage = page.ID
		trail.Pages++
		page.Marked = trail.Pages%MarkEvery == 0
		pages = append(pages, page)
	}
	return pages
}
