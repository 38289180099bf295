// Package demo serves a throwaway sample shop, and sends it a flash sale through the real API.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/console"
	"github.com/stockade/stockade/internal/db/scratch"
	"github.com/stockade/stockade/internal/server"
)

// By default the sale is long enough to open a browser, and short enough to watch to its end.
const (
	DefaultUnits  = 1_000
	DefaultLength = time.Minute
)

// Options describes a demo. All but Version are required.
type Options struct {
	Listen string
	// Units is how many are on sale, in twenties. Length is how long buyers keep coming.
	Units   int64
	Length  time.Duration
	Version string
	Out     io.Writer
}

// Run serves the shop until ctx ends, and then removes its database.
func Run(ctx context.Context, opts Options) error {
	return scratch.With(ctx, "", func(location string) error {
		instance, err := server.Start(ctx, server.Config{
			DB: location, Listen: opts.Listen, Currency: currency, Version: opts.Version,
			WebhookAllow: []netip.Prefix{netip.PrefixFrom(loopback, loopback.BitLen())},
		})
		if err != nil {
			return err
		}
		if err = runSale(ctx, opts, instance); ctx.Err() != nil {
			err = nil // an interrupt is how a demo ends, at any point
		}
		return errors.Join(err, instance.Close())
	})
}

const invitation = `A flash sale of %d jackets is starting in a sample shop. Watch it here:

  %s

Or call the API yourself:

  curl %s/v1/skus/jacket-m -H "Authorization: Bearer %s"

`

func runSale(ctx context.Context, opts Options, instance *server.Server) error {
	keyID, secret, err := auth.Create(ctx, instance.DB, "Demo", auth.Admin)
	if err != nil {
		return err
	}
	token, err := auth.Link.Issue(ctx, instance.DB, keyID)
	if err != nil {
		return err
	}
	stopWarehouse, err := startWarehouse(ctx, instance)
	if err != nil {
		return err
	}
	defer stopWarehouse()

	url := everyAddress.Replace(instance.URL)
	// Its own transport keeps the sale away from any proxy in the environment.
	s := &sale{Options: opts, api: client.New(url, secret, client.WithTransport(&http.Transport{MaxIdleConnsPerHost: mostAtOnce}))}
	defer s.api.Close()
	if err := s.stock(ctx); err != nil {
		return fmt.Errorf("opening the sample shop: %w", err)
	}
	fmt.Fprintf(opts.Out, invitation, opts.Units, url+console.SignInLink(token), url, secret)

	skus, err := s.run(ctx)
	if err != nil {
		return fmt.Errorf("running the sale: %w", err)
	}
	report, err := audit.Run(ctx, instance.DB, audit.Options{})
	if err != nil {
		return fmt.Errorf("auditing the sale: %w", err)
	}
	if err := s.summarise(skus, report); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-instance.Failed:
		return err
	}
}

var (
	loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	// everyAddress turns the address of a listener on all interfaces into one that can be opened.
	everyAddress = strings.NewReplacer("//[::]:", "//127.0.0.1:", "//0.0.0.0:", "//127.0.0.1:")
)
