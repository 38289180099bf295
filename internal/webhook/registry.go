package webhook

import (
	"context"
	"errors"
	"strconv"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// Registry is the operations on webhooks. All of them are for admin keys, as a URL can be a secret too.
type Registry struct {
	db        *db.DB
	feed      *outbox.Feed
	addresses AddressPolicy
}

// NewRegistry returns the database's webhooks.
func NewRegistry(database *db.DB, feed *outbox.Feed, addresses AddressPolicy) *Registry {
	return &Registry{db: database, feed: feed, addresses: addresses}
}

// List returns the webhooks, oldest first.
func (r *Registry) List(ctx context.Context, paging query.Paging) (wire.Page[wire.Webhook], error) {
	return pageOf(ctx, r, paging, idKind, hookColumns, "webhooks where id > ? order by id", nil,
		func(h *hook) int64 { return int64(h.id) },
		func(q db.Querier, h *hook) (wire.Webhook, error) { return h.resource(q, r.feed.Known().Last) })
}

// Get returns a webhook.
func (r *Registry) Get(ctx context.Context, id string) (found wire.Webhook, err error) {
	err = r.db.Read(ctx, func(q db.Querier) error {
		h, _, err := loadHook(q, parseID(id))
		if err == nil {
			found, err = h.resource(q, r.feed.Known().Last)
		}
		return err
	})
	return found, orNotFound(err, id)
}

// Delete removes a webhook with whatever it was still owed, and returns it as it was.
func (r *Registry) Delete(ctx context.Context, id string) (deleted wire.Webhook, err error) {
	err = r.change(ctx, id, func(q db.Querier, h *hook, _ shop.Time, ends outbox.Ends) (err error) {
		if deleted, err = h.resource(q, ends.Last); err != nil {
			return err
		}
		if err = q.Delete("deliveries", "webhook = ?", int64(h.id)); err == nil {
			_, err = q.Exec("delete from webhooks where id = ?", int64(h.id))
		}
		return err
	})
	return deleted, err
}

// Rotate gives a webhook a new secret, which the answer has. The old one signs beside it for a day.
func (r *Registry) Rotate(ctx context.Context, id string) (rotated wire.Webhook, err error) {
	err = r.change(ctx, id, func(q db.Querier, h *hook, now shop.Time, ends outbox.Ends) (err error) {
		h.rotate(now)
		if err = h.save(q); err == nil {
			rotated, err = h.withSecret(q, ends.Last)
		}
		return err
	})
	return rotated, err
}

// Deliveries lists a webhook's deliveries that have failed, oldest first. The status may be empty.
func (r *Registry) Deliveries(ctx context.Context, id string, status wire.DeliveryStatus, paging query.Paging) (wire.Page[wire.Delivery], error) {
	condition, known := map[wire.DeliveryStatus]string{
		"": "attempts > 0", wire.DeliveryRetrying: "attempts > 0 and due_at > 0", wire.DeliveryFailed: "due_at = 0",
	}[status]
	if !known {
		return wire.Page[wire.Delivery]{}, wire.Invalidf("status", "must be retrying or failed")
	}
	if _, err := r.Get(ctx, id); err != nil {
		return wire.Page[wire.Delivery]{}, err
	}
	return pageOf(ctx, r, paging, "dlv", deliveryColumns,
		"deliveries where webhook = ? and "+condition+" and seq > ? order by seq", []any{int64(parseID(id))},
		func(d *delivery) int64 { return d.seq },
		func(_ db.Querier, d *delivery) (wire.Delivery, error) { return d.resource(), nil })
}

// Replay makes failed and retrying deliveries due now, with three more days of retries. A webhook that
// had stopped goes on from where it was, or from the oldest event that is kept.
func (r *Registry) Replay(ctx context.Context, id string, body wire.ReplayRequest) (result wire.ReplayResult, err error) {
	err = r.change(ctx, id, func(q db.Querier, h *hook, now shop.Time, ends outbox.Ends) (err error) {
		statement := "update deliveries set due_at = ?, first_failed_at = 0, leased_by = 0 where webhook = ? and attempts > 0"
		args := []any{int64(now), int64(h.id)}
		if body.Seq != nil {
			statement, args = statement+" and seq = ?", append(args, *body.Seq)
		}
		if result.Replayed, err = q.Exec(statement, args...); err != nil {
			return err
		}
		if body.Seq != nil && result.Replayed == 0 {
			return shop.NotFound("failed delivery", strconv.FormatInt(*body.Seq, 10))
		}
		h.status, h.taken = wire.WebhookActive, max(h.taken, ends.Pruned)
		h.forgetFailures()
		return h.save(q)
	})
	return result, err
}

// change runs do on a locked webhook. The feed is locked too, so that nothing is pruned meanwhile.
func (r *Registry) change(ctx context.Context, id string, do func(db.Querier, *hook, shop.Time, outbox.Ends) error) error {
	return orNotFound(r.db.Write(ctx, func(q db.Querier) error {
		ends, err := outbox.Lock(q)
		if err != nil {
			return err
		}
		h, now, err := lockHook(q, parseID(id))
		if err != nil {
			return err
		}
		return do(q, h, now, ends)
	}), id)
}

// parseID returns 0, which no webhook has, for what is not an id.
func parseID(text string) shop.ID {
	if id, ok := idKind.Parse(text); ok {
		return id
	}
	return 0
}

func orNotFound(err error, id string) error {
	if errors.Is(err, errNoHook) {
		return shop.NotFound("webhook", id)
	}
	return err
}
