package store

import (
	"iter"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// Set is the rows of one transaction. It implements shop.Writer.
type Set struct {
	// parts has nil for an entry that nothing has touched.
	parts []part
	whole bool
	// commands is about how many rows of a table to make room for.
	commands int
}

// NewSet returns a set with nothing loaded.
func NewSet() *Set { return &Set{parts: make([]part, len(registry))} }

// Expect says how many commands the set is for.
func (s *Set) Expect(commands int) { s.commands = commands }

// NewWholeSet returns a set that is the whole world, so that the rules can run without a database.
func NewWholeSet() *Set {
	set := NewSet()
	set.whole = true
	set.PutLocation(&shop.Location{ID: wire.DefaultLocation, LocationTerms: shop.LocationTerms{Status: wire.Active}})
	return set
}

func (s *Set) part(e *entry) part {
	if s.parts[e.index] == nil {
		s.parts[e.index] = e.newPart()
	}
	return s.parts[e.index]
}

// partsOf returns the set's parts of one kind, by rank.
func partsOf[P any](s *Set) iter.Seq2[*entry, P] {
	return func(yield func(*entry, P) bool) {
		for _, e := range registry {
			if p, ok := s.parts[e.index].(P); ok && !yield(e, p) {
				return
			}
		}
	}
}

// Apply adds a command's rows, which later commands in the set see.
func (s *Set) Apply(c *shop.Changes) {
	for _, row := range c.Rows {
		row.SaveTo(s)
	}
}

// Changed reports whether there is anything to write.
func (s *Set) Changed() bool {
	for _, p := range s.parts {
		if p != nil && p.isChanged() {
			return true
		}
	}
	return false
}

// Missing says what a view could not show.
type Missing uint8

const (
	// Nothing is missing, so a decision on the view stands.
	Nothing Missing = iota
	// Unloaded rows mean that the command must run again in another transaction.
	Unloaded
	// Blocked rows are kept locked by somebody else.
	Blocked
)

// View is one command's look at a set. It implements shop.View.
type View struct {
	set     *Set
	missing Missing
}

// View returns a view that has missed nothing yet.
func (s *Set) View() *View { return &View{set: s} }

// Missing returns the worst that the view has met.
func (v *View) Missing() Missing { return v.missing }

func (v *View) miss(what Missing) { v.missing = max(v.missing, what) }
