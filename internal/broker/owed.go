package broker

import (
	"context"
	"log/slog"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
)

// Follower keeps the events that the broker is owed. An instance that runs without NATS keeps them only for a
// broker that some instance has reached, so that one start with a wrong address does not stop pruning.
func Follower(configured bool) outbox.Follower {
	if configured {
		return outbox.Follower{Name: "NATS", Position: position}
	}
	return outbox.Follower{Name: "NATS", Position: func(q db.Querier) (int64, error) {
		published, reached, err := readRelay(q)
		if !reached {
			published = outbox.NothingOwed
		}
		return published, err
	}}
}

func position(q db.Querier) (int64, error) {
	published, _, err := readRelay(q)
	return published, err
}

// readRelay returns NothingOwed if no instance has had a broker. The first that reaches it sets leased_by.
func readRelay(q db.Querier) (published int64, reached bool, err error) {
	published = outbox.NothingOwed
	err = q.Each(func(row db.Row) error {
		published, reached = row.Int(0), row.Int(1) != 0
		return nil
	}, "select published_seq, leased_by from nats_relay")
	return published, reached, err
}

// ReportOwed tells the operator of an instance without NATS what an earlier --nats still means.
func ReportOwed(ctx context.Context, database *db.DB, log *slog.Logger) error {
	return database.Read(ctx, func(q db.Querier) error {
		published, reached, err := readRelay(q)
		switch {
		case reached:
			log.Warn("events are kept for NATS however old they get, because this shop has run with --nats; "+
				"if no instance does any more, start once with --forget-nats", "after_seq", published)
		case published != outbox.NothingOwed:
			log.Warn("no events are kept for NATS past their retention, because no start with --nats has reached its broker; " +
				"to end this notice, start once with --forget-nats")
		}
		return err
	})
}

// Forget ends what the broker is owed.
func Forget(ctx context.Context, database *db.DB) error {
	return database.Write(ctx, func(q db.Querier) error {
		_, err := q.Exec("delete from nats_relay")
		return err
	})
}

// startOwing makes the broker a follower from the feed's present end, unless it is one already.
func (b *Broker) startOwing(ctx context.Context) error {
	if _, err := b.feed.Number(ctx); err != nil {
		return err
	}
	return b.db.Write(ctx, func(q db.Querier) error {
		ends, err := outbox.Lock(q)
		if err != nil {
			return err
		}
		if published, err := position(q); err != nil || published != outbox.NothingOwed {
			return err
		}
		_, err = q.Exec("insert into nats_relay (id, published_seq, leased_by, leased_until) values (1, ?, 0, 0)", ends.Last)
		return err
	})
}
