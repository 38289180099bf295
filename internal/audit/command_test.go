package audit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestCommandExitsByWhatItFinds(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	location := filepath.Join(folder, "shop.db")
	if got := binary.Run(t, "audit", "--db", location); got.Status != 2 || len(must(os.ReadDir(folder))) > 0 {
		t.Errorf("with no database: %+v, and left %v", got, must(os.ReadDir(folder)))
	}
	database := dbtest.Open(t, location)
	trade(t, serve(t, database))
	if got := binary.Run(t, "audit", "--db", location); got.Status != 0 || !strings.Contains(got.Stdout, "Orders: 5.") || got.Stderr != "" {
		t.Errorf("when clean: %+v", got)
	}
	exec(t, database, "update skus set available = available + 1 where sku = 'tee'")
	const named = `sku.available: SKU "tee" has 96 available, and its movements add up to 95`
	if got := binary.Run(t, "audit", "--db", location); got.Status != 1 || !strings.Contains(got.Stdout, named) {
		t.Errorf("when damaged: %+v", got)
	}
}
