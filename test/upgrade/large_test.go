package upgrade_test

import (
	"bytes"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

var (
	release = flag.String("release", "", "the binary of an earlier release")
	orders  = flag.Int("orders", 5_000_000, "the size of the benchmark's shop, a multiple of 100")
)

// BenchmarkUpgrade gives the figures in docs/upgrades.md. It makes one run, whatever b.N is.
func BenchmarkUpgrade(b *testing.B) {
	if *release == "" {
		b.Skip("it needs -release, the first release's binary")
	}
	for _, engine := range dbtest.Engines {
		b.Run(string(engine), func(b *testing.B) {
			program, location := binary.Path(b), newLargeDatabase(b, engine)
			raw, _ := thaw(b, location)
			multiply(raw, *orders)
			b.ReportMetric(float64(size(raw))/1e9, "GB")
			must(b, raw.Close())
			b.Log("the shop is filled")
			syscall.Sync()

			old := apitest.New(b, serveRelease(b, location)).Once()
			old.Stock("timed", 1_000_000, `{"price": 100}`)
			old.Buy("m", "timed", 1).Is(201)
			lastSale := make(chan time.Time, 1)
			go func() { lastSale <- sellUntilFenced(old) }()

			began := time.Now()
			peak := runForPeakMemory(b, exec.Command(program, "migrate", "--db", location))
			b.ReportMetric(time.Since(began).Seconds(), "s-migrating")
			apitest.New(b, binary.Serve(b, location).URL).Buy("m", "timed", 1).Is(201)
			firstSale := time.Now()
			b.ReportMetric(firstSale.Sub(<-lastSale).Seconds(), "s-refused")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func newLargeDatabase(tb testing.TB, engine db.Engine) string {
	if engine == db.MySQL {
		return dbtest.StartMariaDB(tb, "--innodb-buffer-pool-size=512M", "--innodb-file-per-table=1").URL
	}
	return dbtest.New(tb, engine)
}

// multiply adds orders with their keys, and claims, SKUs and products in proportion. It fills no
// history and no counters, so the shop would not pass an audit.
func multiply(raw rawDatabase, orders int) {
	const firstID = "3600000000000000000"
	hundredth := orders / 100
	raw.exec("create table numbers (n bigint primary key); insert into numbers values (0)")
	for have := 1; have < hundredth; have *= 2 {
		raw.exec(fmt.Sprintf("insert into numbers select n + %[1]d from numbers where n + %[1]d < %[2]d", have, hundredth))
	}
	// In a row, # counts from a number of ten digits, so that keys arrive in order.
	add := func(percent int, table, row string) {
		for i := range percent {
			number := fmt.Sprintf("(n + %d)", 1_000_000_000+i*hundredth)
			raw.exec("insert into " + table + " select " + strings.ReplaceAll(row, "#", number) + " from numbers order by n")
		}
	}
	add(100, "orders", firstID+` + #, concat('member-', # - # % 5), 1999, 0, 0, '', concat('web-', #), '', 'confirmed', 0, 1757812500000000, 0, 0, 0, 0,
		concat('pi_', #), '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000},{"name":"Shipping","quantity":1,"price":999}]', 1`)
	add(100, "receipts", `concat('0190a3c4-7b1e-7c3a-9f00-00', #), #, 'ord', concat('ord_368', #)`)
	add(20, "claims", firstID+` + #, 'welcome', concat('member-', # * 7919 % 1000003), 'WELCOME', 300, 0, 0, 0, 0, 0, 0,
		case when # % 2 = 0 then 'unused' else 'used' end, # % 2 * (`+firstID+` + #), 1`)
	add(2, "skus", `concat('sku-', #), 'Crème mug', concat('sku-', #, '`+"\n"+`crème mug'), concat('product-', # - # % 2), 900, 'active', 0, 1, 0, 0, 0, 0, 0,
		'active', 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1`)
	add(1, "products", `concat('product-', #), 'Crème mug', concat('product-', #, '`+"\n"+`crème mug'), 'active', 0, 0, 0, 2, 1, 1`)
	raw.exec("drop table numbers")
	raw.exec(map[db.Engine]string{
		db.SQLite:     "pragma wal_checkpoint(truncate)",
		db.PostgreSQL: "vacuum analyze",
		db.MySQL:      "analyze table orders, receipts, claims, skus, products",
	}[raw.engine])
}

func size(raw rawDatabase) (bytes int64) {
	return raw.number(map[db.Engine]string{
		db.SQLite:     "select page_count * page_size from pragma_page_count, pragma_page_size",
		db.PostgreSQL: "select pg_database_size(current_database())",
		db.MySQL:      "select sum(data_length + index_length) from information_schema.tables where table_schema = database()",
	}[raw.engine])
}

// serveRelease starts an instance of the earlier release, and returns its URL.
func serveRelease(tb testing.TB, location string) string {
	port, err := daemon.FreePort()
	must(tb, err)
	cmd := exec.Command(*release, "serve", "--db", location, "--listen", "127.0.0.1:"+port)
	cmd.Env = append(os.Environ(), "STOCKADE_ADMIN_KEY="+apitest.AdminKey)
	server := binary.Server{URL: "http://127.0.0.1:" + port}
	server.Process, err = daemon.Start(cmd)
	must(tb, err)
	tb.Cleanup(func() { server.Stop(os.Kill) })
	must(tb, server.Await(server.Ready))
	return server.URL
}

// sellUntilFenced returns when the last order was accepted.
func sellUntilFenced(c *apitest.Client) (last time.Time) {
	for last = time.Now(); time.Since(last) < 5*time.Second; time.Sleep(10 * time.Millisecond) {
		if c.Buy("m", "timed", 1).Status == http.StatusCreated {
			last = time.Now()
		}
	}
	return last
}

// runForPeakMemory asks Linux while the command runs, because the peak that Wait reports includes this process's.
func runForPeakMemory(tb testing.TB, cmd *exec.Cmd) (peak int64) {
	cmd.Stdout, cmd.Stderr = tb.Output(), tb.Output()
	must(tb, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			must(tb, err)
			return peak
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)) // it may just have ended
			_, line, _ := bytes.Cut(status, []byte("VmHWM:"))
			var kibibytes int64
			if _, err := fmt.Sscan(string(line), &kibibytes); err == nil {
				peak = kibibytes << 10
			}
		}
	}
}
