package webhook

import (
	"net/http"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const start = 1_000_000 * shop.Second

var refusal = answer{status: http.StatusInternalServerError, failure: "answered 500"}

func TestRetriesBackOffWithJitterForAboutThreeDays(t *testing.T) {
	ends := map[shop.Time]bool{}
	for range 100 {
		var d delivery
		for now, usual := start, micros(firstRetry); ; now, usual = d.dueAt, min(2*usual, micros(longestRetry)) {
			if d.fail(refusal, now); d.dueAt == 0 {
				break
			}
			if wait := d.dueAt - now; wait < usual*4/5 || wait > usual*6/5 {
				t.Fatalf("retry %d comes after %d µs, want about %d", d.attempts, wait, usual)
			}
		}
		if lasted := d.lastFailedAt - start; lasted < micros(72*time.Hour) || lasted > micros(80*time.Hour) {
			t.Fatalf("gave up after %d µs", lasted)
		}
		ends[d.lastFailedAt] = true
	}
	if len(ends) < 90 {
		t.Errorf("100 deliveries had %d schedules", len(ends))
	}
}

func TestParseRetryAfter(t *testing.T) {
	now := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Tue, 01 Jan 2030 01:00:00 GMT": time.Hour,
		"18446744073709551615": longestRetryAfter, "Fri, 01 Jan 2100 00:00:00 GMT": longestRetryAfter,
		"": 0, "-5": 0, "soon": 0, "Mon, 31 Dec 2029 00:00:00 GMT": 0,
	} {
		if got := parseRetryAfter(header, now); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestAReceiversStanding(t *testing.T) {
	down := func(h *hook) {
		for range downAfter {
			h.note(refusal, true, start)
		}
	}
	answers := func(status int, first bool) func(*hook) {
		return func(h *hook) { h.note(answer{status: status, failure: "refused"}, first, start) }
	}
	slowDown := answer{status: http.StatusTooManyRequests, failure: "answered 429", retryAfter: time.Minute}
	for name, c := range map[string]struct {
		history func(*hook)
		paused  bool
		status  wire.WebhookStatus
	}{
		"one event always fails": {history: func(h *hook) {
			for attempt := range 100 {
				h.note(refusal, attempt == 0, start+shop.Time(attempt)*micros(time.Hour))
			}
		}},
		"every new event fails":       {history: down, paused: true},
		"it comes back":               {history: func(h *hook) { down(h); h.note(answer{}, false, start) }},
		"it asks for a rest":          {history: func(h *hook) { h.note(slowDown, true, start); h.note(answer{}, true, start) }, paused: true},
		"it answers 429 alone":        {history: answers(http.StatusTooManyRequests, true), paused: true},
		"it answers 502":              {history: answers(http.StatusBadGateway, true), paused: true},
		"it answers 504":              {history: answers(http.StatusGatewayTimeout, true), paused: true},
		"it answers a retry with 502": {history: answers(http.StatusBadGateway, false)},
		"it stays down for three days": {
			history: func(h *hook) { down(h); h.note(refusal, false, start+micros(giveUpAfter)) }, paused: true, status: wire.WebhookUnreachable,
		},
		"it answers 410": {history: answers(http.StatusGone, true), status: wire.WebhookGone},
	} {
		var h hook
		if c.history(&h); (h.pausedUntil > start) != c.paused || h.status != c.status {
			t.Errorf("%s: got %+v", name, h)
		}
	}
}

func TestAReplacedSecretSignsForADay(t *testing.T) {
	var h hook
	h.rotate(start)
	h.rotate(start + 10*overlap)
	if n := len(h.liveSecrets(start + 11*overlap - 1)); n != 2 {
		t.Errorf("%d secrets sign within the day, want 2", n)
	}
	if live := h.liveSecrets(start + 11*overlap); len(live) != 1 || live[0].Text != h.secrets[0].Text {
		t.Errorf("after the day, %v sign", live)
	}
	for range 2 * mostSecrets {
		h.rotate(start + 10*overlap)
	}
	if len(h.secrets) != mostSecrets {
		t.Errorf("%d secrets are kept, want %d", len(h.secrets), mostSecrets)
	}
}
