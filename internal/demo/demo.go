// Package demo serves a throwaway sample shop, and sends it a flash sale through the real API.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/console"
	"github.com/stockade/stockade/internal/db/scratch"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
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
		if err = perform(ctx, opts, instance); ctx.Err() != nil {
			err = nil // an interrupt is how a demo ends, at any point
		}
		return errors.Join(err, instance.Close())
	})
}

const opening = `A flash sale of %d jackets is starting in a sample shop. Watch it here:

  %s

Or call the API yourself:

  curl %s/v1/skus/jacket-m -H "Authorization: Bearer %s"

`

func perform(ctx context.Context, opts Options, instance *server.Server) error {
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
	fmt.Fprintf(opts.Out, opening, opts.Units, url+console.SignInLink(token), url, secret)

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

// startWarehouse gives the shop a webhook with a receiver on loopback, so that there are deliveries to watch.
func startWarehouse(ctx context.Context, instance *server.Server) (stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", netip.AddrPortFrom(loopback, 0).String())
	if err != nil {
		return nil, err
	}
	_, err = instance.Webhooks.Create(ctx, "", wire.WebhookRequest{
		URL: "http://" + listener.Addr().String() + "/warehouse", Types: []wire.EventType{wire.EventOrderConfirmed, wire.EventOrderRefunded},
	})
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	receiver := &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), ReadHeaderTimeout: 10 * time.Second}
	go receiver.Serve(listener) //nolint:errcheck // the console shows a receiver that has failed
	return func() { _ = receiver.Close() }, nil
}

func (s *sale) summarise(skus []wire.SKU, report audit.Report) error {
	out := tabwriter.NewWriter(s.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	if soldOut(skus) {
		fmt.Fprint(out, "Sold out.")
	} else {
		fmt.Fprint(out, "The crowd has gone, and units are left.")
	}
	fmt.Fprintf(out, " %d orders were confirmed, %d holds were given up, and %d attempts were refused.\n\n",
		s.confirmed.Load(), s.givenUp.Load(), s.turnedAway.Load())
	fmt.Fprintln(out, "SKU\tSOLD\tHELD\tAVAILABLE\t")
	for _, sku := range skus {
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t\n", sku.SKU, sku.Sold, sku.Held, sku.Available)
	}
	fmt.Fprintf(out, "\nThe audit recomputed every counter from the history, and found %d discrepancies.\n", report.Total)
	for _, discrepancy := range report.Discrepancies {
		fmt.Fprintln(out, discrepancy)
	}
	fmt.Fprintln(out, "The console stays open. Press Ctrl-C to stop, which deletes the shop.")
	return out.Flush()
}
