package store

import "time"

const (
	// mostRecentRows bounds the remembered rows, at about 12 MiB.
	mostRecentRows = 32_000
	// recentFor bounds how long a change of terms that raised no version, as one made by hand, goes unseen.
	recentFor = 5 * time.Second
)

// overlap says how a batch may read a table while the batch before it is still committing.
type overlap uint8

const (
	// waitForChanges has the batch wait, if the one before changed the table.
	waitForChanges overlap = iota
	// ignoreChanges is for rows that two batches seldom share. If they do, a version check fails.
	ignoreChanges
	// rememberRows keeps the rows in memory from batch to batch.
	rememberRows
	// rememberNewRows keeps those that the batch before made, which the database may not show yet.
	rememberNewRows
)

// Recent remembers rows as a run of transactions leaves them, to spare loading them again.
// That is only an early read: whoever decides on it must check versions, and must not commit or answer
// before the last of those transactions has committed. It is for one goroutine.
type Recent struct {
	tables []rememberedRows
	since  time.Time
}

type rememberedRows interface{ size() int }

type slotsByKey[K comparable, R any] map[K]slot[R]

func (s slotsByKey[K, R]) size() int { return len(s) }

// NewRecent returns a memory that is empty.
func NewRecent() *Recent {
	return &Recent{tables: make([]rememberedRows, len(registry)), since: time.Now()}
}

// IsSpent reports that the memory is too large or too old, and is to be replaced.
func (r *Recent) IsSpent() bool {
	size := 0
	for _, remembered := range r.tables {
		if remembered != nil {
			size += remembered.size()
		}
	}
	return size > mostRecentRows || time.Since(r.since) > recentFor
}

// Remember takes the rows of a set that has been encoded. The set before it must have ended
// before the one after it is loaded, because only this one's new rows are kept.
//
// It reports whether that is all that the next set may need of this one. If not, the next must not be
// loaded before this one has committed.
func (r *Recent) Remember(set *Set) (enough bool) {
	enough = true
	for _, p := range partsOf[interface{ remember(*Recent) bool }](set) {
		enough = p.remember(r) && enough
	}
	return enough
}

func (t *Table[K, R]) rememberedIn(r *Recent) slotsByKey[K, R] {
	if r == nil {
		return nil
	}
	remembered, _ := r.tables[t.entry.index].(slotsByKey[K, R])
	return remembered
}

func (l *rows[K, R]) remember(r *Recent) (enough bool) {
	t := l.table
	switch t.overlap {
	case waitForChanges:
		return !l.isChanged()
	case ignoreChanges:
		return true
	}
	remembered := t.rememberedIn(r)
	if remembered == nil || t.overlap == rememberNewRows {
		remembered = make(slotsByKey[K, R], len(l.slots))
		r.tables[t.entry.index] = remembered
	}
	enough = true
	for key, s := range l.slots {
		if s.row == nil {
			continue
		}
		if s.row != s.stored && t.hasChildren != nil && t.hasChildren(s.row) {
			enough = false
		}
		s.stored = s.row
		remembered[key] = s
	}
	return enough
}
