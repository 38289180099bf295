package console

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/webhook"
	"github.com/stockade/stockade/wire"
)

const (
	overviewRows = 5
	mostHolds    = 10_000
	// A rate is a mean over a few seconds, so that it can be read while it changes.
	rateSeconds = 3
)

type overview struct {
	Chart                   chart
	PlacedRate, RefusedRate string
	Refusals                []refusalCount
	Holds                   int64
	MoreHolds               bool
	Webhooks                webhook.Health
	// Lag is the worse of the webhooks' and the broker's.
	Lag     time.Duration
	Hottest []wire.SKU
	Latest  []wire.Order
}

type refusalCount struct {
	Code  wire.Code
	Count int64
}

func (c *Console) overviewPage(v *visit) error {
	now, err := c.Service.Now(v.ctx)
	if err != nil {
		return err
	}
	refused, byCode := c.refused.recent()
	placed, err := c.placed.recent(v.ctx, c.Service.Reader, now)
	if err != nil {
		return err
	}
	data := overview{Chart: chartOf(placed, refused), PlacedRate: rate(placed), RefusedRate: rate(refused), Refusals: commonest(byCode)}
	if data.Holds, err = c.Service.OpenHolds(v.ctx, mostHolds); err != nil {
		return err
	}
	data.MoreHolds = data.Holds == mostHolds
	deliveries, err := c.Metrics.Deliveries(v.ctx)
	if err != nil {
		return err
	}
	data.Webhooks, data.Lag = deliveries.Webhooks, max(deliveries.Webhooks.Lag, deliveries.NATSLag)
	if data.Hottest, err = c.Service.HottestSKUs(v.ctx, overviewRows); err != nil {
		return err
	}
	latest, err := c.Service.Orders(v.ctx, query.OrderFilter{}, query.Paging{Limit: overviewRows})
	if err != nil {
		return err
	}
	data.Latest = latest.Items
	return show(v, "overview", "Overview", data)
}

func rate(series []int64) string {
	var total int64
	for age := range rateSeconds {
		total += valueAt(series, age)
	}
	if 0 < total && total < rateSeconds {
		return fmt.Sprintf("%.1f", float64(total)/rateSeconds)
	}
	return count((total + rateSeconds/2) / rateSeconds)
}

func commonest(byCode map[wire.Code]int64) (counts []refusalCount) {
	for code, n := range byCode {
		counts = append(counts, refusalCount{code, n})
	}
	slices.SortFunc(counts, func(a, b refusalCount) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Code, b.Code)) })
	return counts[:min(len(counts), overviewRows)]
}

// span returns a duration in the one unit that suits it.
func span(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 2*time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.0f h", d.Hours())
}
