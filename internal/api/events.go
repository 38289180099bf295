package api

import (
	"net/http"
	"reflect"
	"time"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/wire"
)

func (a *API) eventRoutes() []route {
	return tagged("Events", append([]route{{
		method: http.MethodGet, path: "/v1/events", id: "listEvents", summary: "Follow the feed of committed changes", scope: auth.Read,
		query: []param{
			{name: "after", doc: "The last seq that you have handled. Default: 0, which starts at the oldest event that is kept.", kind: integer, high: wire.MaxAmount},
			pagingParams[0],
			{name: "wait", doc: "How many seconds to wait if there is no event yet. Default: 0.", kind: integer, high: wire.MaxWaitSeconds},
		},
		response: reflect.TypeFor[wire.EventPage](), statuses: []int{http.StatusOK}, handle: a.listEvents,
	}}, a.webhookRoutes()...)...)
}

// listEvents sends the events as they were stored, because encoding would parse each one.
func (a *API) listEvents(c *call) error {
	page, err := a.Feed.Page(c.ctx, c.integer("after"), int(c.integer("limit")), time.Duration(c.integer("wait"))*time.Second)
	if err != nil {
		return err
	}
	return c.write(http.StatusOK, jsonType, page.JSON())
}

func (a *API) webhookRoutes() []route {
	hooks := a.Webhooks
	routes := []route{
		act(http.MethodPost, "/v1/webhooks", "createWebhook", "Register a receiver of events, and get its secret", auth.Admin,
			func(c *call, body wire.WebhookRequest) (wire.Webhook, error) {
				return hooks.Create(c.ctx, c.r.Header.Get("Idempotency-Key"), body)
			}).creating(),
		list("/v1/webhooks", "listWebhooks", "List webhooks, oldest first",
			func(c *call) (wire.Page[wire.Webhook], error) { return hooks.List(c.ctx, c.paging()) }),
		get("/v1/webhooks/{id}", "getWebhook", "Get a webhook",
			func(c *call) (wire.Webhook, error) { return hooks.Get(c.ctx, c.path("id")) }),
		act(http.MethodDelete, "/v1/webhooks/{id}", "deleteWebhook", "Delete a webhook, with whatever it is still owed", auth.Admin,
			func(c *call, _ noBody) (wire.Webhook, error) { return hooks.Delete(c.ctx, c.path("id")) }),
		act(http.MethodPost, "/v1/webhooks/{id}/rotate", "rotateWebhookSecret", "Get a new secret; the old one signs beside it for a day", auth.Admin,
			func(c *call, _ noBody) (wire.Webhook, error) { return hooks.Rotate(c.ctx, c.path("id")) }),
		list("/v1/webhooks/{id}/deliveries", "listDeliveries", "List the deliveries that have failed, oldest first",
			func(c *call) (wire.Page[wire.Delivery], error) {
				return hooks.Deliveries(c.ctx, c.path("id"), wire.DeliveryStatus(c.query.Get("status")), c.paging())
			},
			param{name: "status", doc: "retrying or failed."}),
		act(http.MethodPost, "/v1/webhooks/{id}/replay", "replayDeliveries", "Send failed deliveries again now, and start a stopped webhook", auth.Admin,
			func(c *call, body wire.ReplayRequest) (wire.ReplayResult, error) {
				return hooks.Replay(c.ctx, c.path("id"), body)
			}).withOptionalBody(),
	}
	// Reads too, because many receivers' URLs are secrets.
	for i := range routes {
		routes[i].scope = auth.Admin
	}
	return routes
}
