package server

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/budget"
)

const (
	// DefaultMaxClients has room for ten thousand buyers, and for everybody else beside them.
	DefaultMaxClients = 12_000
	// mostHeaders is needed beside the limit in bytes: a tiny header takes twenty times its length in memory.
	mostHeaders = 200
	// headBytes bounds the long request lines and headers that are in memory. Each byte is copied headCopies times.
	headBytes, headCopies = 32 << 20, 4

	// When connections must be given up, those go that have been waiting for their client at idleLooks looks.
	lookEvery, idleLooks = 100 * time.Millisecond, 20
)

// listener bounds what clients cost before any key is checked: their number, and their requests' heads.
type listener struct {
	*net.TCPListener
	heads *budget.Pool
	// slots has an element for each connection.
	slots chan struct{}
	// crowded asks the next request to give its connection up.
	crowded atomic.Bool
	life    context.Context

	mu     sync.Mutex
	conns  map[*conn]bool
	looked time.Time
}

func newListener(life context.Context, tcp *net.TCPListener, maxClients int) *listener {
	return &listener{
		TCPListener: tcp, life: life, heads: budget.NewPool(headBytes), slots: make(chan struct{}, maxClients), conns: map[*conn]bool{},
	}
}

// Accept keeps a client waiting while there are too many, and makes room for it.
func (l *listener) Accept() (net.Conn, error) {
	tcp, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	defer l.crowded.Store(false)
	for len(l.slots) == cap(l.slots) {
		l.crowded.Store(true)
		l.closeIdle()
		select {
		case l.slots <- struct{}{}:
			return l.adopt(tcp), nil
		case <-l.life.Done():
			_ = tcp.Close()
			return nil, http.ErrServerClosed
		case <-time.After(lookEvery):
		}
	}
	l.slots <- struct{}{}
	return l.adopt(tcp), nil
}

func (l *listener) adopt(tcp *net.TCPConn) *conn {
	c := &conn{TCPConn: tcp, head: l.heads.Lease(l.life, ""), inHead: true}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns[c] = true
	return c
}

// sharing has busy clients take turns while others wait for a connection.
func (l *listener) sharing(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if l.crowded.Load() && l.crowded.Swap(false) {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	}
}

// closeIdle takes one look at the connections. Looking spares every request a reading of the clock.
func (l *listener) closeIdle() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.looked) < lookEvery {
		return
	}
	l.looked = time.Now()
	for c := range l.conns {
		if c.awaitsClient.Load() && c.idleLooks.Add(1) >= idleLooks {
			_ = c.Close()
		}
	}
}

// stateChanged is told by the http.Server where each request begins and ends.
func (l *listener) stateChanged(of net.Conn, state http.ConnState) {
	c := of.(*conn)
	c.idleLooks.Store(0)
	switch state {
	case http.StateActive:
		c.inHead = false
		c.head.Transfer(nil)
	case http.StateIdle:
		c.inHead, c.headRead, c.headLines, c.headDrawn = true, 0, 0, 0
		c.head.Release()
	case http.StateClosed, http.StateHijacked:
		c.head.Release()
		l.mu.Lock()
		delete(l.conns, c)
		l.mu.Unlock()
		<-l.slots
	case http.StateNew:
	}
}

// conn is a client's connection.
type conn struct {
	*net.TCPConn
	awaitsClient atomic.Bool
	idleLooks    atomic.Int32

	// inHead says that the request's line and headers are being read.
	inHead bool
	// refused ends all reading, because net/http would take the rest of a line for a new one.
	refused             bool
	headRead, headLines int
	head                budget.Lease
	headDrawn           int
}

func (c *conn) Read(into []byte) (n int, err error) {
	if !c.inHead && len(into) == 1 {
		return c.TCPConn.Read(into) // this is how net/http watches, during a handler, for a client that leaves
	}
	// Only a further read shows that the last one brought nothing but head.
	if c.refused || (c.inHead && c.headRead > 0 && !c.admitHead()) {
		return 0, io.EOF
	}
	c.awaitsClient.Store(true)
	n, err = c.TCPConn.Read(into)
	c.awaitsClient.Store(false)
	if c.inHead {
		c.headRead += n
		c.headLines += bytes.Count(into[:n], []byte{'\n'})
	}
	return n, err
}

func (c *conn) Write(answer []byte) (int, error) {
	c.awaitsClient.Store(true)
	defer c.awaitsClient.Store(false)
	return c.TCPConn.Write(answer)
}

// admitHead makes room for a head that goes on, or refuses it.
func (c *conn) admitHead() bool {
	if c.headLines > 1+mostHeaders {
		return c.refuse("431 Request Header Fields Too Large")
	}
	if c.headRead*headCopies <= max(c.headDrawn, budget.Free) {
		return true
	}
	more := c.headRead * headCopies
	if c.head.Take(int64(more)) != nil {
		return c.refuse("503 Service Unavailable\r\nRetry-After: 1")
	}
	c.headDrawn += more
	c.head.Transfer(func() { _ = c.Close() })
	return true
}

func (c *conn) refuse(status string) bool {
	c.refused = true
	_ = c.SetWriteDeadline(time.Now().Add(time.Second))
	_, _ = io.WriteString(c.TCPConn, "HTTP/1.1 "+status+"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
	_ = c.CloseWrite()
	return false
}
