package db

// Deleter writes deletes that wait for no other rows that somebody has locked or is inserting.
type Deleter interface {
	// DeleteWhere takes a condition on the table's primary key.
	DeleteWhere(table, condition string) string
	// DeleteIDs has a ? for each of count ids.
	DeleteIDs(table string, count int) string
}

// StandardDeleter is for an engine on which a plain delete waits only for the rows that it removes.
type StandardDeleter struct{}

// DeleteWhere implements Deleter.
func (StandardDeleter) DeleteWhere(table, condition string) string {
	return "delete from " + table + " where " + condition
}

// DeleteIDs implements Deleter.
func (s StandardDeleter) DeleteIDs(table string, count int) string {
	return s.DeleteWhere(table, "id in ("+Marks(count)+")")
}

// Delete removes the rows that a condition on the table's primary key selects, and waits for no others.
func (q Querier) Delete(table, condition string, args ...any) error {
	_, err := q.Exec(q.dialect.DeleteWhere(table, condition), args...)
	return err
}

// DeleteIDs is Delete for a list of integer ids.
func (q Querier) DeleteIDs(table string, ids []any) error {
	_, err := q.Exec(q.dialect.DeleteIDs(table, len(ids)), ids...)
	return err
}
