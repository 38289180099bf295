package outbox

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stockade/stockade/internal/db"
)

// numberSize is how many outbox rows one transaction numbers. It is short, because SQLite has one writer.
const numberSize = 500

// errCannotWrite means that the database can be read, and Known is fresh, but events stay pending. The disk may be full.
var errCannotWrite = errors.New("events cannot be numbered")

// Ends says that the feed holds the events after Pruned, up to Last.
type Ends struct{ Pruned, Last int64 }

// readEnds also reports whether events wait for a number. One statement reads both, so an event that
// another instance is numbering is on one side or the other.
func readEnds(q db.Querier) (ends Ends, pending bool, err error) {
	err = q.Each(func(row db.Row) error {
		ends, pending = Ends{Pruned: row.Int(0), Last: row.Int(1)}, row.Int(2) != 0
		return nil
	}, "select pruned_seq, last_seq, (select min(id) from pending_events) from feed_ends")
	return ends, pending, err
}

// Lock keeps the feed's ends where they are until the transaction ends. It comes before any other lock.
func Lock(q db.Querier) (Ends, error) {
	if _, err := q.Exec("update feed_ends set last_seq = last_seq where id = 1"); err != nil {
		return Ends{}, err
	}
	ends, _, err := readEnds(q)
	return ends, err
}

// Number gives a seq to every event that had committed when it was called. It writes only if one had none.
func (f *Feed) Number(ctx context.Context) (Ends, error) {
	tooEarly := f.roundsBegun.Load()
	if err := f.numbering.Acquire(ctx, 1); err != nil {
		return Ends{}, fmt.Errorf("%w: %w", db.ErrUnavailable, err)
	}
	defer f.numbering.Release(1)
	if f.lastGoodRound > tooEarly {
		return f.Known(), nil
	}
	round := f.roundsBegun.Add(1)
	var ends Ends
	var more bool
	err := f.db.Poll(ctx, func(q db.Querier) (err error) {
		ends, more, err = readEnds(q)
		return err
	})
	if err != nil {
		return Ends{}, err
	}
	for f.learn(ends); more; f.learn(ends) {
		err = f.db.Write(ctx, func(q db.Querier) (err error) {
			ends, more, err = number(q)
			return err
		})
		if errors.Is(err, db.ErrUnavailable) {
			err = fmt.Errorf("%w: %w", errCannotWrite, err)
		}
		if err != nil {
			return Ends{}, err
		}
	}
	f.lastGoodRound = round
	return ends, nil
}

// number moves the oldest outbox rows from pending_events to the feed. A change that built on another drew
// its id after the other had committed, so this never sees it without, or before, the other.
func number(q db.Querier) (ends Ends, more bool, err error) {
	if ends, err = Lock(q); err != nil {
		return ends, false, err
	}
	var ids, values []any
	err = q.Each(func(row db.Row) error {
		ends.Last += row.Int(3)
		ids, values = append(ids, row.Int(0)), append(values, ends.Last, row.Int(1), row.Int(2), row.Int(3), row.Int(4))
		return nil
	}, "select id, outbox_id, created_at, size, bytes from pending_events order by id limit ?", numberSize)
	if err != nil || len(ids) == 0 {
		return ends, false, err
	}
	rows := strings.Repeat(", (?, ?, ?, ?, ?)", len(ids))[1:]
	if _, err := q.Exec("insert into feed (last_seq, outbox_id, created_at, size, bytes) values"+rows, values...); err != nil {
		return ends, false, err
	}
	// By name and not by range: a lower id may have committed since the select.
	if err := q.DeleteIDs("pending_events", ids); err != nil {
		return ends, false, err
	}
	_, err = q.Exec("update feed_ends set last_seq = ? where id = 1", ends.Last)
	return ends, len(ids) == numberSize, err
}
