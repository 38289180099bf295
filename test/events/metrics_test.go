package events_test

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/wire"
)

func (s shop) exposition() string {
	s.Helper()
	status, text, err := s.try(http.MethodGet, "/metrics", "")
	must(s, err)
	equal(s, "status of /metrics", status, http.StatusOK)
	return string(text)
}

// scrape returns each series' value by its name and labels.
func (s shop) scrape() map[string]float64 {
	s.Helper()
	values := map[string]float64{}
	for line := range strings.Lines(s.exposition()) {
		if space := strings.LastIndex(line, " "); line[0] != '#' {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
			must(s, err)
			values[line[:space]] = value
		}
	}
	return values
}

func (s shop) metric(series string) float64 {
	s.Helper()
	value, exists := s.scrape()[series]
	if !exists {
		s.Fatalf("there is no series %s", series)
	}
	return value
}

func TestMetricsNeedAReadKey(t *testing.T) {
	s := open(t, sqlite(t))
	s.key = "none"
	s.refused(wire.Unauthorized, http.MethodGet, "/metrics", "")
	var err error
	_, s.key, err = auth.Create(t.Context(), s.DB, "prometheus", auth.Read)
	must(t, err)
	equal(t, "database_up", s.metric("stockade_database_up"), 1)
}

func TestMetricsCountOutcomesOfSingleAndBulkOrders(t *testing.T) {
	s := open(t, sqlite(t))
	s.limitedStock("tee", 4)
	for range 2 {
		call[wire.Order](s, http.StatusCreated, http.MethodPost, "/v1/orders", orderOf("tee"), "twice")
	}
	s.orders(3)
	s.refused(wire.OutOfStock, http.MethodPost, "/v1/orders", orderOf("tee"))
	call[wire.BulkResponse](s, http.StatusOK, http.MethodPost, "/v1/orders/bulk", `{"orders": [`+orderOf("tee", keyField("late"))+`]}`)

	for series, want := range map[string]float64{
		`stockade_orders_total{code="ok"}`:                                         4,
		`stockade_orders_total{code="replayed"}`:                                   1,
		`stockade_orders_total{code="out_of_stock"}`:                               2,
		`stockade_http_requests_total{code="ok",operation="placeOrder"}`:           2,
		`stockade_http_requests_total{code="out_of_stock",operation="placeOrder"}`: 1,
		`stockade_http_request_duration_seconds_count{operation="placeOrder"}`:     3,
		`stockade_batch_size_sum`:                                                  9,
		`stockade_deadlocks_total`:                                                 0,
	} {
		// A request is counted just after its answer has gone.
		eventually(t, fmt.Sprint(series, " is ", want), func() bool { return s.metric(series) == want })
	}
	snapshot := s.Metrics.Snapshot()
	if snapshot.Placed != 4 || !maps.Equal(snapshot.Refusals, map[wire.Code]int64{wire.OutOfStock: 2}) {
		t.Errorf("the snapshot is %+v", snapshot)
	}
}

func TestNoSeriesNamesWhatUsersSend(t *testing.T) {
	s := open(t, sqlite(t)).stock("zebra")
	call[wire.Order](s, http.StatusCreated, http.MethodPost, "/v1/orders", orderOf("zebra"))
	get[wire.Points](s, "/v1/members/zebra/points")
	s.refused(wire.NotFound, "ZEBRA", "/zebra", "")
	hook := s.webhook(listen(t, nil).URL + "/zebra")
	if text := strings.ToLower(s.exposition()); strings.Contains(text, "zebra") || strings.Contains(text, hook.ID) {
		t.Errorf("a label carries an identifier:\n%s", text)
	}
}

func TestAScrapeCountsABoundedNumberOfDeliveries(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s, url := open(t, location).stock("tee"), listen(t, nil).URL
		s.order()
		hook := s.webhook(url)
		// 16,384 retries that are due in an hour, and then as many that were given up.
		const insert = `insert into deliveries
			(webhook, seq, due_at, event_id, event_type, leased_by, attempts, first_failed_at, last_failed_at, last_status, last_error)
			select %s, 'evt', 'order.confirmed', 0, 1, 1, 1, 500, 'refused' from %s`
		s.exec(fmt.Sprintf(insert, "id, 1, $NOW + 3600000000", "webhooks"))
		rows := 1
		for ; rows < 1<<14; rows *= 2 {
			s.exec(fmt.Sprintf(insert, fmt.Sprint("webhook, seq + ", rows, ", due_at + 1"), "deliveries"))
		}
		s.exec(fmt.Sprintf(insert, fmt.Sprint("webhook, seq + ", rows, ", 0"), "deliveries"))

		check := func(want float64) {
			t.Helper()
			scraped := s.scrape()
			equal(t, "retrying", scraped[`stockade_webhook_deliveries{status="retrying"}`], want)
			equal(t, "failed", scraped[`stockade_webhook_deliveries{status="failed"}`], want)
			equal(t, "there is a lag", scraped[`stockade_delivery_lag_seconds{target="webhook"}`] > 0, true)
		}
		check(10_000)
		s.webhook(url)
		check(5_000)
		equal(t, "the webhook's own count", s.hook(hook).Failed, 10_000)
	})
}
