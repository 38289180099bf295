// Package metrics counts what one instance does, for Prometheus and for the console. Every label takes
// its values from a fixed list, so no series grows with the shop.
package metrics

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/wire"
)

const (
	prefix = "stockade_"
	// success is the code of what was not refused.
	success = "ok"
)

var seconds = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}

// Metrics is one instance's metrics.
type Metrics struct {
	registry *prometheus.Registry
	add      promauto.Factory
	log      *slog.Logger
	// Deliveries reads from the database how the whole shop's deliveries stand.
	Deliveries func(context.Context) (Deliveries, error)

	orders, claims *outcomes
	requests       *prometheus.CounterVec
	latency        *prometheus.HistogramVec
	// series remembers each requestKind's requestSeries, which spares a request the checks on its labels.
	series sync.Map

	batchSize, lockWait, transaction prometheus.Histogram
	expiryLag                        prometheus.Gauge
	accepted, failed                 prometheus.Counter
}

// New returns metrics that start at zero.
func New(version string, log *slog.Logger, deliveries func(context.Context) (Deliveries, error)) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), log: log, Deliveries: deliveries}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), deliveryCollector(deliveries))
	m.add = promauto.With(prometheus.WrapRegistererWithPrefix(prefix, m.registry))
	m.add.NewGauge(prometheus.GaugeOpts{Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version}}).Set(1)

	m.orders = m.newOutcomes("orders_total", "Answers to orders, over every interface, by code: ok, replayed or a problem's.")
	m.claims = m.newOutcomes("claims_total", "Answers to coupon claims, over every interface, by code: ok, replayed or a problem's.")
	m.requests = m.add.NewCounterVec(prometheus.CounterOpts{
		Name: "http_requests_total", Help: "API requests, by operation and code: ok or a problem's.",
	}, []string{"operation", "code"})
	m.latency = m.add.NewHistogramVec(prometheus.HistogramOpts{
		Name: "http_request_duration_seconds", Help: "Time to answer an API request.", Buckets: seconds,
	}, []string{"operation"})

	m.batchSize = m.histogram("batch_size", "Commands in a transaction.", prometheus.ExponentialBuckets(1, 2, 11))
	m.lockWait = m.histogram("lock_wait_seconds", "Time for a transaction to get its connection, locks and rows.", seconds)
	m.transaction = m.histogram("transaction_duration_seconds", "Time from a transaction's start to its end.", seconds)
	m.expiryLag = m.add.NewGauge(prometheus.GaugeOpts{Name: "expiry_lag_seconds", Help: "How late the most overdue hold was at the last sweep."})

	attempts := m.add.NewCounterVec(prometheus.CounterOpts{
		Name: "webhook_attempts_total", Help: "Requests to webhook receivers, by result: ok or failed.",
	}, []string{"result"})
	m.accepted, m.failed = attempts.WithLabelValues(success), attempts.WithLabelValues("failed")
	return m
}

func (m *Metrics) histogram(name, help string, buckets []float64) prometheus.Histogram {
	return m.add.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
}

func (m *Metrics) counter(name, help string, read func() int64) {
	m.add.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
}

func (m *Metrics) gauge(name, help string, read func() float64) {
	m.add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}

// WatchEngine adds the counters that the engine keeps itself.
func (m *Metrics) WatchEngine(stats func() engine.Stats) {
	m.gauge("queue_depth", "Weight of the requests that wait for a transaction; a small order is 1.", func() float64 { return float64(stats().QueueDepth) })
	m.counter("retries_total", "Transactions that were run again.", func() int64 { return stats().Retries })
	m.counter("deadlocks_total", "Transactions that a deadlock ended.", func() int64 { return stats().Deadlocks })
	m.counter("lock_timeouts_total", "Transactions whose wait for a lock ran out.", func() int64 { return stats().LockTimeouts })
}

// WatchMemory adds the bytes that large requests have drawn.
func (m *Metrics) WatchMemory(drawn func() int64) {
	m.gauge("request_memory_bytes", "Memory set aside for the large requests and answers that are under way.", func() float64 { return float64(drawn()) })
}

// WatchBroker adds the counters of the link to NATS.
func (m *Metrics) WatchBroker(stats func() broker.Stats) {
	m.counter("nats_events_published_total", "Events that the broker has acknowledged.", func() int64 { return stats().Published })
	m.counter("nats_requests_total", "Queued requests that were answered.", func() int64 { return stats().Answered })
	m.counter("nats_requests_rejected_total", "Queued requests that were set aside.", func() int64 { return stats().Rejected })
	m.gauge("nats_connected", "1 while the broker is connected.", func() float64 {
		if stats().Connected {
			return 1
		}
		return 0
	})
}

// Handler serves the metrics. When the database is away it serves those that do not need it.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorHandling: promhttp.ContinueOnError, ErrorLog: slog.NewLogLogger(m.log.Handler(), slog.LevelWarn),
	})
}

type requestKind struct {
	operation string
	code      wire.Code
}

type requestSeries struct {
	count   prometheus.Counter
	latency prometheus.Observer
}

// Request records an answered API request.
func (m *Metrics) Request(operation string, code wire.Code, took time.Duration) {
	kind := requestKind{operation, code}
	known, _ := m.series.Load(kind)
	series, ok := known.(*requestSeries)
	if !ok {
		if code == "" {
			code = success
		}
		series = &requestSeries{m.requests.WithLabelValues(operation, string(code)), m.latency.WithLabelValues(operation)}
		m.series.Store(kind, series)
	}
	series.count.Inc()
	series.latency.Observe(took.Seconds())
}

// Transaction records one run of the cycle.
func (m *Metrics) Transaction(t engine.Transaction) {
	m.batchSize.Observe(float64(t.Commands))
	m.lockWait.Observe(t.Loading.Seconds())
	m.transaction.Observe(t.Took.Seconds())
}

// ExpiryLag records a sweep.
func (m *Metrics) ExpiryLag(lag time.Duration) { m.expiryLag.Set(lag.Seconds()) }

// WebhookAttempt records a request to a receiver.
func (m *Metrics) WebhookAttempt(accepted bool) {
	if accepted {
		m.accepted.Inc()
	} else {
		m.failed.Inc()
	}
}
