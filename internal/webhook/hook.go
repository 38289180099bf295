// Package webhook delivers the feed to receivers, by the Standard Webhooks specification.
//
// A webhook is a position in the feed. An instance takes the next events by moving that position and
// writing a delivery row for each, which it deletes once the receiver has accepted the event. A row
// whose sender has died, or whose attempt has failed, comes due and is taken by any instance.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	idKind shop.Kind = "whk"
	// overlap is how long a replaced secret still signs, so that a receiver can switch without a gap.
	overlap = 24 * 60 * 60 * shop.Second
	// mostSecrets bounds the signatures on one delivery.
	mostSecrets = 8
)

// hook is a row of webhooks.
type hook struct {
	id shop.ID
	// key is the idempotency key that made it, if one did.
	key, url string
	types    []wire.EventType
	status   wire.WebhookStatus
	// secrets has the newest first.
	secrets                   []secret
	taken, failures           int64
	failingSince, pausedUntil shop.Time
}

type secret struct {
	Text  string    `json:"text"`
	Until shop.Time `json:"until,omitzero"`
	// Unknown keeps the fields that a later release has stored.
	Unknown jsontext.Value `json:",embed"`
}

var hookColumns = db.Columns[hook]{
	db.Int("id", func(h *hook) *shop.ID { return &h.id }),
	db.Text("made_by_key", func(h *hook) *string { return &h.key }),
	db.Text("url", func(h *hook) *string { return &h.url }),
	db.JSON("types", func(h *hook) *[]wire.EventType { return &h.types }),
	db.JSON("secrets", func(h *hook) *[]secret { return &h.secrets }),
	db.Text("status", func(h *hook) *wire.WebhookStatus { return &h.status }),
	db.Int("taken_seq", func(h *hook) *int64 { return &h.taken }),
	db.Int("failures", func(h *hook) *int64 { return &h.failures }),
	db.Int("failing_since", func(h *hook) *shop.Time { return &h.failingSince }),
	db.Int("paused_until", func(h *hook) *shop.Time { return &h.pausedUntil }),
}

var errNoHook = errors.New("no such webhook")

// loadHook returns the webhook, and the database's time.
func loadHook(q db.Querier, id shop.ID) (h *hook, now shop.Time, err error) {
	err = q.Each(func(row db.Row) (err error) {
		h, err = hookColumns.Decode(row)
		now = shop.Time(row.Int(len(hookColumns)))
		return err
	}, "select "+hookColumns.Names()+", $NOW from webhooks where id = ?", int64(id))
	if err == nil && h == nil {
		err = errNoHook
	}
	return h, now, err
}

// lockHook is loadHook for a change to the webhook or its deliveries, all of which this lock orders.
func lockHook(q db.Querier, id shop.ID) (*hook, shop.Time, error) {
	if _, err := q.Exec("update webhooks set failures = failures where id = ?", int64(id)); err != nil {
		return nil, 0, err
	}
	return loadHook(q, id)
}

// save writes what can change.
func (h *hook) save(q db.Querier) error {
	secrets, err := json.Marshal(h.secrets)
	if err == nil {
		_, err = q.Exec("update webhooks set secrets = ?, status = ?, taken_seq = ?, failures = ?, failing_since = ?, paused_until = ? where id = ?",
			string(secrets), string(h.status), h.taken, h.failures, int64(h.failingSince), int64(h.pausedUntil), int64(h.id))
	}
	return err
}

func (h *hook) wants(t wire.EventType) bool { return len(h.types) == 0 || slices.Contains(h.types, t) }

func (h *hook) liveSecrets(now shop.Time) []secret {
	return slices.DeleteFunc(slices.Clone(h.secrets), func(s secret) bool { return s.Until != 0 && s.Until <= now })
}

// rotate adds a secret.
func (h *hook) rotate(now shop.Time) {
	key := make([]byte, 32)
	rand.Read(key)
	old := h.liveSecrets(now)
	if len(old) > 0 {
		old[0].Until = now + overlap
	}
	h.secrets = append([]secret{{Text: "whsec_" + base64.StdEncoding.EncodeToString(key)}}, old[:min(len(old), mostSecrets-1)]...)
}

// resource returns the webhook as users see it, with its counts.
func (h *hook) resource(q db.Querier, lastSeq int64) (wire.Webhook, error) {
	target, err := url.Parse(h.url)
	if err != nil {
		return wire.Webhook{}, err
	}
	w := wire.Webhook{
		ID: idKind.Format(h.id), URL: target.Redacted(), Types: h.types, Status: h.status,
		CreatedAt: h.id.Time().UTC(), Backlog: max(lastSeq-h.taken, 0),
	}
	w.Retrying, w.Failed, err = countFailures(q, h.id, mostCounted)
	return w, err
}
func (h *hook) withSecret(q db.Querier, lastSeq int64) (wire.Webhook, error) {
	resource, err := h.resource(q, lastSeq)
	resource.Secret = h.secrets[0].Text
	return resource, err
}
