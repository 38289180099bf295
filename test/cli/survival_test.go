package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/wire"
)

const buyers, ordersEach = 32, 16

// sale has every buyer place its orders one after the other, each under its own key, and calls
// midway once a third of them are answered.
func sale(c *apitest.Client, midway func()) []*apitest.Answer {
	answers := make([]*apitest.Answer, buyers*ordersEach)
	var answered atomic.Int64
	apitest.Together(buyers, func(buyer int) *apitest.Answer {
		for i := buyer; i < len(answers); i += buyers {
			answers[i] = c.Keyed(fmt.Sprint("cart-", i)).Buy("m", "hot", 1, `"points": 1`)
			if answered.Add(1) == int64(len(answers)/3) {
				midway()
			}
		}
		return nil
	})
	return answers
}

// interruptedSale checks that every order that was answered before the fault is there once recovery
// has returned a client, and that sending all again makes each just once.
func interruptedSale(t *testing.T, location string, c *apitest.Client, fault func(), recovery func() *apitest.Client) {
	const units = 1000
	c.Stock("hot", units, `{"price": 100}`)
	c.Credit("m", units)
	before := sale(c, fault)

	c = recovery()
	unanswered := 0
	for i, again := range sale(c, func() {}) {
		switch id := again.ID(); before[i].Outcome() {
		case "201":
			if id != before[i].ID() || !again.Replayed() {
				t.Errorf("%s\nand its repeat: %s", before[i], again)
			}
		case "no answer", "unavailable":
			unanswered++
		default:
			t.Error(before[i])
		}
	}
	if unanswered == 0 {
		t.Error("the sale was over before the fault")
	}
	if orders := apitest.All[wire.Order](c, "/v1/orders?member=m"); len(orders) != len(before) {
		t.Errorf("%d orders for %d keys", len(orders), len(before))
	}
	c.WantStock("hot", units-buyers*ordersEach, 0, buyers*ordersEach)
	c.WantPoints("m", units-buyers*ordersEach, 0)
	if audit := binary.Run(t, "audit", "--db", location); audit.Status != 0 {
		t.Errorf("audit: %+v", audit)
	}
}

// hold places a hold that ends in a second, and returns what waits for that.
func hold(c *apitest.Client) (awaitDeadline func()) {
	c.Buy("ann", "held", 2, `"hold_seconds": 1`).Is(201)
	deadline := time.Now().Add(time.Second)
	return func() { time.Sleep(time.Until(deadline)) }
}

func TestKilledMidSale(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		server := binary.Serve(t, location)
		c := apitest.New(t, server.URL)
		interruptedSale(t, location, c, func() { server.Stop(os.Kill) }, func() *apitest.Client {
			return apitest.New(t, binary.Serve(t, location).URL)
		})
	})
}

func TestHoldsEndAfterARestart(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.SQLite)
	server := binary.Serve(t, location)
	c := apitest.New(t, server.URL)
	c.Stock("held", 2, `{"price": 100}`)
	awaitDeadline := hold(c)
	server.Stop(os.Kill)
	awaitDeadline()
	apitest.New(t, binary.Serve(t, location).URL).Await("/v1/skus/held", `{"available": 2, "held": 0}`)
}

func TestDatabaseOutageMidSale(t *testing.T) {
	t.Parallel()
	postgres := dbtest.StartPostgres(t)
	c := apitest.New(t, binary.Serve(t, postgres.URL).URL)
	c.Stock("held", 2, `{"price": 100}`)
	restart := func() *apitest.Client {
		c.Get("/readyz").Refused(503, "unavailable")
		c.Get("/healthz").Is(200)
		if err := postgres.Start(); err != nil {
			t.Fatal(err)
		}
		c.Await("/readyz", `{"status": "ok"}`)
		return c
	}
	interruptedSale(t, postgres.URL, c, postgres.Crash, restart)

	awaitDeadline := hold(c)
	postgres.Crash()
	awaitDeadline()
	time.Sleep(500 * time.Millisecond) // so that a sweep finds the database away
	restart().Await("/v1/skus/held", `{"available": 2, "held": 0}`)
}

// TestSIGTERMFinishesAcceptedRequests signals while orders are being read, and sends their bodies
// only when the server has stopped listening.
func TestSIGTERMFinishesAcceptedRequests(t *testing.T) {
	t.Parallel()
	const orders = 8
	location := dbtest.New(t, db.SQLite)
	server := binary.Serve(t, location)
	c := apitest.New(t, server.URL)
	c.Stock("tee", orders, `{"price": 100}`)

	accepted, stopping := make(chan struct{}, orders), make(chan struct{})
	go func() {
		defer close(stopping)
		for range orders {
			<-accepted
		}
		if err := server.Process.Process.Signal(syscall.SIGTERM); err != nil {
			t.Error(err)
		}
		for start := time.Now(); server.Ready() == nil && time.Since(start) < apitest.Patience; {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	c.WantOutcomes(apitest.Together(orders, func(i int) *apitest.Answer {
		// With Expect, the body is first read when the handler asks for it.
		body := io.MultiReader(pause(func() { accepted <- struct{}{}; <-stopping }), strings.NewReader(`{"member": "m", "lines": [{"sku": "tee", "quantity": 1}]}`))
		return c.Keyed(fmt.Sprint(i)).With("Expect", "100-continue").Stream("POST /v1/orders", body)
	}), apitest.Outcomes{"201": orders})

	c.Disconnect()
	if <-server.Exited; server.Err != nil {
		t.Errorf("it ended with %v", server.Err)
	}
	apitest.New(t, binary.Serve(t, location).URL).WantStock("tee", 0, 0, orders)
}

// pause is an empty reader that runs when it is read.
type pause func()

func (p pause) Read([]byte) (int, error) {
	p()
	return 0, io.EOF
}
