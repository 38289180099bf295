package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/outbox"
)

var (
	errTooSlow = errors.New("the receiver took a large event too slowly, while others were waiting to be sent")
	errSent    = errors.New("the connection was closed after the event had been sent")
)

// keep lets a small event wait in memory for its worker, while there is room.
func (d *dispatcher) keep(a *attempt, event outbox.Event) {
	if event.Size() <= budget.Free && d.kept.Load() < keptBytes {
		a.body = event.JSON()
		d.kept.Add(int64(len(a.body)))
	}
}

func (d *dispatcher) drop(a *attempt) {
	d.kept.Add(-int64(len(a.body)))
	a.body = nil
}

func (d *dispatcher) dropUnqueued(attempts []*attempt) {
	for _, a := range attempts {
		if !a.queued {
			d.drop(a)
		}
	}
}

// read is Feed.Read, once the context's lease has room.
func (d *dispatcher) read(ctx context.Context, after int64, limit int) (events []outbox.Event, err error) {
	err = budget.Retry(ctx, func() (err error) {
		events, err = d.feed.Read(ctx, after, limit)
		return err
	})
	return events, err
}

// rowCache keeps the events of the last outbox row that was loaded, if they are small, as the next is often
// among them. Its lock also keeps a webhook to one connection to the database, and one wait for room.
type rowCache struct {
	mu     sync.Mutex
	events []outbox.Event
}

// load gives the payload its event.
func (s *sender) load(body *payload, seq int64) (err error) {
	s.lastRow.mu.Lock()
	defer s.lastRow.mu.Unlock()
	events := s.lastRow.events
	if len(events) == 0 || seq < events[0].Seq || seq > events[len(events)-1].Seq {
		// Another instance may have numbered it.
		if seq > s.feed.Known().Last {
			if _, err := s.feed.Number(&body.memory); err != nil {
				return err
			}
		}
		if events, err = s.read(&body.memory, seq-1, 1); len(events) == 0 {
			return cmp.Or(err, outbox.ErrPruned)
		}
		// Only a row's last event can be very large.
		if s.lastRow.events = nil; events[len(events)-1].Size() <= budget.Free {
			s.lastRow.events = events
		}
	} else if err := body.memory.Take(int64(events[seq-events[0].Seq].Size())); err != nil {
		return err
	}
	body.json = events[seq-events[0].Seq].JSON()
	return nil
}

// payload is the body of one request. A large one is given up as soon as it is sent, so that the wait for
// an answer takes no room. net/http reads it in a goroutine of its own, which can outlast the request.
type payload struct {
	mu     sync.Mutex
	memory budget.Lease
	json   []byte
	// cut ends the request. It is nil for a small payload.
	cut func()
}

// open starts to send the payload, or starts again if a kept connection turns out to be closed.
func (p *payload) open() (io.ReadCloser, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.json == nil {
		return nil, errSent
	}
	if p.memory.Keep(int64(len(p.json))); p.cut == nil {
		return io.NopCloser(bytes.NewReader(p.json)), nil
	}
	p.memory.Transfer(p.cut)
	return io.NopCloser(&payloadReader{payload: p}), nil
}

func (p *payload) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.json = nil
	p.memory.Release()
}

type payloadReader struct {
	*payload
	sent int
}

func (r *payloadReader) Read(into []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sent >= len(r.json) {
		r.json = nil
		r.memory.Release()
		return 0, io.EOF
	}
	n := copy(into, r.json[r.sent:])
	if (r.sent+n)/budget.Chunk > r.sent/budget.Chunk {
		r.memory.Transfer(r.cut)
	}
	r.sent += n
	return n, nil
}
