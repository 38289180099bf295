package events_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/wire"
)

func linked(tb testing.TB, location string, nats *natsServer) shop {
	tb.Helper()
	return start(tb, server.Config{DB: location, NATS: nats.options()})
}

// checkPublished checks that the broker has the whole feed, once and in order.
func checkPublished(s shop, nats *natsServer) {
	s.Helper()
	feed := s.events(0, 1000)
	eventually(s, "the broker is owed nothing", func() bool { return s.count("select published_seq from nats_relay") == int64(len(feed)) })
	messages := nats.await("STOCKADE_EVENTS", len(feed))
	equal(s, "messages", len(messages), len(feed))
	for i, message := range messages {
		event := parse[wire.Event](s, message.Data)
		equal(s, "seq", event.Seq, feed[i].Seq)
		equal(s, "data", string(event.Data), string(feed[i].Data))
		equal(s, "subject", message.Subject, "stockade.events."+string(feed[i].Type))
		equal(s, "id", message.Header.Get(jetstream.MsgIDHeader), feed[i].ID)
	}
}

func TestTwoInstancesPublishTheFeedOnceAndInOrder(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		nats := startNATS(t)
		one, two := linked(t, location, nats).stock("tee"), linked(t, location, nats)
		for range 3 {
			one.orders(20)
			two.order(`"hold_seconds": 600`)
		}
		checkPublished(one, nats)

		// An instance dies after publishing, and before it has recorded that.
		one.Close()
		two.Close()
		open(t, location).exec("update nats_relay set published_seq = 10, leased_by = 7, leased_until = $NOW + 300000")
		heir := linked(t, location, nats)
		heir.order()
		checkPublished(heir, nats)
	})
}

func TestQueuedOrdersAndClaimsAreAnsweredInTheirOrder(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	setUp := linked(t, location, nats)
	setUp.limitedStock("tee", 2)
	call[wire.Coupon](setUp, http.StatusCreated, http.MethodPut, "/v1/coupons/SPRING", `{"amount_off": 10, "quantity": 1}`)
	first := call[wire.Order](setUp, http.StatusCreated, http.MethodPost, "/v1/orders", orderOf("tee"), "k0")
	setUp.Close()

	nats.park("tee", 3)
	for _, member := range []string{"ann", "bob"} {
		nats.enqueue("claims.till-7", `{"idempotency_key": "`+member+`", "coupon": "spring", "member": "`+member+`"}`)
	}
	s := linked(t, location, nats)
	results := nats.results()
	equal(t, "results", len(results), 5)
	if results[0].Order.ID != first.ID || !results[0].Replayed {
		t.Errorf("a key that was used over HTTP got %+v", results[0])
	}
	equal(t, "the second order", results[1].Order.Status, wire.Confirmed)
	equal(t, "the third order", results[2].Problem.Code, wire.OutOfStock)
	equal(t, "its key", results[2].IdempotencyKey, "k2")
	equal(t, "the first claim", results[3].Claim.Member, "ann")
	equal(t, "the second claim", results[4].Problem.Code, wire.CouponSoldOut)
	equal(t, "its subject", nats.await("STOCKADE_RESULTS", 5)[4].Subject, "stockade.results.claims.till-7")
	equal(t, "refusals set aside", nats.size("STOCKADE_REJECTED"), 0)
	equal(t, "orders in the metrics", s.metric(`stockade_orders_total{code="out_of_stock"}`), 1)
	equal(t, "claims in the metrics", s.metric(`stockade_claims_total{code="ok"}`), 1)
}

func TestAMalformedMessageIsAnsweredAndSetAside(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	linked(t, location, nats).stock("tee")
	cases := []struct {
		route, body, key string
		code             wire.Code
	}{
		{"orders", "not json \xff", "", wire.MalformedRequest},
		{"orders", "", "", wire.MalformedRequest},
		{"orders", orderOf("tee"), "", wire.IdempotencyKeyRequired},
		{"orders", orderOf("tee", keyField("a"), `"colour": 1`), "a", wire.InvalidRequest},
		{"claims", `{"idempotency_key": "b"}`, "b", wire.InvalidRequest},
		{"refunds", orderOf("tee", keyField("c")), "c", wire.MalformedRequest},
		{"orders." + strings.Repeat("x", 4000), orderOf("tee", keyField("d")), "d", wire.MalformedRequest},
	}
	for _, c := range cases {
		nats.enqueue(c.route, c.body)
	}
	good := nats.enqueue("orders", orderOf("tee", keyField("good")))
	results, aside := nats.results(), nats.await("STOCKADE_REJECTED", len(cases))
	equal(t, "messages set aside", len(aside), len(cases))
	for i, c := range cases {
		equal(t, "request_seq", results[i].RequestSeq, uint64(i+1))
		equal(t, "code", results[i].Problem.Code, c.code)
		equal(t, "key", results[i].IdempotencyKey, c.key)
		equal(t, "the message", string(aside[i].Data), c.body)
		equal(t, "header", aside[i].Header.Get(broker.ProblemHeader), string(c.code))
	}
	equal(t, "the good message behind them", results[good-1].Status, http.StatusCreated)
}

