package events_test

import (
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/wire"
)

// switchable starts a receiver that answers with a status that the test can change, and asks for an
// hour's rest, so that only the test brings a retry on.
func switchable(tb testing.TB, first int) (*receiver, *atomic.Int64) {
	status := new(atomic.Int64)
	status.Store(int64(first))
	return listen(tb, func(w http.ResponseWriter, _ post) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(int(status.Load()))
	}), status
}

func TestARetryWaitsForRetryAfterAndKeepsItsID(t *testing.T) {
	s := open(t, sqlite(t)).stock("tee")
	var requests atomic.Int64
	r := listen(t, func(w http.ResponseWriter, _ post) {
		if requests.Add(1) == 1 {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	hook := s.webhook(r.URL)
	s.order()
	s.awaitSettled()
	posts := r.got()
	equal(t, "requests", len(posts), 2)
	equal(t, "body", string(posts[1].body), string(posts[0].body))
	equal(t, "webhook-id", posts[1].Header.Get("Webhook-Id"), posts[0].ID)
	must(t, posts[1].verify(t, hook.Secret))
	if gap := posts[1].at.Sub(posts[0].at); gap < 2*time.Second {
		t.Errorf("the retry came after %s", gap)
	}
}

func TestADeliveryIsGivenUpAfterThreeDaysAndCanBeReplayed(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s := open(t, location).stock("tee")
		r, status := switchable(t, http.StatusInternalServerError)
		hook := s.webhook(r.URL)
		s.orders(3)
		eventually(t, "all have failed once", func() bool { return s.hook(hook).Retrying == 3 })
		s.exec("update deliveries set due_at = 1, first_failed_at = first_failed_at - ? where seq < 3", (72 * time.Hour).Microseconds())
		eventually(t, "two are given up", func() bool { return s.hook(hook).Failed == 2 })

		page := s.deliveries(hook, "status=failed&limit=1")
		failed := page.Items[0]
		failed.LastAttemptAt = time.Time{}
		equal(t, "the delivery", failed, wire.Delivery{
			Seq: 1, EventID: s.page("").Items[0].ID, Type: wire.EventOrderConfirmed, Status: wire.DeliveryFailed,
			Attempts: 2, LastStatus: http.StatusInternalServerError, LastError: "answered 500 Internal Server Error",
		})
		equal(t, "the next page", s.deliveries(hook, "status=failed&cursor="+*page.NextCursor).Items[0].Seq, 2)
		equal(t, "the one still retrying", s.deliveries(hook, "status=retrying").Items[0].Seq, 3)
		equal(t, "failed in the metrics", s.metric(`stockade_webhook_deliveries{status="failed"}`), 2)

		status.Store(http.StatusNoContent)
		equal(t, "replayed", s.replay(hook, `{"seq": 2}`), 1)
		equal(t, "the replayed event", r.await(6)[5].Seq, 2)
		eventually(t, "it is recorded", func() bool { return len(s.deliveries(hook, "").Items) == 2 })
		equal(t, "replayed", s.replay(hook, ""), 2)
		s.awaitSettled()
		equal(t, "requests", len(r.got()), 8)
	})
}

func TestGoneStopsAWebhookUntilAReplay(t *testing.T) {
	s, witness := open(t, sqlite(t)).stock("tee"), listen(t, nil)
	r, status := switchable(t, http.StatusGone)
	hook := s.webhook(r.URL)
	s.webhook(witness.URL)
	s.order()
	eventually(t, "it is gone", func() bool { return s.hook(hook).Status == wire.WebhookGone })
	equal(t, "next attempt", s.awaitFailure(hook).NextAttemptAt, nil)
	s.exec("update deliveries set due_at = 1 where attempts > 0")
	s.orders(2)
	witness.await(3)
	equal(t, "requests", len(r.got()), 1)
	equal(t, "backlog", s.hook(hook).Backlog, 2)

	status.Store(http.StatusOK)
	s.replay(hook, "")
	s.awaitSettled()
	equal(t, "events after the replay", distinct(r.got()[1:]), 3)
}

func TestOneFailingEventOrHangingReceiverHoldsUpNoOther(t *testing.T) {
	s, healthy := open(t, sqlite(t)).stock("tee"), listen(t, nil)
	hanging := listen(t, hang)
	picky := listen(t, func(w http.ResponseWriter, p post) {
		switch p.Seq {
		case 1:
			w.WriteHeader(http.StatusInternalServerError)
		case 2:
			hang(w, p)
		}
	})
	s.webhook(hanging.URL)
	s.webhook(healthy.URL)
	hook := s.webhook(picky.URL)
	s.orders(2)
	s.awaitFailure(hook)
	s.orders(200)
	eventually(t, "the others have arrived", func() bool { return distinct(healthy.got()) == 202 && distinct(picky.got()) == 202 })
	for _, p := range hanging.got() {
		if p.Context().Err() != nil {
			t.Fatal("they arrived only after the hanging receiver had timed out")
		}
	}
	equal(t, "the failing event", s.awaitFailure(hook).Seq, 1)
}

func TestADeadReceiversBacklogStaysInTheFeed(t *testing.T) {
	const events = 600
	s := open(t, sqlite(t)).stock("tee")
	r, status := switchable(t, http.StatusServiceUnavailable)
	hook := s.webhook(r.URL)
	s.orders(events)
	eventually(t, "it is paused and at rest", func() bool {
		return s.count("select count(*) from webhooks where paused_until > $NOW and not exists (select 1 from deliveries where leased_by <> 0)") == 1
	})
	if backlog := s.hook(hook).Backlog; backlog < events/2 {
		t.Errorf("only %d of %d events were left in the feed", backlog, events)
	}
	if s.metric(`stockade_delivery_lag_seconds{target="webhook"}`) <= 0 {
		t.Error("the metrics show no lag")
	}

	tried := len(r.got())
	status.Store(http.StatusOK)
	s.exec("update deliveries set due_at = 1 where seq = 1") // one success is enough to end the pause
	eventually(t, "the backlog has arrived", func() bool { return distinct(r.got()) == events })
	s.replay(hook, "")
	s.awaitSettled()
	equal(t, "events accepted", distinct(r.got()[tried:]), events)
}

func TestInstancesShareAWebhookWithoutSendingTwice(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		const events = 300
		shops, flowing := []shop{open(t, location).stock("tee"), open(t, location)}, make(chan struct{})
		r := listen(t, func(_ http.ResponseWriter, p post) {
			select {
			case <-flowing:
			case <-p.Context().Done():
			}
		})
		shops[0].webhook(r.URL)
		shops[0].orders(events)
		eventually(t, "both hold deliveries", func() bool { return shops[0].count("select count(distinct leased_by) from deliveries") == 2 })
		close(flowing)
		shops[0].awaitSettled()
		equal(t, "events", distinct(r.got()), events)
		equal(t, "requests", len(r.got()), events)
	})
}

