// Package events_test follows events out of real instances: through the feed, to webhook receivers,
// to a NATS server and into the metrics.
package events_test

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
	rules "github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// TestMain runs more tests at once than there are cores, because they mostly wait on timers.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	daemon.Main(m)
}

// patience is generous, because the machine may be busy.
const patience = 90 * time.Second

var (
	loopback   = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
)

// shop is an instance as its users reach it.
type shop struct {
	testing.TB
	url, key string
	// Instance is nil for one in another process.
	*servertest.Instance
}

func start(tb testing.TB, config server.Config) shop {
	tb.Helper()
	instance := servertest.Start(tb, config)
	return shop{TB: tb, url: instance.URL, key: apitest.AdminKey, Instance: instance}
}

// open starts an instance that may call loopback receivers.
func open(tb testing.TB, location string) shop {
	tb.Helper()
	return start(tb, server.Config{DB: location, WebhookAllow: loopback})
}

func eachDatabase(t *testing.T, test func(*testing.T, string)) {
	t.Helper()
	t.Parallel()
	dbtest.Each(t, test)
}

func sqlite(t *testing.T) string {
	t.Helper()
	t.Parallel()
	return dbtest.New(t, db.SQLite)
}

// try sends a request with a new idempotency key, or with the one given.
func (s shop) try(method, path, body string, key ...string) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.key)
	request.Header.Set("Idempotency-Key", append(key, rand.Text())[0])
	response, err := httpClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func call[T any](s shop, want int, method, path, body string, key ...string) (resource T) {
	s.Helper()
	status, answer, err := s.try(method, path, body, key...)
	if err != nil || status != want {
		s.Fatalf("%s %s: got %d %.300s (%v), want %d", method, path, status, answer, err, want)
	}
	return parse[T](s, answer)
}

func get[T any](s shop, path string) T {
	s.Helper()
	return call[T](s, http.StatusOK, http.MethodGet, path, "")
}

func parse[T any](tb testing.TB, text []byte) (value T) {
	tb.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		tb.Fatalf("%v in %.300s", err, text)
	}
	return value
}

func (s shop) refused(code wire.Code, method, path, body string, key ...string) wire.Problem {
	s.Helper()
	problem := call[wire.Problem](s, wire.Statuses[code], method, path, body, key...)
	equal(s, method+" "+path, problem.Code, code)
	return problem
}

// unannounced is a command without its events.
type unannounced struct{ rules.Command }

func (u unannounced) Decide(v rules.View, env rules.Env) (*rules.Changes, *rules.Refusal) {
	changes, refusal := u.Command.Decide(v, env)
	if changes != nil {
		changes.Events = nil
	}
	return changes, refusal
}

// stock makes a SKU whose orders each have one event. It has none itself, so the nth order's seq is n.
func (s shop) stock(sku string) shop {
	s.Helper()
	create, err := rules.NewEditSKU(sku, rules.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](100), Unlimited: wire.Set(true)})
	must(s, err)
	must(s, s.Engine.Do(s.Context(), engine.Request{Command: unannounced{create}}).Err)
	return s
}

func (s shop) limitedStock(sku string, units int) {
	s.Helper()
	call[wire.SKU](s, http.StatusCreated, http.MethodPut, "/v1/skus/"+sku, `{"price": 100}`)
	call[wire.SKU](s, http.StatusCreated, http.MethodPost, "/v1/skus/"+sku+"/adjustments", fmt.Sprintf(`{"delta": %d}`, units))
}

// orderOf returns an order for one unit, with more fields if there are any.
func orderOf(sku string, fields ...string) string {
	return "{" + strings.Join(append(fields, `"member": "m", "lines": [{"sku": "`+sku+`", "quantity": 1}]`), ", ") + "}"
}

func keyField(key string) string { return `"idempotency_key": "` + key + `"` }

func (s shop) order(fields ...string) wire.Order {
	s.Helper()
	return call[wire.Order](s, http.StatusCreated, http.MethodPost, "/v1/orders", orderOf("tee", fields...))
}

func (s shop) orders(n int) {
	s.Helper()
	orders := make([]string, n)
	for i := range orders {
		orders[i] = orderOf("tee", keyField(rand.Text()))
	}
	for _, result := range call[wire.BulkResponse](s, http.StatusOK, http.MethodPost, "/v1/orders/bulk", `{"orders": [`+strings.Join(orders, ",")+`]}`).Results {
		equal(s, "a bulk order's status", result.Status, http.StatusCreated)
	}
}

func (s shop) page(query string) wire.EventPage {
	s.Helper()
	return get[wire.EventPage](s, "/v1/events?"+query)
}

// events reads the feed to its end, and checks that its numbers have no gap.
func (s shop) events(after int64, limit int) (events []wire.Event) {
	s.Helper()
	for {
		page := s.page(fmt.Sprintf("after=%d&limit=%d", after, limit))
		if len(page.Items) == 0 {
			return events
		}
		if len(page.Items) > limit {
			s.Fatalf("got %d events, over the limit of %d", len(page.Items), limit)
		}
		for _, event := range page.Items {
			after++
			equal(s, "seq", event.Seq, after)
		}
		events = append(events, page.Items...)
	}
}

func orderIn(tb testing.TB, event wire.Event) wire.Order {
	tb.Helper()
	return parse[wire.Order](tb, event.Data)
}

// exec changes the database behind the instance's back, mostly to let time pass.
func (s shop) exec(statement string, args ...any) {
	s.Helper()
	must(s, s.DB.Write(s.Context(), func(q db.Querier) error {
		_, err := q.Exec(statement, args...)
		return err
	}))
}

func (s shop) count(query string) (n int64) {
	s.Helper()
	must(s, s.DB.Read(s.Context(), func(q db.Querier) (err error) {
		n, err = q.Int(query)
		return err
	}))
	return n
}
