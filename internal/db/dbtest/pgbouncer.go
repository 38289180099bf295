package dbtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
)

// The pool is small and is used in turn, so that a client meets another server connection at each transaction.
const pgBouncerConfig = `[databases]
postgres = host=127.0.0.1 port=%s user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
%s
`

// StartPgBouncer puts PgBouncer in transaction mode before the server, and returns its URL. The settings are lines of pgbouncer.ini.
func (p *Postgres) StartPgBouncer(tb testing.TB, settings ...string) string {
	tb.Helper()
	pooler := &Postgres{server{program: daemon.Find(tb, "pgbouncer")}}
	tb.Cleanup(pooler.remove)
	must(tb, pooler.reserveWithURL())
	config := fmt.Appendf(nil, pgBouncerConfig, p.port, pooler.port, strings.Join(settings, "\n"))
	must(tb, os.WriteFile(filepath.Join(pooler.folder, "pgbouncer.ini"), config, 0o644))
	must(tb, pooler.start(func() error { return pooler.Exec("select 1") }, "pgbouncer.ini"))
	return pooler.URL
}
