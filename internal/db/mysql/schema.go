package mysql

import (
	"cmp"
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

const tableOptions = "engine = InnoDB row_format = dynamic"

// Schema has locks that belong to the session, as DDL ends a transaction. A statement that outlives
// its client then keeps the next migration out until it has ended.
func (dialect) Schema() db.SchemaDialect {
	return db.SchemaDialect{
		Tables: "select table_name, engine = 'InnoDB' from information_schema.tables where table_schema = database()",
		Render: func(statement string) string {
			return columnTypes.Replace(indexCondition.ReplaceAllString(statement, "$1"))
		},
		Mismatch: func(err error) bool { return isError(err, noSuchTable, noSuchColumn, tooManyRows) },
		Lock:     lockSchema,
		Unlock:   "do release_all_locks()",
		// Unlike LOCK TABLES, this needs no privilege but those that renaming a table needs anyway.
		Drain: func(table string) string {
			return fmt.Sprintf("rename table %[1]s to %[1]s_drained, %[1]s_drained to %[1]s", table)
		},
		Definition: definition,
	}
}

const (
	noSuchColumn = 1054
	noSuchTable  = 1146
	tooManyRows  = 1242
)

func isError(err error, numbers ...uint16) bool {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, failure.Number)
}

func lockSchema(q db.Querier) error {
	locked, err := q.Int("select get_lock(left(concat('stockade ', database()), 64), ?)", db.LockWait.Seconds())
	if err != nil || locked == 0 {
		return cmp.Or(err, db.ErrLockTimeout)
	}
	_, err = q.Exec(setWaits(db.SchemaLockWait, db.FrozenAfter))
	return err
}

// nextNumber changes with every insert.
var nextNumber = regexp.MustCompile(` AUTO_INCREMENT=\d+`)

func definition(q db.Querier, table string) (text string, err error) {
	err = q.Each(func(row db.Row) error {
		text = nextNumber.ReplaceAllString(row.Text(1), "")
		return nil
	}, "show create table "+table)
	if isError(err, noSuchTable) {
		return "", nil
	}
	return text, err
}
