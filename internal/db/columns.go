package db

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
)

// Column ties a database column to a field of the row type R.
type Column[R any] struct {
	Field
	// read is nil for a column that is only written, and write for one that is only read.
	read  func(into *R, from Row, column int) error
	write func(rows []*R) (Vector, error)
}

// Int describes an integer column.
func Int[R any, T ~int64](name string, field func(*R) *T) Column[R] {
	return Column[R]{
		Field: Field{Name: name},
		read: func(into *R, from Row, column int) error {
			*field(into) = T(from.Int(column))
			return nil
		},
		write: func(rows []*R) (Vector, error) {
			return Vector{Ints: collect(rows, func(r *R) int64 { return int64(*field(r)) })}, nil
		},
	}
}

// Flag describes a column of 0 and 1.
func Flag[R any](name string, field func(*R) *bool) Column[R] {
	return Column[R]{
		Field: Field{Name: name},
		read: func(into *R, from Row, column int) error {
			*field(into) = from.Int(column) != 0
			return nil
		},
		write: func(rows []*R) (Vector, error) {
			return Vector{Ints: collect(rows, func(r *R) int64 {
				if *field(r) {
					return 1
				}
				return 0
			})}, nil
		},
	}
}

// Text describes a text column.
func Text[R any, T ~string](name string, field func(*R) *T) Column[R] {
	column := Derived(name, func(r *R) string { return string(*field(r)) })
	column.read = func(into *R, from Row, column int) error {
		*field(into) = T(from.Text(column))
		return nil
	}
	return column
}

// Derived describes a text column that is computed from the row, and never read back.
func Derived[R any](name string, compute func(*R) string) Column[R] {
	return Column[R]{
		Field: Field{Name: name, IsText: true},
		write: func(rows []*R) (Vector, error) { return Vector{Texts: collect(rows, compute)}, nil },
	}
}

// DerivedInt is Derived for an integer.
func DerivedInt[R any](name string, compute func(*R) int64) Column[R] {
	return Column[R]{
		Field: Field{Name: name},
		write: func(rows []*R) (Vector, error) { return Vector{Ints: collect(rows, compute)}, nil },
	}
}

// ReadOnly describes a column that something else writes.
func ReadOnly[R any](column Column[R]) Column[R] {
	column.write = nil
	return column
}

// jsonBuffers lets a column of many rows take one allocation.
var jsonBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// JSON describes a text column that holds a field as JSON.
func JSON[R, T any](name string, field func(*R) *T) Column[R] {
	return Column[R]{
		Field: Field{Name: name, IsText: true},
		read:  func(into *R, from Row, column int) error { return json.Unmarshal(from.Bytes(column), field(into)) },
		write: func(rows []*R) (Vector, error) {
			buffer := jsonBuffers.Get().(*bytes.Buffer)
			defer jsonBuffers.Put(buffer)
			buffer.Reset()
			ends := make([]int, len(rows))
			for i, row := range rows {
				if err := json.MarshalWrite(buffer, field(row)); err != nil {
					return Vector{}, err
				}
				ends[i] = buffer.Len()
			}
			all, texts, start := buffer.String(), make([]string, len(rows)), 0
			for i, end := range ends {
				texts[i], start = all[start:end], end
			}
			return Vector{Texts: texts}, nil
		},
	}
}

// List describes a text column that holds a list as JSON. An empty list is no text, and costs nothing to read or write.
func List[R any, L ~[]T, T any](name string, field func(*R) *L) Column[R] {
	return Column[R]{
		Field: Field{Name: name, IsText: true},
		read: func(into *R, from Row, column int) error {
			if text := from.Bytes(column); len(text) > 0 {
				return json.Unmarshal(text, field(into))
			}
			return nil
		},
		write: func(rows []*R) (Vector, error) {
			texts := make([]string, len(rows))
			for i, row := range rows {
				if list := field(row); len(*list) > 0 {
					text, err := json.Marshal(list)
					if err != nil {
						return Vector{}, err
					}
					texts[i] = string(text)
				}
			}
			return Vector{Texts: texts}, nil
		},
	}
}

// Within turns the columns of a struct into columns of a row that contains it, with a prefix on their names.
func Within[R, T any](prefix string, part func(*R) *T, columns Columns[T]) Columns[R] {
	outer := make(Columns[R], len(columns))
	for i, inner := range columns {
		outer[i] = Column[R]{
			Field: Field{Name: prefix + inner.Name, IsText: inner.IsText},
			read:  func(into *R, from Row, column int) error { return inner.read(part(into), from, column) },
			write: func(rows []*R) (Vector, error) { return inner.write(collect(rows, part)) },
		}
	}
	return outer
}

func collect[R, T any](rows []*R, value func(*R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

// Columns describes a table, or part of one.
type Columns[R any] []Column[R]

// Readable leaves out the derived columns.
func (cs Columns[R]) Readable() Columns[R] {
	return slices.DeleteFunc(slices.Clone(cs), func(c Column[R]) bool { return c.read == nil })
}

// Writable leaves out the columns that are only read.
func (cs Columns[R]) Writable() Columns[R] {
	return slices.DeleteFunc(slices.Clone(cs), func(c Column[R]) bool { return c.write == nil })
}

// Only returns the columns that have one of the names.
func (cs Columns[R]) Only(names ...string) Columns[R] {
	return slices.DeleteFunc(slices.Clone(cs), func(c Column[R]) bool { return !slices.Contains(names, c.Name) })
}

// Fields returns the columns' names and types.
func (cs Columns[R]) Fields() []Field {
	fields := make([]Field, len(cs))
	for i, c := range cs {
		fields[i] = c.Field
	}
	return fields
}

// Names returns the columns as a select list.
func (cs Columns[R]) Names() string { return Names(cs.Fields()) }

// Decode reads a row whose first columns are these.
func (cs Columns[R]) Decode(from Row) (*R, error) {
	row := new(R)
	for i := range cs {
		if err := cs[i].read(row, from, i); err != nil {
			return nil, fmt.Errorf("column %s: %w", cs[i].Name, err)
		}
	}
	return row, nil
}

// TextBytes returns the size of the text in a row whose first columns are these.
func (cs Columns[R]) TextBytes(from Row) (size int) {
	for i := range cs {
		if cs[i].IsText {
			size += len(from.Bytes(i))
		}
	}
	return size
}

// Encode turns rows into a vector for each column.
func (cs Columns[R]) Encode(rows []*R) ([]Vector, error) {
	vectors := make([]Vector, len(cs))
	for i := range cs {
		var err error
		if vectors[i], err = cs[i].write(rows); err != nil {
			return nil, fmt.Errorf("column %s: %w", cs[i].Name, err)
		}
	}
	return vectors, nil
}
