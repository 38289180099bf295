package store

import (
	"cmp"
	"errors"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

const (
	// IndexEvery is how many of an owner's segments go to one index entry.
	IndexEvery = 32
	// SegmentsPerRow is the most entries that several segments share a row for, which keeps it near 1 KiB.
	// A row's id is a multiple of it, and its segments' ids follow from there.
	SegmentsPerRow = 8
)

// Segment is one transaction's entries in the history of one SKU or wallet, oldest first.
//
// An index by owner would cost every order a write at a random spot for each of its SKUs and its
// wallet. So segments are appended, each pointing to its owner's previous one, and only a few are
// indexed, to find a time without walking the whole history.
type Segment[E any] struct {
	ID        shop.ID
	Owner     string
	Previous  shop.ID
	CreatedAt shop.Time
	Entries   []*E
}

// HistoryRow is one segment, or a few small ones, because a row costs more than its bytes.
type HistoryRow[E any] struct {
	ID        shop.ID
	CreatedAt shop.Time
	// IndexedOwner is the first segment's owner, if that segment is indexed.
	IndexedOwner string
	// Totals is that owner's running totals after the segment, as JSON, if its history keeps any.
	Totals string
	// Owners, Previous and Sizes have an element for each segment, and Entries has theirs one after another.
	Owners   []string
	Previous []shop.ID
	Sizes    []int
	Entries  []*E
}

var errTornRow = errors.New("a row of history does not add up: run stockade audit")

// Segments takes the row apart.
func (h *HistoryRow[E]) Segments() ([]Segment[E], error) {
	if len(h.Previous) != len(h.Owners) || len(h.Sizes) != len(h.Owners) || slices.Contains(h.Entries, nil) {
		return nil, errTornRow
	}
	segments, rest := make([]Segment[E], len(h.Owners)), h.Entries
	for i, size := range h.Sizes {
		if size < 1 || size > len(rest) {
			return nil, errTornRow
		}
		segments[i] = Segment[E]{ID: h.ID + shop.ID(i), Owner: h.Owners[i], Previous: h.Previous[i], CreatedAt: h.CreatedAt, Entries: rest[:size]}
		rest = rest[size:]
	}
	if len(rest) > 0 {
		return nil, errTornRow
	}
	return segments, nil
}

// historyHead is where an owner's history ends. It is in the owner's row, and the rules never see it.
type historyHead struct {
	lastSegment shop.ID
	segments    int64
}

var historyHeadFields = []db.Field{{Name: "last_page"}, {Name: "pages"}}

func readHistoryHead(from db.Row, column int) historyHead {
	return historyHead{shop.ID(from.Int(column)), from.Int(column + 1)}
}

func historyHeadVectors(heads []historyHead) []db.Vector {
	last, counts := make([]int64, len(heads)), make([]int64, len(heads))
	for i, head := range heads {
		last[i], counts[i] = int64(head.lastSegment), head.segments
	}
	return []db.Vector{{Ints: last}, {Ints: counts}}
}

// History is a table of history rows, with entries of the type E.
type History[E any] struct {
	*Table[shop.ID, HistoryRow[E]]
	// moveHead changes the head of an owner whose row the transaction has changed.
	moveHead func(set *Set, owner string, move func(historyHead) historyHead)
	totalsOf func(set *Set, owner string) ([]byte, error)
}

// historyOf registers the history of a table's rows. totals may be nil.
func historyOf[E, R any](rank int, name string, owners *Table[string, R], totals func(*R) ([]byte, error)) *History[E] {
	type row = HistoryRow[E]
	h := &History[E]{Table: newTable(name, idKey(func(r *row) *shop.ID { return &r.ID }), layout[shop.ID, row]{
		freshKeys: true,
		terms: db.Columns[row]{
			db.Int("created_at", func(r *row) *shop.Time { return &r.CreatedAt }),
			db.Text("indexed_owner", func(r *row) *string { return &r.IndexedOwner }),
			db.Text("totals", func(r *row) *string { return &r.Totals }),
			db.JSON("owners", func(r *row) *[]string { return &r.Owners }),
			db.JSON("previous", func(r *row) *[]shop.ID { return &r.Previous }),
			db.JSON("sizes", func(r *row) *[]int { return &r.Sizes }),
			db.JSON("entries", func(r *row) *[]*E { return &r.Entries }),
		},
	}, nil)}
	h.moveHead = func(set *Set, owner string, move func(historyHead) historyHead) {
		slots := owners.in(set).slots
		s := slots[owner]
		s.history = move(s.history)
		slots[owner] = s
	}
	if totals != nil {
		h.totalsOf = func(set *Set, owner string) ([]byte, error) { return totals(owners.in(set).slots[owner].row) }
	}
	h.entry = register(name, rank, func() part { return &newEntries[E]{history: h, byOwner: map[string][]*E{}} })
	return h
}

func (h *History[E]) append(set *Set, owner string, entry *E) {
	p := set.part(h.entry).(*newEntries[E])
	p.byOwner[owner] = append(p.byOwner[owner], entry)
}

// newEntries is what one transaction adds to a history.
type newEntries[E any] struct {
	history *History[E]
	byOwner map[string][]*E
	rows    []*HistoryRow[E]
}

// appendSegments makes a segment of each owner's entries, and moves the owner's head onto it.
func (p *newEntries[E]) appendSegments(w *writes) {
	var open *HistoryRow[E]
	room := min(SegmentsPerRow, len(p.byOwner))
	var owner string
	var entries []*E
	appendOne := func(head historyHead) historyHead {
		indexed := (head.segments+1)%IndexEvery == 0
		if open == nil || indexed || len(open.Entries)+len(entries) > SegmentsPerRow {
			open = &HistoryRow[E]{
				ID: w.nextID(), CreatedAt: w.now,
				Owners: make([]string, 0, room), Previous: make([]shop.ID, 0, room), Sizes: make([]int, 0, room), Entries: make([]*E, 0, room),
			}
			p.rows = append(p.rows, open)
		}
		if indexed {
			open.IndexedOwner = owner
		}
		if indexed && p.history.totalsOf != nil {
			totals, err := p.history.totalsOf(w.set, owner)
			open.Totals, w.err = string(totals), cmp.Or(w.err, err)
		}
		open.Owners, open.Previous = append(open.Owners, owner), append(open.Previous, head.lastSegment)
		open.Sizes, open.Entries = append(open.Sizes, len(entries)), append(open.Entries, entries...)
		return historyHead{open.ID + shop.ID(len(open.Owners)-1), head.segments + 1}
	}
	for owner, entries = range p.byOwner {
		p.history.moveHead(w.set, owner, appendOne)
	}
}

func (*newEntries[E]) load(*round)       {}
func (p *newEntries[E]) isChanged() bool { return len(p.byOwner) > 0 }
func (p *newEntries[E]) rewind()         { clear(p.byOwner) }

func (p *newEntries[E]) write(w *writes) { p.history.add(w, rowsToWrite[HistoryRow[E]]{after: p.rows}) }
