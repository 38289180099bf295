package shop

import (
	"iter"

	"github.com/stockade/stockade/wire"
)

// Changes is what a command has decided.
type Changes struct {
	// Rows are to be written. There may be any number of each kind.
	Rows   []Row
	Events []Event

	// Result is the row that the caller asked about, whether or not it changed.
	Result Row
	// Made is what a repeat of the command's idempotency key is shown.
	Made Ref
	// Created tells a PUT that created from one that replaced.
	Created bool
	// Unfinished says that this is one bounded step of long work. The step is committed, and the command runs
	// again once others have had their turn. Its idempotency key stays unused until the last step.
	Unfinished bool
	// MoreIDs is how many ids the command used after Env.ID.
	MoreIDs ID

	// later finds the rows after the first scannedRows, so that a large order takes linear time.
	later map[rowName]Row
}

// Event is a change that the shop hears of after it commits.
type Event struct {
	Type wire.EventType
	Data wire.EventData
}

func (c *Changes) emit(kind wire.EventType, data wire.EventData) {
	c.Events = append(c.Events, Event{Type: kind, Data: data})
}

func (c *Changes) nextID(env Env) ID {
	c.MoreIDs++
	return env.ID + c.MoreIDs
}

// Bytes estimates the memory that the changes take until they are stored. A request does not show that:
// its lines take their names and components from the catalog.
func (c *Changes) Bytes() int {
	const rowBytes, lineBytes, copies = 400, 300, 4
	size := rowBytes * len(c.Rows)
	for order := range RowsOf[*Order](c) {
		for i := range order.Lines {
			line := &order.Lines[i]
			size += lineBytes*(1+len(line.Components)+len(line.Allocations)) + copies*len(line.Name)
		}
	}
	return size
}

// RowsOf returns the rows of one kind that a command writes.
func RowsOf[P Row](c *Changes) iter.Seq[P] {
	return func(yield func(P) bool) {
		for _, row := range c.Rows {
			if typed, ok := row.(P); ok && !yield(typed) {
				return
			}
		}
	}
}

// ResultOf returns a command's result, or nil if that is of another kind.
func ResultOf[P Row](c *Changes) P {
	typed, _ := c.Result.(P)
	return typed
}

// Versioned is part of every row that can change. Each change raises the version, which
// transactions that take no locks rely on.
type Versioned struct{ Version int64 }

// VersionField lets generic code read and set the version.
func (v *Versioned) VersionField() *int64 { return &v.Version }

// Changeable is a pointer to a row of the type R that can change, and has a key of the type K.
type Changeable[K comparable, R any] interface {
	*R
	Row
	RowKey() K
	VersionField() *int64
}

// changed returns a copy of the row, or a new row for nil, with its version raised.
func changed[K comparable, R any, P Changeable[K, R]](row P) P {
	next := P(new(R))
	if row != nil {
		*next = *row
	}
	*next.VersionField()++
	return next
}

// edit returns the command's own copy of a row, to be changed in place. Asked again for the same key,
// it returns the same copy. For a row that is new, the caller sets the key.
func edit[K comparable, R any, P Changeable[K, R]](c *Changes, key K, stored P) P {
	row := own[K, R, P](c, key)
	if row == nil {
		row = changed(stored)
		put(c, key, row)
	}
	return row
}

const scannedRows = 32

// rowName tells a row from those of every kind.
type rowName interface{ isRowName() }

type nameOf[K comparable, R any] struct{ key K }

func (nameOf[K, R]) isRowName() {}

// put adds a row that the command has not changed before.
func put[K comparable, R any, P Changeable[K, R]](c *Changes, key K, row P) {
	if len(c.Rows) >= scannedRows {
		if c.later == nil {
			c.later = map[rowName]Row{}
		}
		c.later[nameOf[K, R]{key}] = row
	}
	c.Rows = append(c.Rows, row)
}

// own returns the row as the command has changed it, or nil if it has not.
func own[K comparable, R any, P Changeable[K, R]](c *Changes, key K) P {
	for _, row := range c.Rows[:min(len(c.Rows), scannedRows)] {
		if typed, ok := row.(P); ok && typed.RowKey() == key {
			return typed
		}
	}
	if c.later == nil {
		return nil
	}
	typed, _ := c.later[nameOf[K, R]{key}].(P)
	return typed
}
