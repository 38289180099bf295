package client_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

func TestLostAnswersMakeOneOrder(t *testing.T) {
	n := newNetwork(t)
	n.stock(5)
	n.play(n.loseAnswer, answer(http.StatusBadGateway, "", "no upstream"), busy("0"))
	equal(t, "status", ok(n.client().PlaceOrder(t.Context(), "", oneTee)).Status, wire.Confirmed)
	equal(t, "sold", n.sold(), 1)
	if keys := n.requests(); len(keys) != 4 || len(slices.Compact(keys)) != 1 {
		t.Errorf("sent under the keys %q, want one key four times", keys)
	}
}

func TestOwnKeyFindsItsOrderAgain(t *testing.T) {
	n := newNetwork(t)
	n.stock(5)
	const key = "cart 7/ä?"
	first := ok(n.client().PlaceOrder(t.Context(), key, oneTee))
	equal(t, "repeat", ok(n.client().PlaceOrder(t.Context(), key, oneTee)).ID, first.ID)
	equal(t, "void", ok(n.client().VoidKey(t.Context(), key)).Order.ID, first.ID)
}

func TestUnknownOutcomeExposesTheKey(t *testing.T) {
	n := newNetwork(t)
	n.stock(5)
	c := n.client(client.WithAttempts(2))
	ok(c.SKU(t.Context(), "tee")) // the transport would repeat a request on a used connection by itself
	for _, test := range []struct {
		lose   http.HandlerFunc
		voided bool
	}{{n.loseAnswer, false}, {loseRequest, true}} {
		n.play(test.lose, test.lose)
		_, err := c.PlaceOrder(t.Context(), "", oneTee)
		unknown, is := errors.AsType[*client.UnknownError](err)
		if !is {
			t.Fatalf("got %v, want an unknown outcome", err)
		}
		equal(t, "attempts", len(n.requests()), 2)
		equal(t, "voided", ok(c.VoidKey(t.Context(), unknown.Key)).Voided, test.voided)
	}
}

func TestRefusalAfterALostRequestIsFinal(t *testing.T) {
	for name, place := range map[string]func(context.Context, *client.Client) error{
		"alone": func(ctx context.Context, c *client.Client) error {
			_, err := c.PlaceOrder(ctx, "", oneTee)
			return err
		},
		"in bulk": func(ctx context.Context, c *client.Client) error {
			return ok(c.PlaceOrders(ctx, []wire.KeyedOrder{{OrderRequest: oneTee}}))[0].Problem
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNetwork(t)
			n.stock(0)
			hold, deliver := n.delay()
			n.play(hold)
			equal(t, "refusal", client.Code(place(t.Context(), n.client())), wire.OutOfStock)
			n.stock(1)
			deliver()
			equal(t, "sold", n.sold(), 0)
		})
	}
}

func TestOrderThatCommitsAfterItsRepeatWasRefusedIsReturned(t *testing.T) {
	n := newNetwork(t)
	n.stock(0)
	hold, deliver := n.delay()
	n.play(hold, n.forward.ServeHTTP, func(w http.ResponseWriter, r *http.Request) {
		n.stock(1)
		deliver()
		n.forward.ServeHTTP(w, r)
	})
	equal(t, "status", ok(n.client().PlaceOrder(t.Context(), "", oneTee)).Status, wire.Confirmed)
	equal(t, "sold", n.sold(), 1)
}

func TestPlainRefusalLeavesItsKeyUsable(t *testing.T) {
	n := newNetwork(t)
	n.stock(0)
	n.play(busy("0"))
	_, err := n.client().PlaceOrder(t.Context(), "cart", oneTee)
	problem, is := err.(*wire.Problem) //nolint:errorlint // it must not be wrapped
	if !is || problem.Code != wire.OutOfStock || problem.SKUs[0].SKU != "tee" {
		t.Fatalf("got %#v, want out_of_stock for tee", err)
	}
	n.stock(1)
	ok(n.client().PlaceOrder(t.Context(), "cart", oneTee))
}

func TestUnsafeWritesAreNotRepeated(t *testing.T) {
	n := newNetwork(t)
	n.stock(0)
	c, ctx := n.client(), t.Context()
	n.play(busy("0"), n.loseAnswer)
	_, err := c.PatchSKU(ctx, "tee", wire.SKUFields{Price: wire.Set[int64](7)})
	equal(t, "patch is unknown", client.IsUnknown(err), true)
	equal(t, "attempts", len(n.requests()), 2)

	n.play(n.loseAnswer)
	hook := ok(c.CreateWebhook(ctx, "", wire.WebhookRequest{URL: n.receiver()}))
	equal(t, "webhooks", count(c.Webhooks(ctx)), 1)
	n.play(n.loseAnswer)
	_, err = c.RotateWebhookSecret(ctx, hook.ID)
	equal(t, "rotation is unknown", client.IsUnknown(err), true)
	equal(t, "attempts", len(n.requests()), 1)
}

