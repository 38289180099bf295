package broker

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
)

const (
	// One instance publishes at a time, which keeps the feed's order. lease is how soon another takes
	// over from a dead one.
	lease = 6 * time.Second
	// recordEvery is how often progress is committed. What a crash repeats, the broker drops by its id.
	recordEvery = 500 * time.Millisecond
	publishSize = 1000
)

// relay is this instance's part in publishing the feed.
type relay struct {
	*Broker
	// id is in leased_by while this instance publishes.
	id int64
	// reached says that the database knows that the broker exists.
	reached bool
	labels  outbox.Labels
	// published is the last event that the broker is known to have.
	published int64
}

// PublishEvents publishes the feed until ctx ends. It writes nothing while there is nothing to publish.
func (b *Broker) PublishEvents(ctx context.Context) {
	r := &relay{Broker: b, id: 1 + rand.Int64N(math.MaxInt64)}
	b.repeat(ctx, "publish events to NATS", r.publishSome)
}

// publishSome waits for events, and publishes until they stop coming or the limits are stale, unless another instance does.
func (r *relay) publishSome(ctx context.Context, to *streams) error {
	if !r.reached {
		if err := r.noteReached(ctx); err != nil {
			return err
		}
	}
	if !r.feed.Await(ctx, r.published, time.Minute) || !to.fresh() {
		return nil
	}
	free, err := r.look(ctx)
	if err != nil || r.published >= r.feed.Known().Last {
		return err
	}
	if free {
		free, err = r.record(ctx, lease)
	}
	if err != nil || !free {
		background.Pause(ctx, recordEvery)
		return err
	}
	err = r.publishWhileBusy(ctx, to)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerWithin)
	defer cancel()
	_, releaseErr := r.record(last, 0)
	return errors.Join(err, releaseErr)
}

// noteReached makes every instance keep events for the broker from now on.
func (r *relay) noteReached(ctx context.Context) error {
	err := r.db.Write(ctx, func(q db.Querier) error {
		_, err := q.Exec("update nats_relay set leased_by = ? where leased_by = 0", r.id)
		return err
	})
	r.reached = err == nil
	return err
}

// look learns how far the others have come, and reports whether none of them is publishing.
func (r *relay) look(ctx context.Context) (free bool, err error) {
	owed := false
	err = r.db.Poll(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			owed, free = true, row.Int(1) == r.id || row.Int(2) <= row.Int(3)
			r.published = max(r.published, row.Int(0))
			return nil
		}, "select published_seq, leased_by, leased_until, $NOW from nats_relay")
	})
	if err == nil && !owed {
		err = errors.New("another instance was started with --forget-nats, so restart this one")
	}
	return free, err
}

// record commits the progress, and takes or keeps the lease for that long, if no other instance has it.
func (r *relay) record(ctx context.Context, keep time.Duration) (held bool, err error) {
	var published int64
	err = r.db.Write(ctx, func(q db.Querier) error {
		if _, err := q.Exec("update nats_relay set published_seq = ? where published_seq < ?", r.published, r.published); err != nil {
			return err
		}
		matched, err := q.Exec("update nats_relay set leased_by = ?, leased_until = $NOW + ? where leased_by = ? or leased_until <= $NOW",
			r.id, keep.Microseconds(), r.id)
		if held = matched == 1; held {
			published, err = position(q)
		}
		return err
	})
	if err == nil {
		r.published = max(r.published, published)
	}
	return held, err
}

func (r *relay) publishWhileBusy(ctx context.Context, to *streams) error {
	for recorded := time.Now(); ctx.Err() == nil && to.fresh() && r.feed.Await(ctx, r.published, recordEvery); {
		if err := r.publishNext(ctx, to); err != nil {
			return err
		}
		if time.Since(recorded) >= recordEvery {
			if held, err := r.record(ctx, lease); err != nil || !held {
				return err
			}
			recorded = time.Now()
		}
	}
	return nil
}

func (r *relay) publishNext(ctx context.Context, to *streams) error {
	next, err := r.feed.Read(ctx, r.published, publishSize)
	if errors.Is(err, outbox.ErrPruned) {
		return r.skipPruned(ctx)
	} else if err != nil {
		return err
	}
	messages, largest := make([]*nats.Msg, len(next)), to.largestBody(events)
	for i, event := range next {
		label, err := r.labels.Of(event)
		if err != nil {
			return err
		}
		message := newMessage(r.subject(events, string(label.Type)), label.ID, event.JSON())
		if len(message.Data) > largest {
			if message.Data, err = event.WithoutData(); err != nil {
				return err
			}
			message.Header.Set(TruncatedHeader, "true")
		}
		messages[i] = message
	}
	stored, err := to.publish(messages)
	r.published += int64(stored)
	r.relayed.Add(int64(stored))
	return err
}

// skipPruned goes on after the events that were pruned before the broker had ever been reached.
func (r *relay) skipPruned(ctx context.Context) error {
	ends, err := r.feed.Number(ctx)
	if err != nil || ends.Pruned <= r.published {
		return cmp.Or(err, outbox.ErrPruned)
	}
	r.log.Warn("some events passed their retention before NATS was first reached, and are not published", "after_seq", r.published, "up_to_seq", ends.Pruned)
	r.published = ends.Pruned
	return nil
}
