package store

import (
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

// Stuck lists rows that somebody else keeps locked. It never changes once it is made; nil is empty.
type Stuck struct {
	orders                                  versions[shop.ID]
	sagas, wallets, coupons, skus, products versions[string]
}

// versions holds the version that each row had when it was found locked.
type versions[K comparable] map[K]int64

func (v versions[K]) has(key K) bool {
	_, found := v[key]
	return found
}

// Len returns how many rows are stuck.
func (s *Stuck) Len() int {
	if s == nil {
		return 0
	}
	return len(s.sagas) + len(s.orders) + len(s.wallets) + len(s.coupons) + len(s.skus) + len(s.products)
}

// Probe returns the rows that are stuck now, of the known ones and those that the suspects, if not
// nil, tried to load. It waits for no lock. A known row whose version has moved is busy, not stuck.
func Probe(batch db.Batch, known *Stuck, suspects *workset.Set) (*Stuck, error) {
	if known == nil {
		known = &Stuck{}
	}
	if suspects == nil {
		suspects = &workset.Set{}
	}
	var found Stuck
	var round []db.Statement
	found.sagas = sagas.probe(&round, known.sagas, suspects.Sagas.Loaded())
	found.orders = Orders.probe(&round, known.orders, suspects.Orders.Loaded())
	found.wallets = Wallets.probe(&round, known.wallets, suspects.Wallets.Loaded())
	found.coupons = Coupons.probe(&round, known.coupons, suspects.Coupons.Loaded())
	found.skus = SKUs.probe(&round, known.skus, suspects.SKUs.Loaded())
	found.products = Products.probe(&round, known.products, suspects.Products.Loaded())
	if err := batch.Send(round...); err != nil {
		return nil, err
	}
	if found.Len() == 0 {
		return nil, nil //nolint:nilnil // nil is the empty list
	}
	if maps.Equal(found.orders, known.orders) && maps.Equal(found.wallets, known.wallets) && maps.Equal(found.coupons, known.coupons) &&
		maps.Equal(found.skus, known.skus) && maps.Equal(found.products, known.products) && maps.Equal(found.sagas, known.sagas) {
		return known, nil
	}
	return &found, nil
}

// probe adds the statements that leave the result with the rows that exist and cannot be locked.
func (t *Table[K, R]) probe(round *[]db.Statement, known versions[K], suspects []K) versions[K] {
	keys := slices.AppendSeq(slices.DeleteFunc(suspects, known.has), maps.Keys(known))
	if len(keys) == 0 {
		return nil
	}
	stuck, values := versions[K]{}, t.keys.sorted(keys)
	*round = append(*round,
		db.Statement{Template: t.readStamps, Values: values, Each: decoding(t.stamp, func(row *R) {
			if was, isKnown := known[t.keyOf(row)]; !isKnown || was == *t.version(row) {
				stuck[t.keyOf(row)] = *t.version(row)
			}
		})},
		db.Statement{Template: t.tryLock, Values: values, Each: decoding(t.stamp, func(row *R) { delete(stuck, t.keyOf(row)) })},
	)
	return stuck
}
