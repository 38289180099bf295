package broker

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// link keeps a connection to the broker. The client reconnects by itself after an outage, but closes
// for good on most of the broker's protocol errors.
type link struct {
	urls string
	log  *slog.Logger

	replacing sync.Mutex
	current   atomic.Pointer[connection]
}

func dial(urls string, log *slog.Logger) (*link, error) {
	if err := checkURLs(urls); err != nil {
		return nil, err
	}
	l := &link{urls: urls, log: log}
	return l, l.replace()
}

// checkURLs does not quote them, as the parser's errors would, password and all.
func checkURLs(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		server, err := url.Parse(strings.TrimSpace(text))
		if err != nil || server.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, server.Scheme) {
			return errors.New("--nats must be a URL such as nats://127.0.0.1:4222, with special characters in a password percent-encoded")
		}
	}
	return nil
}

type connection struct {
	*nats.Conn
	js jetstream.JetStream
}

func (l *link) replace() error {
	conn, err := nats.Connect(l.urls, nats.Name("stockade"),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(retryEvery), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(5*time.Second), nats.FlusherTimeout(answerWithin),
		// Nothing is buffered through an outage: it would be sent after what has been retried since.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.log.Warn("NATS reports an error", "error", err) }))
	if err != nil {
		return fmt.Errorf("--nats: %w", err)
	}
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(answerWithin), jetstream.WithPublishAsyncTimeout(answerWithin))
	if err != nil {
		conn.Close()
		return err
	}
	l.current.Store(&connection{conn, js})
	return nil
}

// connected returns the connection, or why it cannot be used now.
func (l *link) connected() (*connection, error) {
	l.replacing.Lock()
	defer l.replacing.Unlock()
	if old := l.current.Load(); old.IsClosed() {
		l.log.Warn("NATS has closed the connection; opening another", "error", old.LastError())
		if err := l.replace(); err != nil {
			return nil, err
		}
	}
	conn := l.current.Load()
	if !conn.IsConnected() {
		return nil, cmp.Or(conn.LastError(), nats.ErrDisconnected)
	}
	return conn, nil
}
