package upgrade_test

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
)

var changesDefinition = regexp.MustCompile(`^(create|alter|drop) `)

// beforeQuery is the length of a packet's header and command.
const beforeQuery = 5

// crashing returns a way to the database that is cut at each DDL statement twice: first just before
// the server gets it, and then just after. It also returns the count of cuts.
func crashing(t *testing.T, location string) (string, *atomic.Int64) {
	address, err := url.Parse(location)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var cuts atomic.Int64
	target := address.Host
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", target)
		if err != nil {
			return
		}
		defer server.Close()
		go io.Copy(client, server) //nolint:errcheck // it ends with either connection
		for packet := make([]byte, 1<<16); err == nil; {
			var n int
			n, err = client.Read(packet)
			if changesDefinition.Match(packet[min(n, beforeQuery):n]) {
				arrives := cuts.Add(1)%2 == 0
				if _ = client.Close(); arrives {
					_, _ = server.Write(packet[:n])
					_ = server.(*net.TCPConn).CloseWrite()
					_, _ = io.Copy(io.Discard, server)
				}
				return
			}
			_, _ = server.Write(packet[:n])
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	address.Host = listener.Addr().String()
	return address.String(), &cuts
}

func describe(raw rawDatabase) string {
	const here = " where table_schema = database()"
	return fmt.Sprint(raw.number("select sum(crc32(concat(table_name, column_name, column_type))) from information_schema.columns"+here),
		raw.number("select sum(crc32(concat(table_name, index_name, column_name))) from information_schema.statistics"+here),
		raw.number("select schema_version * 100 + oldest_writer from stockade"))
}

func TestMySQLGoesOnAfterACrashAtEveryStatement(t *testing.T) {
	t.Parallel()
	whole := dbtest.New(t, db.MySQL)
	dbtest.Open(t, whole)
	want := describe(openRaw(t, whole))
	for _, old := range []bool{false, true} {
		location := dbtest.New(t, db.MySQL)
		raw := openRaw(t, location)
		if old {
			thaw(t, location)
		}
		cut, cuts := crashing(t, location)
		for {
			before := cuts.Load()
			database, err := connect.Open(t.Context(), cut, db.Options{Migrate: true})
			if err == nil {
				must(t, database.Close())
				break
			} else if cuts.Load() == before || before > 1000 {
				t.Fatalf("after %d crashes: %v", before, err)
			}
		}
		if got := describe(raw); got != want || cuts.Load() < 40 {
			t.Errorf("after %d crashes the tables sum up to %s, want %s", cuts.Load(), got, want)
		}
	}
}

func TestWhatWouldStopAMigrationIsFoundBeforeTheFence(t *testing.T) {
	t.Parallel()
	stillSells := func(raw rawDatabase) {
		raw.tb.Helper()
		if raw.number("select schema_version from stockade") != 1 || raw.number("select count(*) from receipts") == 0 {
			raw.tb.Error("the refused migration has stopped the old release")
		}
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, _ := thaw(t, location)
		raw.exec("create table claim_counts (mine bigint)")
		wantNaming(t, tryUpgrade(t, location, current(t)), "claim_counts")
		stillSells(raw)
	})
	t.Run("privileges", func(t *testing.T) {
		location := dbtest.New(t, db.MySQL)
		raw, _ := thaw(t, location)
		const user = "upgrader@'127.0.0.1'"
		raw.exec("drop user if exists " + user + "; create user " + user + "; grant select, insert, update, delete, create, alter, index on * to " + user)
		location = strings.Replace(location, "root@", "upgrader@", 1)
		wantNaming(t, tryUpgrade(t, location, current(t)), "DROP")
		stillSells(raw)
		raw.exec("grant drop on * to " + user)
		upgrade(t, location, current(t))
	})
}
