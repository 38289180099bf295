package mysql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/db"
)

// byPrimaryKey keeps the planner from a scan, which it prefers on a small table, and which would
// wait for the lock of every row that it passes.
const byPrimaryKey = " force index (primary)"

// sqlText is SQL with its values written in. Each statement ends with a semicolon.
type sqlText struct{ strings.Builder }

func (t *sqlText) add(parts ...string) {
	for _, part := range parts {
		t.WriteString(part)
	}
}

// list calls item n times, with the separator in between.
func (t *sqlText) list(n int, separator string, item func(i int)) {
	for i := range n {
		if i > 0 {
			t.WriteString(separator)
		}
		item(i)
	}
}

func (t *sqlText) int(n int64) {
	var digits [20]byte
	t.Write(strconv.AppendInt(digits[:0], n, 10))
}

// value doubles quotes and backslashes, so that text cannot leave its literal under any sql_mode.
func (t *sqlText) value(v db.Vector, row int) {
	if v.Texts == nil {
		t.int(v.Ints[row])
		return
	}
	text := v.Texts[row]
	t.WriteByte('\'')
	for i := strings.IndexAny(text, `'\`); i >= 0; i = strings.IndexAny(text, `'\`) {
		t.add(text[:i+1], text[i:i+1])
		text = text[i+1:]
	}
	t.add(text, "'")
}

// isRow writes the condition that the fields have one row's values.
func (t *sqlText) isRow(fields []db.Field, values []db.Vector, row int) {
	t.list(len(fields), " and ", func(i int) {
		t.add(fields[i].Compare())
		t.value(values[i], row)
	})
}

// isAnyRow writes the condition that the fields have any row's values.
func (t *sqlText) isAnyRow(fields []db.Field, values []db.Vector) {
	rows := values[0].Len()
	if len(fields) == 1 {
		t.add(fields[0].Name, " in (")
		t.list(rows, ",", func(row int) { t.value(values[0], row) })
	} else {
		t.add("(")
		t.list(rows, " or ", func(row int) { t.isRow(fields, values, row) })
	}
	t.add(")")
}

// selection writes what follows the word select.
func (t *sqlText) selection(s *db.Statement) {
	t.list(len(s.Fields), ",", func(i int) { t.add(strings.ReplaceAll(s.Fields[i].Name, "$NOW", clock)) })
	if s.Lock != db.NoLock && len(s.Fields) <= len(s.By) {
		t.add(",", s.Table, ".*") // for the key alone, MySQL scans the index that it is forced to use
	}
	t.add(" from ", s.Table)
	if s.Lock != db.NoLock {
		t.add(byPrimaryKey)
	}
	joiner := " where "
	if len(s.By) > 0 {
		t.add(joiner)
		t.isAnyRow(s.By, s.Values)
		joiner = " and "
	}
	if s.Filter != "" {
		t.add(joiner)
		t.filter(s)
	}
	if s.Lock != db.NoLock {
		t.add(" order by ", db.Names(s.By), " for update")
	}
	if s.Lock == db.SkipLocked {
		t.add(" skip locked")
	}
	t.add(";")
}

func (t *sqlText) filter(s *db.Statement) {
	for i, part := range strings.Split(strings.ReplaceAll(s.Filter, "$NOW", clock), "?") {
		if i > 0 {
			t.int(s.Params[i-1])
		}
		t.add(part)
	}
}

// firstRows writes a select for each row of By, because MariaDB has no lateral join.
func (t *sqlText) firstRows(s *db.Statement) {
	fields := db.Names(s.Fields)
	t.list(s.Rows(), " union all ", func(row int) {
		t.add("(select ", fields, " from ", s.Table, " force index (", s.Index, ") where ")
		t.isRow(s.By, s.Values, row)
		if s.Filter != "" {
			t.add(" and ")
			t.filter(s)
		}
		t.add(" order by ", s.OrderBy, " limit ")
		t.int(s.Limit)
		t.add(")")
	})
	t.add(";")
}

func (t *sqlText) insert(s *db.Statement) {
	t.add("insert into ", s.Table, " (", db.Names(s.Fields), ") values (")
	t.list(s.Rows(), "),(", func(row int) {
		t.list(len(s.Values), ",", func(i int) { t.value(s.Values[i], row) })
	})
	t.add(");")
}

func (t *sqlText) update(s *db.Statement) {
	key, keys := updateKey(s)
	t.add("update ", s.Table, byPrimaryKey, " set ")
	t.list(len(s.Fields), ",", func(i int) {
		t.add(s.Fields[i].Assign())
		t.valueOfRow(s.Values[i], key, keys)
	})
	t.add(" where ")
	t.isAnyRow(s.By, s.Values[len(s.Fields):])
	t.add(";")
}

// delete names one row a statement, because a list of keys may be scanned for, with or without a hint.
func (t *sqlText) delete(s *db.Statement) {
	for row := range s.Rows() {
		t.add("delete from ", s.Table, " where ")
		t.isRow(s.By, s.Values, row)
		t.add(";")
	}
}

// valueOfRow writes an expression that gives each row its own value.
func (t *sqlText) valueOfRow(v db.Vector, key []db.Field, keys []db.Vector) {
	if allSame(v.Ints) && allSame(v.Texts) {
		t.value(v, 0)
		return
	}
	t.add("case")
	for row := range v.Len() {
		t.add(" when ")
		t.isRow(key, keys, row)
		t.add(" then ")
		t.value(v, row)
	}
	t.add(" end")
}

func allSame[T comparable](values []T) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return v != values[0] })
}

// updateKey returns the fields of By that name a row and that the update does not set, and their values. Only they can
// tell its rows apart, because each assignment sees the ones before it.
func updateKey(s *db.Statement) (key []db.Field, values []db.Vector) {
	for i, f := range s.By {
		if !f.AtLeast && !f.Checked && !slices.ContainsFunc(s.Fields, func(set db.Field) bool { return set.Name == f.Name }) {
			key, values = append(key, f), append(values, s.Values[len(s.Fields)+i])
		}
	}
	return key, values
}
