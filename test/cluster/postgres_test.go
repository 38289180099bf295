package cluster

import (
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/daemon/binary"
	"github.com/stockade/stockade/internal/db/dbtest"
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
