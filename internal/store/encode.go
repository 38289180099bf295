package store

import (
	"cmp"
	"math/rand/v2"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

// EncodeOptions says how changes are written.
type EncodeOptions struct {
	// CheckVersions fails the commit with db.ErrConflict if a row has changed since it was loaded.
	// It is for rows that were loaded without locks.
	CheckVersions bool
	// Moved, if set, names the counters that have been written already.
	Moved *Moved
}

// writes gathers a transaction's statements, and the first error in making them.
type writes struct {
	updates, inserts []db.Statement
	checkVersions    bool
	moved            map[string][]int64
	now              shop.Time
	// lastID is where the ids of bundles and parcels have got to. It starts at random, to keep instances apart.
	lastID shop.ID
	err    error
}

func (w *writes) nextID() shop.ID {
	w.lastID += BundleSize
	return w.lastID
}

func encode[R any](w *writes, columns db.Columns[R], rows []*R) []db.Vector {
	vectors, err := columns.Encode(rows)
	w.err = cmp.Or(w.err, err)
	return vectors
}

// Encode returns the statements that write the set's changes, with their history, events and idempotency keys.
func Encode(set *workset.Set, now shop.Time, opts EncodeOptions) ([]db.Statement, error) {
	w := &writes{checkVersions: opts.CheckVersions, now: now, lastID: shop.FirstID(now) + BundleSize*rand.N[shop.ID](shop.IDsPerMicrosecond/BundleSize)}
	if opts.Moved != nil {
		w.moved = opts.Moved.counters
	}
	// Pages come first, because they move the trails in their owners' rows.
	stockPages := StockPages.turn(w, set.Movements, func(sku string) *shop.Trail {
		_, row := set.SKUs.Row(sku)
		return &row.Trail
	})
	pointPages := PointPages.turn(w, set.Entries, func(member string) *shop.Trail {
		_, row := set.Wallets.Row(member)
		return &row.Trail
	})

	sagas.write(w, &set.Sagas)
	Orders.write(w, &set.Orders)
	Wallets.write(w, &set.Wallets)
	Coupons.write(w, &set.Coupons)
	SKUs.write(w, &set.SKUs)
	Products.write(w, &set.Products)
	Claims.write(w, &set.Claims)
	tallies.write(w, &set.Tallies)
	Refunds.add(w, set.Refunds)
	StockPages.add(w, stockPages)
	PointPages.add(w, pointPages)
	addEvents(w, set.Events)
	receipts.add(w, set.NewReceipts)
	return w.statements()
}

func (w *writes) statements() ([]db.Statement, error) { return append(w.updates, w.inserts...), w.err }
