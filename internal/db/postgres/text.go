package postgres

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stockade/stockade/internal/db"
)

// render renders a template with an array for each column of values.
func render(s *db.Template) string {
	array := func(_ int, f db.Field) string {
		if f.IsText {
			return "?::text[]"
		}
		return "?::bigint[]"
	}
	unnest := func(fields []db.Field) string {
		// In a select list the arrays are streamed side by side; in FROM each would be copied first.
		return "(select " + db.Join(fields, ", ", func(i int, f db.Field) string { return fmt.Sprintf("unnest(%s) c%d", array(i, f), i) }) + ") given"
	}
	// Not a plain =, which the planner could merge or hash: this form leaves only one index probe for
	// each given row, in the given order.
	matches := func(from int) string {
		return db.Join(s.By, " and ", func(i int, f db.Field) string {
			switch {
			case f.AtLeast:
				return fmt.Sprintf("%sgiven.c%d", f.Compare(), from+i)
			case f.Checked: // nor can this be merged or hashed, and it builds no array
				return fmt.Sprintf("%s is not distinct from given.c%d", f.Name, from+i)
			}
			return fmt.Sprintf("%s = any(array[given.c%d])", f.Name, from+i)
		})
	}

	var text string
	switch {
	case s.Verb == db.Insert:
		text = fmt.Sprintf("insert into %s (%s) select * from %s", s.Table, db.Names(s.Fields), unnest(s.Fields))
	case s.Verb == db.Update:
		set := db.Join(s.Fields, ", ", func(i int, f db.Field) string { return fmt.Sprintf("%sgiven.c%d", f.Assign(), i) })
		text = fmt.Sprintf("update %s set %s from %s where %s", s.Table, set, unnest(slices.Concat(s.Fields, s.By)), matches(len(s.Fields)))
	case s.Verb == db.Delete:
		text = fmt.Sprintf("delete from %s using %s where %s", s.Table, unnest(s.By), matches(0))
	case s.Lock == db.NoLock && s.Filter+s.OrderBy != "" && len(s.By) > 0:
		// An array for a later column of an index may be left out of the search, and so the whole
		// index be read. "offset 0" keeps this one search for each given row.
		each := db.Join(s.By, " and ", func(i int, f db.Field) string {
			// A plain = would take the field out of the order, which another index might then seem to serve.
			if strings.HasPrefix(s.OrderBy, f.Name) {
				return fmt.Sprintf("%s = any(array[given.c%d])", f.Name, i)
			}
			return fmt.Sprintf("%s = given.c%d", f.Name, i)
		})
		text = fmt.Sprintf("select found.* from %s, lateral (select %s from %s%s%s offset 0) found",
			unnest(s.By), db.Names(s.Fields), s.Table, db.Where(each, s.Filter), s.FirstRows())
	case len(s.By) > 1:
		text = fmt.Sprintf("select %s from %s, %s%s", db.Names(s.Fields), unnest(s.By), s.Table, db.Where(matches(0), s.Filter))
	default:
		among := db.Join(s.By, "", func(i int, f db.Field) string { return f.Name + " = any(" + array(i, f) + ")" })
		text = fmt.Sprintf("select %s from %s%s", db.Names(s.Fields), s.Table, db.Where(among, s.Filter))
	}
	if s.Lock != db.NoLock {
		text += fmt.Sprintf(" order by %s for no key update of %s", db.Names(s.By), s.Table)
	}
	if s.Lock == db.SkipLocked {
		text += " skip locked"
	}
	return numberMarks(text)
}

// rendered remembers the SQL of templates.
type rendered struct{ byTemplate sync.Map }

func (r *rendered) sql(template *db.Template, render func(*db.Template) string) string {
	cached, _ := r.byTemplate.Load(template)
	text, ok := cached.(string)
	if !ok {
		text = render(template)
		r.byTemplate.Store(template, text)
	}
	return text
}
