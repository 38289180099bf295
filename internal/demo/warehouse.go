package demo

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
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
