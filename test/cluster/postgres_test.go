package cluster

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestInstancesFollowAFailover(t *testing.T) {
	t.Parallel()
	pair := dbtest.StartPostgresPair(t)
	a, b := binary.Serve(t, pair.URL), binary.Serve(t, pair.URL)
	c := apitest.New(t, a.URL, b.URL)
	orders := startFlow(t, c)
	for range 2 { // there and back
		orders.progress()
		pair.Primary.Crash()
		if a.Ready() == nil || b.Ready() == nil {
			t.Error("an instance is ready with only a standby")
		}
		must(t, pair.Failover())
		await(t, "both instances to be ready", func() bool { return a.Ready() == nil && b.Ready() == nil })
	}
	orders.progress()
	orders.settle(c)
	audittest.Check(t, pair.URL)
}

func TestOrdersGoThroughPgBouncer(t *testing.T) {
	t.Parallel()
	location := dbtest.StartPostgres(t).StartPgBouncer(t)
	c := apitest.New(t, binary.Serve(t, location).URL, binary.Serve(t, location, "--strategy", "pessimistic").URL)
	orders := startFlow(t, c)
	orders.progress()
	orders.settle(c)
	audittest.Check(t, location)
}

func TestOnlyDurableStorageExcusesAServerThatDoesNotSync(t *testing.T) {
	t.Parallel()
	server := dbtest.StartPostgres(t)
	must(t, server.Exec("alter system set fsync = off", "select pg_reload_conf()"))
	must(t, server.Await("current_setting('fsync') = 'off'"))
	catalog := filepath.Join(t.TempDir(), "catalog.csv")
	must(t, os.WriteFile(catalog, []byte("sku,price\ncap,100\n"), 0o600))

	wantFailure(t, "--durable-storage", "serve", "--db", server.URL, "--listen", "127.0.0.1:0")
	c := apitest.New(t, binary.Serve(t, server.URL, "--durable-storage").URL)
	c.Stock("tee", 1, `{"price": 100}`)
	buy(c, "one").Is(http.StatusCreated)
	key := strings.TrimSpace(binary.Run(t, "keys", "create", "--db", server.URL, "--durable-storage").Stdout)
	for _, writes := range [][]string{
		{"keys", "create"}, {"keys", "revoke", key}, {"import", "catalog", catalog, "--currency", "USD"},
		{"race", "--workloads", "hot-sku", "--strategies", "batch", "--duration", "50ms", "--buyers", "4"},
	} {
		wantFailure(t, "--durable-storage", append(writes, "--db", server.URL)...)
		run(t, append(writes, "--db", server.URL, "--durable-storage")...)
	}
	for _, reads := range [][]string{{"audit"}, {"keys", "list"}, {"export", "orders"}} {
		run(t, append(reads, "--db", server.URL)...)
	}
}
