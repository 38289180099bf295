package broker

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// topic is the second token of a subject. Each has a stream.
type topic string

const (
	events   topic = "events"
	requests topic = "requests"
	results  topic = "results"
	rejected topic = "rejected"
)

const (
	week = 7 * 24 * time.Hour
	// headerRoom is the part of the largest message that is kept free for headers.
	headerRoom = 1 << 10
	// TruncatedHeader marks a message that was too large for the broker, and lacks its largest part.
	TruncatedHeader = "Stockade-Truncated"
)

// A request is never dropped for its age: it waits until it has been answered.
var defaultStreams = map[topic]jetstream.StreamConfig{
	events:   {MaxAge: week},
	requests: {Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew},
	results:  {MaxAge: week},
	rejected: {MaxAge: 4 * week},
}

func (b *Broker) subject(t topic, rest string) string { return b.prefix + "." + string(t) + "." + rest }
func (b *Broker) streamName(t topic) string           { return strings.ToUpper(b.prefix + "_" + string(t)) }

// streams is a connection on which every stream was found.
type streams struct {
	*connection
	// maxMsgSize is not positive for a stream that has no limit of its own.
	maxMsgSize map[topic]int32
	expires    time.Time
}

// fresh reports whether the limits are recent enough to go by.
func (s *streams) fresh() bool { return time.Now().Before(s.expires) }

// declareStreams creates what is missing. What exists stays as it is, so an operator's replicas and limits hold.
func (b *Broker) declareStreams(ctx context.Context) (*streams, error) {
	conn, err := b.link.connected()
	if err != nil {
		return nil, err
	}
	s := &streams{connection: conn, maxMsgSize: map[topic]int32{}}
	for t, config := range defaultStreams {
		config.Name, config.Subjects = b.streamName(t), []string{b.subject(t, ">")}
		stream, err := s.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = s.js.CreateStream(ctx, config)
		}
		if err != nil {
			return nil, fmt.Errorf("JetStream stream %s: %w", config.Name, err)
		}
		s.maxMsgSize[t] = stream.CachedInfo().Config.MaxMsgSize
	}
	s.expires = time.Now().Add(b.declareEvery)
	return s, nil
}

// largestBody returns what both the broker and the topic's stream take. A larger message could never be
// stored, and would hold up all the rest.
func (s *streams) largestBody(t topic) int {
	largest := int(s.MaxPayload())
	if own := int(s.maxMsgSize[t]); own > 0 {
		largest = min(largest, own)
	}
	return max(largest-headerRoom, 0)
}

// publish sends the messages in their order, and returns how many the broker has stored before the first failure.
func (s *streams) publish(messages []*nats.Msg) (stored int, err error) {
	acks := make([]jetstream.PubAckFuture, 0, len(messages))
	for _, message := range messages {
		var ack jetstream.PubAckFuture
		// A message that the client retried would arrive after its successors.
		if ack, err = s.js.PublishMsgAsync(message, jetstream.WithRetryAttempts(0)); err != nil {
			break
		}
		acks = append(acks, ack)
	}
	for i, ack := range acks {
		select {
		case <-ack.Ok():
		case err := <-ack.Err():
			return i, err
		}
	}
	return len(acks), err
}

// newMessage returns a message that the broker stores once for each id.
func newMessage(subject, id string, body []byte) *nats.Msg {
	return &nats.Msg{Subject: subject, Data: body, Header: nats.Header{jetstream.MsgIDHeader: {id}}}
}
