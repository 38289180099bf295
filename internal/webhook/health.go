package webhook

import (
	"context"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// mostCounted bounds the deliveries that are read for one figure. A receiver can fail millions, and the
// console asks every second.
const mostCounted = 10_000

// Health is how all webhooks stand, whichever instance serves them.
type Health struct {
	// Lag is the age of the oldest event that an active webhook is owed.
	Lag                       time.Duration
	Retrying, Failed, Stopped int64
}

// Health looks at an equal share of mostCounted deliveries for each webhook. Past that its figures are too low.
func (r *Registry) Health(ctx context.Context) (health Health, err error) {
	err = r.db.Read(ctx, func(q db.Querier) error {
		hooks, err := selectAll(q, hookColumns, "webhooks")
		if err != nil {
			return err
		}
		owedAfter := int64(outbox.NothingOwed)
		for _, h := range hooks {
			share := mostCounted / len(hooks)
			retrying, failed, err := countFailures(q, h.id, share)
			if err != nil {
				return err
			}
			health.Retrying += retrying
			health.Failed += failed
			if h.status != wire.WebhookActive {
				health.Stopped++
				continue
			}
			oldest, err := q.Int("select min(seq) from "+firstDue("due_at > 0"), int64(h.id), share)
			if err != nil {
				return err
			}
			if owedAfter = min(owedAfter, h.taken); oldest != 0 {
				owedAfter = min(owedAfter, oldest-1)
			}
		}
		health.Lag, err = outbox.Lag(q, owedAfter)
		return err
	})
	return health, err
}

func countFailures(q db.Querier, id shop.ID, most int) (retrying, failed int64, err error) {
	if retrying, err = q.Int("select count(*) from "+firstDue("due_at > 0 and attempts > 0"), int64(id), most); err == nil {
		// A planner would drop the order after due_at = 0, and might then scan the table.
		failed, err = q.Int("select count(*) from "+firstDue("due_at <= 0"), int64(id), most)
	}
	return retrying, failed, err
}

// firstDue is a subquery that walks the index deliveries_due. Its arguments are the webhook and a limit.
func firstDue(condition string) string {
	return "(select seq from deliveries where webhook = ? and " + condition + " order by due_at limit ?) first_due"
}
