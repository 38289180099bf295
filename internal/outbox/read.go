package outbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/db"
)

const (
	// readBytes ends a read of very large events early.
	readBytes = 2 << 20
	// readRows keeps a read's statement small.
	readRows = 1000
	// copies is how often an event is in memory on its way out: as read, as kept, and as sent.
	copies = 3
)

// ErrPruned means that the next event is past its retention, and gone.
var ErrPruned = errors.New("the events have been pruned")

// span is the numbers that the events of one outbox row have.
type span struct{ last, outboxID, size, bytes int64 }

func spanOf(row db.Row) span {
	return span{last: row.Int(0), outboxID: row.Int(1), size: row.Int(2), bytes: row.Int(3)}
}

func (s span) first() int64 { return s.last - s.size + 1 }

// selection gathers the spans of one read, of about limit events that follow after.
type selection struct {
	after int64
	limit int
	spans []span
	bytes int64
}

// add returns db.ErrStop once there are enough.
func (s *selection) add(next span) error {
	s.spans, s.bytes = append(s.spans, next), s.bytes+next.bytes
	if s.bytes >= readBytes || next.last >= s.after+int64(s.limit) || len(s.spans) == readRows {
		return db.ErrStop
	}
	return nil
}

// Read returns about limit of the events that follow after, up to the last that is Known. It reads to the
// end of an outbox row, so there can be more, and fewer if they are large. It charges the context's lease.
func (f *Feed) Read(ctx context.Context, after int64, limit int) (events []Event, err error) {
	last := f.Known().Last
	if after >= last {
		return nil, nil
	}
	err = f.db.Read(ctx, func(q db.Querier) error {
		wanted := selection{after: after, limit: limit}
		err := q.Each(func(row db.Row) error { return wanted.add(spanOf(row)) },
			"select last_seq, outbox_id, size, bytes from feed where last_seq > ? and last_seq <= ? order by last_seq limit ?",
			after, last, min(limit, readRows))
		if err == nil {
			events, err = wanted.load(ctx, q)
		}
		return err
	})
	return events, err
}

func (s *selection) load(ctx context.Context, q db.Querier) ([]Event, error) {
	if len(s.spans) == 0 || s.spans[0].first() > s.after+1 {
		return nil, ErrPruned
	}
	if err := budget.Charge(ctx, copies*s.bytes); err != nil {
		return nil, err
	}
	ids, texts := make([]any, len(s.spans)), make(map[int64][]byte, len(s.spans))
	for i, span := range s.spans {
		ids[i] = span.outboxID
	}
	err := q.Each(func(row db.Row) error {
		texts[row.Int(0)] = bytes.Clone(row.Bytes(1))
		return nil
	}, "select id, events from outbox where id in ("+db.Marks(len(ids))+")", ids...)
	if err != nil {
		return nil, err
	}
	first := s.spans[0].first()
	events := make([]Event, 0, s.spans[len(s.spans)-1].last-first+1)
	for _, span := range s.spans {
		text, kept := texts[span.outboxID]
		if !kept {
			return nil, ErrPruned
		}
		seq := span.first()
		for line := range bytes.Lines(text) {
			events = append(events, Event{seq, line[:len(line)-1]})
			seq++
		}
		if seq != span.last+1 {
			return nil, fmt.Errorf("outbox row %d should have %d events, and has %d", span.outboxID, span.size, seq-span.first())
		}
	}
	return events[s.after+1-first:], nil
}

// Lag returns the age of the event that follows after, or 0 if there is none.
func Lag(q db.Querier, after int64) (time.Duration, error) {
	micros, err := q.Int("select $NOW - created_at from feed where last_seq > ? order by last_seq limit 1", after)
	return time.Duration(max(micros, 0)) * time.Microsecond, err
}