func TestALiveInstanceRenewsItsLeaseAndHandsItBackAtShutdown(t *testing.T) {
	location, r := sqlite(t), listen(t, hang)
	s := open(t, location).stock("tee")
	s.webhook(r.URL)
	s.order()
	r.await(1)
	due := s.count("select due_at from deliveries")
	eventually(t, "the lease is renewed", func() bool { return s.count("select due_at from deliveries where attempts = 0") > due })
	s.Close()
	must(t, dbtest.Open(t, location).Read(t.Context(), func(q db.Querier) error {
		free, err := q.Int("select count(*) from deliveries where leased_by = 0 and attempts = 0 and due_at <= $NOW")
		equal(t, "deliveries handed back", free, 1)
		return err
	}))
}

func serve(tb testing.TB, location string, flags ...string) (shop, *binary.Server) {
	tb.Helper()
	process := binary.Serve(tb, location, flags...)
	return shop{TB: tb, url: process.URL, key: apitest.AdminKey}, process
}

func TestAKillBetweenCommitAndDeliveryLosesNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		var killed atomic.Bool
		r := listen(t, func(w http.ResponseWriter, p post) {
			if !killed.Load() {
				hang(w, p)
			}
		})
		open(t, location).stock("tee").Close()
		doomed, process := serve(t, location, "--webhook-allow", "127.0.0.1/32")
		doomed.webhook(r.URL)
		// Some are being sent, some are held, some wait in the feed, and the last may have no number.
		doomed.orders(150)
		r.await(16)
		doomed.order()
		process.Stop(os.Kill)
		killed.Store(true)
		unanswered := len(r.got())

		heir := open(t, location)
		heir.exec("update deliveries set due_at = due_at - 5000000") // most of the lease passes
		heir.awaitSettled()
		equal(t, "events accepted", distinct(r.got()[unanswered:]), 151)
	})
}
