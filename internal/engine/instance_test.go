package engine_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/redislock/redistest"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// patience bounds a wait for something that must happen.
const patience = time.Minute

// instance is an engine with a pool of its own, whose transactions a test can stop at any point.
type instance struct {
	*ops.Service
	t      *testing.T
	db     *db.DB
	engine *engine.Engine

	mu    sync.Mutex
	stops []*stop
}

// audited returns an empty database, which must audit clean when the test ends.
func audited(t *testing.T, kind db.Engine) string {
	t.Helper()
	location := dbtest.New(t, kind)
	t.Cleanup(func() { audittest.Check(t, location) })
	return location
}

func start(t *testing.T, location string, opts engine.Options) *instance {
	t.Helper()
	return startOn(t, dbtest.Open(t, location), opts)
}

func startOn(t *testing.T, database *db.DB, opts engine.Options) *instance {
	t.Helper()
	in := &instance{t: t, db: database}
	if opts.Trace == nil {
		opts.Trace = in.trace
	}
	opts.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	if opts.Strategy.NeedsRedis && opts.Redis == "" {
		opts.Redis = redistest.URL(t)
	}
	var err error
	if in.engine, err = engine.Start(database, opts); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.engine.Close)
	in.Service = ops.New(database, in.engine)
	return in
}

// stop holds up the first transaction that comes to a point with a key, or with none for "".
type stop struct {
	point engine.Point
	key   string
	// skip lets that many pass first.
	skip    int
	reached chan engine.Trace
	resumed chan struct{}
	resume  func()
}

func (in *instance) stopAt(point engine.Point, key string, skip int) *stop {
	s := &stop{point: point, key: key, skip: skip, reached: make(chan engine.Trace, 1), resumed: make(chan struct{})}
	s.resume = sync.OnceFunc(func() { close(s.resumed) })
	in.t.Cleanup(s.resume)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.stops = append(in.stops, s)
	return s
}

func (in *instance) trace(step engine.Trace) {
	var due *stop
	in.mu.Lock()
	for _, s := range in.stops {
		if s.point == step.Point && (slices.Contains(step.Keys, s.key) || s.key == "" && step.Keys == nil) {
			if s.skip--; s.skip == -1 {
				due = s
			}
		}
	}
	in.mu.Unlock()
	if due != nil {
		due.reached <- step
		<-due.resumed
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func (in *instance) awaitDepth(depth int) {
	in.t.Helper()
	await(in.t, "the requests were queued", func() bool { return in.engine.Stats().QueueDepth == depth })
}

func later[T any](do func() T) <-chan T {
	result := make(chan T, 1)
	go func() { result <- do() }()
	return result
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (in *instance) stock(units int64, skus ...string) {
	for _, sku := range skus {
		must(in.EditSKU(in.t.Context(), sku, shop.Edit{Replace: true}, wire.SKUFields{Price: wire.Set[int64](100)}))
		in.restock(sku, units)
	}
}

func (in *instance) restock(sku string, units int64) {
	must(in.AdjustStock(in.t.Context(), ops.Call{Key: rand.Text()}, sku, wire.StockAdjustment{Delta: &units}))
}

func (in *instance) credit(points int64) {
	must(in.AdjustPoints(in.t.Context(), ops.Call{Key: rand.Text()}, "ann", wire.PointsAdjustment{Delta: points}))
}

func (in *instance) counters(sku string) [3]int64 {
	got := must(in.SKU(in.t.Context(), sku))
	return [3]int64{got.Available, got.Held, got.Sold}
}

func (in *instance) wantStock(sku string, available, held, sold int64) {
	in.t.Helper()
	if got, want := in.counters(sku), [3]int64{available, held, sold}; got != want {
		in.t.Errorf("%s has %v available, held and sold, want %v", sku, got, want)
	}
}

func (in *instance) exec(query string) {
	in.t.Helper()
	if err := in.db.Write(in.t.Context(), func(q db.Querier) error {
		_, err := q.Exec(query)
		return err
	}); err != nil {
		in.t.Fatal(err)
	}
}

// events counts the committed events of a type.
func (in *instance) events(kind wire.EventType) (n int) {
	in.t.Helper()
	if err := in.db.Read(in.t.Context(), func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			n += bytes.Count(row.Bytes(0), []byte(`"type":"`+kind+`"`))
			return nil
		}, "select events from outbox")
	}); err != nil {
		in.t.Fatal(err)
	}
	return n
}

