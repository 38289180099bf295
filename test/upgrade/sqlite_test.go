//go:build !race

package upgrade_test

import (
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
)

// SQLite has 256 MiB of memory here, so this step fails unless it writes as it goes. Under the race
// detector it would take minutes.
func TestSQLiteMigratesMoreThanFitsInItsMemory(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.SQLite)
	dbtest.Open(t, location)
	upgrade(t, location, trial(t, next, `create table large (id $INT primary key, padding $TEXT not null) $BY_ID;
		insert into large select n, cast(zeroblob(320000) as text) from `+numbers(3)+";"))
	if size := openRaw(t, location).number("select sum(octet_length(padding)) from large"); size != 320_000_000 {
		t.Errorf("%d bytes were written", size)
	}
}
