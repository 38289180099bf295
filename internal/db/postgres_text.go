package db

import (
	"fmt"
	"slices"
)

// renderPostgres renders a template with an array for each column of values.
func renderPostgres(s *Template) string {
	array := func(_ int, f Field) string {
		if f.IsText {
			return "?::text[]"
		}
		return "?::bigint[]"
	}
	unnest := func(fields []Field) string {
		// In a select list the arrays are streamed side by side; in FROM each would be copied first.
		return "(select " + join(fields, ", ", func(i int, f Field) string { return fmt.Sprintf("unnest(%s) c%d", array(i, f), i) }) + ") given"
	}
	// Not a plain =, which the planner could merge or hash: this form leaves only one index probe for
	// each given row, in the given order.
	matches := func(from int) string {
		return join(s.By, " and ", func(i int, f Field) string {
			if f.AtLeast {
				return fmt.Sprintf("%sgiven.c%d", f.compare(), from+i)
			}
			return fmt.Sprintf("%s = any(array[given.c%d])", f.Name, from+i)
		})
	}

	var text string
	switch {
	case s.Verb == Insert:
		text = fmt.Sprintf("insert into %s (%s) select * from %s", s.Table, names(s.Fields), unnest(s.Fields))
	case s.Verb == Update:
		set := join(s.Fields, ", ", func(i int, f Field) string { return fmt.Sprintf("%sgiven.c%d", f.assign(), i) })
		text = fmt.Sprintf("update %s set %s from %s where %s", s.Table, set, unnest(slices.Concat(s.Fields, s.By)), matches(len(s.Fields)))
	case s.Verb == Delete:
		text = fmt.Sprintf("delete from %s using %s where %s", s.Table, unnest(s.By), matches(0))
	case s.Lock == NoLock && s.Filter+s.OrderBy != "" && len(s.By) > 0:
		// An array for a later column of an index may be left out of the search, and so the whole
		// index be read. "offset 0" keeps this one search for each given row.
		each := join(s.By, " and ", func(i int, f Field) string { return fmt.Sprintf("%sgiven.c%d", f.compare(), i) })
		text = fmt.Sprintf("select found.* from %s, lateral (select %s from %s%s%s offset 0) found",
			unnest(s.By), names(s.Fields), s.Table, where(each, s.Filter), s.firstRows())
	case len(s.By) > 1:
		text = fmt.Sprintf("select %s from %s, %s%s", names(s.Fields), unnest(s.By), s.Table, where(matches(0), s.Filter))
	default:
		among := join(s.By, "", func(i int, f Field) string { return f.Name + " = any(" + array(i, f) + ")" })
		text = fmt.Sprintf("select %s from %s%s", names(s.Fields), s.Table, where(among, s.Filter))
	}
	if s.Lock != NoLock {
		text += fmt.Sprintf(" order by %s for no key update of %s", names(s.By), s.Table)
	}
	if s.Lock == SkipLocked {
		text += " skip locked"
	}
	return numberMarks(text)
}
