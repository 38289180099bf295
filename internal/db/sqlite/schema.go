package sqlite

import (
	"strings"

	"github.com/stockade/stockade/internal/db"
)

func (*dialect) Schema() db.SchemaDialect {
	return db.SchemaDialect{
		Exists: "select count(*) from sqlite_schema where type = 'table' and name = 'stockade'",
		Render: strings.NewReplacer(
			"$ID", "text", "$WORD", "text", "$NAME", "text", "$TEXT", "text", "$INT", "integer", "$FLAG", "integer",
			"$SERIAL", "integer primary key autoincrement",
			"$BY_ID", "strict", "$BY_KEY", "strict, without rowid", "$HOT", "strict, without rowid",
		).Replace,
	}
}
