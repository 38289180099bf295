//go:build unix

package cluster

import (
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

// These tests mostly wait, so they all run at once, whatever -parallel says.
func TestAStall(t *testing.T) {
	t.Parallel()
	var tests sync.WaitGroup
	defer tests.Wait()
	for _, engine := range []db.Engine{db.PostgreSQL, db.MySQL} {
		run := func(name string, test func(*testing.T, string)) {
			tests.Go(func() { t.Run(string(engine)+"/"+name, func(t *testing.T) { test(t, dbtest.New(t, engine)) }) })
		}
		run("locked-row", testLockedRow)
		for _, point := range []dbtest.FreezePoint{dbtest.BeforeSending, dbtest.WhileSending} {
			run("frozen-"+string(point), func(t *testing.T, location string) { testFrozenInstance(t, location, point) })
		}
	}
}

func openShop(t *testing.T, location string) *apitest.Client {
	c := apitest.New(t, binary.Serve(t, location).URL)
	c.Stock("stuck", 100, `{"price": 100}`)
	c.Stock("free", 100, `{"price": 100}`)
	return c
}

// wantOthersGoOn sends orders for both SKUs at once, so that they meet in batches. One that waited
// behind the stuck row would be told busy, as those for that row are.
func wantOthersGoOn(c *apitest.Client) {
	const each = 10
	start := time.Now()
	var took [2 * each]time.Duration
	answers := apitest.Together(2*each, func(i int) *apitest.Answer {
		defer func() { took[i] = time.Since(start) }()
		return c.Once().Buy("m", []string{"stuck", "free"}[i%2], 1)
	})
	var slowest time.Duration
	for i := 0; i < len(answers); i += 2 {
		answers[i+1].Is(http.StatusCreated)
		if slowest = max(slowest, took[i+1]); answers[i].Status != http.StatusCreated { // the lock may have ended meanwhile
			answers[i].Refused(http.StatusServiceUnavailable, "busy")
		}
	}
	if c.Logf("the other orders took %s", slowest); slowest >= db.LockWait {
		c.Errorf("the other orders waited as long as those that needed the row")
	}
}

func testLockedRow(t *testing.T, location string) {
	c := openShop(t, location)
	unlock := apitest.LockSKU(t, dbtest.Open(t, location), "stuck")
	wantOthersGoOn(c)
	unlock()
	c.Buy("m", "stuck", 1).Is(http.StatusCreated)
	c.WantStock("stuck", 99, 0, 1)
}

func testFrozenInstance(t *testing.T, location string, point dbtest.FreezePoint) {
	// The reference first goes to the database with the writes, when the SKU is locked.
	const marker = "freeze-here"
	order := func(c *apitest.Client) *apitest.Answer {
		return c.Keyed("frozen").Buy("m", "stuck", 1, `"reference": "`+marker+`"`)
	}
	c, freezer := openShop(t, location), dbtest.StartFreezer(t, location, point, marker)
	frozen := binary.Serve(t, freezer.URL)
	lost := make(chan *apitest.Answer, 1)
	go func() { lost <- order(apitest.New(t, frozen.URL)) }()
	select {
	case <-freezer.Frozen:
	case answer := <-lost:
		t.Fatalf("nothing froze: %s", answer)
	}
	must(t, frozen.Process.Process.Signal(syscall.SIGSTOP))
	start := time.Now()

	wantOthersGoOn(c)
	retried := order(c).Is(http.StatusCreated)
	// The limit leaves a busy machine its margin. Without Stockade's own settings it takes 30 s, or for ever.
	if t.Logf("the frozen transaction was ended after %s", time.Since(start)); time.Since(start) > 20*time.Second || retried.Replayed() {
		t.Errorf("the frozen transaction was not rolled back in time")
	}

	must(t, frozen.Process.Process.Signal(syscall.SIGCONT))
	(<-lost).Refused(http.StatusServiceUnavailable, "unavailable")
	order(apitest.New(t, frozen.URL)).Has(`{"id": %q}`, retried.ID())
	audittest.Check(t, location)
}
