package server

import (
	"cmp"
	"context"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/metrics"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/webhook"
)

// observer tells the feed and the metrics what the engine does, as well as whoever else has asked.
func (s *Server) observer(other engine.Observer) engine.Observer {
	observer := other
	observer.Transaction = func(t engine.Transaction) {
		s.Feed.Nudge()
		s.Metrics.Transaction(t)
		if other.Transaction != nil {
			other.Transaction(t)
		}
	}
	if observer.ExpiryLag == nil {
		observer.ExpiryLag = s.Metrics.ExpiryLag
	}
	return observer
}

func (s *Server) connectBroker(ctx context.Context, config Config) (err error) {
	switch {
	case config.NATS.URL != "":
		s.broker, err = broker.Connect(ctx, config.NATS, s.DB, s.Feed, s.Service, s.memory, config.Log)
	case config.ForgetNATS:
		err = broker.Forget(ctx, s.DB)
	default:
		err = broker.ReportOwed(ctx, s.DB, config.Log)
	}
	return err
}

func (s *Server) startDeliveries(config Config) {
	s.background(func(ctx context.Context) { s.Feed.Run(ctx, config.Log) })
	s.background(func(ctx context.Context) {
		s.Feed.KeepPruned(ctx, config.Log, cmp.Or(config.Retention, outbox.DefaultRetention), webhook.Follower, broker.Follower(s.broker != nil))
	})
	s.background(func(ctx context.Context) { s.Webhooks.Deliver(ctx, config.Log, s.Metrics.WebhookAttempt) })
	if s.broker != nil {
		s.Metrics.WatchBroker(s.broker.Stats)
		s.background(s.broker.PublishEvents)
		s.background(s.broker.TakeRequests)
	}
}

func (s *Server) deliveryHealth(ctx context.Context) (health metrics.Deliveries, err error) {
	if health.Webhooks, err = s.Webhooks.Health(ctx); err != nil {
		return health, err
	}
	err = s.DB.Read(ctx, func(q db.Querier) error {
		published, err := broker.Follower(s.broker != nil).Position(q)
		if err == nil {
			health.NATSLag, err = outbox.Lag(q, published)
		}
		return err
	})
	return health, err
}
