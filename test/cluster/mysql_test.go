package cluster

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

// After a failover of Aurora, the old writer comes back like this, with read_only off.
func TestAServerWhoseInnoDBIsReadOnlyTakesNoOrders(t *testing.T) {
	t.Parallel()
	server := dbtest.StartMariaDB(t)
	instance := binary.Serve(t, server.URL)
	c := apitest.New(t, instance.URL)
	c.Stock("tee", plenty, `{"price": 100}`)

	server.Stop(syscall.SIGTERM)
	server.LaterFlags = []string{"--innodb-read-only"}
	must(t, server.Start())
	wantUnavailable(t, instance)
	wantFailure(t, "read-only", "keys", "create", "--db", server.URL)
	run(t, "audit", "--db", server.URL)

	server.Crash()
	server.LaterFlags = nil
	must(t, server.Start())
	buy(c, "later").Is(http.StatusCreated)
}
