package webhook

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// Create registers a receiver for the events that commit from now on. The answer has its secret. The
// idempotency key is optional, and lasts as long as the webhook.
func (r *Registry) Create(ctx context.Context, key string, body wire.WebhookRequest) (created wire.Webhook, err error) {
	wanted, err := r.check(ctx, key, body)
	if err != nil {
		return created, err
	}
	// Events that are still without a number are from before.
	before, err := r.feed.Number(ctx)
	if err != nil {
		return created, err
	}
	err = r.db.Write(ctx, func(q db.Querier) error {
		ends, err := outbox.Lock(q)
		if err != nil {
			return err
		}
		wanted.taken = max(before.Last, ends.Pruned)
		h, err := insertHook(q, wanted)
		if err == nil {
			created, err = h.withSecret(q, ends.Last)
		}
		return err
	})
	return created, err
}

func (r *Registry) check(ctx context.Context, key string, body wire.WebhookRequest) (h hook, err error) {
	if key != "" {
		if h.key, err = shop.IdempotencyKey(key); err != nil {
			return h, err
		}
	}
	target, err := parseURL(body.URL)
	if err != nil {
		return h, err
	}
	for i, t := range body.Types {
		if !slices.Contains(wire.EventTypes, t) {
			return h, wire.Invalidf(fmt.Sprintf("types[%d]", i), "must be one of %v", wire.EventTypes)
		}
	}
	h.url, h.types, h.status = target.String(), slices.Compact(slices.Sorted(slices.Values(body.Types))), wire.WebhookActive
	return h, r.addresses.checkHost(ctx, target.Hostname())
}

// insertHook returns the new webhook, or the one that its key has made. The feed's lock guards both checks.
func insertHook(q db.Querier, h hook) (*hook, error) {
	others, err := selectAll(q, hookColumns, "webhooks")
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		switch {
		case h.key == "" || other.key != h.key:
		case other.url == h.url && slices.Equal(other.types, h.types):
			return other, nil
		default:
			return nil, wire.Problemf(wire.IdempotencyKeyReused, "This Idempotency-Key has made another webhook. Use a new key.")
		}
	}
	if len(others) >= wire.MaxWebhooks {
		problem := wire.Problemf(wire.InvalidRequest, "The limit is %d webhooks. Delete one first.", wire.MaxWebhooks)
		problem.Limit = new(int64(wire.MaxWebhooks))
		return nil, problem
	}
	now, err := q.Now()
	if err != nil {
		return nil, err
	}
	h.id = shop.FirstID(shop.Time(now))
	h.rotate(shop.Time(now))
	types, _ := json.Marshal(h.types) // they are known ones
	_, err = q.Exec("insert into webhooks ("+hookColumns.Names()+") values (?, ?, ?, ?, '[]', 'active', 0, 0, 0, 0)",
		int64(h.id), h.key, h.url, string(types))
	if err != nil {
		return nil, err
	}
	return &h, h.save(q)
}
