package sqlite

import (
	"errors"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/stockade/stockade/internal/db"
)

// Send runs each statement once a row. SQLite is in this process, so a loop costs no round trips.
func (c *connection) Send(statements ...db.Statement) error {
	for i := range statements {
		if err := c.run(&statements[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *connection) Commit(statements ...db.Statement) error {
	if err := c.Send(statements...); err != nil {
		return err
	}
	return c.Exec("commit")
}

func (c *connection) run(s *db.Statement) error {
	stmt, err := c.prepare(s.Template)
	if err != nil {
		return err
	}
	for i, param := range s.AllParams() {
		if err := stmt.BindInt64(len(s.Values)+i+1, param); err != nil {
			return err
		}
	}
	var matched int64
	for row := range s.Rows() {
		if err := bindRow(stmt, s.Values, row); err != nil {
			return err
		}
		for err == nil && stmt.Step() {
			err = s.Each(resultRow{stmt})
		}
		if err = errors.Join(err, stmt.Err(), stmt.Reset()); err != nil {
			return err
		}
		if s.MustMatch {
			matched += c.Changes()
		}
	}
	return s.CheckMatched(matched)
}

func (c *connection) prepare(template *db.Template) (*sqlite3.Stmt, error) {
	if stmt := c.prepared[template]; stmt != nil {
		return stmt, nil
	}
	stmt, _, err := c.PrepareFlags(strings.ReplaceAll(template.OneRow(), "$NOW", "now_micros()"), sqlite3.PREPARE_PERSISTENT)
	if err == nil {
		c.prepared[template] = stmt
	}
	return stmt, err
}

// bindRow leaves alone what is bound already, as many columns are the same in every row.
func bindRow(stmt *sqlite3.Stmt, values []db.Vector, row int) (err error) {
	for i := 0; i < len(values) && err == nil; i++ {
		switch v := &values[i]; {
		case v.Texts != nil && (row == 0 || v.Texts[row] != v.Texts[row-1]):
			err = stmt.BindText(i+1, v.Texts[row])
		case v.Texts == nil && (row == 0 || v.Ints[row] != v.Ints[row-1]):
			err = stmt.BindInt64(i+1, v.Ints[row])
		}
	}
	return err
}

type resultRow struct{ stmt *sqlite3.Stmt }

func (r resultRow) Int(column int) int64    { return r.stmt.ColumnInt64(column) }
func (r resultRow) Text(column int) string  { return r.stmt.ColumnText(column) }
func (r resultRow) Bytes(column int) []byte { return r.stmt.ColumnRawText(column) }
