package store

import (
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/db"
)

// Stuck lists rows that somebody else keeps locked. It never changes once it is made; nil is empty.
type Stuck struct{ tables map[*entry]stuckRows }

type stuckRows interface {
	size() int
	equals(stuckRows) bool
}

// stuckVersions holds the version that each row had when it was found locked.
type stuckVersions[K comparable] map[K]int64

func (s stuckVersions[K]) size() int { return len(s) }

func (s stuckVersions[K]) equals(other stuckRows) bool {
	typed, _ := other.(stuckVersions[K])
	return maps.Equal(s, typed)
}

func (s *Stuck) of(e *entry) stuckRows {
	if s == nil {
		return nil
	}
	return s.tables[e]
}

func (t *Table[K, R]) stuckIn(s *Stuck) stuckVersions[K] {
	stuck, _ := s.of(t.entry).(stuckVersions[K])
	return stuck
}

// Probe returns the rows that are stuck now, of the known ones and those that the suspects, if not
// nil, tried to load. It waits for no lock. A known row whose version has moved is busy, not stuck.
// If nothing has changed, it returns known itself.
func Probe(batch db.Batch, known *Stuck, suspects *Set) (*Stuck, error) {
	if suspects == nil {
		suspects = NewSet()
	}
	found := map[*entry]stuckRows{}
	var r round
	for _, e := range registry {
		if p, isLockable := suspects.part(e).(lockablePart); isLockable {
			found[e] = p.probe(&r, known.of(e))
		}
	}
	if err := batch.Send(r.statements...); err != nil {
		return nil, err
	}
	switch maps.DeleteFunc(found, func(_ *entry, stuck stuckRows) bool { return stuck.size() == 0 }); {
	case len(found) == 0:
		return nil, nil //nolint:nilnil // nil is the empty list
	case known != nil && maps.EqualFunc(found, known.tables, stuckRows.equals):
		return known, nil
	}
	return &Stuck{found}, nil
}

// probe adds the statements that leave the result with the rows that exist and cannot be locked.
func (l *lockableRows[K, R]) probe(r *round, knownRows stuckRows) stuckRows {
	t, stuck := l.table, stuckVersions[K]{}
	known, _ := knownRows.(stuckVersions[K])
	keys := slices.AppendSeq(slices.Clone(l.asked), maps.Keys(known))
	if len(keys) == 0 {
		return stuck
	}
	slices.SortFunc(keys, t.key.compare)
	values := t.key.vectors(slices.Compact(keys))
	r.add(
		db.Statement{Template: t.readVersions, Values: values, Each: decoding(t.checked, func(row *R) {
			if was, isKnown := known[*t.key.of(row)]; !isKnown || was == *t.version(row) {
				stuck[*t.key.of(row)] = *t.version(row)
			}
		})},
		db.Statement{Template: t.lockVersionsIfFree, Values: values, Each: decoding(t.checked, func(row *R) { delete(stuck, *t.key.of(row)) })},
	)
	return stuck
}
