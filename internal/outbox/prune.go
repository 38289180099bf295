package outbox

import (
	"context"
	"log/slog"
	"math"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
)

const (
	// DefaultRetention is how long events are kept.
	DefaultRetention = 30 * 24 * time.Hour
	// NothingOwed is the position of a follower that needs no event kept.
	NothingOwed = math.MaxInt64

	// These keep each transaction short, because SQLite has one writer.
	pruneRows  = 500
	pruneBytes = 8 << 20
)

// Follower is a kind of delivery, whose events are kept for as long as it is owed them.
type Follower struct {
	// Name says in the log who is owed.
	Name string
	// Position returns the seq after which it may still need events, or NothingOwed.
	Position func(db.Querier) (int64, error)
	// Forget, if set, removes what it has stored about the events up to a seq.
	Forget func(q db.Querier, upTo int64) error
}

// KeepPruned prunes the feed until ctx ends.
func (f *Feed) KeepPruned(ctx context.Context, log *slog.Logger, retention time.Duration, followers ...Follower) {
	trouble := background.Trouble{Log: log, Doing: "remove old events"}
	trouble.Note(ctx, f.reportOverdue(ctx, log, retention, followers))
	for background.Pause(ctx, min(max(retention/2, time.Second), time.Minute)) {
		trouble.Note(ctx, f.Prune(ctx, retention, followers...))
	}
}

// reportOverdue says for whom events are being kept past their retention.
func (f *Feed) reportOverdue(ctx context.Context, log *slog.Logger, retention time.Duration, followers []Follower) error {
	return f.db.Poll(ctx, func(q db.Querier) error {
		for _, follower := range followers {
			position, err := follower.Position(q)
			if err != nil {
				return err
			}
			if lag, err := Lag(q, position); err != nil {
				return err
			} else if lag > retention {
				log.Warn("events are kept past their retention, until they are delivered to "+follower.Name, "after_seq", position, "oldest", lag.Round(time.Second))
			}
		}
		return nil
	})
}

// Prune removes the oldest events, as far as they are past the retention and owed to nobody.
func (f *Feed) Prune(ctx context.Context, retention time.Duration, followers ...Follower) error {
	for {
		var ids []any
		err := f.db.Poll(ctx, func(q db.Querier) (err error) {
			ids, _, err = findPrunable(q, retention, followers)
			return err
		})
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := f.db.Write(ctx, func(q db.Querier) error { return prune(q, retention, followers) }); err != nil {
			return err
		}
	}
}

func findPrunable(q db.Querier, retention time.Duration, followers []Follower) (ids []any, upTo int64, err error) {
	owedAfter := int64(NothingOwed)
	for _, follower := range followers {
		position, err := follower.Position(q)
		if err != nil {
			return nil, 0, err
		}
		owedAfter = min(owedAfter, position)
	}
	room := int64(pruneBytes)
	err = q.Each(func(row db.Row) error {
		if row.Int(0) > owedAfter || row.Int(2) < retention.Microseconds() || room <= 0 {
			return db.ErrStop
		}
		upTo, ids, room = row.Int(0), append(ids, row.Int(1)), room-row.Int(3)
		return nil
	}, "select last_seq, outbox_id, $NOW - created_at, bytes from feed order by last_seq limit ?", pruneRows)
	return ids, upTo, err
}

// prune looks again under the lock, which a follower also takes before it asks for old events back.
func prune(q db.Querier, retention time.Duration, followers []Follower) error {
	if _, err := Lock(q); err != nil {
		return err
	}
	ids, upTo, err := findPrunable(q, retention, followers)
	if err != nil || len(ids) == 0 {
		return err
	}
	for _, follower := range followers {
		if follower.Forget != nil {
			if err := follower.Forget(q, upTo); err != nil {
				return err
			}
		}
	}
	if err := q.DeleteIDs("outbox", ids); err != nil {
		return err
	}
	if _, err := q.Exec("delete from feed where last_seq <= ?", upTo); err != nil {
		return err
	}
	_, err = q.Exec("update feed_ends set pruned_seq = ? where id = 1", upTo)
	return err
}
