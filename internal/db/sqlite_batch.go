package db

import (
	"errors"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// Send runs each statement once a row. SQLite is in this process, so a loop costs no round trips.
func (c *sqliteConn) Send(statements ...Statement) error {
	for i := range statements {
		if err := c.run(&statements[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *sqliteConn) Commit(statements ...Statement) error {
	if err := c.Send(statements...); err != nil {
		return err
	}
	return c.Exec("commit")
}

func (c *sqliteConn) run(s *Statement) error {
	stmt, err := c.prepare(s.Template)
	if err != nil {
		return err
	}
	for i, param := range s.params() {
		if err := stmt.BindInt64(len(s.Values)+i+1, param); err != nil {
			return err
		}
	}
	var matched int64
	for row := range s.rows() {
		if err := bindRow(stmt, s.Values, row); err != nil {
			return err
		}
		for err == nil && stmt.Step() {
			err = s.Each(sqliteRow{stmt})
		}
		if err = errors.Join(err, stmt.Err(), stmt.Reset()); err != nil {
			return err
		}
		if s.MustMatch {
			matched += c.Changes()
		}
	}
	return s.checkMatched(matched)
}

func (c *sqliteConn) prepare(template *Template) (*sqlite3.Stmt, error) {
	if stmt := c.prepared[template]; stmt != nil {
		return stmt, nil
	}
	stmt, _, err := c.PrepareFlags(strings.ReplaceAll(renderOneRow(template), "$NOW", "now_micros()"), sqlite3.PREPARE_PERSISTENT)
	if err == nil {
		c.prepared[template] = stmt
	}
	return stmt, err
}

func bindRow(stmt *sqlite3.Stmt, values []Vector, row int) (err error) {
	for i := 0; i < len(values) && err == nil; i++ {
		if values[i].Texts != nil {
			err = stmt.BindText(i+1, values[i].Texts[row])
		} else {
			err = stmt.BindInt64(i+1, values[i].Ints[row])
		}
	}
	return err
}

type sqliteRow struct{ stmt *sqlite3.Stmt }

func (r sqliteRow) Int(column int) int64    { return r.stmt.ColumnInt64(column) }
func (r sqliteRow) Text(column int) string  { return r.stmt.ColumnText(column) }
func (r sqliteRow) Bytes(column int) []byte { return r.stmt.ColumnRawText(column) }
