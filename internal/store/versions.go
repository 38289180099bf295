package store

import (
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

// Recheck fails with db.ErrConflict if a row has changed since it was loaded. It is for a set that
// was loaded without locks and has nothing to write: each statement saw another moment, and a
// refusal must rest on rows that stood together.
func Recheck(batch db.Batch, set *workset.Set) error {
	round := Orders.recheck(nil, &set.Orders)
	round = Wallets.recheck(round, &set.Wallets)
	round = Coupons.recheck(round, &set.Coupons)
	round = SKUs.recheck(round, &set.SKUs)
	round = Products.recheck(round, &set.Products)
	// The clock keeps the round from being empty, as only a batch that has begun vouches for what was read.
	return batch.Send(append(round, readClock(new(shop.Time)))...)
}

func (t *Table[K, R]) recheck(to []db.Statement, rows *workset.Rows[K, R]) []db.Statement {
	keys := rows.Loaded()
	if len(keys) == 0 {
		return to
	}
	return append(to, db.Statement{Template: t.readStamps, Values: t.keys.sorted(keys), Each: func(from db.Row) error {
		row, err := t.stamp.Decode(from)
		if err != nil {
			return err
		}
		if stored, _ := rows.Row(t.keyOf(row)); stored == nil || !t.sameStamp(stored, row) {
			return fmt.Errorf("%w: a row of %s changed after it was read", db.ErrConflict, t.name)
		}
		return nil
	}})
}

// found returns the keys of the rows that the database had, in the order in which they are locked.
func (t *Table[K, R]) found(rows *workset.Rows[K, R]) []K {
	keys := slices.DeleteFunc(rows.Loaded(), func(key K) bool { return !rows.Found(key) })
	slices.SortFunc(keys, t.keys.compare)
	return keys
}

// LockSKU locks one row ahead of Load, outside the global order. Only a wrong design has a use for it.
func LockSKU(batch db.Batch, id string) error {
	return batch.Send(db.Statement{Template: SKUs.lock, Values: textKeys.sorted([]string{id}), Each: func(db.Row) error { return nil }})
}
