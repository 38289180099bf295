package audit

import (
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

// markEvery is how many of an owner's pages go to one mark.
const markEvery = 32

// trail is the books on a table of pages, each of which points to its owner's previous one.
type trail struct {
	table, kind, owner  string
	links, pages, marks *book
}

func newTrail(table, kind, owner string) trail {
	return trail{
		table: table, kind: kind, owner: owner,
		links: &book{kind + ".trail", "the history of " + owner + " {name} is broken: {stored} rows continue from page {n} at {after}, and {derived} pages end so"},
		pages: &book{kind + ".pages", owner + " {name} counts {stored} pages of history, and has {derived}"},
		marks: &book{kind + ".marks", owner + " {name} should have {stored} marked pages, and has {derived}"},
	}
}

// follow records that a page or an owner's row continues from a page, at the given count.
func (a *auditor) follow(t trail, owner string, page, from int64) {
	if page != 0 || from != 0 {
		a.stored(account{book: t.links, name: owner, n: page, after: from}, 1)
	}
}

// postHead records what an owner's row says of its history.
func (a *auditor) postHead(t trail, owner string, lastPage, pages, count int64) {
	a.follow(t, owner, lastPage, count)
	a.stored(account{book: t.pages, name: owner}, pages)
	a.stored(account{book: t.marks, name: owner}, pages/markEvery)
}

// page is one owner's part of a row of history.
type page[E any] struct {
	id, previous int64
	owner        string
	entries      []E
}

// readPages takes a row apart: its id, and the lists of owners, previous pages, sizes and entries.
func readPages[E any](row db.Row) (pages []page[E], whole bool) {
	var owners []string
	var previous []int64
	var sizes []int
	var entries []E
	err := errors.Join(json.Unmarshal(row.Bytes(1), &owners), json.Unmarshal(row.Bytes(2), &previous),
		json.Unmarshal(row.Bytes(3), &sizes), json.Unmarshal(row.Bytes(4), &entries))
	if err != nil || len(previous) != len(owners) || len(sizes) != len(owners) {
		return nil, false
	}
	for i, size := range sizes {
		if size < 1 || size > len(entries) {
			return nil, false
		}
		pages = append(pages, page[E]{row.Int(0) + int64(i), previous[i], owners[i], entries[:size]})
		entries = entries[size:]
	}
	return pages, len(pages) > 0 && len(entries) == 0
}

// postPages checks a table of pages. post records an entry, and returns its change and the count after it.
func postPages[E any](a *auditor, t trail, post func(owner string, entry *E) (change, after int64)) error {
	return a.scan(t.table, "id, owners, previous, sizes, entries, indexed_owner", func(row db.Row) {
		pages, whole := readPages[E](row)
		if !whole {
			a.fault(t.kind+".page", "the pages of %.300s in row %d of %s are unreadable, or do not match their sizes", row.Bytes(1), row.Int(0), t.table)
			return
		}
		if mark := row.Text(5); mark == pages[0].owner {
			a.derived(account{book: t.marks, name: mark}, 1)
		} else if mark != "" {
			a.fault(t.kind+".page", "page %d of %s %q has the mark of %q", pages[0].id, t.owner, pages[0].owner, mark)
		}
		for _, p := range pages {
			p.post(a, t, post)
		}
	})
}

func (p page[E]) post(a *auditor, t trail, post func(owner string, entry *E) (change, after int64)) {
	a.derived(account{book: t.pages, name: p.owner}, 1)
	var count int64
	for i := range p.entries {
		change, after := post(p.owner, &p.entries[i])
		if i == 0 {
			a.follow(t, p.owner, p.previous, after-change)
		}
		if after < 0 || i > 0 && after != count+change {
			a.fault(t.kind+".page", "entry %d on page %d of %s %q changes %d by %d, and leaves %d", i+1, p.id, t.owner, p.owner, count, change, after)
		}
		count = after
	}
	a.derived(account{book: t.links, name: p.owner, n: p.id, after: count}, 1)
}
