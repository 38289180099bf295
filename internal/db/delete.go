package db

import "strings"

// Delete removes the rows that a condition on the table's primary key selects. Unlike a plain delete
// on MySQL, it does not wait for other rows that somebody has locked or is inserting.
func (q Querier) Delete(table, condition string, args ...any) error {
	from := "from " + table
	if q.dialect.engine() == MySQL {
		from = table + " " + from + byPrimaryKey
	}
	_, err := q.Exec("delete "+from+" where "+condition, args...)
	return err
}

// DeleteIDs is Delete for a list of integer ids.
func (q Querier) DeleteIDs(table string, ids []any) error {
	if q.dialect.engine() != MySQL {
		return q.Delete(table, "id in ("+Marks(len(ids))+")", ids...)
	}
	// MariaDB scans in spite of the hint if a list has nearly every row. A join looks each one up.
	listed := "(select ? as id" + strings.Repeat(" union all select ?", len(ids)-1) + ") listed"
	_, err := q.Exec("delete "+table+" from "+listed+" straight_join "+table+byPrimaryKey+" on "+table+".id = listed.id", ids...)
	return err
}
