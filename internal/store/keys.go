package store

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// keyOf describes the columns that name a row of the type R, or a group of such rows.
type keyOf[K comparable, R any] struct {
	of      func(*R) *K
	columns db.Columns[R]
	compare func(a, b K) int
	vectors func([]K) []db.Vector
}

func (k keyOf[K, R]) sorted(keys []K) []db.Vector {
	slices.SortFunc(keys, k.compare)
	return k.vectors(keys)
}

func textKey[R any](name string, field func(*R) *string) keyOf[string, R] {
	return keyOf[string, R]{field, db.Columns[R]{db.Text(name, field)}, cmp.Compare[string], func(keys []string) []db.Vector {
		return []db.Vector{{Texts: keys}}
	}}
}

func idKey[R any](field func(*R) *shop.ID) keyOf[shop.ID, R] {
	return keyOf[shop.ID, R]{field, db.Columns[R]{db.Int("id", field)}, cmp.Compare[shop.ID], func(ids []shop.ID) []db.Vector {
		ints := make([]int64, len(ids))
		for i, id := range ids {
			ints[i] = int64(id)
		}
		return []db.Vector{{Ints: ints}}
	}}
}

// keyPart is a column of a key that has several.
type keyPart[K any] struct {
	name  string
	field func(*K) *string
}

// textsKey describes a key of several texts.
func textsKey[K comparable, R any](field func(*R) *K, parts ...keyPart[K]) keyOf[K, R] {
	var columns db.Columns[K]
	for _, p := range parts {
		columns = append(columns, db.Text(p.name, p.field))
	}
	return keyOf[K, R]{
		of: field, columns: db.Within("", field, columns),
		compare: func(a, b K) (order int) {
			for i := 0; i < len(parts) && order == 0; i++ {
				order = cmp.Compare(*parts[i].field(&a), *parts[i].field(&b))
			}
			return order
		},
		vectors: func(keys []K) []db.Vector {
			vectors := make([]db.Vector, len(parts))
			for i, p := range parts {
				vectors[i].Texts = make([]string, len(keys))
				for j := range keys {
					vectors[i].Texts[j] = *p.field(&keys[j])
				}
			}
			return vectors
		},
	}
}
