package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	bulkCallers = 8
	// pessimisticBuyers keep every connection to the database busy. More would only wait, and prolong the run.
	pessimisticBuyers = 32
	// longestDrain bounds http/drain.
	longestDrain = 5 * time.Minute
)

func (b *bench) drive(location string, workers int, do action, flags ...string) (result, error) {
	return b.serving(location, flags, func(i *instance) (result, error) { return b.buyers(workers, do, i).run(b.ctx) })
}

// atMost returns --connections, or fewer. Zero is no bound.
func (b *bench) atMost(workers int) int { return min(cmp.Or(workers, b.Connections), b.Connections) }

func few(workers int, do action, flags ...string) func(*bench) (result, error) {
	return func(b *bench) (result, error) { return b.drive(b.location, b.atMost(workers), do, flags...) }
}

func crowded(do action) func(*bench) (result, error) { return few(0, do) }

func orders(draw skuPicker) func(*bench) (result, error) { return crowded(placing(draw)) }

func twoInstances(b *bench) (result, error) {
	return b.serving(b.location, nil, func(first *instance) (result, error) {
		return b.serving(b.location, nil, func(second *instance) (result, error) {
			return b.buyers(b.Connections, placing(hot), first, second).run(b.ctx)
		})
	})
}

// drain stores the holds while no instance runs, so that all are overdue when one starts.
func drain(b *bench) (result, error) {
	err := b.filling(func(f *filler) {
		f.each("holds", 0, b.Holds, func(int) {
			f.add(shop.NewPlaceOrder(wire.OrderRequest{Member: b.anyMember(), HoldSeconds: new(int64(1)), Lines: []wire.LineRequest{wire.Item(sku(0), 1)}}))
		})
	})
	if err = cmp.Or(err, sleep(b.ctx, time.Second)); err != nil {
		return result{}, err
	}
	return b.serving(b.location, nil, func(i *instance) (result, error) {
		watcher, err := i.dial()
		if err != nil {
			return result{}, err
		}
		start, took := time.Now(), time.Duration(0)
		r, err := b.buyers(b.Connections, placing(hot), i).until(func() (bool, error) {
			if took = time.Since(start); took > longestDrain {
				return false, fmt.Errorf("holds are left after %s", longestDrain)
			}
			err := watcher.get("/v1/skus/" + sku(0))
			return bytes.Contains(watcher.answer.Bytes(), []byte(`"held":0,`)), err
		}).run(b.ctx)
		r.Note = fmt.Sprintf("%d holds released in %.1f s", b.Holds, took.Seconds())
		return r, err
	})
}

func (b *bench) hotOrder() wire.OrderRequest {
	return wire.OrderRequest{Member: b.anyMember(), Points: 100, Lines: []wire.LineRequest{wire.Item(sku(0), 1)}}
}

func (b *bench) throughClient(workers int, do func(*client.Client) (int, error)) (result, error) {
	return b.serving(b.location, nil, func(i *instance) (result, error) {
		shared := client.New(i.url(), adminKey)
		defer shared.Close()
		return timed(b.Duration, workers, func(int) (operation, error) { return func() (int, error) { return do(shared) }, nil }).run(b.ctx)
	})
}

func clientOrders(b *bench) (result, error) {
	return b.throughClient(b.Connections, func(c *client.Client) (int, error) {
		_, err := c.PlaceOrder(b.ctx, client.NewKey(), b.hotOrder())
		return 1, err
	})
}

func clientBulk(b *bench) (result, error) {
	return b.throughClient(b.atMost(bulkCallers), func(c *client.Client) (int, error) {
		orders := make([]wire.KeyedOrder, bulkSize)
		for i := range orders {
			orders[i] = wire.KeyedOrder{IdempotencyKey: client.NewKey(), OrderRequest: b.hotOrder()}
		}
		results, err := c.PlaceOrders(b.ctx, orders)
		for _, r := range results {
			if r.Problem != nil {
				return 0, r.Problem
			}
		}
		return len(results), err
	})
}

func webhookDeliveries(b *bench) (result, error) {
	var delivered atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err == nil {
			delivered.Add(1)
		}
	}))
	defer receiver.Close()
	return b.serving(b.location, []string{"--webhook-allow", "127.0.0.1/32"}, func(i *instance) (result, error) {
		admin, err := i.dial()
		if err == nil {
			err = admin.create("/v1/webhooks", []byte(`{"url":"`+receiver.URL+`"}`))
		}
		if err != nil {
			return result{}, err
		}
		var rate float64
		l := b.buyers(b.atMost(pessimisticBuyers), placing(hot), i)
		l.meanwhile = func(ctx context.Context) error {
			before, start := delivered.Load(), time.Now()
			err := sleep(ctx, b.Duration)
			rate = float64(delivered.Load()-before) / time.Since(start).Seconds()
			return err
		}
		flow, err := l.run(b.ctx)
		err = errors.Join(err, admin.call(http.MethodDelete, "/v1/webhooks/"+admin.answeredID(), nil, http.StatusOK))
		return result{PerSecond: rate, Note: fmt.Sprintf("beside %.0f orders a second", flow.PerSecond)}, err
	})
}
