// Package broker links an instance to NATS JetStream: it publishes the feed, and takes orders and
// coupon claims from a work queue. Through an outage, events wait in the database and requests wait
// in the broker.
package broker

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/budget"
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
)

// Options says which broker to use.
type Options struct {
	// URL may list several servers, with commas between them.
	URL string
	// Prefix keeps the shops that share a broker apart.
	Prefix string
	// DeclareEvery is how soon a stream's raised limit is noticed. Zero means a minute.
	DeclareEvery time.Duration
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
	memory  *budget.Pool
	log     *slog.Logger
	prefix  string
	link    *link

	declareEvery time.Duration

	relayed, answered, rejected atomic.Int64
}

var validPrefix = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)

// Connect succeeds while the broker is down, and keeps trying. Events wait in the database meanwhile.
func Connect(
	ctx context.Context, opts Options, database *db.DB, feed *outbox.Feed, service *ops.Service, memory *budget.Pool, log *slog.Logger,
) (*Broker, error) {
	b := &Broker{db: database, feed: feed, service: service, memory: memory, log: log, prefix: cmp.Or(opts.Prefix, DefaultPrefix)}
	b.declareEvery = cmp.Or(opts.DeclareEvery, time.Minute)
	if !validPrefix.MatchString(b.prefix) {
		return nil, errors.New("--nats-prefix must be 1 to 64 lower-case letters, digits, - or _")
	}
	var err error
	if b.link, err = dial(opts.URL, log); err != nil {
		return nil, err
	}
	if err := b.startOwing(ctx); err != nil {
		b.Close()
		return nil, err
	}
	// So that a request can be queued as soon as this instance is ready. The loops report a failure.
	if streams, err := b.declareStreams(ctx); err == nil {
		_, _ = b.declareQueue(ctx, streams)
	}
	return b, nil
}

// Close ends the link, once the loops have returned.
func (b *Broker) Close() { b.link.current.Load().Close() }

// Stats returns the link's counters.
func (b *Broker) Stats() Stats {
	return Stats{Connected: b.link.current.Load().IsConnected(), Published: b.relayed.Load(), Answered: b.answered.Load(), Rejected: b.rejected.Load()}
}

// repeat runs step until ctx ends. After a failure it declares the streams again, as the broker may have lost them.
func (b *Broker) repeat(ctx context.Context, doing string, step func(context.Context, *streams) error) {
	trouble := background.Trouble{Log: b.log, Doing: doing}
	for ctx.Err() == nil {
		streams, err := b.declareStreams(ctx)
		for err == nil && ctx.Err() == nil && streams.fresh() {
			if err = step(ctx, streams); err == nil {
				trouble.Note(ctx, nil)
			}
		}
		if err != nil {
			trouble.Note(ctx, err)
			background.Pause(ctx, retryEvery)
		}
	}
}
