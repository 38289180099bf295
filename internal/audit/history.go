package audit

import (
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

// indexEvery is how many of an owner's segments go to one index entry.
const indexEvery = 32

// history is the books on a table of segments, each of which points to its owner's previous one.
type history struct {
	table string
	of    *subjectKind
	// links has each segment once as it exists, and once as something points to it.
	links *book
	// jumps has the count that each segment ends with, and the one that its successor starts from.
	jumps           *book
	length, indexed *book
}

func newHistory(table string, of *subjectKind, counter string) history {
	kind, whose := of.word+".history", "the history of "+of.title
	return history{
		table: table, of: of,
		links:   &book{kind: kind, of: of, rank: brokenHistory, text: whose + " is broken near {time}: entries are missing, or out of line"},
		jumps:   &book{kind: of.word + ".unrecorded_change", of: of, rank: jump, counter: counter},
		length:  &book{kind: kind + "_length", of: of, rank: miscountedHistory, text: whose + " should have {stored} segments, and has {derived}"},
		indexed: &book{kind: kind + "_index", of: of, rank: miscountedHistory, text: whose + " should have {stored} entries in the index by time, and has {derived}"},
	}
}

// follow records that a segment, or the owner's row if that is 0, continues from another at the given count.
func (a *auditor) follow(h history, owner string, segment, previous, count int64) {
	if previous != 0 {
		a.stored(account{book: h.links, name: owner, n: previous}, 1)
	}
	a.post(account{book: h.jumps, name: owner, n: previous}, sides{stored: count, next: segment})
}

// postHead records what an owner's row says of its history.
func (a *auditor) postHead(h history, owner string, lastSegment, segments, count int64) {
	a.follow(h, owner, 0, lastSegment, count)
	a.stored(account{book: h.length, name: owner}, segments)
	a.stored(account{book: h.indexed, name: owner}, segments/indexEvery)
}

// segment is one owner's part of a history row.
type segment[E any] struct {
	id, previous int64
	owner        string
	entries      []E
}

// readSegments takes a row apart: its id, and the lists of owners, previous segments, sizes and entries.
// A row that is not whole has no segments, but may still name its owners.
func readSegments[E any](row db.Row) (segments []segment[E], owners []string) {
	var previous []int64
	var sizes []int
	var entries []E
	err := errors.Join(json.Unmarshal(row.Bytes(1), &owners), json.Unmarshal(row.Bytes(2), &previous),
		json.Unmarshal(row.Bytes(3), &sizes), json.Unmarshal(row.Bytes(4), &entries))
	if err != nil || len(previous) != len(owners) || len(sizes) != len(owners) {
		return nil, owners
	}
	for i, size := range sizes {
		if size < 1 || size > len(entries) {
			return nil, owners
		}
		segments = append(segments, segment[E]{row.Int(0) + int64(i), previous[i], owners[i], entries[:size]})
		entries = entries[size:]
	}
	if len(entries) > 0 {
		return nil, owners
	}
	return segments, owners
}

// postEntry records an entry, and returns its change and the count after it.
type postEntry[E any] func(owner string, segment int64, entry *E) (change, after int64)

// postHistory checks a table of history.
func postHistory[E any](a *auditor, h history, post postEntry[E]) error {
	return a.scan(h.table, "id, owners, previous, sizes, entries, indexed_owner", func(row db.Row) {
		segments, owners := readSegments[E](row)
		if segments == nil {
			if len(owners) == 0 {
				a.fault(subject{}, h.links.kind, "the row of %s that was written at %s is unreadable", h.table, timeOf(row.Int(0)))
			}
			for _, owner := range owners {
				a.historyFault(h, owner, row.Int(0), "is unreadable")
			}
			return
		}
		if indexed := row.Text(5); indexed == owners[0] {
			a.derived(account{book: h.indexed, name: indexed}, 1)
		} else if indexed != "" {
			a.historyFault(h, owners[0], row.Int(0), "is indexed under another name")
		}
		for _, s := range segments {
			s.post(a, h, post)
		}
	})
}

func (a *auditor) historyFault(h history, owner string, segment int64, what string) {
	about := h.of.named(owner)
	a.explainingFault(about, h.links.kind, "the history of %s has an entry from %s, in the table %s, that %s", about, timeOf(segment), h.table, what)
}

func (s segment[E]) post(a *auditor, h history, post postEntry[E]) {
	a.derived(account{book: h.length, name: s.owner}, 1)
	var count int64
	for i := range s.entries {
		change, after := post(s.owner, s.id, &s.entries[i])
		if i == 0 {
			a.follow(h, s.owner, s.id, s.previous, after-change)
		}
		if after < 0 || i > 0 && after != count+change {
			a.historyFault(h, s.owner, s.id, "does not follow from the one before")
		}
		count = after
	}
	a.derived(account{book: h.links, name: s.owner, n: s.id}, 1)
	a.derived(account{book: h.jumps, name: s.owner, n: s.id}, count)
}
