package upgrade_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/ncruces/go-sqlite3/driver"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// The files of a frozen shop. Beside them, a file named for each engine has the release's tables there.
const (
	rowsFile    = "rows.sql"
	answersFile = "answers.json"
)

// frozen is what a test needs to know of a frozen shop.
type frozen struct {
	// Secrets are those of its API keys, console session and webhook.
	Secrets map[string]string `json:"secrets"`
	// Orders has the id that each idempotency key made.
	Orders map[string]string `json:"orders"`
	// Exchanges are requests that change nothing, with the release's answers.
	Exchanges []exchange `json:"exchanges"`
}

type exchange struct {
	Request  string          `json:"request"`
	Key      string          `json:"key,omitzero"`
	Body     string          `json:"body,omitzero"`
	Status   int             `json:"status"`
	Replayed bool            `json:"replayed,omitzero"`
	ETag     string          `json:"etag,omitzero"`
	Answer   json.RawMessage `json:"answer"`
}

func (e exchange) send(c *apitest.Client) *apitest.Answer {
	return c.Keyed(e.Key).Do(e.Request, e.Body)
}

// The CSV files that the frozen shop has imported.
const (
	balancesCSV = "member,points\nimported,700\nZoë,1200\n"
	deliveryCSV = "sku,stock\ntee,7\ncap,3\n"
)

// rawDatabase reaches a database as another program would, without any of Stockade's code.
type rawDatabase struct {
	*sql.DB
	tb     testing.TB
	engine db.Engine
}

func openRaw(tb testing.TB, location string) rawDatabase {
	tb.Helper()
	engine, driver, source := db.SQLite, "sqlite3", "file:"+location+"?_pragma=busy_timeout(60000)&_pragma=journal_mode(wal)"
	switch {
	case strings.HasPrefix(location, "postgres://"):
		engine, driver, source = db.PostgreSQL, "pgx", location+"&default_query_exec_mode=simple_protocol"
	case strings.HasPrefix(location, "mysql://"):
		address, err := url.Parse(location)
		must(tb, err)
		engine, driver = db.MySQL, "mysql"
		source = "root@tcp(" + address.Host + ")" + address.Path + "?multiStatements=true&sql_mode='STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES'"
	}
	pool, err := sql.Open(driver, source)
	must(tb, err)
	tb.Cleanup(func() { _ = pool.Close() })
	return rawDatabase{pool, tb, engine}
}

func (r rawDatabase) exec(statements string) {
	r.tb.Helper()
	_, err := r.ExecContext(context.Background(), statements)
	must(r.tb, err)
}

func (r rawDatabase) number(query string) (n int64) {
	r.tb.Helper()
	must(r.tb, r.QueryRowContext(context.Background(), query).Scan(&n))
	return n
}

// thaw fills an empty database with the first release's shop.
func thaw(tb testing.TB, location string) (rawDatabase, frozen) {
	tb.Helper()
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join("testdata", "schema1", name))
		must(tb, err)
		return string(text)
	}
	raw := openRaw(tb, location)
	raw.exec(read(string(raw.engine) + ".sql"))
	raw.exec("begin;\n" + read(rowsFile) + "commit")
	var shop frozen
	must(tb, json.Unmarshal([]byte(read(answersFile)), &shop))
	return raw, shop
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// sagaOrders are the orders whose sagas have taken all but the last SKU. Between them they have all of saga-a.
var sagaOrders = map[string]string{
	"saga-retried":   `{"member": "anna", "lines": [{"sku": "saga-a", "quantity": 2}, {"sku": "saga-b", "quantity": 1}, {"sku": "saga-z", "quantity": 1}]}`,
	"saga-abandoned": `{"member": "bo", "lines": [{"sku": "saga-a", "quantity": 1}, {"sku": "saga-b", "quantity": 4}, {"sku": "saga-z", "quantity": 1}]}`,
}
