package outbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

const (
	// readBytes ends a read of very large events early.
	readBytes = 4 << 20
	// readParcels keeps a read's statement small.
	readParcels = 1000
)

// ErrPruned means that the next event is past its retention, and gone.
var ErrPruned = errors.New("the events have been pruned")

// place is a row of the feed.
type place struct{ last, parcel, size int64 }

func (p place) first() int64 { return p.last - p.size + 1 }

// Page answers a reader: up to limit events that follow after, with those that have only just
// committed. If there are none it waits for one. An after of 0 starts at the oldest event that is kept.
func (f *Feed) Page(ctx context.Context, after int64, limit int, wait time.Duration) (Page, error) {
	limit = cmp.Or(limit, wire.DefaultPageSize)
	// A reader that is a whole page behind has no use for newer numbers yet.
	if known := f.Known(); max(after, known.Pruned)+int64(limit) > known.Last {
		if _, err := f.Number(ctx); err != nil {
			return Page{}, err
		}
	}
	if wait > 0 {
		f.Await(ctx, cmp.Or(after, f.Known().Pruned), wait)
	}
	for {
		known := f.Known()
		from := cmp.Or(after, known.Pruned)
		events, err := f.Read(ctx, from, limit)
		if !errors.Is(err, ErrPruned) {
			events = events[:min(limit, len(events))]
			return Page{Events: events, LastSeq: max(known.Last, f.Known().Last)}, err
		}
		if known, err = f.Number(ctx); err != nil {
			return Page{}, err
		}
		switch {
		case known.Pruned <= from:
			return Page{}, fmt.Errorf("event %d is missing from the database, and was not pruned", from+1)
		case after != 0:
			problem := wire.Problemf(wire.CursorExpired,
				"The events up to seq %d are past their retention. Catch up from the orders and ledgers, then go on with after=%[1]d.", known.Pruned)
			problem.Field, problem.Minimum = "after", &known.Pruned
			return Page{}, problem
		}
	}
}

// Read returns about limit of the events that follow after, up to the last that is Known. It reads
// to the end of a parcel, so there can be more, and fewer if they are large.
func (f *Feed) Read(ctx context.Context, after int64, limit int) (events []Event, err error) {
	last := f.Known().Last
	if after >= last {
		return nil, nil
	}
	err = f.db.Read(ctx, func(q db.Querier) error {
		places, err := findPlaces(q, after, last, limit)
		if err != nil {
			return err
		}
		if len(places) == 0 || places[0].first() > after+1 {
			return ErrPruned
		}
		if events, err = unpack(q, places); err == nil {
			events = events[after+1-places[0].first():]
		}
		return err
	})
	return events, err
}

func findPlaces(q db.Querier, after, last int64, limit int) (places []place, err error) {
	room := int64(readBytes)
	err = q.Each(func(row db.Row) error {
		places = append(places, place{last: row.Int(0), parcel: row.Int(1), size: row.Int(2)})
		if room -= row.Int(3); room <= 0 || row.Int(0) >= after+int64(limit) {
			return db.ErrStop
		}
		return nil
	}, "select last_seq, outbox_id, size, bytes from feed where last_seq > ? and last_seq <= ? order by last_seq limit ?",
		after, last, min(limit, readParcels))
	return places, err
}

func unpack(q db.Querier, places []place) ([]Event, error) {
	ids, parcels := make([]any, len(places)), make(map[int64][]byte, len(places))
	for i, p := range places {
		ids[i] = p.parcel
	}
	err := q.Each(func(row db.Row) error {
		parcels[row.Int(0)] = bytes.Clone(row.Bytes(1))
		return nil
	}, "select id, events from outbox where id in ("+db.Marks(len(ids))+")", ids...)
	if err != nil {
		return nil, err
	}
	events := make([]Event, 0, places[len(places)-1].last-places[0].first()+1)
	for _, p := range places {
		parcel, kept := parcels[p.parcel]
		if !kept {
			return nil, ErrPruned
		}
		seq := p.first()
		for line := range bytes.Lines(parcel) {
			events = append(events, Event{seq, line[:len(line)-1]})
			seq++
		}
		if seq != p.last+1 {
			return nil, fmt.Errorf("outbox row %d should have %d events, and has %d", p.parcel, p.size, seq-p.first())
		}
	}
	return events, nil
}

// Lag returns the age of the event that follows after, or 0 if there is none.
func Lag(q db.Querier, after int64) (time.Duration, error) {
	micros, err := q.Int("select $NOW - created_at from feed where last_seq > ? order by last_seq limit 1", after)
	return time.Duration(max(micros, 0)) * time.Microsecond, err
}
