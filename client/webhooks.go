package client

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"net/url"

	"github.com/stockade/stockade/wire"
)

func webhookPath(id string) string { return "/v1/webhooks/" + segment(id) }

// CreateWebhook registers a receiver, and returns its secret. VoidKey does not reach its key: to give
// up on an unknown outcome, repeat the call and delete the webhook.
func (c *Client) CreateWebhook(ctx context.Context, key string, webhook wire.WebhookRequest) (wire.Webhook, error) {
	r := &request{method: http.MethodPost, path: "/v1/webhooks", kind: repeatable, key: cmp.Or(key, NewKey())}
	created, err := submit[wire.Webhook](ctx, c, r, webhook)
	return created, r.unknownIfStraggling(err)
}

// Webhook returns a webhook, without its secret.
func (c *Client) Webhook(ctx context.Context, id string) (wire.Webhook, error) {
	return get[wire.Webhook](ctx, c, webhookPath(id))
}

// Webhooks lists webhooks, oldest first.
func (c *Client) Webhooks(ctx context.Context) iter.Seq2[wire.Webhook, error] {
	return list[wire.Webhook](ctx, c, "/v1/webhooks", nil)
}

// DeleteWebhook deletes a webhook, with whatever it is still owed.
func (c *Client) DeleteWebhook(ctx context.Context, id string) error {
	r := &request{method: http.MethodDelete, path: webhookPath(id), kind: repeatable}
	_, err := c.send(ctx, r)
	if r.straggling && Code(err) == wire.NotFound {
		return nil // the attempt whose answer was lost has deleted it
	}
	return r.unknownIfStraggling(err)
}

// RotateWebhookSecret returns the webhook with a new secret.
func (c *Client) RotateWebhookSecret(ctx context.Context, id string) (wire.Webhook, error) {
	return postOnce[wire.Webhook](ctx, c, webhookPath(id)+"/rotate", struct{}{})
}

// Deliveries lists a webhook's deliveries that have failed, oldest first. The status may be empty.
func (c *Client) Deliveries(ctx context.Context, id string, status wire.DeliveryStatus) iter.Seq2[wire.Delivery, error] {
	return list[wire.Delivery](ctx, c, webhookPath(id)+"/deliveries", withFilters(url.Values{}, map[string]string{"status": string(status)}))
}

// ReplayDeliveries sends failed deliveries again now, and starts a webhook that had stopped.
func (c *Client) ReplayDeliveries(ctx context.Context, id string, replay wire.ReplayRequest) (wire.ReplayResult, error) {
	return postOnce[wire.ReplayResult](ctx, c, webhookPath(id)+"/replay", replay)
}
