package broker

import (
	"context"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
)

// Follower keeps the events that the broker is owed, also on instances that run without it.
var Follower = outbox.Follower{Position: position}

func position(q db.Querier) (int64, error) {
	published := int64(outbox.NothingOwed)
	err := q.Each(func(row db.Row) error {
		published = row.Int(0)
		return nil
	}, "select published_seq from nats_relay")
	return published, err
}

// Lag returns the age of the oldest event that the broker is owed.
func Lag(ctx context.Context, database *db.DB) (lag time.Duration, err error) {
	err = database.Read(ctx, func(q db.Querier) error {
		published, err := position(q)
		if err == nil {
			lag, err = outbox.Lag(q, published)
		}
		return err
	})
	return lag, err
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
