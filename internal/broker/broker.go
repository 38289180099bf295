// Package broker links an instance to NATS JetStream: it publishes the feed, and takes orders and
// coupon claims from a work queue. Neither side of an outage loses anything, because events wait in
// the database and requests wait in the broker.
package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/outbox"
)

// DefaultPrefix begins every subject, and in capitals every stream's name.
const DefaultPrefix = "stockade"

const (
	// answerWithin bounds a wait for the broker.
	answerWithin = 3 * time.Second
	retryEvery   = 500 * time.Millisecond
	// headerRoom is the part of the largest message that is kept free for headers.
	headerRoom = 1 << 10
	// TruncatedHeader marks a message that was too large for the broker, and lacks its largest part.
	TruncatedHeader = "Stockade-Truncated"
)

// Options says which broker to use.
type Options struct {
	// URL may list several servers, with commas between them.
	URL string
	// Prefix keeps the shops that share a broker apart.
	Prefix string
}

// Stats counts what has happened since Connect.
type Stats struct {
	Connected                     bool
	Published, Answered, Rejected int64
}

// Broker is one instance's link to the broker.
type Broker struct {
	db      *db.DB
	feed    *outbox.Feed
	service *ops.Service
	log     *slog.Logger
	prefix  string
	conn    *nats.Conn
	js      jetstream.JetStream

	relayed, answered, rejected atomic.Int64
}

var validPrefix = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)

// Connect succeeds while the broker is down, and keeps trying. From the first time on, the database
// keeps each event until the broker has it.
func Connect(ctx context.Context, opts Options, database *db.DB, feed *outbox.Feed, service *ops.Service, log *slog.Logger) (*Broker, error) {
	b := &Broker{db: database, feed: feed, service: service, log: log, prefix: cmp.Or(opts.Prefix, DefaultPrefix)}
	if !validPrefix.MatchString(b.prefix) {
		return nil, errors.New("--nats-prefix must be 1 to 64 lower-case letters, digits, - or _")
	}
	err := checkURLs(opts.URL)
	if err != nil {
		return nil, err
	}
	// Nothing is buffered through an outage: it would be sent after what has been retried since.
	b.conn, err = nats.Connect(opts.URL, nats.Name("stockade"), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1),
		nats.ReconnectWait(retryEvery), nats.ReconnectBufSize(-1), nats.IgnoreAuthErrorAbort(), nats.PingInterval(5*time.Second),
		nats.FlusherTimeout(answerWithin),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS reports an error", "error", err) }))
	if err != nil {
		return nil, fmt.Errorf("--nats: %w", err)
	}
	if b.js, err = jetstream.New(b.conn, jetstream.WithDefaultTimeout(answerWithin), jetstream.WithPublishAsyncTimeout(answerWithin)); err == nil {
		err = b.startOwing(ctx)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	// So that a request can be queued as soon as this instance is ready. The loops report a failure.
	if b.conn.IsConnected() {
		_, _ = b.declare(ctx)
	}
	return b, nil
}

// checkURLs does not quote them, as the parser's errors would, password and all.
func checkURLs(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		server, err := url.Parse(strings.TrimSpace(text))
		if err != nil || server.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, server.Scheme) {
			return errors.New("--nats must be a URL such as nats://127.0.0.1:4222, with special characters in a password percent-encoded")
		}
	}
	return nil
}

// Close ends the link, once the loops have returned.
func (b *Broker) Close() { b.conn.Close() }

// Stats returns the link's counters.
func (b *Broker) Stats() Stats {
	return Stats{Connected: b.conn.IsConnected(), Published: b.relayed.Load(), Answered: b.answered.Load(), Rejected: b.rejected.Load()}
}

// repeat runs step until ctx ends. After a failure it declares the streams again, as the broker may have lost them.
func (b *Broker) repeat(ctx context.Context, doing string, step func(jetstream.Consumer) error) {
	trouble := background.Trouble{Log: b.log, Doing: doing}
	for ctx.Err() == nil {
		queue, err := b.declare(ctx)
		for err == nil && ctx.Err() == nil {
			if err = step(queue); err == nil {
				trouble.Note(ctx, nil)
			}
		}
		trouble.Note(ctx, err)
		background.Pause(ctx, retryEvery)
	}
}

func (b *Broker) fits(body []byte) bool { return int64(len(body)) <= b.conn.MaxPayload()-headerRoom }

// publish sends the messages in their order, and returns how many the broker has stored before the first failure.
func (b *Broker) publish(messages []*nats.Msg) (stored int, err error) {
	acks := make([]jetstream.PubAckFuture, 0, len(messages))
	for _, message := range messages {
		var ack jetstream.PubAckFuture
		// A message that the client retried would arrive after its successors.
		if ack, err = b.js.PublishMsgAsync(message, jetstream.WithRetryAttempts(0)); err != nil {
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
