package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

func TestALockedRowStallsOnlyItsOwnOrders(t *testing.T) {
	t.Parallel()
	location := audited(t, db.PostgreSQL)
	for _, strategy := range strategies.All {
		t.Run(strategy.Name, func(t *testing.T) {
			in := start(t, location, engine.Options{Strategy: strategy})
			free, locked := "a-"+strategy.Name, "b-"+strategy.Name
			in.stock(100, free, locked)
			unlock := apitest.LockSKU(t, in.db, locked)
			defer unlock()

			// They outnumber the workers, and they name the free SKU too, which a Redis lock takes first.
			var stalled []<-chan answer
			for i := range db.DefaultConnections + 2 {
				stalled = append(stalled, in.buy(fmt.Sprint(locked, i), free, locked))
			}
			await(t, "the row was found stuck", in.engine.HeldUp)
			want(t, in.buy(free, free), placed)
			if !slices.ContainsFunc(stalled, func(answer <-chan answer) bool { return len(answer) == 0 }) {
				t.Error("the free order had to wait until the others gave up")
			}
			unlock()
			sold := int64(0)
			for _, answer := range stalled {
				if code := receive(t, answer).code(); code == placed {
					sold++
				} else if code != wire.Busy { // which is right on a machine that slow
					t.Errorf("a stalled order got %s", code)
				}
			}
			in.wantStock(locked, 100-sold, 0, sold)
		})
	}
}

func TestAnUncommittedInsertOfAKeyStallsOnlyThatKey(t *testing.T) {
	t.Parallel()
	in := start(t, audited(t, db.PostgreSQL), engine.Options{})
	in.stock(10, "tee")
	inserted, giveUp := make(chan bool), make(chan bool)
	rolledBack := later(func() error {
		return in.db.Write(t.Context(), func(q db.Querier) error {
			_, err := q.Exec("insert into idempotency_keys (idempotency_key, fingerprint, kind, made) values ('contested', 0, 'void', '')")
			inserted <- true
			<-giveUp
			return errors.Join(err, io.EOF)
		})
	})
	receive(t, inserted)
	rollBack := sync.OnceFunc(func() { close(giveUp) })
	defer rollBack()

	batch := later(func() []engine.Result {
		return in.engine.DoAll(t.Context(), []engine.Request{request("before", cart("tee")), request("contested", cart("tee")), request("after", cart("tee"))})
	})
	await(t, "its neighbours were placed", func() bool { return in.counters("tee")[2] == 2 })
	want(t, in.buy("newcomer", "tee"), placed)
	rollBack()
	_ = receive(t, rolledBack)                                   // it fails by design
	if contested := receive(t, batch)[1]; contested.Err != nil { // its wait ran out first
		want(t, in.buy("contested", "tee"), placed)
	}
	in.wantStock("tee", 6, 0, 4)
}

// lossyLink relays a test's PostgreSQL, and can cut a connection in place of the answer to a commit.
type lossyLink struct {
	location string
	// untilCut counts commits down, and the one that reaches zero is cut.
	untilCut atomic.Int64
}

func newLossyLink(t *testing.T, location string) *lossyLink {
	listener, address := must(net.Listen("tcp", "127.0.0.1:0")), must(url.Parse(location))
	t.Cleanup(func() { listener.Close() })
	server := address.Host
	address.Host = listener.Addr().String()
	link := &lossyLink{location: address.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go link.relay(client, server)
		}
	}()
	return link
}

func (l *lossyLink) relay(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	for buffer := make([]byte, 1<<16); ; {
		n, err := server.Read(buffer)
		if err != nil || bytes.Contains(buffer[:n], []byte("COMMIT\x00")) && l.untilCut.Add(-1) == 0 {
			return
		}
		if _, err := client.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func TestACommitWhoseAnswerWasLostIsUnknown(t *testing.T) {
	t.Parallel()
	link := newLossyLink(t, audited(t, db.PostgreSQL))
	database := dbtest.Open(t, link.location)
	for i, test := range []struct {
		strategy engine.Strategy
		commit   int64
		repeat   wire.Code
	}{
		{engine.Batch, 1, replayed},
		{strategies.Optimistic, 1, replayed},
		{strategies.Atomic, 1, replayed},
		{strategies.RedisLock, 1, replayed},
		{strategies.RedisSaga, 1, placed}, // its step, which is undone
		{strategies.RedisSaga, 2, replayed},
	} {
		in, sku := startOn(t, database, engine.Options{Strategy: test.strategy, NoExpiry: true}), fmt.Sprint("sku", i)
		in.stock(1, sku)
		link.untilCut.Store(test.commit)
		if got := receive(t, in.buy(sku, sku)); !errors.Is(got.err, db.ErrUnavailable) {
			t.Errorf("%s: the answer is %s, want one that says unknown", test.strategy.Name, got.code())
		}
		if held := in.counters(sku)[1]; held != 0 {
			t.Errorf("%s: %d units stayed held", test.strategy.Name, held)
		}
		want(t, in.buy(sku, sku), test.repeat)
		in.wantStock(sku, 0, 0, 1)
	}
}
