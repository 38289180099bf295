// Package server wires one instance together: its database, engine and HTTP listener.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/stockade/stockade/internal/api"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/store"
)

// shutdownWithin is longer than any accepted request can take, and shorter than the 30 s after which
// most supervisors kill.
const shutdownWithin = 25 * time.Second

// Config describes an instance. Only DB and Listen are required.
type Config struct {
	DB          string
	Connections int
	Listen      string
	Engine      engine.Options
	Currency    string
	// AdminKey is stored as an admin key. Without it, a first start issues one.
	AdminKey string
	Version  string
	Log      *slog.Logger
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
	// Failed receives the error if the listener fails.
	Failed <-chan error

	http *http.Server
}

// Start returns once the instance answers requests.
func Start(ctx context.Context, config Config) (_ *Server, err error) {
	config.Log = cmp.Or(config.Log, slog.Default())
	config.Engine.Log = config.Log
	// The port comes first: a start that then failed would have used up the one showing of the first key.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String()}
	if s.DB, err = db.Open(ctx, config.DB, db.Options{Connections: config.Connections}); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), listener.Close())
	}
	if s.Engine, err = engine.Start(s.DB, config.Engine); err != nil {
		return nil, errors.Join(err, listener.Close(), s.DB.Close())
	}
	if err := s.prepare(ctx, config); err != nil {
		s.Engine.Close()
		return nil, errors.Join(err, listener.Close(), s.DB.Close())
	}

	s.Service = ops.New(s.DB, s.Engine)
	handler := api.New(api.Options{Service: s.Service, Keys: auth.NewChecker(s.DB), Version: config.Version, Log: config.Log})
	s.mountConsole(handler, config)
	s.serve(listener, handler, config.Log)
	return s, nil
}

func (s *Server) prepare(ctx context.Context, config Config) (err error) {
	if config.Currency != "" {
		if err := store.SetCurrency(ctx, s.DB, config.Currency); err != nil {
			return err
		}
	}
	if config.AdminKey == "" {
		s.FirstKey, err = auth.IssueFirst(ctx, s.DB)
		return err
	}
	revoked, err := auth.Supply(ctx, s.DB, config.AdminKey)
	if revoked {
		config.Log.Warn("the supplied admin key has been revoked, and stays so")
	}
	return err
}

func (s *Server) serve(listener net.Listener, handler http.Handler, log *slog.Logger) {
	s.http = &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	s.Failed = failed
	go func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			failed <- err
		}
	}()
}

// Close stops listening, finishes the requests that were accepted, and closes the database.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownWithin)
	defer cancel()
	err := s.http.Shutdown(ctx)
	s.Engine.Close()
	return errors.Join(err, s.DB.Close())
}
