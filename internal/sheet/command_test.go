package sheet_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/server/binary"
)

func TestTheCommands(t *testing.T) {
	folder := t.TempDir()
	database := filepath.Join(folder, "shop.db")
	file := func(text string) string {
		path := filepath.Join(folder, "file.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	run := func(status int, phrase string, args ...string) {
		t.Helper()
		output := binary.Run(t, append(args, "--db", database)...)
		if output.Status != status {
			t.Errorf("%v exited %d, want %d: %s", args, output.Status, status, output.Stderr)
		}
		mentions(t, output.Stdout+output.Stderr, phrase)
	}
	const catalog = "Nr;price;stock\nA;5,60;3\n"

	run(0, "1 SKU created", "import", "catalog", file(catalog), "--column", "sku=Nr", "--currency", "usd", "--dry-run")
	run(2, "no such file", "export", "catalog")
	// Neither a dry run nor a stopped import settles the currency.
	run(1, "row 2", "import", "catalog", file("sku,price\nA,x\n"), "--currency", "KRW")
	run(0, "1 SKU created", "import", "catalog", file(catalog), "--column", "sku=Nr", "--currency", "eur")
	run(2, "EUR", "import", "catalog", file(catalog), "--column", "sku=Nr", "--currency", "USD")
	run(1, "--stock set", "import", "catalog", file("sku,stock\nA,4\n"))
	run(0, "+1 units", "import", "catalog", file("sku,stock\nA,4\n"), "--stock", "set")
	run(0, "A,,A,5.60,EUR,4,active", "export", "catalog")
	run(0, "+4 units", "import", "catalog", file("sku,stock\nA,4\n"), "--stock", "add")
	run(1, "--label", "import", "catalog", file("sku,stock\nA,4\n"), "--stock", "add")
	run(0, "1 SKU created", "import", "catalog", file("sku,price,Stand\nB,4,draft\n"), "--column", "status=")
	run(0, "2 SKUs created", "import", "catalog", file("Handle,Variant SKU,Variant Price\nc,X,1\nd,X,1\n"), "--split-shared-skus")

	run(2, "--total is 9", "import", "points", file("member,points\nm,8\n"), "--total", "9")
	run(0, "1 member credited", "import", "points", file("member,points\nm,8\n"), "--total", "8")
	run(0, ",m,adjustment,8,8,,opening balance,import", "export", "points", "--from", "2020-01-01")
	run(2, "--from", "export", "orders", "--from", "01/02/2030")
}

func TestAnImportKeepsTheOperatorsGOGC(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file.csv")
	if err := os.WriteFile(path, []byte("member,points\nm,8\n"+strings.Repeat("\n", 8<<20)), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GODEBUG", "gctrace=1")
	for _, gogc := range []string{"", "off"} {
		t.Setenv("GOGC", gogc)
		output := binary.Run(t, "import", "points", path, "--db", filepath.Join(folder, "shop.db"))
		if collected := strings.Contains(output.Stderr, "gc 1 @"); output.Status != 0 || collected != (gogc == "") {
			t.Errorf("GOGC=%s exited %d: %s", gogc, output.Status, output.Stderr)
		}
	}
}

func TestAnImportSaysWhenItMakesANewShop(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file.csv")
	if err := os.WriteFile(path, []byte("member,points\nm,8\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	said := func(args ...string) string {
		return binary.Run(t, append([]string{"import", "points", path, "--db", filepath.Join(folder, "shpo.db")}, args...)...).Stderr
	}
	mentions(t, said("--dry-run"), "would create a new one", "--db")
	mentions(t, said(), "a new one was created", "--db")
	if again := said() + said("--dry-run"); again != "" {
		t.Errorf("a shop that exists gave %q", again)
	}
}
