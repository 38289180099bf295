package webhook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// ledger changes one sender's rows, in a transaction that has locked the webhook.
type ledger struct {
	q      db.Querier
	hook   *hook
	holder int64
	now    shop.Time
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

// settle replaces the rows as a set, so that a thousand failures take no more round trips than one.
func (l ledger) settle(finished []*attempt) error {
	if len(finished) == 0 {
		return nil
	}
	mine, err := l.stillHeld(finished)
	if err != nil {
		return err
	}
	var removed []int64
	var handedBack []delivery
	for _, a := range finished {
		if a.answer != nil {
			l.hook.note(*a.answer, a.attempts == 0, l.now)
		}
		switch {
		case a.over():
			removed = append(removed, a.seq)
		case mine[a.seq]:
			d := a.delivery
			if d.dueAt = l.now; a.answer != nil {
				d.fail(*a.answer, l.now)
			}
			removed, handedBack = append(removed, a.seq), append(handedBack, d)
		}
	}
	if len(removed) == 0 {
		return nil
	}
	among, args := l.among(removed)
	if err := l.q.Delete("deliveries", among, args...); err != nil {
		return err
	}
	return l.insert(handedBack, 0)
}

// stillHeld returns which of the unfinished deliveries no other instance, and no replay, has taken since.
func (l ledger) stillHeld(attempts []*attempt) (map[int64]bool, error) {
	var seqs []int64
	for _, a := range attempts {
		if !a.over() {
			seqs = append(seqs, a.seq)
		}
	}
	mine := map[int64]bool{}
	if len(seqs) == 0 {
		return mine, nil
	}
	among, args := l.among(seqs, l.holder)
	return mine, l.q.Each(func(row db.Row) error {
		mine[row.Int(0)] = true
		return nil
	}, "select seq from deliveries where holder = ? and "+among, args...)
}

func (l ledger) insert(deliveries []delivery, holder int64) error {
	// Every database limits a statement's arguments.
	for chunk := range slices.Chunk(deliveries, largestTake) {
		var args []any
		for _, d := range chunk {
			args = append(args, int64(l.hook.id), holder, d.seq, d.eventID, string(d.eventType), int64(d.dueAt),
				d.attempts, int64(d.firstFailedAt), int64(d.lastFailed), d.lastStatus, d.lastError)
		}
		rows := strings.Repeat(", ("+db.Marks(len(args)/len(chunk))+")", len(chunk))[1:]
		if _, err := l.q.Exec("insert into deliveries (webhook, holder, "+deliveryColumns.Names()+") values"+rows, args...); err != nil {
			return err
		}
	}
	return nil
}

// takeFresh takes nothing if another instance was first, or the receiver has been paused meanwhile.
func (l ledger) takeFresh(next stretch) ([]*attempt, error) {
	if next.to == 0 || next.from != l.hook.taken || l.hook.pausedUntil > l.now {
		return nil, nil
	}
	l.hook.taken = next.to
	rows := make([]delivery, len(next.wanted))
	for i, a := range next.wanted {
		rows[i] = a.delivery
		rows[i].dueAt = l.now + span(lease)
	}
	return next.wanted, l.insert(rows, l.holder)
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
