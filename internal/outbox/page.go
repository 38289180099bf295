package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

// mostWaiting keeps long polls from using up the connections that orders need.
const mostWaiting = 2_000

var errTooManyWaiting = wire.Problemf(wire.Busy, "%d readers are waiting for events already. Ask again shortly.", mostWaiting)

// Page answers a reader: up to limit events that follow after, with those that have only just
// committed. If there are none it waits for one. An after of 0 starts at the oldest event that is kept.
func (f *Feed) Page(ctx context.Context, after int64, limit int, wait time.Duration) (Page, error) {
	limit = cmp.Or(limit, wire.DefaultPageSize)
	// last counts the pending events too, where their numbers are certain.
	var last int64
	// A reader that is a whole page behind has no use for newer numbers yet.
	if known := f.Known(); max(after, known.Pruned)+int64(limit) > known.Last {
		_, err := f.Number(ctx)
		if errors.Is(err, errCannotWrite) {
			var pending Page
			if pending, err = f.readPending(ctx, after, limit); len(pending.Events) > 0 {
				return pending, nil
			}
			last = pending.LastSeq
		}
		if err != nil {
			return Page{}, err
		}
	}
	if known := f.Known(); after > max(last, known.Last) {
		return Page{}, beyondTheEnd(after, Ends{Pruned: known.Pruned, Last: max(last, known.Last)})
	}
	if from := cmp.Or(after, f.Known().Pruned); wait > 0 && from >= f.Known().Last {
		if f.Waiting() >= mostWaiting {
			return Page{}, errTooManyWaiting
		}
		f.Await(ctx, from, wait)
	}
	events, err := f.readKept(ctx, after, limit)
	return Page{Events: events[:min(limit, len(events))], LastSeq: max(last, f.Known().Last)}, err
}

func (f *Feed) readKept(ctx context.Context, after int64, limit int) ([]Event, error) {
	for {
		from := cmp.Or(after, f.Known().Pruned)
		events, err := f.Read(ctx, from, limit)
		if !errors.Is(err, ErrPruned) {
			return events, err
		}
		if _, err := f.Number(ctx); err != nil && !errors.Is(err, errCannotWrite) {
			return nil, err
		}
		switch pruned := f.Known().Pruned; {
		case pruned <= from:
			return nil, fmt.Errorf("event %d is missing from the database, and was not pruned", from+1)
		case after != 0:
			problem := wire.Problemf(wire.CursorExpired,
				"The events up to seq %d are past their retention. Catch up from the orders and ledgers, then go on with after=%[1]d.", pruned)
			problem.Field, problem.Minimum = "after", &pruned
			return nil, problem
		}
	}
}

// beyondTheEnd sends the reader to the start, because it may have missed any event whose number was given again.
func beyondTheEnd(after int64, ends Ends) *wire.Problem {
	problem := wire.Problemf(wire.CursorExpired, "The feed ends at seq %d, so %d is from another shop, or from before a backup was restored. "+
		"Catch up from the orders and ledgers, then go on with after=%d, and drop repeats by their id.", ends.Last, after, ends.Pruned)
	problem.Field, problem.Minimum, problem.Limit = "after", &ends.Pruned, &ends.Last
	return problem
}

// readPending serves events under the numbers that they will get, to a reader that has had all the others.
// Only SQLite can: its one writer commits ids in order, so no event can come between them.
func (f *Feed) readPending(ctx context.Context, after int64, limit int) (page Page, err error) {
	if f.db.Engine() != db.SQLite {
		return page, nil
	}
	err = f.db.Snapshot(ctx, func(q db.Querier) error {
		ends, _, err := readEnds(q)
		if err != nil {
			return err
		}
		pending, err := q.Int("select sum(size) from pending_events")
		after, page.LastSeq = cmp.Or(after, ends.Pruned), ends.Last+pending
		if err != nil || after < ends.Last || after >= page.LastSeq {
			return err
		}
		wanted := selection{after: after, limit: limit}
		err = q.Each(func(row db.Row) error { return wanted.add(spanOf(row)) }, `select last_seq, outbox_id, size, bytes from
			(select ? + sum(size) over (order by id) as last_seq, outbox_id, size, bytes from pending_events) ahead
			where last_seq > ? order by last_seq`, ends.Last, after)
		if err == nil {
			page.Events, err = wanted.load(ctx, q)
		}
		return err
	})
	page.Events = page.Events[:min(limit, len(page.Events))]
	return page, err
}
