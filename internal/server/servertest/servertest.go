// Package servertest starts instances inside a test's process.
package servertest

import (
	"cmp"
	"log/slog"
	"sync"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/server"
)

// Instance is a running server that the test may close early.
type Instance struct {
	*server.Server
	close func()
}

// Start starts an instance on a free loopback port, until the test ends. The config needs only its DB.
// The admin key is apitest.AdminKey.
func Start(tb testing.TB, config server.Config) *Instance {
	tb.Helper()
	config.Listen = cmp.Or(config.Listen, "127.0.0.1:0")
	config.AdminKey = cmp.Or(config.AdminKey, apitest.AdminKey)
	config.Log = cmp.Or(config.Log, slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	started, err := server.Start(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	instance := &Instance{Server: started, close: sync.OnceFunc(func() {
		if err := started.Close(); err != nil {
			tb.Error(err)
		}
	})}
	tb.Cleanup(instance.close)
	return instance
}

// Close stops the instance now.
func (i *Instance) Close() { i.close() }
