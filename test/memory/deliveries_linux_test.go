package memory

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for start := time.Now(); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > apitest.Patience || t.Failed() {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func TestReceiversThatNeverAnswer(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		webhooks, orders int
		fields           string
	}{"many lines": {99, 40, manyLines}, "much metadata": {20, 20, muchMetadata}} {
		t.Run(name, func(t *testing.T) {
			flags := []string{"--webhook-allow", "127.0.0.1"}
			s := open(t, flags...)
			// The kernel takes its connections, and nothing reads them.
			dead, err := (&net.ListenConfig{Control: smallBuffer}).Listen(t.Context(), "tcp", "127.0.0.1:0")
			must(t, err)
			defer dead.Close()
			for range c.webhooks {
				s.Do("POST /v1/webhooks", `{"url": "http://%s"}`, dead.Addr()).Is(201)
			}
			var mu sync.Mutex
			large := map[string]bool{}
			live := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if n, err := io.Copy(io.Discard, r.Body); err == nil && n > int64(len(c.fields)) {
					mu.Lock()
					defer mu.Unlock()
					large[r.Header.Get("webhook-id")] = true
				}
			}))
			defer live.Close()
			s.Do("POST /v1/webhooks", `{"url": %q}`, live.URL).Is(201)

			s.place(c.orders, c.fields)
			s.sells()
			s.stops()
			s = serve(t, s.location, flags...)
			s.sells()
			eventually(t, "the live receiver has every large order", func() bool {
				mu.Lock()
				defer mu.Unlock()
				return len(large) == c.orders
			})
		})
	}
}

func TestLargeRequestsAndEventsOnNATS(t *testing.T) {
	port, err := daemon.FreePort()
	must(t, err)
	url := "nats://127.0.0.1:" + port
	broker, err := daemon.Start(exec.Command(daemon.Find(t, "nats-server"), "-js", "-sd", t.TempDir(), "-a", "127.0.0.1", "-p", port))
	must(t, err)
	t.Cleanup(func() { broker.Stop(os.Kill) })
	var conn *nats.Conn
	must(t, broker.Await(func() (err error) {
		conn, err = nats.Connect(url)
		return err
	}))
	defer conn.Close()
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(apitest.Patience))
	must(t, err)
	has := func(name string, messages uint64) func() bool {
		return func() bool {
			stream, err := js.Stream(t.Context(), name)
			return err == nil && stream.CachedInfo().State.Msgs >= messages
		}
	}

	// The requests wait for a start, so that they all arrive at once.
	s := open(t, "--nats", url)
	eventually(t, "the queue exists", has("STOCKADE_REQUESTS", 0))
	s.stops()
	const queued, posted = 160, 10
	for i := range queued {
		_, err := js.Publish(t.Context(), "stockade.requests.orders", fmt.Appendf(nil, `{"idempotency_key":"q%d",%s}`, i, manyLines))
		must(t, err)
	}
	s = serve(t, s.location, "--nats", url)
	s.place(posted, muchMetadata)
	s.sells()
	eventually(t, "every request is answered", has("STOCKADE_RESULTS", queued))
	eventually(t, "every event is published", has("STOCKADE_EVENTS", queued+posted+10))
}
