package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/ops"
)

const (
	fetchSize = 500
	// fetchBytes stays well under the 64 MiB that a broker keeps for a client before it disconnects it.
	fetchBytes = 8 << 20
	// batchBytes ends a batch of large requests early.
	batchBytes = 8 << 20
	// fetchFor is short, because a request for messages is lost with the broker, and a shutdown waits for it.
	fetchFor = 500 * time.Millisecond
	// redeliverAfter is how soon a dead instance's requests go to another.
	redeliverAfter = 15 * time.Second
	mostInstances  = 16
)

// TakeRequests answers the work queue until ctx ends, and then finishes the messages that it has.
func (b *Broker) TakeRequests(ctx context.Context) {
	b.repeat(ctx, "take requests from NATS", b.takeSome)
}

func (b *Broker) takeSome(ctx context.Context, s *streams) error {
	// This comes before each fetch, because a consumer that the broker has lost looks like an empty queue.
	queue, err := b.declareQueue(ctx, s)
	if err != nil {
		return err
	}
	// The broker refuses a fetch that is over a limit of the consumer's.
	limits := queue.CachedInfo().Config
	fetch, err := queue.Fetch(within(limits.MaxRequestBatch, fetchSize),
		jetstream.FetchMaxWait(within(limits.MaxRequestExpires, fetchFor)),
		jetstream.FetchMaxBytes(fetchBytes+int(s.MaxPayload())))
	if err != nil {
		return err
	}
	arriving := fetch.Messages()
	for first := range arriving {
		// Whatever has arrived meanwhile shares a transaction, and nothing waits for more.
		messages, footprint := []jetstream.Msg{first}, ops.Footprint(first.Data())
		for len(arriving) > 0 && footprint < batchBytes {
			next := <-arriving
			messages, footprint = append(messages, next), footprint+ops.Footprint(next.Data())
		}
		memory := b.memory.Lease(context.WithoutCancel(ctx), actor)
		for memory.Take(footprint) != nil {
			memory.Release() // and wait again, because these must not be overtaken
		}
		err = errors.Join(err, b.answer(&memory, s, messages))
		memory.Release()
	}
	return errors.Join(err, fetch.Error())
}

// within applies a limit, where 0 is none.
func within[T int | time.Duration](limit, wanted T) T { return min(cmp.Or(limit, wanted), wanted) }

// declareQueue returns the work queue's consumer, which it creates if it is missing.
func (b *Broker) declareQueue(ctx context.Context, s *streams) (jetstream.Consumer, error) {
	queue, err := s.js.Consumer(ctx, b.streamName(requests), b.prefix)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		queue, err = s.js.CreateConsumer(ctx, b.streamName(requests), jetstream.ConsumerConfig{
			Durable: b.prefix, AckPolicy: jetstream.AckExplicitPolicy, AckWait: redeliverAfter, MaxAckPending: mostInstances * fetchSize,
		})
	}
	if err != nil {
		return nil, fmt.Errorf("JetStream consumer %s: %w", b.prefix, err)
	}
	if config := queue.CachedInfo().Config; config.AckPolicy != jetstream.AckExplicitPolicy || config.MaxDeliver > 0 || config.MaxRequestMaxBytes > 0 {
		return nil, fmt.Errorf("JetStream consumer %s must have explicit acks, and no max_deliver or max_bytes, which could leave a request unanswered", b.prefix)
	}
	return queue, nil
}

// answer commits, then publishes the results, and only then acknowledges. A message that comes again
// after a crash in between finds what its key made.
func (b *Broker) answer(ctx context.Context, s *streams, messages []jetstream.Msg) error {
	batch := make([]*request, len(messages))
	for i, message := range messages {
		meta, err := message.Metadata()
		if err != nil {
			return err
		}
		batch[i] = &request{Msg: message, meta: meta, route: strings.TrimPrefix(message.Subject(), b.subject(requests, ""))}
		batch[i].result.RequestSeq = meta.Sequence.Stream
	}
	if err := b.decide(ctx, batch); err != nil {
		return err
	}

	var replies []*nats.Msg
	var settled []*request
	var postponed error
	for _, r := range batch {
		if r.undecided() {
			postponed = r.result.Problem
			_ = r.NakWithDelay(time.Second) // otherwise it comes again a little later
			continue
		}
		reply, err := b.reply(r, s.largestBody(results))
		if err != nil {
			return err
		}
		replies, settled = append(replies, reply), append(settled, r)
		if r.unusable() {
			replies = append(replies, b.setAside(r, s.largestBody(rejected)))
		}
	}
	if _, err := s.publish(replies); err != nil {
		return err
	}
	for _, r := range settled {
		if err := r.Ack(); err != nil {
			return err
		}
		if b.answered.Add(1); r.unusable() {
			b.rejected.Add(1)
		}
	}
	return postponed
}
