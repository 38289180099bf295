package sqlite

import (
	"errors"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/stockade/stockade/internal/db"
)

var columnTypes = strings.NewReplacer(
	"$ID", "text", "$WORD", "text", "$NAME", "text", "$TEXT", "text", "$INT", "integer", "$FLAG", "integer",
	"$SERIAL", "integer primary key autoincrement",
	"$BY_ID", "strict", "$BY_KEY", "strict, without rowid", "$HOT", "strict, without rowid",
)

// checkFence does the work of db.FenceCheck. SQLite would take the first of that one's rows.
var checkFence = db.Statement{Template: db.Clock, Each: func(row db.Row) error {
	_, err := db.ReadClock(row)
	return err
}}

// Schema needs no locks, because a transaction that writes has the whole database.
func (*dialect) Schema() db.SchemaDialect {
	return db.SchemaDialect{
		Tables:   "select name, 1 from sqlite_schema where type = 'table'",
		Render:   func(statement string) string { return columnTypes.Replace(db.WithoutIndexTable(statement)) },
		Mismatch: func(err error) bool { return errors.Is(err, sqlite3.ERROR) },
	}
}
