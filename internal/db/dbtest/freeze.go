package dbtest

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"
)

// FreezePoint is where a client freezes, in relation to a marker in its traffic.
type FreezePoint string

// The points.
const (
	BeforeSending FreezePoint = "before-sending"
	WhileSending  FreezePoint = "while-sending"
	WhileReading  FreezePoint = "while-reading"
)

// Freezer is a way to a server that stops one connection at an exact point, and keeps it open until
// the test ends. To the server that is a frozen client.
type Freezer struct {
	// URL leads to the database through the freezer.
	URL string
	// Frozen closes when the point has come.
	Frozen chan struct{}

	point  FreezePoint
	marker []byte
	once   sync.Once
	ended  <-chan struct{}
}

// StartFreezer starts a freezer before the server of a URL without TLS.
func StartFreezer(tb testing.TB, location string, point FreezePoint, marker string) *Freezer {
	tb.Helper()
	u, err := url.Parse(location)
	must(tb, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	tb.Cleanup(func() { listener.Close() })
	target := u.Host
	u.Host = listener.Addr().String()
	f := &Freezer{URL: u.String(), Frozen: make(chan struct{}), point: point, marker: []byte(marker), ended: tb.Context().Done()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go f.relay(client, target)
		}
	}()
	return f
}

func (f *Freezer) relay(client net.Conn, target string) {
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer server.Close()
	frozen := make(chan bool, 2)
	go func() { frozen <- f.copy(server, client, f.point != WhileReading) }()
	go func() { frozen <- f.copy(client, server, f.point == WhileReading) }()
	if <-frozen {
		_ = client.SetReadDeadline(time.Now()) // nothing more of the client's gets through
		<-f.ended
	}
}

func (f *Freezer) copy(to, from net.Conn, watch bool) (frozen bool) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if at := bytes.Index(buffer[:n], f.marker); watch && at >= 0 {
			f.once.Do(func() {
				if frozen = true; f.point == WhileSending {
					_, _ = to.Write(buffer[:at]) // the test sees what came of it
				}
				close(f.Frozen)
			})
		}
		if frozen || err != nil {
			return frozen
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return false
		}
	}
}