// cart asks for one unit of each SKU.
func cart(skus ...string) wire.OrderRequest {
	order := wire.OrderRequest{Member: "ann"}
	for _, sku := range skus {
		order.Lines = append(order.Lines, wire.Item(sku, 1))
	}
	return order
}

// answer is what became of an order.
type answer struct {
	ops.Made[wire.Order]
	err error
}

const (
	placed   wire.Code = "placed"
	replayed wire.Code = "replayed"
)

func (a answer) code() wire.Code {
	switch problem, refused := errors.AsType[*wire.Problem](a.err); {
	case refused:
		return problem.Code
	case a.err != nil:
		return wire.Code(a.err.Error())
	case a.Replayed:
		return replayed
	}
	return placed
}

func (in *instance) send(ctx context.Context, key string, order wire.OrderRequest) <-chan answer {
	return later(func() answer {
		made, err := in.PlaceOrder(ctx, ops.Call{Key: key}, order)
		return answer{made, err}
	})
}

func (in *instance) buy(key string, skus ...string) <-chan answer {
	return in.send(in.t.Context(), key, cart(skus...))
}

// want waits for an answer, and returns its order's id.
func want(t *testing.T, from <-chan answer, code wire.Code) string {
	t.Helper()
	got := receive(t, from)
	if got.code() != code {
		t.Fatalf("the answer is %s (%v), want %s", got.code(), got.err, code)
	}
	return got.Resource.ID
}

func request(key string, order wire.OrderRequest) engine.Request {
	command := must(shop.NewPlaceOrder(order))
	command.Key = key
	return engine.Request{Command: command, Key: key}
}

// do runs a command that must succeed.
func (in *instance) do(command shop.Command) {
	in.t.Helper()
	if err := in.engine.Do(in.t.Context(), engine.Request{Command: command}).Err; err != nil {
		in.t.Fatal(err)
	}
}

// repeat runs a command that must succeed many times over, in few transactions.
func repeat(tb testing.TB, e *engine.Engine, times int, command shop.Command) []engine.Result {
	tb.Helper()
	results := e.DoAll(tb.Context(), slices.Repeat([]engine.Request{{Command: command}}, times))
	for _, result := range results {
		if result.Err != nil {
			tb.Fatal(result.Err)
		}
	}
	return results
}

// text returns the one value that a query selects.
func (in *instance) text(query string) (text string) {
	in.t.Helper()
	if err := in.db.Read(in.t.Context(), func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			text = row.Text(0)
			return nil
		}, query)
	}); err != nil {
		in.t.Fatal(err)
	}
	return text
}

// counting returns an observer that counts the transactions which end with an error.
func counting(n *atomic.Int64, err error) engine.Observer {
	return engine.Observer{Transaction: func(ended engine.Transaction) {
		if errors.Is(ended.Err, err) {
			n.Add(1)
		}
	}}
}

// eachServer runs a test on an audited database of each engine that has row locks.
func eachServer(t *testing.T, test func(t *testing.T, location string)) {
	for _, kind := range []db.Engine{db.PostgreSQL, db.MySQL} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, audited(t, kind))
		})
	}
}

// eachStrategy runs a test with an instance of each strategy, one after another on the same database.
func eachStrategy(t *testing.T, location string, test func(in *instance, name string)) {
	for _, strategy := range strategies.All {
		t.Run(strategy.Name, func(t *testing.T) {
			test(start(t, location, engine.Options{Strategy: strategy}), strategy.Name)
		})
	}
}

func fromJSON[T any](text string) (decoded T) {
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		panic(err)
	}
	return decoded
}
