package events_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/broker"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/wire"
)

// natsToken is for a broker that asks for one. Only the test has it.
const natsToken = "the-tests-own"

// natsServer is a throwaway broker, and the test's own connection to it.
type natsServer struct {
	jetstream.JetStream
	tb                    testing.TB
	program, port, folder string
	configFile, logFile   string
	process               *daemon.Process
}

func startNATS(tb testing.TB) *natsServer {
	tb.Helper()
	port, err := daemon.FreePort()
	must(tb, err)
	n := &natsServer{tb: tb, program: daemon.Find(tb, "nats-server"), port: port, folder: tb.TempDir()}
	n.configFile, n.logFile = filepath.Join(tb.TempDir(), "nats.conf"), filepath.Join(tb.TempDir(), "log")
	n.configure("")
	n.start()
	tb.Cleanup(n.kill)
	return n
}

func (n *natsServer) options() broker.Options {
	return broker.Options{URL: "nats://127.0.0.1:" + n.port}
}

func (n *natsServer) start() {
	n.tb.Helper()
	var err error
	n.process, err = daemon.Start(exec.Command(n.program, "-a", "127.0.0.1", "-p", n.port, "-c", n.configFile, "-l", n.logFile))
	must(n.tb, err)
	must(n.tb, n.process.Await(func() error {
		conn, err := nats.Connect(n.options().URL, nats.NoReconnect(), nats.Token(natsToken))
		if err == nil {
			n.JetStream, err = jetstream.New(conn, jetstream.WithDefaultTimeout(patience))
		}
		return err
	}))
}

// kill also ends the test's connection, which does not reconnect.
func (n *natsServer) kill() { n.process.Stop(os.Kill) }

func (n *natsServer) timesLogged(text string) int { return strings.Count(read(n.tb, n.logFile), text) }

func (n *natsServer) configure(config string) {
	n.tb.Helper()
	must(n.tb, os.WriteFile(n.configFile, fmt.Appendf(nil, "jetstream { store_dir: %q }\n%s", n.folder, config), 0o600))
}

func (n *natsServer) restart(config string) {
	n.tb.Helper()
	n.kill()
	n.configure(config)
	n.start()
}

// reload changes the configuration under the connections that are open.
func (n *natsServer) reload(config string) {
	n.tb.Helper()
	const done = "Reloaded server configuration"
	before := n.timesLogged(done)
	n.configure(config)
	must(n.tb, n.process.Process.Signal(syscall.SIGHUP))
	eventually(n.tb, "the broker has reloaded", func() bool { return n.timesLogged(done) > before })
}

// declare makes a topic's stream as an operator may.
func (n *natsServer) declare(topic string, config jetstream.StreamConfig) jetstream.Stream {
	n.tb.Helper()
	config.Name, config.Subjects = "STOCKADE_"+strings.ToUpper(topic), []string{"stockade." + topic + ".>"}
	stream, err := n.CreateOrUpdateStream(n.tb.Context(), config)
	must(n.tb, err)
	return stream
}

func (n *natsServer) declareQueue(config jetstream.ConsumerConfig) {
	n.tb.Helper()
	config.Durable = "stockade"
	_, err := n.declare("requests", jetstream.StreamConfig{Retention: jetstream.WorkQueuePolicy}).CreateConsumer(n.tb.Context(), config)
	must(n.tb, err)
}

func (n *natsServer) enqueue(route, body string) uint64 {
	n.tb.Helper()
	ack, err := n.Publish(n.tb.Context(), "stockade.requests."+route, []byte(body))
	must(n.tb, err)
	return ack.Sequence
}

// park queues orders with the keys k0, k1 and so on.
func (n *natsServer) park(sku string, orders int) {
	n.tb.Helper()
	for i := range orders {
		_, err := n.PublishAsync("stockade.requests.orders", []byte(orderOf(sku, keyField(fmt.Sprint("k", i)))), jetstream.WithStallWait(patience))
		must(n.tb, err)
	}
	<-n.PublishAsyncComplete()
	equal(n.tb, "requests parked", n.size("STOCKADE_REQUESTS"), orders)
}

// size returns -1 for a stream that does not exist.
func (n *natsServer) size(name string) int {
	stream, err := n.Stream(n.tb.Context(), name)
	if err != nil {
		return -1
	}
	return int(stream.CachedInfo().State.Msgs)
}

// await returns a stream's messages, once it has at least that many.
func (n *natsServer) await(name string, least int) (messages []*jetstream.RawStreamMsg) {
	n.tb.Helper()
	eventually(n.tb, fmt.Sprint(name, " has ", least, " messages"), func() bool { return n.size(name) >= least })
	stream, err := n.Stream(n.tb.Context(), name)
	must(n.tb, err)
	for seq := range stream.CachedInfo().State.LastSeq {
		message, err := stream.GetMsg(n.tb.Context(), seq+1)
		must(n.tb, err)
		messages = append(messages, message)
	}
	return messages
}

// results returns the answers once the queue is empty.
func (n *natsServer) results() (results []wire.QueueResult) {
	n.tb.Helper()
	eventually(n.tb, "the queue is empty", func() bool { return n.size("STOCKADE_REQUESTS") == 0 })
	for _, message := range n.await("STOCKADE_RESULTS", 1) {
		results = append(results, parse[wire.QueueResult](n.tb, message.Data))
	}
	return results
}
