package webhook

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/wire"
)

// filteredRead is how many events are looked through at once for a webhook that wants only some types.
const filteredRead = 4096

// stretch is the events that a webhook wants among those after from, up to to.
type stretch struct {
	from, to int64
	wanted   []*attempt
}

// exchange is a sender's only write: one transaction records the answers so far, renews the leases,
// and takes more work if it may.
func (s *sender) exchange(ctx context.Context, mayTake bool) error {
	var next stretch
	if mayTake {
		var err error
		if next, err = s.readAhead(ctx); err != nil {
			return err
		}
	}
	renew := time.Since(s.renewed) >= renewEvery
	var l ledger
	var fresh, due []*attempt
	var was wire.WebhookStatus
	err := s.db.Write(ctx, func(q db.Querier) (err error) {
		l, fresh, due = ledger{q: q, holder: s.holder}, nil, nil
		if l.hook, l.now, err = lockHook(q, s.id); err != nil {
			return err
		}
		was = l.hook.status
		if renew {
			if err := l.hold(slices.Collect(maps.Keys(s.held)), "holder = ?", s.holder); err != nil {
				return err
			}
		}
		if err := l.settle(s.finished); err != nil {
			return err
		}
		if mayTake && l.hook.status == wire.WebhookActive {
			if fresh, err = l.takeFresh(next); err != nil {
				return err
			}
			if s.wantsRetries() {
				if due, err = l.takeDue(); err != nil {
					return err
				}
			}
		}
		return l.hook.save(q)
	})
	if err != nil {
		return err
	}
	if s.exchanged = time.Now(); renew {
		s.renewed = s.exchanged
	}
	if l.hook.status != was {
		s.log.Warn("a webhook has stopped, until it is replayed", "webhook", kind.Format(s.id), "status", l.hook.status)
	}
	return s.adopt(l, fresh, due, mayTake)
}

// readAhead comes before the transaction, which it would make long.
func (s *sender) readAhead(ctx context.Context) (next stretch, err error) {
	// Other instances move the position too, so it is read afresh.
	err = s.db.Read(ctx, func(q db.Querier) error {
		h, now, err := loadHook(q, s.id)
		if err == nil {
			s.hook, s.paused = h, h.pausedUntil > now
		}
		return err
	})
	if err != nil || !s.wantsFresh() {
		return next, err
	}
	limit := s.take
	if len(s.hook.types) > 0 {
		limit = filteredRead
	}
	events, err := s.feed.Read(ctx, s.hook.taken, limit)
	if errors.Is(err, outbox.ErrPruned) {
		return next, nil // the webhook has moved on or stopped since, as the transaction will find
	}
	next.from = s.hook.taken
	for _, event := range events {
		if len(next.wanted) == s.take {
			break
		}
		if next.to = event.Seq; s.hook.wants(event.Type()) {
			next.wanted = append(next.wanted, &attempt{
				delivery: delivery{seq: event.Seq, eventID: event.ID(), eventType: event.Type()}, body: event.JSON(),
			})
		}
	}
	return next, err
}

// adopt takes over what a committed exchange has left, and hands the new work to the workers.
func (s *sender) adopt(l ledger, fresh, due []*attempt, mayTake bool) error {
	for _, a := range s.finished {
		delete(s.held, a.seq)
	}
	s.hook, s.paused, s.finished = l.hook, l.hook.pausedUntil > l.now, nil
	if !mayTake || l.hook.status != wire.WebhookActive {
		return nil
	}
	to, err := l.hook.receiver(l.now)
	if err != nil {
		return err
	}
	s.receiver.Store(to)
	if s.wantsRetries() {
		s.moreDue = len(due) == retryTake
	}
	if len(fresh) > 0 {
		s.adjustTake(len(fresh))
	}
	for queue, attempts := range map[chan *attempt][]*attempt{s.fresh: fresh, s.retry: due} {
		for _, a := range attempts {
			// A lease of its own can have run out, while the attempt is still under way.
			if !s.held[a.seq] {
				s.held[a.seq] = true
				queue <- a
			}
		}
	}
	return nil
}

func (s *sender) adjustTake(took int) {
	switch {
	case s.hook.down():
		s.take = smallestTake
	case time.Since(s.tookAt) > renewEvery:
		s.take = max(s.take/2, smallestTake)
	case took == s.take:
		s.take = min(s.take*2, largestTake)
	}
	s.tookAt = time.Now()
}
