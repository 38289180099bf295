package webhook

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	firstRetry   = time.Second
	longestRetry = 6 * time.Hour
	giveUpAfter  = 72 * time.Hour
	// longestRetryAfter keeps a mistaken header from using up all the retries' time.
	longestRetryAfter = 24 * time.Hour

	// After downAfter new events in a row have failed, the receiver is taken to be down. It then gets
	// only that many more after each pause, and its backlog stays in the feed, where it costs nothing.
	downAfter    = 32
	longestPause = 30 * time.Second
	// overloadPause throttles a receiver that is overloaded and does not say for how long.
	overloadPause = time.Second
)

// answer is how an attempt ended.
type answer struct {
	// status is 0 if the receiver did not answer.
	status     int
	failure    string
	retryAfter time.Duration
}

func (a answer) accepted() bool { return a.failure == "" }
func (a answer) gone() bool     { return a.status == http.StatusGone }

// overloaded has the statuses after which the specification asks a sender to slow down.
func (a answer) overloaded() bool {
	return a.status == http.StatusTooManyRequests || a.status == http.StatusBadGateway || a.status == http.StatusGatewayTimeout
}

// micros is a duration in the unit of the database's clock.
func micros(d time.Duration) shop.Time { return shop.Time(d.Microseconds()) }

// backoff doubles from firstRetry up to longest, give or take a fifth.
func backoff(failures int64, longest time.Duration) time.Duration {
	const enoughDoublings = 20
	wait := min(firstRetry<<min(failures-1, enoughDoublings), longest)
	return wait*4/5 + rand.N(wait*2/5)
}

// parseRetryAfter reads seconds or a date, and returns 0 for anything else.
func parseRetryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(longestRetryAfter/time.Second))) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), longestRetryAfter)
	}
	return 0
}

// fail records a failed attempt, and schedules the next or gives up.
func (d *delivery) fail(a answer, now shop.Time) {
	if d.firstFailedAt == 0 {
		d.firstFailedAt = now
	}
	d.attempts++
	d.lastFailedAt, d.lastStatus, d.lastError = now, int64(a.status), a.failure
	d.dueAt = now + micros(max(backoff(d.attempts, longestRetry), a.retryAfter))
	if a.gone() || now-d.firstFailedAt >= micros(giveUpAfter) {
		d.dueAt = 0
	}
}

func (h *hook) down() bool { return h.failures >= downAfter }

func (h *hook) forgetFailures() { h.failures, h.failingSince, h.pausedUntil = 0, 0, 0 }

// note updates the receiver's standing. Only first attempts count against it, so that an event that
// it always refuses holds up no other.
func (h *hook) note(a answer, first bool, now shop.Time) {
	switch {
	case a.accepted():
		// A pause stands if the receiver asked for it. Then it is not down.
		if h.down() {
			h.pausedUntil = 0
		}
		h.failures, h.failingSince = 0, 0
		return
	case a.gone():
		h.status = wire.WebhookGone
	case h.down() && now-h.failingSince >= micros(giveUpAfter):
		h.status = wire.WebhookUnreachable
	case first:
		if h.failures++; h.failures == 1 {
			h.failingSince = now
		}
		if a.overloaded() {
			h.pause(overloadPause, now)
		}
		if h.down() {
			h.pause(max(backoff(h.failures/downAfter, longestPause), a.retryAfter), now)
		}
	}
	if a.status == http.StatusTooManyRequests {
		h.pause(a.retryAfter, now)
	}
}

func (h *hook) pause(d time.Duration, now shop.Time) {
	h.pausedUntil = max(h.pausedUntil, now+micros(d))
}
