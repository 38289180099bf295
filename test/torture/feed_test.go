//go:build unix

package torture

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

// follower reads the feed throughout a round, from one instance after another.
type follower struct {
	// events and arrivals may be read once stop has returned.
	events   []wire.Event
	arrivals []instant
	// ended is set by the event that holds the last word.
	ended atomic.Bool
	stop  func()
}

// lastWord is the reason of an adjustment that is made after every other change.
const lastWord = "the round is over"

func follow(ctx context.Context, c *cluster) *follower {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	f := &follower{stop: func() { cancel(); <-stopped }}
	go func() {
		defer close(stopped)
		for n, after := 0, int64(0); ctx.Err() == nil; n++ {
			time.Sleep(tick)
			to := c.instances[n%instanceCount].clients.Load()
			if to == nil {
				continue
			}
			page, _ := to.once.Events(ctx, client.EventQuery{After: after, Limit: wire.MaxPageSize}) // the next instance may answer
			for _, event := range page.Items {
				f.events, f.arrivals, after = append(f.events, event), append(f.arrivals, now()), event.Seq
				if bytes.Contains(event.Data, []byte(lastWord)) {
					f.ended.Store(true)
				}
			}
		}
	}()
	return f
}

// feed is the events, sorted by what they are about.
type feed struct {
	orders map[string][]orderEvent
	// mentions counts adjustments and transfers by their reason, which is their key, claims by their id, and counts by their SKU.
	mentions map[string]int
}

type orderEvent struct {
	kind    wire.EventType
	order   *wire.Order
	arrival instant
}

// sortFeed also checks that no event comes twice.
func sortFeed(f *follower, found *findings) feed {
	sorted, seen := feed{map[string][]orderEvent{}, map[string]int{}}, map[string]bool{}
	for i, event := range f.events {
		if seen[event.ID] || i > 0 && event.Seq <= f.events[i-1].Seq {
			found.add(inFeed, "event %s at seq %d is repeated or out of order", event.ID, event.Seq)
		}
		seen[event.ID] = true
		data, err := client.EventData(event)
		if err != nil {
			found.add(inFeed, "event %s: %v", event.ID, err)
		}
		switch data := data.(type) {
		case *wire.Order:
			sorted.orders[data.ID] = append(sorted.orders[data.ID], orderEvent{event.Type, data, f.arrivals[i]})
		case *wire.Claim:
			sorted.mentions[data.ID]++
		case *wire.PointsChange:
			sorted.mentions[data.Reason]++
		case *wire.StockChange:
			if event.Type == wire.EventStockAdjusted || event.Type == wire.EventStockTransferred {
				sorted.mentions[cmp.Or(data.Reason, data.SKU)]++
			}
		}
	}
	return sorted
}

// sameJSON compares what users would see.
func sameJSON[T any](a, b T) bool { return describe(a) == describe(b) }

func describe[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// checkReplay compares the feed as it was followed through the faults with the feed as it is now.
func checkReplay(followed, replayed []wire.Event, found *findings) {
	for i, event := range followed {
		if i >= len(replayed) || !sameJSON(event, replayed[i]) {
			found.add(inFeed, "event number %d was followed as %s, and is now %s", i+1, describe(event), describe(replayed[min(i, len(replayed)):min(i+1, len(replayed))]))
			return
		}
	}
}

var statusesOfEvent = map[wire.EventType][]wire.OrderStatus{
	wire.EventOrderHeld: {wire.Held}, wire.EventOrderExtended: {wire.Held}, wire.EventOrderConfirmed: {wire.Confirmed},
	wire.EventOrderCancelled: {wire.Cancelled}, wire.EventOrderExpired: {wire.Expired}, wire.EventOrderRefunded: {wire.Confirmed, wire.Refunded},
	wire.EventOrderShipped: {wire.Confirmed},
}

// checkOrders wants one event for each version of each order, in order, and none for any other order.
func (f feed) checkOrders(orders []wire.Order, found *findings) {
	for _, order := range orders {
		events := f.orders[order.ID]
		if len(events) == 0 || !sameJSON(events[len(events)-1].order, &order) {
			found.add(inFeed, "the last of %d events does not show %s", len(events), describe(order))
		}
		for i, event := range events {
			if event.order.Version != int64(i+1) || !slices.Contains(statusesOfEvent[event.kind], event.order.Status) {
				found.add(inFeed, "event number %d of its order is %s of %s", i+1, event.kind, describe(event.order))
			}
		}
	}
	if len(f.orders) != len(orders) {
		found.add(inFeed, "the feed has %d orders, and the database %d", len(f.orders), len(orders))
	}
}

// checkCounts wants one event for each count that changed a SKU. Any with an unknown outcome may have.
func (f feed) checkCounts(s *shop, found *findings) {
	var changed, unknowns [stockedSKUs]int
	for _, c := range s.calls {
		switch n, counts := c.command.(count); {
		case !counts:
		case c.outcome == unknown:
			unknowns[n.sku]++
		case c.outcome == done && c.answer.Count.Status == wire.CountChanged:
			changed[n.sku]++
		}
	}
	for sku := range stockedSKUs {
		if got := f.mentions[s.sku(sku)]; got < changed[sku] || got > changed[sku]+unknowns[sku] {
			found.add(inFeed, "%s has %d events of counts, and %d changed it, with %d more unknown", s.sku(sku), got, changed[sku], unknowns[sku])
		}
	}
}

// checkShop wants one event for each adjustment, transfer and claim that was made, and each order as answers showed it.
func (f feed) checkShop(s *shop, found *findings) {
	for _, k := range s.keys {
		mention, want := k.text, 0
		switch k.command.(type) {
		case adjustStock, setStock, transfer, adjustPoints, claimCoupon:
			if k.made != nil {
				want = 1
			}
		}
		if k.made != nil && k.made.Claim != nil {
			mention = k.made.Claim.ID
		}
		if got := f.mentions[mention]; got != want {
			found.add(inFeed, "key %s has %d events, want %d", k.text, got, want)
		}
	}
	for _, c := range s.calls {
		if order := c.answer.Order; order != nil {
			if events := f.orders[order.ID]; int(order.Version) > len(events) || !sameJSON(events[order.Version-1].order, order) {
				found.add(inFeed, "no event shows %s", describe(order))
			}
		}
	}
}