func TestPutThatWasOvertakenIsUnknownRatherThanRefused(t *testing.T) {
	n := newNetwork(t)
	n.play(n.loseAnswer, func(w http.ResponseWriter, r *http.Request) {
		ok(n.direct.PatchSKU(t.Context(), "tee", wire.SKUFields{Price: wire.Set[int64](2)}))
		n.forward.ServeHTTP(w, r)
	})
	_, err := n.client().PutSKU(t.Context(), "tee", wire.SKUFields{Price: wire.Set[int64](1)})
	equal(t, "unknown", client.IsUnknown(err), true)
	equal(t, "code", client.Code(err), "")
}

func TestBulkRepeatsOnlyTheBusyOrders(t *testing.T) {
	n := newNetwork(t)
	n.stock(5)
	n.play(answer(http.StatusOK, "", wire.BulkResponse{Results: []wire.OrderResult{
		{Status: http.StatusConflict, Problem: wire.Problemf(wire.PurchaseLimit, "No more.")},
		{Status: http.StatusServiceUnavailable, Problem: wire.Problemf(wire.Busy, "The queue is full.")},
	}}))
	orders := []wire.KeyedOrder{{OrderRequest: oneTee}, {OrderRequest: oneTee}}
	results := ok(n.client().PlaceOrders(t.Context(), orders))
	equal(t, "first", results[0].Problem.Code, wire.PurchaseLimit)
	equal(t, "second", results[1].Order.ID, ok(n.direct.VoidKey(t.Context(), orders[1].IdempotencyKey)).Order.ID)
	equal(t, "sold", n.sold(), 1)
}

func TestRedirectIsNotTakenForSuccess(t *testing.T) {
	n := newNetwork(t)
	n.play(http.RedirectHandler("/v1/orders", http.StatusMovedPermanently).ServeHTTP)
	if order, err := n.client().PlaceOrder(t.Context(), "", oneTee); err == nil {
		t.Errorf("got %+v, want an error", order)
	}
}

func TestRequestThatNeverLeftIsNotUnknown(t *testing.T) {
	unreachable := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }}
	for _, test := range []struct{ address, key string }{{"http://127.0.0.1", ""}, {"localhost:8080", ""}, {"http://127.0.0.1", "two\nlines"}} {
		c := client.New(test.address, "key", client.WithAttempts(2), client.WithTransport(unreachable))
		if _, err := c.PlaceOrder(t.Context(), test.key, oneTee); err == nil || client.IsUnknown(err) {
			t.Errorf("%q: got %v, want a plain error", test, err)
		}
	}
}

// timeline is a transport that answers from a handler, and notes when it was asked.
type timeline struct {
	handler http.Handler
	times   []time.Time
}

func (l *timeline) RoundTrip(r *http.Request) (*http.Response, error) {
	l.times = append(l.times, time.Now())
	w := httptest.NewRecorder()
	l.handler.ServeHTTP(w, r)
	return w.Result(), nil
}

func TestPausesAreBoundedJitteredAndRespectRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line := &timeline{handler: busy("2")}
		_, err := client.New("http://127.0.0.1", "key", client.WithTransport(line), client.WithAttempts(70)).PlaceOrder(t.Context(), "", oneTee)
		equal(t, "unknown", client.IsUnknown(err), true)
		equal(t, "code", client.Code(err), wire.Busy)
		equal(t, "attempts", len(line.times), 70)
		distinct := map[time.Duration]bool{}
		for i := 1; i < len(line.times); i++ {
			pause := line.times[i].Sub(line.times[i-1])
			if distinct[pause] = true; pause <= 2*time.Second || pause > 7*time.Second {
				t.Errorf("pause %d was %v", i, pause)
			}
		}
		equal(t, "jittered", len(distinct) > 60, true)

		line = &timeline{handler: busy("3600")}
		_, err = client.New("http://127.0.0.1", "key", client.WithTransport(line)).SKU(t.Context(), "tee")
		equal(t, "attempts when told to wait an hour", len(line.times), 1)
		equal(t, "a read is never unknown", client.IsUnknown(err), false)
	})
}

func TestContextEndsThePause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := client.New("http://127.0.0.1", "key", client.WithTransport(&timeline{handler: busy("20")})).PlaceOrder(ctx, "", oneTee)
		equal(t, "took", time.Since(start), time.Second)
		equal(t, "deadline", errors.Is(err, context.DeadlineExceeded), true)
		equal(t, "unknown", client.IsUnknown(err), true)
	})
}

func TestConcurrentCallsKeepTheirConnections(t *testing.T) {
	const callers, waves = 40, 4
	n := newNetwork(t)
	c := n.client()
	for range waves {
		var arrived, calling sync.WaitGroup
		arrived.Add(callers)
		n.play(slices.Repeat([]http.HandlerFunc{func(http.ResponseWriter, *http.Request) { arrived.Done(); arrived.Wait() }}, callers)...)
		for range callers {
			calling.Go(func() { equal(t, "ready", c.Ready(t.Context()), nil) })
		}
		calling.Wait()
	}
	if got := n.connections.Load(); got >= 2*callers {
		t.Errorf("%d waves of %d callers opened %d connections", waves, callers, got)
	}
}
