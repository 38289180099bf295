//go:build unix

package cluster

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

// password is the manual's own placeholder.
const password = "..."

// fromManual returns the groups of a pattern in the operations manual.
func fromManual(t *testing.T, pattern string) []string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/operations.md")
	must(t, err)
	found := regexp.MustCompile(pattern).FindStringSubmatch(string(manual))
	if found == nil {
		t.Fatalf("the manual has nothing like %s", pattern)
	}
	return found[1:]
}

// manualSQL returns the statements under a comment.
func manualSQL(t *testing.T, comment string) []string {
	t.Helper()
	return strings.Split(strings.TrimSpace(fromManual(t, "(?m)^-- "+comment+"\n((?:.*;\n)+)")[0]), "\n")
}

// manualDump returns the commands that back up and restore an engine's database.
func manualDump(t *testing.T, engine string) (backUp, restore string) {
	t.Helper()
	commands := fromManual(t, "(?m)^# "+engine+"\n(.+)\n(.+)\n")
	return commands[0], commands[1]
}

// shell runs scripts in one new folder, which is also their home, and their only variables are the given ones.
func shell(t *testing.T, programs string, variables ...string) (folder string, sh func(script string)) {
	folder = t.TempDir()
	return folder, func(script string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = folder, append([]string{"HOME=" + folder, "PATH=" + programs + ":" + os.Getenv("PATH")}, variables...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", script, err, output)
		}
	}
}

// checkRestores backs a shop up while orders flow, and wants the orders from before then in the restored one.
func checkRestores(t *testing.T, location string, backUp, restore func()) {
	t.Helper()
	instance := binary.Serve(t, location)
	c := apitest.New(t, instance.URL)
	const name = `티셔츠 😀 'it\\'`
	c.Stock("cap", 1, `{"price": 100, "name": "`+name+`"}`)
	orders := startFlow(t, c)
	before := orders.progress()
	backUp()
	orders.stop()
	instance.Stop(os.Kill)

	restore()
	audittest.Check(t, location)
	c = apitest.New(t, binary.Serve(t, location).URL)
	wantKept(c, before)
	if sku := c.Get("/v1/skus/cap").String(); !strings.Contains(sku, name) {
		t.Errorf("the restored SKU is %s", sku)
	}
	buy(c, "new").ID()
}

func asUser(t *testing.T, location, user, database string) *url.URL {
	u, err := url.Parse(location)
	must(t, err)
	u.User, u.Path = url.UserPassword(user, password), database
	return u
}

func TestTheManualsSQLiteBackupRestores(t *testing.T) {
	t.Parallel()
	folder, sh := shell(t, filepath.Dir(binary.Path(t)))
	block := func(start string) func() {
		script := fromManual(t, "```sh\n("+start+"[^`]*)```")[0]
		return func() { sh(strings.ReplaceAll(script, "/backups/", "backups/")) }
	}
	sh("mkdir backups")
	checkRestores(t, filepath.Join(folder, "stockade.db"), block("stockade backup"), block("mkdir old"))
}

func TestTheManualsPostgresDumpRestores(t *testing.T) {
	t.Parallel()
	server, setup := dbtest.StartPostgres(t), manualSQL(t, "PostgreSQL")
	must(t, server.Exec(setup...))
	shop := asUser(t, server.URL, "stockade", "shop")
	_, sh := shell(t, server.Programs(), "PGHOST="+shop.Hostname(), "PGPORT="+shop.Port(), "PGUSER=stockade")
	backUp, restore := manualDump(t, "PostgreSQL")
	checkRestores(t, shop.String(), func() { sh(backUp) }, func() {
		must(t, server.Exec("drop database shop with (force)", "drop user stockade"))
		must(t, server.Exec(setup...))
		sh(restore)
	})
}

// It runs the commands of MySQL or of MariaDB, whichever is first on PATH.
func TestTheManualsMySQLDumpRestores(t *testing.T) {
	t.Parallel()
	server := dbtest.StartMariaDB(t, "--log-bin=log", "--server-id=1", "--sync-binlog=1")
	engine := "MariaDB"
	if server.IsMySQL {
		engine, server.LaterFlags = "MySQL", []string{"--gtid-mode=on", "--enforce-gtid-consistency=on"}
		server.Crash()
		must(t, server.Start())
	}
	createShop := func() {
		for _, statement := range append([]string{"drop database shop", "drop user if exists stockade"}, manualSQL(t, "MySQL and MariaDB")...) {
			must(t, server.Exec(statement))
		}
	}
	createShop()
	shop := asUser(t, server.URL, "stockade", "shop")
	folder, sh := shell(t, server.Programs())
	options := fmt.Appendf(nil, "[client]\nprotocol=tcp\nhost=%s\nport=%s\nuser=stockade\npassword=%s\n", shop.Hostname(), shop.Port(), password)
	must(t, os.WriteFile(filepath.Join(folder, ".my.cnf"), options, 0o600))
	backUp, restore := manualDump(t, engine)
	checkRestores(t, shop.String(), func() { sh(backUp) }, func() {
		createShop()
		sh(restore)
	})
}

func TestTheManualsPrivateSchemaIsNotPublished(t *testing.T) {
	t.Parallel()
	server := dbtest.StartPostgres(t)
	// This is how such a host opens every new table of public to the role of anonymous web requests.
	must(t, server.Exec(append(manualSQL(t, "PostgreSQL, in a private schema"), "create user anon", "grant all on schema public to public",
		"alter default privileges for role stockade in schema public grant all on tables to anon")...))
	dbtest.Open(t, asUser(t, server.URL, "stockade", "postgres").String())

	admin, err := sql.Open("pgx", server.URL)
	must(t, err)
	defer admin.Close()
	var tables, published int
	must(t, admin.QueryRow(`select count(*), count(*) filter (where has_table_privilege('anon', oid, 'select'))
		from pg_class where relkind = 'r' and relowner = 'stockade'::regrole`).Scan(&tables, &published))
	if tables == 0 || published > 0 {
		t.Errorf("%d of %d tables are published", published, tables)
	}
}
