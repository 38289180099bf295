package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/server"
)

// heapFloor is never touched, so it is not resident. It makes the collector wait for that much more
// garbage, which saves a small heap most of its collections and costs a large one little.
const heapFloor = 24 << 20

type serveCommand struct {
	databaseFlag
	DBConnections int    `default:"${connections}" help:"The most connections to the database."`
	Listen        string `default:"127.0.0.1:8080" help:"The address to listen on."`
	Strategy      string `default:"batch" help:"How transactions are guarded: ${strategies}."`
	Redis         string `placeholder:"URL" help:"The redis:// server that the redis strategies lock on."`
	QueueSize     int    `default:"${queue}" help:"How many small orders may wait. Past that the answer is 503."`
	Currency      string `placeholder:"CODE" help:"The ISO 4217 currency, set once. Only decimal prices need it."`
	AdminKey      string `placeholder:"KEY" help:"An admin key of your own, of 16 characters or more. Prefer the variable, which ps does not show."`
}

func serveVars() kong.Vars {
	var names []string
	for _, strategy := range engine.Strategies {
		names = append(names, strategy.Name)
	}
	return kong.Vars{
		"strategies":  strings.Join(names, ", "),
		"connections": strconv.Itoa(db.DefaultConnections),
		"queue":       strconv.Itoa(engine.DefaultQueueSize),
	}
}

func (c *serveCommand) Run(ctx context.Context) error {
	strategy, err := engine.StrategyNamed(c.Strategy)
	if err != nil {
		return err
	}
	if c.DBConnections < 1 || c.QueueSize < 1 {
		return errors.New("--db-connections and --queue-size must be at least 1")
	}
	defer runtime.KeepAlive(make([]byte, heapFloor))
	instance, err := server.Start(ctx, server.Config{
		DB: c.DB, Connections: c.DBConnections, Listen: c.Listen, Currency: c.Currency, AdminKey: c.AdminKey, Version: version(),
		Engine: engine.Options{Strategy: strategy, QueueSize: c.QueueSize, Redis: c.Redis},
	})
	if err != nil {
		return err
	}
	slog.Info("serving", "url", instance.URL, "database", instance.DB.Engine(), "strategy", strategy.Name, "version", version())
	if instance.FirstKey != "" {
		fmt.Printf(welcome, instance.FirstKey, instance.URL)
	}

	select {
	case <-ctx.Done():
		slog.Info("stopping once the accepted requests are answered")
	case err = <-instance.Failed:
	}
	return errors.Join(err, instance.Close())
}

const welcome = `
This is your admin key. It is shown only this once:

  export KEY=%[1]s

Create something to sell:

  curl -X PUT %[2]s/v1/skus/tee -H "Authorization: Bearer $KEY" -d '{"price": 2500}'

Every route is described at %[2]s/openapi.json

`
