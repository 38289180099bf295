package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/stockade/stockade/internal/demo"
)

// demoCommand has no --db, so that neither a flag nor the environment can point it at a real shop.
type demoCommand struct {
	Listen string `default:"127.0.0.1:0" help:"The address to listen on. The default is a free port on loopback."`
}

func (c *demoCommand) Run(ctx context.Context) error {
	// Closing the terminal must remove the database too.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	return demo.Run(ctx, demo.Options{Listen: c.Listen, Units: demo.DefaultUnits, Length: demo.DefaultLength, Version: version(), Out: os.Stdout})
}
