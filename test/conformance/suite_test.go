package conformance

import (
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
)

type testCase struct {
	name string
	run  func(*client)
}

// races are the cases that only a strategy's guard, or the unique index on idempotency keys, can pass.
var races = []testCase{
	{"ten buyers", tenBuyers},
	{"oversell", oversell},
	{"opposite lock order", oppositeLockOrder},
	{"stock forms", stockForms},
	{"coupon limit", couponLimit},
	{"coupon used twice", couponUsedTwice},
	{"typed promotion rush", typedPromotionRush},
	{"points spent twice", pointsSpentTwice},
	{"two payments", twoPayments},
	{"double cancel", doubleCancel},
	{"double refund", doubleRefund},
	{"SKU limit", skuLimit},
	{"product limit", productLimit},
	{"edits of one revision", editsOfOneRevision},
	{"edits during a sale", editsDuringASale},
	{"double submit", doubleSubmit},
	{"concurrent repeats for the last unit", repeatsForTheLastUnit},
	{"void against order", voidAgainstOrder},
	{"pool starvation", poolStarvation},
	{"foreign-key lock upgrade", lockUpgrade},
	{"count while orders flow", countWhileOrdersFlow},
	{"backorder limit", backorderLimit},
	{"bundles against their parts", bundlesAgainstTheirParts},
	{"shipment against cancel and refund", shipmentAgainstUndoing},
	{"repeated shipment", repeatedShipment},
	// These come last, so that the cases before them run in a shop with one location.
	{"split orders against transfers", splitOrdersAgainstTransfers},
	{"repeated transfer", repeatedTransfer},
}

// others rest on the rules, on primary keys, or on writes outside the cycle.
var others = []testCase{
	{"first rows", firstRows},
	{"coupon spellings", couponSpellings},
	{"one coupon of many spellings", oneCouponOfManySpellings},
	{"like drift", likeDrift},
	{"one SKU on two lines", oneSKUOnTwoLines},
	{"failed order keeps nothing", failedOrderKeepsNothing},
	{"rounding", rounding},
	{"discount above the total", discountAboveTheTotal},
	{"refund at list price", refundAtListPrice},
	{"points repaid as money", pointsRepaidAsMoney},
	{"refund then cancel", refundThenCancel},
	{"late failure notice", lateFailureNotice},
	{"stale stock form", staleStockForm},
	{"bad quantity", badQuantity},
	{"backdated limit", backdatedLimit},
	{"unlimited SKU", unlimitedSKU},
	{"bulk in order", bulkInOrder},
	{"count keeps a sale", countKeepsASale},
	{"late count", lateCount},
	{"shortage is kept", shortageIsKept},
	{"bundle beside its parts", bundleBesideItsParts},
}

// deadlines are the cases that wait for the clock, so they run beside the rest.
var deadlines = []testCase{
	{"coupon kept", couponKept},
	{"expiry against payment", expiryAgainstPayment},
	{"late payment", latePayment},
	{"time zone", timeZone},
}

// busyCells bounds the cells that use the processor. The others meanwhile wait for a lock or a deadline.
var busyCells = make(chan struct{}, runtime.GOMAXPROCS(0)+1)

// TestSuite uses goroutines, because t.Parallel would count a cell that waits as one that works.
func TestSuite(t *testing.T) {
	var databases sync.WaitGroup
	defer databases.Wait()
	for n, database := range dbtest.Engines {
		alongside(t, &databases, string(database), func(t *testing.T) {
			var cells sync.WaitGroup
			defer cells.Wait()
			for _, c := range cellsOf(n) {
				alongside(t, &cells, c.String(), func(t *testing.T) {
					busyCells <- struct{}{}
					idle := sync.OnceFunc(func() { <-busyCells })
					defer idle()
					d := c.deploy(t, dbtest.New(t, database))
					d.runCases()
					idle()
					t.Run("locked row", d.lockedRow)
					t.Run("restart", d.restart)
					d.verify()
				})
			}
		})
	}
}

func alongside(t *testing.T, group *sync.WaitGroup, name string, test func(*testing.T)) {
	group.Go(func() { t.Run(name, test) })
}

func (d *deployment) runCases() {
	subtest := func(kind string, i int, run func(*client)) func(*testing.T) {
		return func(t *testing.T) { run(d.client.For(t, fmt.Sprint(kind, i, "-"))) }
	}
	d.t.Run("gap locks", subtest("first", 0, gapLocks)) // while the tables are empty
	var waiting sync.WaitGroup
	defer waiting.Wait()
	for i, c := range deadlines {
		alongside(d.t, &waiting, c.name, subtest("deadline", i, c.run))
	}
	for i, c := range others {
		d.t.Run(c.name, subtest("other", i, c.run))
	}
	for i, c := range races {
		d.t.Run(c.name, subtest("race", i, c.run))
	}
	d.t.Run("two warehouses", subtest("last", 0, twoWarehouses))
}
