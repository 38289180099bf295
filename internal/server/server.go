// Package server wires one instance together: its database, engine, deliveries and HTTP listener.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/api"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/metrics"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/internal/webhook"
)

// shutdownWithin is longer than any accepted request can take, and shorter than the 30 s after which
// most supervisors kill.
const shutdownWithin = 25 * time.Second

// requestBytes bounds the large requests and answers that are in memory, over the API, the console and NATS.
const requestBytes = 96 << 20

// Config describes an instance. Only DB and Listen are required.
type Config struct {
	DB          string
	Connections int
	Listen      string
	// MaxClients bounds the open HTTP connections.
	MaxClients int
	Engine     engine.Options
	Currency   string
	// DurableStorage is that of db.Options.
	DurableStorage bool
	// AdminKey is stored as an admin key. Without it, a first start issues one.
	AdminKey string
	// Retention is how long events are kept.
	Retention    time.Duration
	WebhookAllow []netip.Prefix
	NATS         broker.Options
	// ForgetNATS lets go of the events that a broker used earlier is still owed.
	ForgetNATS bool
	Version    string
	Log        *slog.Logger
}

// Server is a running instance.
type Server struct {
	// URL is where it listens.
	URL string
	// FirstKey is the admin key that this start issued, if it did.
	FirstKey string
	DB       *db.DB
	Engine   *engine.Engine
	Service  *ops.Service
	Feed     *outbox.Feed
	Webhooks *webhook.Registry
	Metrics  *metrics.Metrics
	// Failed receives the error if the listener fails.
	Failed <-chan error

	// broker is nil without NATS.
	broker   *broker.Broker
	memory   *budget.Pool
	listener *listener
	http     *http.Server
	// life ends as soon as Close begins.
	life    context.Context
	endLife context.CancelFunc
	loops   sync.WaitGroup
}

// Start returns once the instance answers requests.
func Start(ctx context.Context, config Config) (_ *Server, err error) {
	config.Log = cmp.Or(config.Log, slog.Default())
	// The port comes first: a start that then failed would have used up the one showing of the first key.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String(), memory: budget.NewPool(requestBytes)}
	if s.DB, err = connect.Open(ctx, config.DB, db.Options{Migrate: true, Connections: config.Connections, DurableStorage: config.DurableStorage}); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), listener.Close())
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	if err := s.assemble(ctx, config); err != nil {
		return nil, errors.Join(err, listener.Close(), s.stop())
	}
	s.startDeliveries(config)

	handler := api.New(api.Options{
		Service: s.Service, Feed: s.Feed, Webhooks: s.Webhooks, Keys: auth.NewChecker(s.DB), Memory: s.memory,
		Version: config.Version, Log: config.Log, Observe: s.Metrics.Request,
	})
	handler.MountForKeys("GET /metrics", "metrics", auth.Read, s.Metrics.Handler())
	s.mountConsole(handler, config)
	s.listener = newListener(s.life, listener.(*net.TCPListener), cmp.Or(config.MaxClients, DefaultMaxClients))
	s.serve(handler, config.Log)
	return s, nil
}

// assemble makes the parts that can fail. The first key comes last, for the same reason as the port comes first.
func (s *Server) assemble(ctx context.Context, config Config) (err error) {
	s.Feed = outbox.NewFeed(s.DB)
	s.Webhooks = webhook.NewRegistry(s.DB, s.Feed, webhook.AddressPolicy{Allow: config.WebhookAllow})
	s.Metrics = metrics.New(config.Version, config.Log, s.deliveryHealth)

	config.Engine.Log, config.Engine.Observer = config.Log, s.observer(config.Engine.Observer)
	if s.Engine, err = engine.Start(s.DB, config.Engine); err != nil {
		return err
	}
	s.Metrics.WatchEngine(s.Engine.Stats)
	s.Metrics.WatchMemory(s.memory.Drawn)
	s.Service = ops.New(s.DB, s.Engine)
	s.Service.Observe = s.Metrics.Outcome

	if config.Currency != "" {
		if err := store.SetCurrency(ctx, s.DB, config.Currency); err != nil {
			return err
		}
	}
	if err := s.connectBroker(ctx, config); err != nil {
		return err
	}
	return s.storeAdminKey(ctx, config)
}

func (s *Server) storeAdminKey(ctx context.Context, config Config) (err error) {
	if config.AdminKey == "" {
		s.FirstKey, err = auth.IssueFirst(ctx, s.DB)
		return err
	}
	return auth.Supply(ctx, s.DB, config.AdminKey, config.Log)
}

// background runs a loop, which must return soon after its context ends. The database outlives it.
func (s *Server) background(loop func(context.Context)) { s.loops.Go(func() { loop(s.life) }) }

func (s *Server) serve(handler http.Handler, log *slog.Logger) {
	s.http = &http.Server{
		Handler:           s.listener.sharing(handler),
		ConnState:         s.listener.stateChanged,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	s.Failed = failed
	go func() {
		if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			failed <- err
		}
	}()
}

// Close ends the long polls, finishes the requests that were accepted, and closes the database. It gives up
// on a client that does not go on sending its request or reading its answer.
func (s *Server) Close() error {
	s.endLife()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownWithin)
	defer cancel()
	go func() {
		for background.Pause(ctx, lookEvery) {
			s.listener.closeIdle()
		}
	}()
	return errors.Join(s.http.Shutdown(ctx), s.stop())
}

// stop ends whichever parts have started.
func (s *Server) stop() error {
	s.endLife()
	s.loops.Wait()
	if s.broker != nil {
		s.broker.Close()
	}
	if s.Engine != nil {
		s.Engine.Close()
	}
	return s.DB.Close()
}
