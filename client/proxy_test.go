package client_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
	"github.com/stockade/stockade/wire"
)

// network is a real instance behind a proxy, which treats the next requests as its script says.
type network struct {
	t *testing.T
	// direct goes around the proxy.
	direct      *client.Client
	proxy       string
	forward     http.Handler
	connections atomic.Int64

	mu     sync.Mutex
	script []http.HandlerFunc
	// keys has the idempotency key of each request since the script was set.
	keys []string
}

func newNetwork(t *testing.T) *network {
	t.Parallel()
	instance := servertest.Start(t, server.Config{DB: dbtest.New(t, db.SQLite), WebhookAllow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})
	n := &network{t: t, direct: client.New(instance.URL, apitest.AdminKey)}
	transport := new(http.Transport)
	n.forward = &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: instance.URL[len("http://"):]})
	}}
	proxy := httptest.NewUnstartedServer(n)
	proxy.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			n.connections.Add(1)
		}
	}
	proxy.Start()
	n.proxy = proxy.URL
	t.Cleanup(func() { proxy.Close(); transport.CloseIdleConnections(); n.direct.Close() })
	return n
}

func (n *network) client(options ...client.Option) *client.Client {
	return client.New(n.proxy, apitest.AdminKey, options...)
}

func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	next := n.forward
	n.mu.Lock()
	if n.keys = append(n.keys, r.Header.Get("Idempotency-Key")); len(n.script) > 0 {
		next, n.script = n.script[0], n.script[1:]
	}
	n.mu.Unlock()
	next.ServeHTTP(w, r)
}

func (n *network) play(script ...http.HandlerFunc) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.script, n.keys = script, nil
}

func (n *network) requests() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.keys
}

func loseRequest(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func (n *network) loseAnswer(w http.ResponseWriter, r *http.Request) {
	n.forward.ServeHTTP(httptest.NewRecorder(), r)
	loseRequest(w, r)
}

// delay hangs up, and keeps the request until deliver is called.
func (n *network) delay() (hold http.HandlerFunc, deliver func()) {
	held := make(chan *http.Request, 1)
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		late := r.Clone(context.Background())
		late.Body = io.NopCloser(bytes.NewReader(body))
		held <- late
		loseRequest(w, r)
	}, func() { n.forward.ServeHTTP(httptest.NewRecorder(), <-held) }
}

func answer[T any](status int, retryAfter string, body T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

func busy(retryAfter string) http.HandlerFunc {
	return answer(http.StatusServiceUnavailable, retryAfter, wire.Problemf(wire.Busy, "The queue is full."))
}

// ok unwraps a result that has no reason to fail.
func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

var oneTee = wire.OrderRequest{Member: "ann", Lines: []wire.LineRequest{wire.Item("tee", 1)}}

func (n *network) stock(units int64) {
	ok(n.direct.PutSKU(n.t.Context(), "tee", wire.SKUFields{Price: wire.Set[int64](100)}))
	if units > 0 {
		ok(n.direct.AdjustStock(n.t.Context(), "", "tee", wire.StockAdjustment{Delta: &units}))
	}
}

func (n *network) sold() int64 { return ok(n.direct.SKU(n.t.Context(), "tee")).Sold }
