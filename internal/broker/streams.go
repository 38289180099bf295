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
)

// The second token of every subject. Each has a stream.
const (
	events   = "events"
	requests = "requests"
	results  = "results"
	rejected = "rejected"
)

const (
	week = 7 * 24 * time.Hour
	// redeliverAfter is how soon a dead instance's requests go to another.
	redeliverAfter = 15 * time.Second
)

// A request is never dropped for its age: it waits until it has been answered.
var streams = map[string]jetstream.StreamConfig{
	events:   {MaxAge: week},
	requests: {Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew},
	results:  {MaxAge: week},
	rejected: {MaxAge: 4 * week},
}

func (b *Broker) subject(topic, rest string) string { return b.prefix + "." + topic + "." + rest }
func (b *Broker) stream(topic string) string        { return strings.ToUpper(b.prefix + "_" + topic) }

// declare creates what is missing, and returns the work queue's consumer. What exists stays as it is,
// so an operator's replicas and limits hold.
func (b *Broker) declare(ctx context.Context) (jetstream.Consumer, error) {
	if !b.conn.IsConnected() {
		return nil, cmp.Or(b.conn.LastError(), nats.ErrDisconnected)
	}
	for topic, config := range streams {
		config.Name, config.Subjects = b.stream(topic), []string{b.subject(topic, ">")}
		_, err := b.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			_, err = b.js.CreateStream(ctx, config)
		}
		if err != nil {
			return nil, fmt.Errorf("JetStream stream %s: %w", config.Name, err)
		}
	}
	queue, err := b.js.Consumer(ctx, b.stream(requests), b.prefix)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		const mostInstances = 16
		queue, err = b.js.CreateConsumer(ctx, b.stream(requests), jetstream.ConsumerConfig{
			Durable: b.prefix, AckPolicy: jetstream.AckExplicitPolicy, AckWait: redeliverAfter, MaxAckPending: mostInstances * fetchSize,
		})
	}
	return queue, err
}
