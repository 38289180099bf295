package webhook

import (
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// delivery is a row of deliveries.
type delivery struct {
	seq                                int64
	eventID                            string
	eventType                          wire.EventType
	attempts, lastStatus               int64
	dueAt, firstFailedAt, lastFailedAt shop.Time
	lastError                          string
}

var deliveryColumns = db.Columns[delivery]{
	db.Int("seq", func(d *delivery) *int64 { return &d.seq }),
	db.Text("event_id", func(d *delivery) *string { return &d.eventID }),
	db.Text("event_type", func(d *delivery) *wire.EventType { return &d.eventType }),
	db.Int("due_at", func(d *delivery) *shop.Time { return &d.dueAt }),
	db.Int("attempts", func(d *delivery) *int64 { return &d.attempts }),
	db.Int("first_failed_at", func(d *delivery) *shop.Time { return &d.firstFailedAt }),
	db.Int("last_failed_at", func(d *delivery) *shop.Time { return &d.lastFailedAt }),
	db.Int("last_status", func(d *delivery) *int64 { return &d.lastStatus }),
	db.Text("last_error", func(d *delivery) *string { return &d.lastError }),
}

func (d *delivery) resource() wire.Delivery {
	resource := wire.Delivery{
		Seq: d.seq, EventID: d.eventID, Type: d.eventType, Status: wire.DeliveryFailed, Attempts: d.attempts,
		LastAttemptAt: d.lastFailedAt.UTC(), LastStatus: d.lastStatus, LastError: d.lastError,
	}
	if d.dueAt != 0 {
		resource.Status, resource.NextAttemptAt = wire.DeliveryRetrying, new(d.dueAt.UTC())
	}
	return resource
}

// Follower keeps the events that active webhooks are owed. A delivery that was given up goes with its event.
var Follower = outbox.Follower{Name: "a webhook", Position: position, Forget: forget}

// position is one statement, so that it cannot miss an event on its way from the feed to deliveries.
func position(q db.Querier) (int64, error) {
	after := int64(outbox.NothingOwed)
	err := q.Each(func(row db.Row) error {
		after = min(after, row.Int(0))
		if oldest := row.Int(1); oldest != 0 {
			after = min(after, oldest-1)
		}
		return nil
	}, `select taken_seq, (select min(seq) from deliveries where webhook = webhooks.id and due_at > 0)
		from webhooks where status = 'active'`)
	return after, err
}

func forget(q db.Querier, upTo int64) error {
	_, err := q.Exec("delete from deliveries where webhook in (select id from webhooks) and seq <= ?", upTo)
	return err
}
