package console

import "github.com/stockade/stockade/wire"

type webhooksView struct {
	wire.Page[wire.Webhook]
	Types []wire.EventType
}

func (c *Console) webhooksPage(v *visit) error {
	hooks, err := c.Webhooks.List(v.ctx, v.paging("cursor"))
	if err != nil {
		return err
	}
	return show(v, "webhooks", "Webhooks", webhooksView{hooks, wire.EventTypes})
}

// createWebhook answers with a page of its own, because the secret must be in no address.
func (c *Console) createWebhook(v *visit) error {
	request := wire.WebhookRequest{URL: v.Typed("url")}
	for _, t := range wire.EventTypes {
		if v.Typed(string(t)) != "" {
			request.Types = append(request.Types, t)
		}
	}
	created, err := c.Webhooks.Create(v.ctx, v.call().Key, request)
	if err != nil {
		return err
	}
	return show(v, "webhook-secret", "New webhook", created)
}

// deleteWebhook takes one that has gone for deleted, as a second click finds it.
func (c *Console) deleteWebhook(v *visit) error {
	if _, err := c.Webhooks.Delete(v.ctx, v.Typed("webhook")); !hasCode(err, wire.NotFound) {
		return err
	}
	return nil
}

type webhookView struct {
	wire.Webhook
	Deliveries wire.Page[wire.Delivery]
}

func (c *Console) webhookPage(v *visit) (err error) {
	var data webhookView
	if data.Webhook, err = c.Webhooks.Get(v.ctx, v.id()); err != nil {
		return err
	}
	if data.Deliveries, err = c.Webhooks.Deliveries(v.ctx, v.id(), "", v.paging("cursor")); err != nil {
		return err
	}
	return show(v, "webhook", data.ID, data)
}

func (c *Console) replayDeliveries(v *visit) error {
	var replay wire.ReplayRequest
	if v.Typed("seq") != "" {
		seq, err := v.number("seq", "The event's number")
		if err != nil {
			return err
		}
		replay.Seq = &seq
	}
	_, err := c.Webhooks.Replay(v.ctx, v.id(), replay)
	return err
}
