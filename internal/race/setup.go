package race

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/stockade/stockade/internal/db"
)

// hardware describes the machine that the engine runs on. The database may be on another.
func hardware() string {
	return fmt.Sprintf("%s, %s, %s", cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH), plural(int64(runtime.GOMAXPROCS(0)), "core"), runtime.GOOS)
}

// databaseRelease returns the database's name and release, such as "PostgreSQL 15.4".
func databaseRelease(ctx context.Context, database *db.DB) (string, error) {
	name, query := "MySQL", "select version()"
	switch database.Engine() {
	case db.SQLite:
		name, query = "SQLite", "select sqlite_version()"
	case db.PostgreSQL:
		name, query = "PostgreSQL", "show server_version"
	}
	var release string
	err := database.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			release = row.Text(0)
			return nil
		}, query)
	})
	if strings.Contains(release, "MariaDB") {
		name = "MariaDB"
	}
	if packaging := strings.IndexAny(release, " -"); packaging > 0 {
		release = release[:packaging]
	}
	return name + " " + release, err
}
