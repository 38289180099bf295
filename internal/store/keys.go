package store

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// keyKind is how keys of one type are ordered and sent.
type keyKind[K comparable] struct {
	compare func(a, b K) int
	vectors func([]K) []db.Vector
}

func (k keyKind[K]) sorted(keys []K) []db.Vector {
	slices.SortFunc(keys, k.compare)
	return k.vectors(keys)
}

var textKeys = keyKind[string]{cmp.Compare[string], func(keys []string) []db.Vector { return []db.Vector{{Texts: keys}} }}

var idKeys = keyKind[shop.ID]{cmp.Compare[shop.ID], func(ids []shop.ID) []db.Vector {
	ints := make([]int64, len(ids))
	for i, id := range ids {
		ints[i] = int64(id)
	}
	return []db.Vector{{Ints: ints}}
}}

// pairKeys is for keys of two texts.
func pairKeys[K comparable](parts func(K) (string, string)) keyKind[K] {
	return keyKind[K]{
		compare: func(a, b K) int {
			a1, a2 := parts(a)
			b1, b2 := parts(b)
			return cmp.Or(cmp.Compare(a1, b1), cmp.Compare(a2, b2))
		},
		vectors: func(keys []K) []db.Vector {
			firsts, seconds := make([]string, len(keys)), make([]string, len(keys))
			for i, key := range keys {
				firsts[i], seconds[i] = parts(key)
			}
			return []db.Vector{{Texts: firsts}, {Texts: seconds}}
		},
	}
}
