package webhook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// senderRows changes one sender's rows, in a transaction that has locked the webhook.
type senderRows struct {
	q       db.Querier
	hook    *hook
	leaseID int64
	now     shop.Time
}

// among returns the condition for the webhook's rows with these seqs, after the arguments given.
func (r senderRows) among(seqs []int64, args ...any) (string, []any) {
	args = append(args, int64(r.hook.id))
	for _, seq := range seqs {
		args = append(args, seq)
	}
	return "webhook = ? and seq in (" + db.Marks(len(seqs)) + ")", args
}

// hold starts a new lease on the rows that meet the condition.
func (r senderRows) hold(seqs []int64, condition string, arg int64) error {
	if len(seqs) == 0 {
		return nil
	}
	among, args := r.among(seqs, r.leaseID, int64(r.now+micros(lease)), arg)
	_, err := r.q.Exec("update deliveries set leased_by = ?, due_at = ? where "+condition+" and "+among, args...)
	return err
}

// settle replaces the rows as a set, so that a thousand failures take no more round trips than one.
func (r senderRows) settle(finished []*attempt) error {
	if len(finished) == 0 {
		return nil
	}
	mine, err := r.stillHeld(finished)
	if err != nil {
		return err
	}
	var removed []int64
	var handedBack []delivery
	for _, a := range finished {
		if a.answer != nil {
			r.hook.note(*a.answer, a.attempts == 0, r.now)
		}
		switch {
		case a.needsNoRetry():
			removed = append(removed, a.seq)
		case mine[a.seq]:
			d := a.delivery
			if d.dueAt = r.now; a.answer != nil {
				d.fail(*a.answer, r.now)
			}
			removed, handedBack = append(removed, a.seq), append(handedBack, d)
		}
	}
	if len(removed) == 0 {
		return nil
	}
	among, args := r.among(removed)
	if err := r.q.Delete("deliveries", among, args...); err != nil {
		return err
	}
	return r.insert(handedBack, 0)
}

// stillHeld returns which of the unfinished deliveries no other instance, and no replay, has taken since.
func (r senderRows) stillHeld(attempts []*attempt) (map[int64]bool, error) {
	var seqs []int64
	for _, a := range attempts {
		if !a.needsNoRetry() {
			seqs = append(seqs, a.seq)
		}
	}
	mine := map[int64]bool{}
	if len(seqs) == 0 {
		return mine, nil
	}
	among, args := r.among(seqs, r.leaseID)
	return mine, r.q.Each(func(row db.Row) error {
		mine[row.Int(0)] = true
		return nil
	}, "select seq from deliveries where leased_by = ? and "+among, args...)
}

func (r senderRows) insert(deliveries []delivery, leaseID int64) error {
	// Every database limits a statement's arguments.
	for chunk := range slices.Chunk(deliveries, largestTake) {
		var args []any
		for _, d := range chunk {
			args = append(args, int64(r.hook.id), leaseID, d.seq, d.eventID, string(d.eventType), int64(d.dueAt),
				d.attempts, int64(d.firstFailedAt), int64(d.lastFailedAt), d.lastStatus, d.lastError)
		}
		rows := strings.Repeat(", ("+db.Marks(len(args)/len(chunk))+")", len(chunk))[1:]
		if _, err := r.q.Exec("insert into deliveries (webhook, leased_by, "+deliveryColumns.Names()+") values"+rows, args...); err != nil {
			return err
		}
	}
	return nil
}

// takeFresh takes nothing if another instance was first, or the receiver has been paused meanwhile.
func (r senderRows) takeFresh(next stretch) ([]*attempt, error) {
	if next.to == 0 || next.from != r.hook.taken || r.hook.pausedUntil > r.now {
		return nil, nil
	}
	r.hook.taken = next.to
	rows := make([]delivery, len(next.wanted))
	for i, a := range next.wanted {
		rows[i] = a.delivery
		rows[i].dueAt = r.now + micros(lease)
	}
	return next.wanted, r.insert(rows, r.leaseID)
}

func (r senderRows) takeDue() ([]*attempt, error) {
	rows, err := selectAll(r.q, deliveryColumns, "deliveries where webhook = ? and due_at between 1 and ? order by due_at limit ?",
		int64(r.hook.id), int64(r.now), retryTake)
	if err != nil {
		return nil, err
	}
	// In the feed's order, neighbours share an outbox row.
	slices.SortFunc(rows, func(a, b *delivery) int { return cmp.Compare(a.seq, b.seq) })
	due, seqs := make([]*attempt, len(rows)), make([]int64, len(rows))
	for i, row := range rows {
		due[i], seqs[i] = &attempt{delivery: *row}, row.seq
	}
	return due, r.hold(seqs, "due_at <= ?", int64(r.now))
}
