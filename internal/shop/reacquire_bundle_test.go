package shop_test

import (
	"testing"
	"time"
)

func TestReacquireTakesOnlyTheRecordedComponents(t *testing.T) {
	stories{
		"of a SKU that is no bundle any more": {
			stocked("cup", 100, 5), editSKU(put, "set", `"price":150,"components":[{"sku":"cup","quantity":2}]`),
			hold("ann", "set"), tick(time.Hour), sweep(1), editSKU(patch, "set", `"components":[]`),
			reacquire(1), shelfIs("cup", 3, 0, 5), shelfIs("set", 0, 0, 0),
		},
	}.run(t)
}
