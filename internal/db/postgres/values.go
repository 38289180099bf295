package postgres

import (
	"encoding/binary"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/stockade/stockade/internal/db"
)

// parameters is one statement's values in their binary form. pgx would encode them too, but by
// reflection over every element of an array.
type parameters struct {
	bytes  []byte
	values [][]byte
	types  []uint32
}

var parameterPool = sync.Pool{New: func() any { return new(parameters) }}

func (p *parameters) encode(s *db.Statement) {
	p.bytes, p.values, p.types = p.bytes[:0], p.values[:0], p.types[:0]
	for _, vector := range s.Values {
		if vector.Texts != nil {
			p.add(appendArray(p.bytes, vector, pgtype.TextOID), pgtype.TextArrayOID)
		} else {
			p.add(appendArray(p.bytes, vector, pgtype.Int8OID), pgtype.Int8ArrayOID)
		}
	}
	for _, param := range s.AllParams() {
		p.add(binary.BigEndian.AppendUint64(p.bytes, uint64(param)), pgtype.Int8OID)
	}
}

// add takes the bytes with one more value at their end.
func (p *parameters) add(longer []byte, valueType uint32) {
	p.values, p.types, p.bytes = append(p.values, longer[len(p.bytes):]), append(p.types, valueType), longer
}

// appendArray appends a one-dimensional array without nulls.
func appendArray(array []byte, v db.Vector, elementType uint32) []byte {
	const dimensions, nulls, lowerBound = 1, 0, 1
	for _, word := range [...]uint32{dimensions, nulls, elementType, uint32(v.Len()), lowerBound} {
		array = binary.BigEndian.AppendUint32(array, word)
	}
	for _, n := range v.Ints {
		array = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(array, 8), uint64(n))
	}
	for _, text := range v.Texts {
		array = append(binary.BigEndian.AppendUint32(array, uint32(len(text))), text...)
	}
	return array
}

// resultRow reads binary values where they arrived.
type resultRow struct{ result *pgconn.ResultReader }

func (r resultRow) Bytes(column int) []byte { return r.result.Values()[column] }
func (r resultRow) Text(column int) string  { return string(r.Bytes(column)) }

func (r resultRow) Int(column int) (n int64) {
	for _, b := range r.Bytes(column) { // a bigint, or a smallint that is never negative
		n = n<<8 | int64(b)
	}
	return n
}
