package events_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
)

// checkBothWays checks that the first request of the queue is answered, and that the feed is published.
func checkBothWays(s shop, nats *natsServer) {
	s.Helper()
	nats.enqueue("orders", orderOf("tee", keyField("queued")))
	equal(s, "status", nats.results()[0].Status, http.StatusCreated)
	checkPublished(s, nats)
}

func padding(bytes int) string { return `"metadata": {"a": "` + strings.Repeat("x", bytes) + `"}` }

func TestABrokerOutageLosesNothingAndStopsNoOrder(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	nats.kill()
	s := linked(t, location, nats).stock("tee")
	s.orders(10)
	equal(t, "connected", s.metric("stockade_nats_connected"), 0)
	nats.start()
	checkPublished(s, nats)

	nats.kill()
	s.orders(10)
	nats.start()
	checkBothWays(s, nats)
}

func TestStreamsAreDeclaredAgainOnABrokerThatLostThem(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	s := linked(t, location, nats).stock("tee")
	nats.folder = t.TempDir()
	nats.restart("")
	defer nats.kill()
	eventually(t, "the queue is back", func() bool { return nats.size("STOCKADE_REQUESTS") == 0 })
	checkBothWays(s, nats)
}

func TestAnEventTooLargeForTheBrokerHoldsUpNoOther(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	s := linked(t, location, nats).stock("tee")
	key := keyField("large")
	nats.enqueue("orders", orderOf("tee", key, padding(1<<20-len(orderOf("tee", key, padding(0))))))
	result := nats.results()[0]
	equal(t, "the whole order's lines", len(get[wire.Order](s, "/v1/orders/"+result.Order.ID).Lines), 1)
	s.order()

	messages := nats.await("STOCKADE_EVENTS", 2)
	large := parse[wire.Event](t, messages[0].Data)
	equal(t, "header", messages[0].Header.Get(broker.TruncatedHeader), "true")
	equal(t, "data", string(large.Data), "null")
	equal(t, "id", large.ID, s.page("").Items[0].ID)
}

// A broker does not announce a lower max_payload. Its answer to a message over it is an error after
// which the client never reconnects.
func TestAConnectionThatIsClosedForGoodIsReplaced(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	s := linked(t, location, nats).stock("tee")
	nats.reload("max_payload: 8KB")
	s.order(padding(16 << 10))
	equal(t, "header", nats.await("STOCKADE_EVENTS", 1)[0].Header.Get(broker.TruncatedHeader), "true")
	equal(t, "the broker's errors", nats.timesLogged("maximum payload exceeded") > 0, true)
	nats.enqueue("orders", orderOf("tee", keyField("k")))
	equal(t, "status", nats.results()[0].Status, http.StatusCreated)
	equal(t, "connected", s.metric("stockade_nats_connected"), 1)
}

func TestAnInstanceOutlastsBeingRefusedItsLogin(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	s := linked(t, location, nats).stock("tee")
	nats.restart("authorization { token: " + natsToken + " }")
	eventually(t, "it has been refused again and again", func() bool { return nats.timesLogged("authentication error") > 4 })
	s.order()
	nats.restart("")
	checkBothWays(s, nats)
}

func TestAnOperatorsLimitsOnMessagesAndFetchesHoldUpNothing(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	for _, topic := range []string{"events", "results", "rejected"} {
		nats.declare(topic, jetstream.StreamConfig{MaxMsgSize: 4 << 10})
	}
	nats.declareQueue(jetstream.ConsumerConfig{MaxRequestBatch: 2, MaxRequestExpires: 100 * time.Millisecond})
	linked(t, location, nats).stock("tee")
	nats.enqueue("orders", orderOf("tee", keyField("large"), padding(8<<10)))
	nats.enqueue("orders", padding(8<<10))
	equal(t, "status", nats.results()[0].Status, http.StatusCreated)
	for _, stream := range []string{"STOCKADE_EVENTS", "STOCKADE_RESULTS", "STOCKADE_REJECTED"} {
		equal(t, stream, nats.await(stream, 1)[0].Header.Get(broker.TruncatedHeader), "true")
	}
}

func TestABusyRelayNoticesARaisedLimit(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	stream := nats.declare("events", jetstream.StreamConfig{MaxMsgSize: 4 << 10})
	options := nats.options()
	options.DeclareEvery = time.Second
	s := start(t, server.Config{DB: location, NATS: options}).stock("tee")
	s.order(padding(8 << 10))
	equal(t, "header", nats.await("STOCKADE_EVENTS", 1)[0].Header.Get(broker.TruncatedHeader), "true")

	nats.declare("events", jetstream.StreamConfig{})
	eventually(t, "a large event is whole", func() bool {
		s.order(padding(8 << 10)) // the relay never falls idle
		last, err := stream.GetLastMsgForSubject(t.Context(), "stockade.events.>")
		must(t, err)
		return last.Header.Get(broker.TruncatedHeader) == ""
	})
}

func TestAConsumerThatWouldGiveUpOnRequestsIsNotUsed(t *testing.T) {
	location, nats, logFile := sqlite(t), startNATS(t), filepath.Join(t.TempDir(), "log")
	nats.declareQueue(jetstream.ConsumerConfig{MaxDeliver: 3})
	log, err := os.Create(logFile)
	must(t, err)
	defer log.Close()
	s := start(t, server.Config{DB: location, NATS: nats.options(), Log: slog.New(slog.NewTextHandler(log, nil))}).stock("tee")
	nats.park("tee", 1)
	eventually(t, "the log says why", func() bool { return strings.Contains(read(t, logFile), "max_deliver") })
	s.order()
	checkPublished(s, nats)
	equal(t, "results", nats.size("STOCKADE_RESULTS"), 0)

	must(t, nats.DeleteConsumer(t.Context(), "STOCKADE_REQUESTS", "stockade"))
	equal(t, "status", nats.results()[0].Status, http.StatusCreated)
}

// A broker disconnects a client that it has over 64 MiB for.
func TestABacklogOfLargeRequestsIsTakenInParts(t *testing.T) {
	location, nats := sqlite(t), startNATS(t)
	nats.declareQueue(jetstream.ConsumerConfig{})
	nats.declare("rejected", jetstream.StreamConfig{MaxMsgSize: 2 << 10})
	for range 150 {
		nats.enqueue("unknown", strings.Repeat("x", 1_000_000))
	}
	linked(t, location, nats)
	equal(t, "results", len(nats.results()), 150)
	equal(t, "disconnections", nats.timesLogged("Slow Consumer"), 0)
}
