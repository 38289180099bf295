package db

import (
	"fmt"
	"slices"
	"strings"
)

// Assign returns what goes before the field's value in a SET list.
func (f Field) Assign() string {
	if f.Adds {
		return f.Name + " = " + f.Name + " + "
	}
	return f.Name + " = "
}

// Compare returns what goes before the field's value in a condition.
func (f Field) Compare() string {
	if f.AtLeast {
		return f.Name + " >= "
	}
	return f.Name + " = "
}

// Join formats each field and joins the results.
func Join(fields []Field, separator string, format func(index int, f Field) string) string {
	parts := make([]string, len(fields))
	for i, f := range fields {
		parts[i] = format(i, f)
	}
	return strings.Join(parts, separator)
}

// Names returns the fields as a select list.
func Names(fields []Field) string {
	return Join(fields, ", ", func(_ int, f Field) string { return f.Name })
}

// Where joins the conditions that are not empty into a WHERE clause.
func Where(conditions ...string) string {
	var clause string
	for _, condition := range conditions {
		switch {
		case condition == "":
		case clause == "":
			clause = " where " + condition
		default:
			clause += " and " + condition
		}
	}
	return clause
}

// OneRow renders the template for one row of values, with ? for each.
func (t *Template) OneRow() string {
	condition := Where(Join(t.By, " and ", func(_ int, f Field) string { return f.Compare() + "?" }), t.Filter)
	switch t.Verb {
	case Insert:
		return fmt.Sprintf("insert into %s (%s) values (%s)", t.Table, Names(t.Fields), Marks(len(t.Fields)))
	case Update:
		return fmt.Sprintf("update %s set %s%s", t.Table, Join(t.Fields, ", ", func(_ int, f Field) string { return f.Assign() + "?" }), condition)
	case Delete:
		return "delete from " + t.Table + condition
	default:
		return fmt.Sprintf("select %s from %s%s%s", Names(t.Fields), t.Table, condition, t.FirstRows())
	}
}

// FirstRows ends a select that has an order, with ? for its limit.
func (t *Template) FirstRows() string {
	if t.OrderBy == "" {
		return ""
	}
	return " order by " + t.OrderBy + " limit ?"
}

// AllParams returns the values that follow the vectors.
func (s *Statement) AllParams() []int64 {
	if s.Template == nil || s.OrderBy == "" {
		return s.Params
	}
	return append(slices.Clip(s.Params), s.Limit)
}

// Marks returns n question marks, separated by commas.
func Marks(n int) string { return strings.TrimSuffix(strings.Repeat("?, ", n), ", ") }
