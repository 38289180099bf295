package webhook

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/budget"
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
		next, err = s.readAhead(ctx)
		defer s.dropUnqueued(next.wanted)
		if err != nil {
			return err
		}
	}
	renew := time.Since(s.renewed) >= renewEvery
	var rows senderRows
	var fresh, due []*attempt
	var was wire.WebhookStatus
	err := s.db.Write(ctx, func(q db.Querier) (err error) {
		rows, fresh, due = senderRows{q: q, leaseID: s.leaseID}, nil, nil
		if rows.hook, rows.now, err = lockHook(q, s.id); err != nil {
			return err
		}
		was = rows.hook.status
		if renew {
			if err := rows.hold(slices.Collect(maps.Keys(s.held)), "leased_by = ?", s.leaseID); err != nil {
				return err
			}
		}
		if err := rows.settle(s.finished); err != nil {
			return err
		}
		if mayTake && rows.hook.status == wire.WebhookActive {
			if fresh, err = rows.takeFresh(next); err != nil {
				return err
			}
			if s.wantsRetries() {
				if due, err = rows.takeDue(); err != nil {
					return err
				}
			}
		}
		return rows.hook.save(q)
	})
	if err != nil {
		return err
	}
	if s.exchanged = time.Now(); renew {
		s.renewed = s.exchanged
	}
	if rows.hook.status != was {
		s.log.Warn("a webhook has stopped, until it is replayed", "webhook", s.name, "status", rows.hook.status)
	}
	return s.adopt(rows, fresh, due, mayTake)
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
	limit := s.takeSize
	if len(s.hook.types) > 0 {
		limit = filteredRead
	}
	// The wait for room is short, because leases must be renewed.
	waiting, cancel := context.WithTimeout(ctx, renewEvery)
	defer cancel()
	memory := s.memory.Lease(waiting, s.name)
	defer memory.Release()
	events, err := s.read(context.WithoutCancel(&memory), s.hook.taken, limit)
	if errors.Is(err, outbox.ErrPruned) || errors.Is(err, budget.ErrNoRoom) {
		return next, nil // if pruned, the webhook has moved on or stopped since, as the transaction will find
	}
	var labels outbox.Labels
	next.from = s.hook.taken
	for _, event := range events {
		if len(next.wanted) == s.takeSize {
			break
		}
		label, err := labels.Of(event)
		if err != nil {
			return next, err
		}
		if next.to = event.Seq; s.hook.wants(label.Type) {
			a := &attempt{delivery: delivery{seq: event.Seq, eventID: label.ID, eventType: label.Type}}
			s.keep(a, event)
			next.wanted = append(next.wanted, a)
		}
	}
	return next, err
}

// adopt takes over what a committed exchange has left, and hands the new work to the workers.
func (s *sender) adopt(rows senderRows, fresh, due []*attempt, mayTake bool) error {
	for _, a := range s.finished {
		delete(s.held, a.seq)
	}
	s.hook, s.paused, s.finished = rows.hook, rows.hook.pausedUntil > rows.now, nil
	if !mayTake || rows.hook.status != wire.WebhookActive {
		return nil
	}
	to, err := rows.hook.receiver(rows.now)
	if err != nil {
		return err
	}
	s.receiver.Store(to)
	if s.wantsRetries() {
		s.moreDue = len(due) == retryTake
	}
	if len(fresh) > 0 {
		s.adjustTakeSize(len(fresh))
	}
	for queue, attempts := range map[chan *attempt][]*attempt{s.fresh: fresh, s.retry: due} {
		for _, a := range attempts {
			// A lease of its own can have run out, while the attempt is still under way.
			if !s.held[a.seq] {
				s.held[a.seq], a.queued = true, true
				queue <- a
			}
		}
	}
	return nil
}

func (s *sender) adjustTakeSize(took int) {
	switch {
	case s.hook.down():
		s.takeSize = smallestTake
	case time.Since(s.tookAt) > renewEvery:
		s.takeSize = max(s.takeSize/2, smallestTake)
	case took == s.takeSize:
		s.takeSize = min(s.takeSize*2, largestTake)
	}
	s.tookAt = time.Now()
}
