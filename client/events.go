package client

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/stockade/stockade/wire"
)

// followWait is shorter than the minute after which many proxies drop a silent request.
const followWait = 25 * time.Second

// EventQuery asks for a stretch of the feed.
type EventQuery struct {
	// After is the last seq that has been handled. 0 starts at the oldest event that is kept.
	After int64
	// Limit is the most events to return. The default is wire.DefaultPageSize.
	Limit int
	// Wait is how long to wait, in whole seconds, if there is no event yet.
	Wait time.Duration
}

// Events returns one stretch of the feed, by rising seq.
func (c *Client) Events(ctx context.Context, q EventQuery) (wire.EventPage, error) {
	path := fmt.Sprintf("/v1/events?after=%d&wait=%d", q.After, q.Wait/time.Second)
	if q.Limit != 0 {
		path += fmt.Sprint("&limit=", q.Limit)
	}
	return fetch[wire.EventPage](ctx, c, &request{method: http.MethodGet, path: path, wait: q.Wait})
}

// Follow yields every event after a seq, and then each new one as it commits. It ends only with an
// error, such as the context's. To resume, pass the seq of the last event that was handled.
// A seq that is past the retention, or beyond the end of the feed, gives wire.CursorExpired.
func (c *Client) Follow(ctx context.Context, after int64) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		for query := (EventQuery{After: after, Limit: wire.MaxPageSize, Wait: followWait}); ; {
			page, err := c.Events(ctx, query)
			if err != nil {
				yield(wire.Event{}, err)
				return
			}
			for _, event := range page.Items {
				if query.After = event.Seq; !yield(event, nil) {
					return
				}
			}
		}
	}
}

// EventData decodes an event's data, for a type switch. It returns nil for a type that this release
// does not know.
func EventData(event wire.Event) (wire.EventData, error) {
	var data wire.EventData
	switch subject, _, _ := strings.Cut(string(event.Type), "."); {
	case subject == "order":
		data = new(wire.Order)
	case subject == "stock":
		data = new(wire.StockChange)
	case subject == "points":
		data = new(wire.PointsChange)
	case event.Type == wire.EventCouponClaimed:
		data = new(wire.Claim)
	case event.Type == wire.EventCouponUpdated:
		data = new(wire.Coupon)
	case event.Type == wire.EventSKUUpdated:
		data = new(wire.SKU)
	case event.Type == wire.EventProductUpdated:
		data = new(wire.ProductTerms)
	case event.Type == wire.EventLocationUpdated:
		data = new(wire.Location)
	default:
		return nil, nil
	}
	return data, json.Unmarshal(event.Data, data)
}
