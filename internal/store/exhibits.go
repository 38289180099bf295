package store

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// This file has what the exhibits of strategies ask about SKUs.

// SKUsNamed returns the ids of the SKUs that a command looks at before any row is loaded, sorted.
func SKUsNamed(command shop.Command) []string {
	set := NewSet()
	command.Needs(set.View())
	return slices.Sorted(slices.Values(SKUs.in(set).wanted))
}

// LoadedSKUs returns the set's SKUs as they stand, by id.
func (s *Set) LoadedSKUs() (skus []shop.SKU) {
	l := SKUs.in(s)
	for _, id := range l.keys(func(s slot[shop.SKU]) bool { return s.row != nil }) {
		skus = append(skus, *l.slots[id].row)
	}
	return skus
}

// LockSKU locks one row ahead of Load, outside the global order. Only a wrong design has a use for it.
func LockSKU(batch db.Batch, id string) error {
	return batch.Send(db.Statement{Template: SKUs.lock, Values: SKUs.key.vectors([]string{id}), Each: func(db.Row) error { return nil }})
}
