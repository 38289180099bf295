package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/stockade/stockade/internal/webhook"
)

// scrapeWithin is well under Prometheus' default timeout, so that a slow database loses only these metrics.
const scrapeWithin = 3 * time.Second

// Deliveries is how the whole shop's deliveries stand.
type Deliveries struct {
	Webhooks webhook.Health
	// NATSLag is the age of the oldest event that the broker is owed.
	NATSLag time.Duration
}

var (
	databaseUp  = prometheus.NewDesc(prefix+"database_up", "1 if this scrape could read the database.", nil, nil)
	deliveryLag = prometheus.NewDesc(prefix+"delivery_lag_seconds", "Age of the oldest event that is still owed, by target: webhook or nats.", []string{"target"}, nil)
	undelivered = prometheus.NewDesc(prefix+"webhook_deliveries", "Deliveries that have failed, by status: retrying, or failed once given up.", []string{"status"}, nil)
	stopped     = prometheus.NewDesc(prefix+"webhooks_stopped", "Webhooks that are gone or unreachable.", nil, nil)
)

// deliveryCollector reads the database at each scrape, so that nothing is spent when nobody looks.
type deliveryCollector func(context.Context) (Deliveries, error)

func (deliveryCollector) Describe(to chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{databaseUp, deliveryLag, undelivered, stopped} {
		to <- desc
	}
}

func (read deliveryCollector) Collect(to chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), scrapeWithin)
	defer cancel()
	d, err := read(ctx)
	if err != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	gauge(deliveryLag, d.Webhooks.Lag.Seconds(), "webhook")
	gauge(deliveryLag, d.NATSLag.Seconds(), "nats")
	gauge(undelivered, float64(d.Webhooks.Retrying), "retrying")
	gauge(undelivered, float64(d.Webhooks.Failed), "failed")
	gauge(stopped, float64(d.Webhooks.Stopped))
}
