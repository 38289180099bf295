package webhook

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// filteredRead is how many events are looked through at once for a webhook that wants only some types.
const filteredRead = 4096

// stretch is the events that a webhook wants among those after from, up to to.
type stretch struct {
	from, to int64
	wanted   []*attempt
}

// ledger changes one sender's rows, in a transaction that has locked the webhook.
type ledger struct {
	q      db.Querier
	hook   *hook
	holder int64
	now    shop.Time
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

// among returns the condition for the webhook's rows with these seqs, after the arguments given.
func (l ledger) among(seqs []int64, args ...any) (string, []any) {
	args = append(args, int64(l.hook.id))
	for _, seq := range seqs {
		args = append(args, seq)
	}
	return "webhook = ? and seq in (" + db.Marks(len(seqs)) + ")", args
}

// hold starts a new lease on the rows that meet the condition.
func (l ledger) hold(seqs []int64, condition string, arg int64) error {
	if len(seqs) == 0 {
		return nil
	}
	among, args := l.among(seqs, l.holder, int64(l.now+span(lease)), arg)
	_, err := l.q.Exec("update deliveries set holder = ?, due_at = ? where "+condition+" and "+among, args...)
	return err
}

func (l ledger) settle(finished []*attempt) error {
	var over []int64
	for _, a := range finished {
		if a.answer != nil {
			l.hook.note(*a.answer, a.attempts == 0, l.now)
		}
		if a.pruned || (a.answer != nil && a.answer.accepted()) {
			over = append(over, a.seq)
		} else if err := l.handBack(a); err != nil {
			return err
		}
	}
	if len(over) == 0 {
		return nil
	}
	among, args := l.among(over)
	_, err := l.q.Exec("delete from deliveries where "+among, args...)
	return err
}

// handBack leaves the row alone if another instance, or a replay, has taken it since.
func (l ledger) handBack(a *attempt) error {
	d := a.delivery
	if d.dueAt = l.now; a.answer != nil {
		d.fail(*a.answer, l.now)
	}
	_, err := l.q.Exec(`update deliveries set holder = 0, due_at = ?, attempts = ?, first_failed_at = ?, last_failed_at = ?,
		last_status = ?, last_error = ? where webhook = ? and seq = ? and holder = ?`,
		int64(d.dueAt), d.attempts, int64(d.firstFailedAt), int64(d.lastFailed), d.lastStatus, d.lastError, int64(l.hook.id), d.seq, l.holder)
	return err
}

// takeFresh takes nothing if another instance was first, or the receiver has been paused meanwhile.
func (l ledger) takeFresh(next stretch) ([]*attempt, error) {
	if next.to == 0 || next.from != l.hook.taken || l.hook.pausedUntil > l.now {
		return nil, nil
	}
	if l.hook.taken = next.to; len(next.wanted) == 0 {
		return nil, nil
	}
	var args []any
	for _, a := range next.wanted {
		args = append(args, int64(l.hook.id), a.seq, a.eventID, string(a.eventType), l.holder, int64(l.now+span(lease)))
	}
	_, err := l.q.Exec(`insert into deliveries (webhook, seq, event_id, event_type, holder, due_at,
		attempts, first_failed_at, last_failed_at, last_status, last_error) values`+
		strings.Repeat(", (?, ?, ?, ?, ?, ?, 0, 0, 0, 0, '')", len(next.wanted))[1:], args...)
	return next.wanted, err
}

func (l ledger) takeDue() ([]*attempt, error) {
	rows, err := selectAll(l.q, deliveryColumns, "deliveries where webhook = ? and due_at between 1 and ? order by due_at limit ?",
		int64(l.hook.id), int64(l.now), retryTake)
	if err != nil {
		return nil, err
	}
	// In the feed's order, neighbours share a parcel.
	slices.SortFunc(rows, func(a, b *delivery) int { return cmp.Compare(a.seq, b.seq) })
	due, seqs := make([]*attempt, len(rows)), make([]int64, len(rows))
	for i, row := range rows {
		due[i], seqs[i] = &attempt{delivery: *row}, row.seq
	}
	return due, l.hold(seqs, "due_at <= ?", int64(l.now))
}
