package events_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
)

func TestAnAnsweredOrderIsInTheNextReadOfAnyInstance(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		writer, reader := open(t, location).stock("tee"), open(t, location)
		equal(t, "events of a new shop", len(reader.page("").Items), 0)
		for after := range 10 {
			order := writer.order()
			page := reader.page(fmt.Sprint("after=", after))
			equal(t, "new events", len(page.Items), 1)
			equal(t, "last_seq", page.LastSeq, int64(after+1))
			equal(t, "type", page.Items[0].Type, wire.EventOrderConfirmed)
			equal(t, "timestamp", page.Items[0].Timestamp, order.CreatedAt)
			equal(t, "order", orderIn(t, page.Items[0]).ID, order.ID)
		}
		writer.refused(wire.UnknownSKU, http.MethodPost, "/v1/orders", orderOf("nothing"))
		equal(t, "events after a refusal", len(reader.page("after=10").Items), 0)
	})
}

func TestPagesOfAnySizeGiveTheSameFeed(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s := open(t, location).stock("tee")
		s.orders(20)
		s.order("\"metadata\": {\n\"id\":\"not this\",\r\n \"type\":\"a\\nb\u2028\"\n}")
		s.order(`"metadata": {"large": "` + strings.Repeat("x", 300<<10) + `"}`)
		s.orders(5)
		whole := s.events(0, 1000)
		equal(t, "events", len(whole), 27)
		equal(t, "metadata", parse[map[string]string](t, orderIn(t, whole[20]).Metadata)["type"], "a\nb\u2028")
		for _, limit := range []int{1, 7, 20} {
			for i, event := range s.events(0, limit) {
				equal(t, "id", event.ID, whole[i].ID)
			}
		}
	})
}

func TestFeedParameters(t *testing.T) {
	s := open(t, sqlite(t)).stock("tee")
	s.orders(101)
	equal(t, "events by default", len(s.page("").Items), wire.DefaultPageSize)
	equal(t, "last_seq", s.page("after=101").LastSeq, 101)
	for _, query := range []string{"after=-1", "after=x", "limit=0", "limit=1001", "wait=61", "wait=-1", "cursor=1"} {
		s.refused(wire.InvalidRequest, http.MethodGet, "/v1/events?"+query, "")
	}
}

func TestACursorBeyondTheEndExpires(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		writer, reader := open(t, location).stock("tee"), open(t, location)
		writer.order()
		equal(t, "last_seq", writer.page("").LastSeq, 1)
		equal(t, "events after one that another instance numbered", len(reader.page("after=1").Items), 0)
		writer.order()
		equal(t, "events after a pending one", len(reader.page("after=2").Items), 0)

		problem := reader.refused(wire.CursorExpired, http.MethodGet, "/v1/events?after=3&wait=60", "")
		equal(t, "minimum and limit", [2]int64{*problem.Minimum, *problem.Limit}, [2]int64{0, 2})
		for _, err := range client.New(reader.url, reader.key).Follow(t.Context(), 3) {
			equal(t, "what the client is told", client.Code(err), wire.CursorExpired)
		}
	})
}

func TestStoredEventsAreReadInAnyOrderOfTheirFields(t *testing.T) {
	s := open(t, sqlite(t))
	receiver := listen(t, nil)
	s.webhook(receiver.URL, wire.EventStockAdjusted)
	const line = `{"data":{"id":"inner","type":"order.held"}, "timestamp":"2030-01-01T00:00:00Z", "type": "stock.adjusted", "id": "evt_outer"}` + "\n"
	s.exec("insert into outbox (id, created_at, size, events) values (1, $NOW, 1, ?)", line)
	s.exec("insert into pending_events (outbox_id, created_at, size, bytes) values (1, $NOW, 1, ?)", len(line))
	equal(t, "webhook-id", receiver.await(1)[0].Header.Get("webhook-id"), "evt_outer")
}

