package postgres

import (
	"regexp"
	"strings"

	"github.com/stockade/stockade/internal/db"
)

var columnTypes = strings.NewReplacer(
	"$ID", `text collate "C"`, "$WORD", `text collate "C"`, "$NAME", `text collate "C"`, "$TEXT", `text collate "C"`, "$INT", "bigint", "$FLAG", "smallint",
	"$SERIAL", "bigint generated always as identity primary key",
	// Room on each page keeps an update there, so that it writes no index entry.
	"$BY_ID", "", "$BY_KEY", "", "$HOT", "with (fillfactor = 60)",
)

var partialIndex = regexp.MustCompile(`^(create index .* \()(\w+), (.*\) where (\w+) = .*)$`)

// dropConstantColumn takes from a partial index the leading column that its condition fixes. The planner
// leaves that condition out of a search, and without its first column would read the whole index.
func dropConstantColumn(statement string) string {
	if part := partialIndex.FindStringSubmatch(statement); part != nil && part[2] == part[4] {
		return part[1] + part[3]
	}
	return statement
}

func (*dialect) Schema() db.SchemaDialect {
	return db.SchemaDialect{
		// A catalog query sees a table that another instance has just committed; to_regclass may not.
		Exists: "select count(*) from pg_tables where schemaname = any(current_schemas(false)) and tablename = 'stockade'",
		Lock:   []string{"set local lock_timeout = 0", "select pg_advisory_xact_lock(hashtext('stockade ' || current_schema()))"},
		Render: func(statement string) string { return columnTypes.Replace(dropConstantColumn(statement)) },
		Finish: compressQuickly,
	}
}

// compressQuickly has the packed columns use LZ4 where the server has it. The default method is several times slower.
func compressQuickly(q db.Querier) error {
	available, err := q.Int("select count(*) from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)")
	for _, column := range []string{"outbox alter events", "stock_history alter entries", "point_history alter entries", "orders alter line_items"} {
		if err == nil && available > 0 {
			_, err = q.Exec("alter table " + column + " set compression lz4")
		}
	}
	return err
}
