package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/redislock/redistest"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

var redisStrategies = slices.DeleteFunc(slices.Clone(strategies.All), func(s engine.Strategy) bool { return !s.NeedsRedis })

func TestALostLeaseSellsOneUnitAndFreesNobodysLock(t *testing.T) {
	t.Parallel()
	server, location := redistest.Start(t), audited(t, db.SQLite)
	client := server.Client()
	defer client.Close()
	locks := func() []string { return must(client.Keys(t.Context(), "*").Result()) }
	for name, lose := range map[string]func(){
		"lapse":   func() { must(client.PExpire(t.Context(), locks()[0], -1).Result()) },
		"restart": func() { server.Stop(); must(0, server.Start()) },
	} {
		for _, strategy := range []engine.Strategy{strategies.RedisLock, strategies.RedisMultilock} {
			opts, sku := engine.Options{Strategy: strategy, Redis: server.URL}, name+strategy.Name
			stalled, next := start(t, location, opts), start(t, location, opts)
			stalled.stock(1, sku)
			nextHasRead := next.stopAt(engine.Committing, sku+"2", 0)
			var second <-chan answer
			first := stalled.overtaken(sku+"1", cart(sku), func() {
				lose()
				second = next.buy(sku+"2", sku)
				receive(t, nextHasRead.reached)
			})
			want(t, first, placed)
			if len(locks()) != 1 {
				t.Errorf("%s: the first lock owner freed the lock of the second", sku)
			}
			nextHasRead.resume()
			want(t, second, wire.OutOfStock)
			next.wantStock(sku, 0, 0, 1)
			if left := locks(); len(left) != 0 {
				t.Fatalf("%s: %v stayed locked", sku, left)
			}
		}
	}
}

func TestWithRedisDownOrdersAreRefusedAndPaymentsGoOn(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	for _, strategy := range redisStrategies {
		in := start(t, audited(t, db.SQLite), engine.Options{Strategy: strategy, Redis: server.URL})
		in.stock(5, "tee")
		hold := cart("tee")
		hold.HoldSeconds = new(int64(600))
		held := want(t, in.send(t.Context(), "hold", hold), placed)

		server.Stop()
		want(t, in.buy("key", "tee"), wire.Unavailable)
		must(in.ConfirmOrder(t.Context(), "", held, wire.ConfirmRequest{}))
		in.wantStock("tee", 4, 0, 1)

		must(0, server.Start())
		await(t, "the order went through", func() bool { return receive(t, in.buy("key", "tee")).code() == placed })
		in.wantStock("tee", 3, 0, 2)
	}
}

func TestRedisWaitersAreBoundedAndStallNoOtherSKUOrDatabase(t *testing.T) {
	t.Parallel()
	opts := engine.Options{Strategy: strategies.RedisLock, QueueSize: 3}
	in, otherShop := start(t, audited(t, db.SQLite), opts), start(t, audited(t, db.SQLite), opts)
	in.stock(5, "tee", "cap")
	otherShop.stock(5, "tee")
	var second, third <-chan answer
	first := in.overtaken("1", cart("tee"), func() {
		second = in.buy("2", "tee")
		in.awaitDepth(2)
		want(t, in.buy("cap", "cap"), placed)
		want(t, otherShop.buy("1", "tee"), placed)
		third = in.buy("3", "tee")
		in.awaitDepth(3)
		want(t, in.buy("4", "tee"), wire.Busy)
		in.wantStock("tee", 5, 0, 0)
	})
	for _, answer := range []<-chan answer{first, second, third} {
		want(t, answer, placed)
	}
	if retries := in.engine.Stats().Retries; retries != 0 {
		t.Errorf("%d retries, though the lock lets one in at a time", retries)
	}
}

func TestARedisStrategyDoesNotStartWithoutRedis(t *testing.T) {
	t.Parallel()
	database, stopped := dbtest.Open(t, dbtest.New(t, db.SQLite)), redistest.Start(t)
	stopped.Stop()
	for _, url := range []string{"", strings.Replace(stopped.URL, "//", "//:secret@", 1), "redis://:secret%zz@127.0.0.1"} {
		_, err := engine.Start(database, engine.Options{Strategy: strategies.RedisSaga, Redis: url})
		if err == nil || !strings.Contains(err.Error(), "--redis") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: the error is %v", url, err)
		}
	}
}
