package memory

import (
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestMain(m *testing.M) { daemon.Main(m) }

const (
	capMiB   = 512
	adminKey = apitest.AdminKey
)

// shop is a server that is killed if it passes the cap, as in a container.
type shop struct {
	*apitest.Client
	server   *binary.Server
	location string
}

func open(t *testing.T, flags ...string) shop {
	t.Parallel()
	s := serve(t, dbtest.New(t, db.SQLite), flags...)
	s.Stock("tee", 0, `{"price": 100, "unlimited": true}`)
	return s
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func serve(t *testing.T, location string, flags ...string) shop {
	server := binary.Serve(t, location, flags...)
	var watching sync.WaitGroup
	watching.Go(func() {
		peak := 0
		for last := false; !last && peak < capMiB; time.Sleep(20 * time.Millisecond) {
			last = t.Context().Err() != nil
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Process.Pid)) // it may have exited
			if match := highWaterMark.FindSubmatch(status); match != nil {
				kib, _ := strconv.Atoi(string(match[1]))
				peak = kib >> 10
			}
		}
		if t.Logf("the peak was %d MiB", peak); peak == 0 || peak >= capMiB {
			t.Errorf("want a peak under %d MiB", capMiB)
			server.Stop(os.Kill)
		}
	})
	t.Cleanup(watching.Wait)
	return shop{apitest.New(t, server.URL), server, location}
}

func (s shop) key(scope string) string {
	return strings.TrimSpace(binary.Run(s, "keys", "create", "--scope", scope, "--db", s.location).Stdout)
}

// sells checks for two seconds, while the load takes hold, that small orders are answered at the first attempt.
func (s shop) sells() {
	s.Helper()
	for range 10 {
		time.Sleep(200 * time.Millisecond)
		s.Once().Buy("m", "tee", 1).Is(201)
	}
}

// stops checks that SIGTERM ends the server without a fault, which it reports if a client holds it up.
func (s shop) stops() {
	s.Helper()
	s.Disconnect()
	if s.server.Stop(syscall.SIGTERM); s.server.Err != nil {
		s.Errorf("it ended with %v", s.server.Err)
	}
}

// smallBuffer keeps the kernel from taking a large answer in its reader's stead.
func smallBuffer(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096) })
}

// abandon opens n connections that each send a text, and then neither send nor read.
func (s shop) abandon(n int, text func(i int) string) (conns []net.Conn) {
	s.Helper()
	for i := range n {
		conn, err := (&net.Dialer{Control: smallBuffer}).Dial("tcp", strings.TrimPrefix(s.server.URL, "http://"))
		if err != nil {
			s.Fatal(err)
		}
		s.Cleanup(func() { conn.Close() })
		go func() { _, _ = io.WriteString(conn, text(i)) }() // the server may refuse it halfway
		conns = append(conns, conn)
	}
	return conns
}

func same(text string) func(int) string { return func(int) string { return text } }

// head returns a request without its body. Its idempotency key is always the same.
func head(route, key string, length int) string {
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\nIdempotency-Key: same\r\nContent-Length: %d\r\n\r\n", route, key, length)
}

func request(route, body string) string { return head(route, adminKey, len(body)) + body }

func repeated(item string, n int) string { return strings.Repeat(item+",", n-1) + item }

const line = `{"sku":"tee","quantity":1}`

// These are the fields of two kinds of large order.
var (
	manyLines    = `"member":"m","lines":[` + repeated(line, 2000) + `]`
	muchMetadata = `"member":"m","lines":[` + line + `],"metadata":{"note":"` + strings.Repeat("x", 2_000_000) + `"}`
)

var bulkKeys atomic.Int64

func bulk(n int, fields string) string {
	orders := make([]string, n)
	for i := range orders {
		orders[i] = fmt.Sprintf(`{"idempotency_key":"k%d",%s}`, bulkKeys.Add(1), fields)
	}
	return `{"orders":[` + strings.Join(orders, ",") + `]}`
}

// place places n orders at once, and returns the id of one.
func (s shop) place(n int, fields string) string {
	s.Helper()
	body := "{" + fields + "}"
	answers := apitest.Together(n, func(int) *apitest.Answer { return s.Order(body).Is(201) })
	return answers[0].ID()
}
