package mysql

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/stockade/stockade/internal/db"
)

var (
	indexCondition = regexp.MustCompile(`^(create (?:unique )?index .*\)) where .*$`)
	columnTypes    = strings.NewReplacer(
		// A key may have 3,072 bytes. 128 characters take 512, and up to 768 without their letter case.
		"$ID", "varbinary(768)", "$WORD", "varbinary(32)", "$NAME", "varbinary(1024)", "$TEXT", "longblob", "$INT", "bigint", "$FLAG", "tinyint",
		"$SERIAL", "bigint auto_increment primary key", "$BY_ID", tableOptions, "$BY_KEY", tableOptions, "$HOT", tableOptions,
	)
)

const (
	tableOptions = "engine = InnoDB row_format = dynamic"
	fromTables   = "from information_schema.tables where table_schema = database()"
)

func (dialect) Schema() db.SchemaDialect { return Schema() }

// Schema is how migrations run on this engine.
func Schema() db.SchemaDialect {
	return db.SchemaDialect{
		Exists: "select count(*) " + fromTables + " and table_name = 'stockade'",
		Lock:   []string{"do get_lock(left(concat('stockade ', database()), 64), 31536000)"},
		Render: func(statement string) string {
			return columnTypes.Replace(indexCondition.ReplaceAllString(statement, "$1"))
		},
		AlreadyDone: func(err error) bool {
			failure, ok := errors.AsType[*mysql.MySQLError](err)
			return ok && slices.Contains([]uint16{1050, 1060, 1061, 1062}, failure.Number) // the table, column, index or row exists
		},
		Inspect: inspect,
		Finish: func(q db.Querier) error {
			_, err := q.Exec("do release_all_locks()")
			return err
		},
	}
}

// inspect refuses tables without transactions, and another program's tables, which a migration
// would take for its own earlier work.
func inspect(q db.Querier) error {
	ours, err := db.TableNames()
	if err != nil {
		return err
	}
	var found string
	err = q.Each(func(row db.Row) error {
		if !slices.Contains(ours, row.Text(0)) {
			return nil
		}
		if found = row.Text(0); row.Text(1) != "InnoDB" {
			return fmt.Errorf("the table %s is not an InnoDB table, so it has no transactions", found)
		}
		return nil
	}, "select table_name, engine "+fromTables)
	if err != nil || found == "" {
		return err
	}
	if begun, err := q.Int(Schema().Exists); err != nil || begun > 0 {
		return err
	}
	return fmt.Errorf("the table %s is not Stockade's, whose tables need a database of their own", found)
}