// checkMadeOnce checks that each parked order has one order, which all its results name.
func checkMadeOnce(s shop, nats *natsServer, orders int) {
	s.Helper()
	made := map[string]string{}
	for _, result := range nats.results() {
		equal(s, "status", result.Status, http.StatusCreated)
		if earlier, again := made[result.IdempotencyKey]; again {
			equal(s, "the order of a repeated result", result.Order.ID, earlier)
		}
		made[result.IdempotencyKey] = result.Order.ID
	}
	equal(s, "keys answered", len(made), orders)
	equal(s, "units sold", get[wire.SKU](s, "/v1/skus/tee").Sold, int64(orders))
}

// The broker refuses the results at first, so every order has committed when the instance and then
// the broker are killed, and none has been acknowledged.
func TestAQueuedOrderIsMadeOnceThroughRedeliveryAndABrokerRestart(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		const orders = 100
		nats := startNATS(t)
		nats.declareQueue(jetstream.ConsumerConfig{AckWait: time.Second})
		nats.declare("results", jetstream.StreamConfig{MaxMsgSize: 1})
		doomed, process := serve(t, location, "--nats", nats.options().URL)
		doomed.limitedStock("tee", 10*orders)
		nats.park("tee", orders)
		eventually(t, "they have committed", func() bool { return get[wire.SKU](doomed, "/v1/skus/tee").Sold >= orders })
		process.Stop(os.Kill)
		nats.kill()

		heir := linked(t, location, nats)
		heir.exec("update nats_relay set leased_until = 0") // the lease passes
		nats.start()
		equal(t, "requests that were not acknowledged", nats.size("STOCKADE_REQUESTS"), orders)
		nats.declare("results", jetstream.StreamConfig{})
		checkMadeOnce(heir, nats, orders)
		if heir.metric(`stockade_orders_total{code="replayed"}`) < orders {
			t.Error("not every order came again")
		}
	})
}

func TestQueuedOrdersWaitOutADatabaseOutage(t *testing.T) {
	t.Parallel()
	postgres, nats := dbtest.StartPostgres(t), startNATS(t)
	s := linked(t, postgres.URL, nats)
	s.limitedStock("tee", 100)
	postgres.Crash()
	nats.park("tee", 5)
	eventually(t, "they have been tried", func() bool { return s.Metrics.Snapshot().Refusals[wire.Unavailable] >= 5 })
	equal(t, "results", nats.size("STOCKADE_RESULTS"), 0)
	must(t, postgres.Start())
	checkMadeOnce(s, nats, 5)
}

func TestShopsWithDifferentPrefixesShareABroker(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	linked(t, location, nats)
	start(t, server.Config{DB: dbtest.New(t, db.SQLite), NATS: broker.Options{URL: nats.options().URL, Prefix: "outlet"}}).stock("tee").order()
	equal(t, "subject", nats.await("OUTLET_EVENTS", 1)[0].Subject, "outlet.events.order.confirmed")
	equal(t, "the other shop's events", nats.size("STOCKADE_EVENTS"), 0)
}

func TestBadFlagsAreNamedWithoutAPassword(t *testing.T) {
	t.Parallel()
	for flag, value := range map[string]string{
		"--nats": "nats://shop:hunter2%@127.0.0.1:1", "--webhook-allow": "10.0.0.0/33", "--event-retention": "0s",
	} {
		output := binary.Run(t, "serve", "--listen", "127.0.0.1:0", fmt.Sprint(flag, "=", value))
		equal(t, "exit status", output.Status, 2)
		contains(t, output.Stderr, flag)
		if strings.Contains(output.Stderr, "hunter2") || output.Stdout != "" {
			t.Errorf("%s printed %q and %q", flag, output.Stdout, output.Stderr)
		}
	}
}
