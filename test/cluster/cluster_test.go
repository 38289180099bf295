package cluster

import (
	"maps"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestMain(m *testing.M) { daemon.Main(m) }

const plenty = 1_000_000

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > apitest.Patience {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// flow is buyers who keep ordering one unit of tee, each order under its own key.
type flow struct {
	t    *testing.T
	stop func()
	next atomic.Int64

	mu sync.Mutex
	// answered has the order that each key was answered with, and unknown the keys that got a 503.
	answered map[string]string
	unknown  []string
}

func buy(c *apitest.Client, key string) *apitest.Answer { return c.Keyed(key).Buy("m"+key, "tee", 1) }

func startFlow(t *testing.T, c *apitest.Client) *flow {
	c.Stock("tee", plenty, `{"price": 100}`)
	f, stopping := &flow{t: t, answered: map[string]string{}}, make(chan struct{})
	var buyers sync.WaitGroup
	for range 8 {
		buyers.Go(func() {
			for {
				select {
				case <-stopping:
					return
				case <-time.After(20 * time.Millisecond):
					key := strconv.FormatInt(f.next.Add(1), 10)
					f.record(key, buy(c.Once(), key))
				}
			}
		})
	}
	f.stop = sync.OnceFunc(func() {
		close(stopping)
		buyers.Wait()
	})
	t.Cleanup(f.stop)
	return f
}

func (f *flow) record(key string, answer *apitest.Answer) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if answer.Status == http.StatusServiceUnavailable && answer.Header.Get("Retry-After") != "" {
		f.unknown = append(f.unknown, key)
	} else {
		f.answered[key] = answer.ID()
	}
}

// progress waits for some more orders, and returns all that have been answered.
func (f *flow) progress() map[string]string {
	f.t.Helper()
	before := len(f.orders())
	await(f.t, "more orders", func() bool { return len(f.orders()) >= before+40 })
	return f.orders()
}

func (f *flow) orders() map[string]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.answered)
}

// settle ends the flow, and checks that every key has made just one order, the one that it was answered with.
func (f *flow) settle(c *apitest.Client) {
	f.t.Helper()
	f.stop()
	wantKept(c, f.answered)
	for _, key := range f.unknown {
		buy(c, key).Is(http.StatusCreated)
	}
	sold := f.next.Load()
	c.WantStock("tee", plenty-sold, 0, sold)
}

func wantKept(c *apitest.Client, orders map[string]string) {
	c.Helper()
	for key, id := range orders {
		if again := buy(c, key); !again.Replayed() || again.ID() != id {
			c.Fatalf("the key %s was answered with the order %s, and now %s", key, id, again)
		}
	}
}

// wantUnavailable checks that an instance refuses orders, and says so to a load balancer.
func wantUnavailable(t *testing.T, instance *binary.Server) {
	t.Helper()
	for range 3 {
		buy(apitest.New(t, instance.URL).Once(), "refused").Is(http.StatusServiceUnavailable)
		if instance.Ready() == nil {
			t.Error("the instance is ready")
		}
	}
}
