package webhook

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

const (
	// lookEvery is how soon a new webhook, or a delivery that has come due, is noticed.
	lookEvery = 250 * time.Millisecond
	// farBehind is more events than a receiver can take between two looks.
	farBehind = 8 * largestTake

	// loadedBytes bounds the events that are being read or sent, and keptBytes those that wait for a worker.
	loadedBytes, keptBytes = 48 << 20, 16 << 20
)

// dispatcher keeps a sender running for each webhook that has work.
type dispatcher struct {
	*Registry
	log     *slog.Logger
	client  *http.Client
	observe func(accepted bool)
	memory  *budget.Pool
	kept    atomic.Int64

	// running has the ids of the webhooks that have a sender.
	running sync.Map
	senders sync.WaitGroup
}

// Deliver sends events to the webhooks until ctx ends, and then hands back what it has not sent. It
// tells observe of each attempt. It writes nothing while there is nothing to send.
func (r *Registry) Deliver(ctx context.Context, log *slog.Logger, observe func(accepted bool)) {
	d := &dispatcher{Registry: r, log: log, client: r.addresses.client(), observe: observe, memory: budget.NewPool(loadedBytes)}
	defer d.client.CloseIdleConnections()
	defer d.senders.Wait()
	trouble := background.Trouble{Log: log, Doing: "look for webhook deliveries"}
	for ctx.Err() == nil {
		lastSeq := r.feed.Known().Last
		listening, err := d.startSenders(ctx, lastSeq)
		trouble.Note(ctx, err)
		// Waiting on the feed makes it hurry, which is wasted on receivers that are paused or far behind.
		if listening {
			r.feed.Await(ctx, lastSeq, lookEvery)
		} else {
			background.Pause(ctx, lookEvery)
		}
	}
}

// startSenders reports whether any webhook would soon take a new event.
func (d *dispatcher) startSenders(ctx context.Context, lastSeq int64) (listening bool, err error) {
	err = d.db.Poll(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			id, taken, now, pausedUntil, nextDue := shop.ID(row.Int(0)), row.Int(1), row.Int(2), row.Int(3), row.Int(4)
			open := pausedUntil <= now
			listening = listening || (open && lastSeq-taken < farBehind)
			if (open && taken < lastSeq) || (nextDue != 0 && nextDue <= now) {
				d.start(ctx, id)
			}
			return nil
		}, `select id, taken_seq, $NOW, paused_until, (select min(due_at) from deliveries where webhook = webhooks.id and due_at > 0)
			from webhooks where status = 'active'`)
	})
	return listening, err
}

func (d *dispatcher) start(ctx context.Context, id shop.ID) {
	if _, already := d.running.LoadOrStore(id, true); !already {
		d.senders.Go(func() {
			defer d.running.Delete(id)
			newSender(d, id).run(ctx)
		})
	}
}
