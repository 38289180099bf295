package query

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// whereIndexed finds an owner's indexed segments. It repeats the partial index's condition for the planner.
const whereIndexed = " where indexed_owner = ? and indexed_owner <> ''"

// walk reads one owner's segments, newest first, with look-ups by key.
//
// A segment names only the one before it. So the walk also starts from the indexed segments ahead, and
// each query takes a step in all those stretches. A page then needs about store.IndexEvery queries at
// most, whatever its size. The index only says what to read ahead: the order comes from the segments.
type walk[E any] struct {
	*store.History[E]
	q      db.Querier
	owner  string
	period Period
	resume *position
	// ahead has the segments that are read and not taken yet.
	ahead map[shop.ID]*store.Segment[E]
}

// stretch is segments that follow one another.
type stretch[E any] struct {
	oldest  *store.Segment[E]
	entries int
}

// take returns a segment without the entries that come before the page. Wanted is how many the page
// still needs.
func (w *walk[E]) take(id shop.ID, wanted int) (*store.Segment[E], error) {
	if w.ahead[id] == nil {
		if err := w.readFrom(id, wanted); err != nil {
			return nil, err
		}
	}
	segment := w.ahead[id]
	delete(w.ahead, id)
	return segment, nil
}

// readFrom reads a segment, and about as many before it as have the wanted entries.
func (w *walk[E]) readFrom(id shop.ID, wanted int) error {
	w.ahead = map[shop.ID]*store.Segment[E]{}
	if err := w.readByID([]shop.ID{id}); err != nil {
		return err
	}
	first := w.ahead[id]
	if first == nil {
		return errCursor
	}
	// A sale's segments have hundreds of entries each, so the first one's size says how far to look.
	size := len(first.Entries)
	starts := []*store.Segment[E]{first}
	if segments := (wanted - 1) / size; segments > 1 && first.Previous != 0 {
		indexed, err := w.read(whereIndexed+" and created_at >= ? and created_at < ? order by created_at desc limit ?",
			w.owner, int64(w.period.From), int64(min(first.CreatedAt, w.period.To)), segments/store.IndexEvery+1)
		if err != nil {
			return err
		}
		starts = append(starts, indexed...)
	}
	stretches := make([]stretch[E], len(starts))
	for i, start := range starts {
		w.extend(&stretches[i], start)
	}
	for range store.IndexEvery - 1 {
		if stepped, err := w.step(stretches, wanted); !stepped || err != nil {
			return err
		}
	}
	return nil
}

// step adds a segment to each stretch that has not met the next, unless it and the newer ones have the wanted entries.
func (w *walk[E]) step(stretches []stretch[E], wanted int) (stepped bool, err error) {
	var open []*stretch[E]
	var ids []shop.ID
	for i := range stretches {
		s := &stretches[i]
		if wanted -= s.entries; wanted <= 0 {
			break
		}
		if id := s.oldest.Previous; id != 0 && w.ahead[id] == nil && s.oldest.CreatedAt >= w.period.From {
			open, ids = append(open, s), append(ids, id)
		}
	}
	if len(ids) == 0 {
		return false, nil
	}
	if err := w.readByID(ids); err != nil {
		return false, err
	}
	for i, s := range open {
		if segment := w.ahead[ids[i]]; segment != nil {
			w.extend(s, segment)
			stepped = true
		}
	}
	return stepped, nil
}

// extend ends a stretch with the segment, and drops its entries that come before the page.
func (w *walk[E]) extend(s *stretch[E], segment *store.Segment[E]) {
	switch at := w.resume; {
	case segment.CreatedAt >= w.period.To:
		segment.Entries = nil
	case at != nil && at.Number == int64(segment.ID) && at.Index < int64(len(segment.Entries)):
		segment.Entries = segment.Entries[:at.Index+1]
	}
	s.oldest, s.entries = segment, s.entries+len(segment.Entries)
}

func (w *walk[E]) readByID(segments []shop.ID) error {
	rows := make([]any, len(segments))
	for i, id := range segments {
		rows[i] = int64(id - id%store.SegmentsPerRow)
	}
	_, err := w.read(" where id in ("+db.Marks(len(rows))+")", rows...)
	return err
}

// read selects history rows, and keeps and returns the owner's segment of each.
func (w *walk[E]) read(where string, args ...any) (found []*store.Segment[E], err error) {
	err = w.q.Each(func(from db.Row) error {
		row, err := w.Columns.Decode(from)
		if err != nil {
			return err
		}
		all, err := row.Segments()
		if i := slices.Index(row.Owners, w.owner); i >= 0 && err == nil {
			w.ahead[all[i].ID], found = &all[i], append(found, &all[i])
		}
		return err
	}, w.Select+where, args...)
	return found, err
}