// The open transaction stands for an instance that has drawn its id and has not committed yet.
func TestFeedDoesNotSkipALateCommit(t *testing.T) {
	eachServer(t, func(t *testing.T, location string) {
		// Enough rows that a planner would rather scan the table, and meet the open one.
		const prompt = 40
		s := open(t, location)
		must(t, dbtest.Open(t, location).Write(t.Context(), func(slow db.Querier) error {
			must(t, insertEvents(slow, "evt_late", 1, 1))
			must(t, s.DB.Write(t.Context(), func(q db.Querier) error { return insertEvents(q, "evt_prompt", 2, prompt) }))
			equal(t, "events while the lower id is open", len(s.page("").Items), prompt)
			return nil
		}))
		late := s.events(prompt, 10)
		equal(t, "events after the late commit", len(late), 1)
		equal(t, "id", late[0].ID, "evt_late")
	})
}

// eachServer leaves out SQLite, whose one writer commits ids in order.
func eachServer(t *testing.T, test func(*testing.T, string)) {
	t.Parallel()
	for _, engine := range dbtest.Engines {
		if engine != db.SQLite {
			t.Run(string(engine), func(t *testing.T) { test(t, dbtest.New(t, engine)) })
		}
	}
}

// insertEvents writes n outbox rows of one event, as the cycle does.
func insertEvents(q db.Querier, id string, firstID, n int) error {
	line := `{"id":"` + id + `","type":"stock.adjusted","timestamp":"2030-01-01T00:00:00Z","data":{}}` + "\n"
	var rows, pending []string
	for i := range n {
		rows = append(rows, fmt.Sprintf("(%d, $NOW, 1, '%s')", firstID+i, line))
		pending = append(pending, fmt.Sprintf("(%d, $NOW, 1, %d)", firstID+i, len(line)))
	}
	_, err := q.Exec("insert into outbox (id, created_at, size, events) values " + strings.Join(rows, ", "))
	if err == nil {
		_, err = q.Exec("insert into pending_events (outbox_id, created_at, size, bytes) values " + strings.Join(pending, ", "))
	}
	return err
}

func TestReadersOfTwoBusyInstancesSeeEveryEventOnceAndInOrder(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		const buyers, each = 6, 6
		shops := []shop{open(t, location), open(t, location)}
		var working sync.WaitGroup
		for buyer := range buyers {
			// A SKU each, so that the transactions do not queue for one row.
			sku := fmt.Sprint("sku-", buyer)
			shops[0].stock(sku)
			working.Go(func() {
				for i := range each {
					here, there := shops[i%2], shops[(i+1)%2]
					id := call[wire.Order](here, http.StatusCreated, http.MethodPost, "/v1/orders", orderOf(sku, `"hold_seconds": 600`)).ID
					call[wire.Order](there, http.StatusOK, http.MethodPost, "/v1/orders/"+id+"/confirm", "")
					call[wire.Order](here, http.StatusOK, http.MethodPost, "/v1/orders/"+id+"/cancel", "")
				}
			})
		}
		seen := make([][]wire.Event, 4)
		for reader := range seen {
			working.Go(func() {
				for start := time.Now(); time.Since(start) < patience && !t.Failed(); {
					seen[reader] = append(seen[reader], shops[reader%2].events(int64(len(seen[reader])), 1000)...)
					if count(seen[reader], wire.EventOrderCancelled) == buyers*each {
						return
					}
				}
			})
		}
		working.Wait()

		final := shops[0].events(0, 1000)
		versions := map[string]int64{}
		for i, event := range final {
			order := orderIn(t, event)
			if order.Version < versions[order.ID] {
				t.Fatalf("%s of %s comes after version %d", event.Type, order.ID, versions[order.ID])
			}
			versions[order.ID] = order.Version
			for _, events := range seen {
				if i >= len(events) || events[i].ID != event.ID {
					t.Fatalf("a reader did not get %s as seq %d", event.ID, event.Seq)
				}
			}
		}
		for _, kind := range []wire.EventType{wire.EventOrderHeld, wire.EventOrderConfirmed, wire.EventOrderCancelled} {
			equal(t, string(kind), count(final, kind), buyers*each)
		}
	})
}

func count(events []wire.Event, kind wire.EventType) (n int) {
	for _, event := range events {
		if event.Type == kind {
			n++
		}
	}
	return n
}

