package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/internal/webhook"
)

type serveCommand struct {
	databaseFlag
	DBConnections int    `default:"${connections}" help:"The most connections to the database."`
	Listen        string `default:"127.0.0.1:8080" help:"The address to listen on."`
	MaxClients    int    `default:"${clients}" help:"The most HTTP connections that are open at once. Further ones wait."`
	Strategy      string `default:"batch" help:"How transactions are guarded: ${strategies}."`
	Redis         string `placeholder:"URL" help:"The redis:// server that the redis strategies lock on."`
	QueueSize     int    `default:"${queue}" help:"How many small orders may wait. Past that the answer is 503."`
	Currency      string `placeholder:"CODE" help:"The ISO 4217 currency, set once. Only decimal prices need it."`
	AdminKey      string `placeholder:"KEY" help:"An admin key of your own, of 16 characters or more. It revokes the one given before. Prefer the variable, which ps does not show."`

	EventRetention time.Duration `default:"${retention}" help:"How long events are kept, unless a delivery is still owed."`
	WebhookAllow   []string      `placeholder:"CIDR" help:"Loopback, private or link-local ranges that webhooks may call."`
	NATS           string        `name:"nats" placeholder:"URL" help:"The nats:// server, with JetStream, that gets the events and queues orders and claims."`
	NATSPrefix     string        `name:"nats-prefix" default:"${prefix}" help:"What this shop's subjects and streams begin with."`
	ForgetNATS     bool          `name:"forget-nats" help:"Stop keeping events for a broker that this shop no longer uses."`
}

func serveVars() kong.Vars {
	var names []string
	for _, strategy := range strategies.All {
		names = append(names, strategy.Name)
	}
	return kong.Vars{
		"strategies":  strings.Join(names, ", "),
		"connections": strconv.Itoa(db.DefaultConnections),
		"clients":     strconv.Itoa(server.DefaultMaxClients),
		"retention":   strconv.Itoa(int(outbox.DefaultRetention.Hours())) + "h",
		"prefix":      broker.DefaultPrefix,
		"queue":       strconv.Itoa(engine.DefaultQueueSize),
	}
}

func (c *serveCommand) config() (server.Config, error) {
	config := server.Config{
		DB: c.DB, DurableStorage: c.DurableStorage, Connections: c.DBConnections, Listen: c.Listen, MaxClients: c.MaxClients,
		Currency: c.Currency, AdminKey: c.AdminKey, Version: version(),
		Engine:    engine.Options{QueueSize: c.QueueSize, Redis: c.Redis},
		Retention: c.EventRetention, NATS: broker.Options{URL: c.NATS, Prefix: c.NATSPrefix}, ForgetNATS: c.ForgetNATS,
	}
	switch {
	case c.DBConnections < 1 || c.QueueSize < 1 || c.MaxClients < 1:
		return config, errors.New("--db-connections, --max-clients and --queue-size must be at least 1")
	case c.EventRetention < time.Second:
		return config, errors.New("--event-retention must be at least 1s")
	case c.ForgetNATS && c.NATS != "":
		return config, errors.New("--forget-nats cannot go with --nats")
	}
	for _, text := range c.WebhookAllow {
		allowed, err := webhook.ParseRange(text)
		if err != nil {
			return config, fmt.Errorf("--webhook-allow: %w", err)
		}
		config.WebhookAllow = append(config.WebhookAllow, allowed)
	}
	var err error
	config.Engine.Strategy, err = strategies.Named(c.Strategy)
	return config, err
}

func (c *serveCommand) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	pacing, stopPacing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopPacing()
	go paceCollector(pacing)
	instance, err := server.Start(ctx, config)
	if err != nil {
		return err
	}
	slog.Info("serving", "url", instance.URL, "database", instance.DB.Engine(), "strategy", config.Engine.Strategy.Name, "version", config.Version)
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

  curl -X PUT %[2]s/v1/skus/tee -H "Authorization: Bearer $KEY" -d '{"name": "T-shirt", "price": 2500}'

Every route is described at %[2]s/openapi.json

`
