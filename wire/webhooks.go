package wire

import "time"

// Limits of webhooks.
const (
	MaxWebhooks = 100
	MaxURLChars = 2_000
)

// WebhookRequest registers a receiver for the events that commit from now on.
type WebhookRequest struct {
	URL   string      `json:"url" doc:"An http or https URL."`
	Types []EventType `json:"types,omitzero" doc:"Default: every type."`
}

// WebhookStatus says whether a webhook is sent events.
type WebhookStatus string

// A webhook that is not active stays stopped until a replay.
const (
	WebhookActive      WebhookStatus = "active"
	WebhookGone        WebhookStatus = "gone"
	WebhookUnreachable WebhookStatus = "unreachable"
)

// Webhook is a receiver of events.
type Webhook struct {
	ID        string        `json:"id"`
	URL       string        `json:"url" doc:"With its password hidden."`
	Types     []EventType   `json:"types" doc:"Empty for every type."`
	Status    WebhookStatus `json:"status" enum:"active,gone,unreachable" doc:"gone: it answered 410. unreachable: it accepted nothing for three days."`
	Secret    string        `json:"secret,omitzero" doc:"The signing secret. Only creating and rotating show it."`
	CreatedAt time.Time     `json:"created_at"`
	Backlog   int64         `json:"backlog" doc:"Events, of any type, that it has not come to yet."`
	Retrying  int64         `json:"retrying" doc:"Deliveries that have failed and will be tried again, counted up to 10,000."`
	Failed    int64         `json:"failed" doc:"Deliveries that have been given up, counted up to 10,000."`
}

// DeliveryStatus says whether a delivery will be tried again.
type DeliveryStatus string

// A failed delivery is only sent again by a replay.
const (
	DeliveryRetrying DeliveryStatus = "retrying"
	DeliveryFailed   DeliveryStatus = "failed"
)

// Delivery is an event that a webhook has been sent, and has not accepted.
type Delivery struct {
	Seq           int64          `json:"seq"`
	EventID       string         `json:"event_id"`
	Type          EventType      `json:"type"`
	Status        DeliveryStatus `json:"status" enum:"retrying,failed"`
	Attempts      int64          `json:"attempts"`
	LastAttemptAt time.Time      `json:"last_attempt_at"`
	LastStatus    int64          `json:"last_status,omitzero" doc:"The receiver's HTTP status, if it answered."`
	LastError     string         `json:"last_error"`
	NextAttemptAt *time.Time     `json:"next_attempt_at"`
}

// ReplayRequest sends deliveries again now, and starts a webhook that had stopped.
type ReplayRequest struct {
	Seq *int64 `json:"seq,omitzero" doc:"Only this event. Default: every failed and retrying delivery."`
}

// ReplayResult says how many deliveries will be sent again.
type ReplayResult struct {
	Replayed int64 `json:"replayed"`
}