// poll starts a long poll, and returns once the instance has begun on it.
func poll(s shop, after int) <-chan wire.EventPage {
	answered := make(chan wire.EventPage, 1)
	go func() {
		defer close(answered)
		answered <- s.page(fmt.Sprint("wait=60&after=", after))
	}()
	eventually(s, "the poll waits", func() bool { return s.Feed.Waiting() > 0 })
	return answered
}

func TestLongPollEndsWithACommitOnAnyInstance(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		here := open(t, location).stock("tee")
		for after, writer := range []shop{here, open(t, location)} {
			answered := poll(here, after)
			writer.order()
			equal(t, "events", len((<-answered).Items), 1)
		}
	})
}

func TestLongPollEndsWithItsWaitOrAShutdown(t *testing.T) {
	s := open(t, sqlite(t))
	start := time.Now()
	if page := s.page("wait=1"); len(page.Items) != 0 || time.Since(start) < time.Second {
		t.Errorf("got %d events after %s", len(page.Items), time.Since(start))
	}
	answered := poll(s, 0)
	s.Close() // which fails if it has to give up on a request
	if page := <-answered; page.Items == nil {
		t.Error("the poll was not answered with an empty page")
	}
}

func TestAnIdleInstanceCommitsNothing(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	s := start(t, server.Config{DB: location, WebhookAllow: loopback, NATS: nats.options(), Retention: time.Hour}).stock("tee")
	s.webhook(listen(t, nil).URL)
	s.order()
	eventually(t, "all is delivered", func() bool {
		return s.count("select count(*) from nats_relay where published_seq = 1 and leased_until <= $NOW") == 1 &&
			s.count("select taken_seq - (select count(*) from deliveries) from webhooks") == 1
	})

	// The number changes when another connection commits.
	watcher, err := sql.Open("sqlite3", location)
	must(t, err)
	defer watcher.Close()
	var before, after int64
	must(t, watcher.QueryRow("pragma data_version").Scan(&before))
	s.page("after=1&wait=2")
	must(t, watcher.QueryRow("pragma data_version").Scan(&after))
	equal(t, "data_version", after, before)
}

func TestFeedGoesOnAfterADumpAndRestore(t *testing.T) {
	t.Parallel()
	const folders = "/usr/lib/postgresql/*/bin"
	dump, psql := daemon.Find(t, "pg_dump", folders), daemon.Find(t, "psql", folders)
	postgres := dbtest.StartPostgres(t)
	old := open(t, postgres.URL).stock("tee")
	old.orders(3)
	before := old.events(0, 10)
	old.Close()
	// An event that has no number yet goes into the dump too.
	must(t, dbtest.Open(t, postgres.URL).Write(t.Context(), func(q db.Querier) error { return insertEvents(q, "evt_late", 1, 1) }))

	file, restored := filepath.Join(t.TempDir(), "dump.sql"), strings.Replace(postgres.URL, "/postgres?", "/restored?", 1)
	run(t, exec.Command(dump, "-f", file, postgres.URL))
	run(t, exec.Command(psql, "-c", "create database restored", postgres.URL))
	run(t, exec.Command(psql, "-v", "ON_ERROR_STOP=1", "-f", file, restored))

	s := open(t, restored)
	order := s.order()
	after := s.events(0, 10)
	equal(t, "events", len(after), 5)
	for i, event := range before {
		equal(t, "id", after[i].ID, event.ID)
	}
	equal(t, "the pending event", after[3].ID, "evt_late")
	equal(t, "the new event", orderIn(t, after[4]).ID, order.ID)
}

func TestOneReadNumbersABacklogOfAnySize(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		const rows = 1200
		database := dbtest.Open(t, location)
		must(t, database.Write(t.Context(), func(q db.Querier) error { return insertEvents(q, "evt_old", 1, rows) }))
		page, err := outbox.NewFeed(database).Page(t.Context(), rows-1, 10, 0)
		must(t, err)
		equal(t, "events", len(page.Events), 1)
		equal(t, "last_seq", page.LastSeq, rows)
	})
}
