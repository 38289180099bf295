package shop_test

import (
	"testing"
	"time"
)

func TestARefundBeforeALateCountHidesNoOtherOrder(t *testing.T) {
	minute := tick(time.Minute)
	stories{
		"the shortage stays": {
			stocked("tee", 100, 1, `"backorder_limit":1`), buy("ann", "tee"), minute, minute, buy("bob", "tee"), refund(1, writeOff(1, 1)),
			countAgo(time.Minute, "tee", 0, `"unshipped":0`), shelfIs("tee", 0, 1, 0),
		},
		"a count after the shop starts to report frees no sold unit": {
			stocked("tee", 100, 10), buy("ann", "tee*2"), minute, minute, cancel(1), buy("bob", "tee*3"),
			countAgo(time.Minute, "tee", 8, `"unshipped":0`), shelfIs("tee", 7, 0, 10),
			buy("cy", "tee"), ship(3), count("tee", 9), shelfIs("tee", 6, 0, 9),
		},
	}.run(t)
}

func TestALateCountKeepsWhatHadLeft(t *testing.T) {
	minute := tick(time.Minute)
	twoLeft := all(stocked("tee", 100, 10), buy("ann", "tee*2"))
	stories{
		"a later order is cancelled": {
			twoLeft, minute, minute, buy("bob", "tee*3"), cancel(2), countAgo(time.Minute, "tee", 8, `"unshipped":0`), shelfIs("tee", 8, 0, 8),
		},
		"a later order is refunded, after an earlier count": {
			twoLeft, count("tee", 10, `"unshipped":2`), minute, minute, buy("bob", "tee*3"), refund(2, restock(1, 1), writeOff(1, 1)),
			countAgo(time.Minute, "tee", 8, `"unshipped":0`), shelfIs("tee", 6, 0, 7),
		},
		"the unshipped order is cancelled": {
			twoLeft, buy("bob", "tee*3"), minute, minute, cancel(2), countAgo(time.Minute, "tee", 8, `"unshipped":3`), shelfIs("tee", 8, 0, 8),
		},
	}.run(t)
}
