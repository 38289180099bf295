package store

import (
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

var sagas = newTable(layout[string, shop.Saga]{
	name: "sagas", named: true, keys: textKeys, keyOf: func(s *shop.Saga) string { return s.Key },
	key: db.Columns[shop.Saga]{db.Text("idempotency_key", func(s *shop.Saga) *string { return &s.Key })},
	state: db.Columns[shop.Saga]{
		db.JSON("taken", func(s *shop.Saga) *[]shop.Taken { return &s.Taken }),
		db.Int("deadline", func(s *shop.Saga) *shop.Time { return &s.Deadline }),
	},
	version: func(s *shop.Saga) *int64 { return &s.Version },
	over:    func(s *shop.Saga) bool { return len(s.Taken) == 0 },
})

func findSagas(keys []string, found func(key string)) db.Statement {
	slices.Sort(keys)
	return db.Statement{Template: sagas.readStamps, Values: textKeys.vectors(slices.Compact(keys)), Each: func(row db.Row) error {
		found(row.Text(0))
		return nil
	}}
}

// SagasAmong returns which of the idempotency keys have a saga.
func SagasAmong(batch db.Batch, keys []string) (map[string]bool, error) {
	found := map[string]bool{}
	return found, batch.Send(findSagas(keys, func(key string) { found[key] = true }))
}

// recheckAbsentSagas looks again, after the SKUs' locks, for the sagas that had no row to lock. A twin
// may have begun one meanwhile, and its commands must then start over and lock it in its turn.
func recheckAbsentSagas(to []db.Statement, set *workset.Set) []db.Statement {
	absent := slices.DeleteFunc(set.Sagas.Loaded(), set.Sagas.Found)
	if len(absent) == 0 {
		return to
	}
	return append(to, findSagas(absent, set.Sagas.Postpone))
}
