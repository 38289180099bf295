package conformance

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
)

// change is an order, or any event's data, as far as the feed is checked.
type change struct {
	ID, Member string
	Version    int
}

type event struct {
	Seq  int
	Type string
	Data change
}

// feed returns the events of everything that has been answered, and last that of a marker of its own.
func feed(c *client) (events []event) {
	marker := rand.Text()
	c.Credit(marker, 1)
	for start, after := time.Now(), 0; !c.Failed(); {
		for _, e := range apitest.Decode[struct{ Items []event }](c.Get(fmt.Sprint("/v1/events?limit=1000&wait=1&after=", after)).Is(200)).Items {
			if events, after = append(events, e), e.Seq; e.Data.Member == marker {
				return events
			}
		}
		if time.Since(start) > apitest.Patience {
			c.Errorf("the feed ends at %d, without the marker", after)
		}
	}
	return events
}

// everyChangeHasOneEvent checks that the feed has each version of each order, once and in order.
func everyChangeHasOneEvent(c *client) {
	if c.Failed() {
		return
	}
	orders, versions := apitest.All[change](c, "/v1/orders?limit=1000"), map[string]int{}
	for _, e := range feed(c) {
		if strings.HasPrefix(e.Type, "order.") {
			if versions[e.Data.ID]++; e.Data.Version != versions[e.Data.ID] {
				c.Errorf("%+v, want the version %d", e, versions[e.Data.ID])
			}
		}
	}
	for _, order := range orders {
		if versions[order.ID] != order.Version {
			c.Errorf("%+v has %d events", order, versions[order.ID])
		}
	}
	if len(versions) != len(orders) {
		c.Errorf("the feed tells of %d orders, and there are %d", len(versions), len(orders))
	}
}
