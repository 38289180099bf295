package upgrade_test

import (
	"slices"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/wire"
)

func TestACountReachesBackIntoTheReleasedHistory(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, shop := thaw(t, location)
		c := serveThawed(t, raw, location, accept)
		for _, id := range []string{"tee", "cap", "pin"} {
			sku := apitest.Decode[wire.SKU](c.Get("/v1/skus/" + id).Has(`{"shipped": 0, "short": 0, "locations": [{"location": "default"}]}`))
			if sku.OnHand != sku.Available+sku.Held+sku.Sold {
				t.Errorf("the upgrade gives %+v", sku)
			}
			// The count is from a third of the way through the history, when every sold unit had left.
			movements := apitest.All[wire.Movement](c, "/v1/skus/"+id+"/movements?limit=1000")
			slices.Reverse(movements)
			asOf := movements[len(movements)/3].CreatedAt
			var shelf, sold, undone int64
			placed := map[string]bool{}
			for _, m := range movements {
				if !m.CreatedAt.After(asOf) {
					shelf, sold, placed[m.Order] = shelf+m.Delta+m.HeldDelta, sold+m.SoldDelta, true
				} else if placed[m.Order] {
					undone += max(0, -m.SoldDelta)
				}
			}
			c.Count(asOf, id, shelf).Has(`{"results": [{"problem": {"code": "unshipped_required"}}]}`)
			c.Count(asOf, id, shelf+2, `"unshipped": 0`).Counted("changed", 2)
			counted := apitest.Decode[wire.SKU](c.Get("/v1/skus/"+id).Has(`{"available": %d, "sold": %d}`, sku.Available+2, sku.Sold))
			// The count cannot tell whether earlier orders that were undone since are among those that had left.
			if counted.Shipped < sold-undone || counted.Shipped > sold {
				t.Errorf("%+v, after %d had left and %d were undone", counted, sold, undone)
			}
		}
		c.Act(shop.Orders["paid"], "shipments").Is(201).Has(`{"lines": [{"sku": "tee", "allocations": [{"location": "default", "quantity": 1}]}]}`)
		c.Act(shop.Orders["paid"], "cancel").Refused(409, "order_shipped")
	})
}
