package audit

import (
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

// postPages checks a table of pages. post records an entry, and returns its change and the count after it.
func postPages[E any](a *auditor, t trail, post func(owner string, entry *E) (change, after int64)) error {
	var entries []E
	return a.scan(t.table, "id, owner, previous, marked, size, entries", func(row db.Row) {
		id, owner := row.Int(0), row.Text(1)
		a.derived(account{book: t.pages, name: owner}, 1)
		a.derived(account{book: t.marks, name: owner}, row.Int(3))
		if err := json.Unmarshal(row.Bytes(5), &entries); err != nil || len(entries) == 0 {
			a.fault(t.kind+".page", "page %d of %s %q has no readable entries", id, t.owner, owner)
			return
		}
		if size := row.Int(4); size != int64(len(entries)) {
			a.fault(t.kind+".page", "page %d of %s %q has the size %d, and %d entries", id, t.owner, owner, size, len(entries))
		}
		var count int64
		for i := range entries {
			change, after := post(owner, &entries[i])
			if i == 0 {
				a.follow(t, owner, row.Int(2), after-change)
			}
			if after < 0 || i > 0 && after != count+change {
				a.fault(t.kind+".page", "entry %d on page %d of %s %q changes %d by %d, and leaves %d", i+1, id, t.owner, owner, count, change, after)
			}
			count = after
		}
		a.derived(account{book: t.links, name: owner, n: id, after: count}, 1)
	})
}
