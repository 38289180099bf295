package events_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/webhook"
	"github.com/stockade/stockade/wire"
)

// pruneUpTo lets the events up to seq grow old, prunes, and returns how far that went.
func (s shop) pruneUpTo(seq int64) int64 {
	s.Helper()
	s.page("")
	s.exec("update feed set created_at = 1 where last_seq <= ?", seq)
	must(s, s.Feed.Prune(s.Context(), time.Hour, webhook.Follower, broker.Follower(false)))
	return s.count("select pruned_seq from feed_ends")
}

func TestACursorBehindTheRetentionExpires(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s, other := open(t, location).stock("tee"), open(t, location)
		for range 5 {
			s.order()
		}
		other.page("")
		equal(t, "pruned", s.pruneUpTo(3), 3)
		equal(t, "outbox rows left", s.count("select count(*) from outbox"), 2)
		for _, reader := range []shop{other, s} {
			equal(t, "where a new reader starts", reader.page("after=0&limit=1").Items[0].Seq, 4)
			equal(t, "minimum", *reader.refused(wire.CursorExpired, http.MethodGet, "/v1/events?after=2", "").Minimum, 3)
			equal(t, "events for a cursor at the edge", len(reader.events(3, 10)), 2)
		}

		equal(t, "pruned", s.pruneUpTo(5), 5)
		equal(t, "events left", len(s.page("").Items), 0)
		s.refused(wire.CursorExpired, http.MethodGet, "/v1/events?after=4&wait=60", "")
		s.order()
		equal(t, "events once the numbers go on", len(s.events(5, 10)), 1)
	})
}

func TestAnInstancePrunesByItself(t *testing.T) {
	s := start(t, server.Config{DB: sqlite(t), Retention: time.Second}).stock("tee")
	order := s.order()
	eventually(t, "the event is gone", func() bool { return s.count("select count(*) from outbox") == 0 })
	get[wire.Order](s, "/v1/orders/"+order.ID)
}

func TestRetentionKeepsWhatAWebhookIsOwed(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s := open(t, location).stock("tee")
		hook := s.webhook(listen(t, func(w http.ResponseWriter, p post) {
			if p.Seq == 2 {
				w.Header().Set("Retry-After", "3600")
				w.WriteHeader(http.StatusInternalServerError)
			}
		}).URL)
		for range 3 {
			s.order()
		}
		eventually(t, "only the second is owed", func() bool {
			return s.count("select taken_seq from webhooks") == 3 && s.count("select count(*) from deliveries") == 1 && s.hook(hook).Retrying == 1
		})
		equal(t, "pruned with a retry owed", s.pruneUpTo(3), 1)

		s.exec("update webhooks set paused_until = $NOW + 3600000000")
		s.exec("update deliveries set due_at = 0")
		s.order()
		equal(t, "pruned with a backlog owed", s.pruneUpTo(4), 3)
		equal(t, "failed deliveries of pruned events", s.hook(hook).Failed, 0)

		call[wire.Webhook](s, http.StatusOK, http.MethodDelete, "/v1/webhooks/"+hook.ID, "")
		equal(t, "pruned with nothing owed", s.pruneUpTo(4), 4)
	})
}

// startLogging starts an instance without NATS, whose log the test can read.
func startLogging(t *testing.T, location string) (s shop, logged func() string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { file.Close() })
	s = start(t, server.Config{DB: location, Log: slog.New(slog.NewTextHandler(file, nil))})
	return s, func() string { return read(t, file.Name()) }
}

func TestRetentionKeepsWhatNATSIsOwedUntilItIsForgotten(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	with := start(t, server.Config{DB: location, NATS: nats.options()})
	eventually(t, "the broker is reached", func() bool { return with.count("select count(*) from nats_relay where leased_by <> 0") == 1 })
	with.Close()

	without, logged := startLogging(t, location)
	contains(t, logged(), "events are kept for NATS however old")
	without.stock("tee").order()
	equal(t, "pruned", without.pruneUpTo(1), 0)
	if lag := without.metric(`stockade_delivery_lag_seconds{target="nats"}`); lag < 3600 {
		t.Errorf("the lag is %v s, and the event is older", lag)
	}
	_, logged = startLogging(t, location)
	eventually(t, "a start names what is overdue", func() bool { return strings.Contains(logged(), "until they are delivered to NATS") })
	equal(t, "pruned", start(t, server.Config{DB: location, ForgetNATS: true}).pruneUpTo(1), 1)
}

func TestABrokerThatWasNeverReachedDoesNotStopPruning(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	nats.kill()
	start(t, server.Config{DB: location, NATS: nats.options()}).Close()

	without, logged := startLogging(t, location)
	contains(t, logged(), "no events are kept for NATS")
	without.stock("tee").order()
	without.order()
	equal(t, "pruned", without.pruneUpTo(1), 1)
	equal(t, "lag", without.metric(`stockade_delivery_lag_seconds{target="nats"}`), 0)

	nats.start()
	start(t, server.Config{DB: location, NATS: nats.options()})
	equal(t, "the first event published", parse[wire.Event](t, nats.await("STOCKADE_EVENTS", 1)[0].Data).Seq, 2)
}
