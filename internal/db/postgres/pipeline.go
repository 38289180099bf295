package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/stockade/stockade/internal/db"
)

// flushFrom is the size of a statement that is sent at once. The server then works on it while the next is encoded.
const flushFrom = 8 << 10

// step is a statement of a pipeline.
type step struct {
	sql string
	// Statement has no template for those that begin and end the transaction.
	db.Statement
	// prepared is nil for one that is parsed each time.
	prepared *pgconn.StatementDescription
	// awaitsGuards is for a commit, because an update that matches no row is no error to the server.
	awaitsGuards bool
}

var allBinary = []int16{pgx.BinaryFormatCode}

// runPipeline runs the steps in one round trip. A last step that awaits guards is sent once they have
// matched, while the server works on the steps between. It works below pgx's own batch, whose reflection
// over every array element was a third of a transaction's time in this process.
func runPipeline(ctx context.Context, conn *pgconn.PgConn, steps []step) (err error) {
	pipeline := conn.StartPipeline(ctx)
	if guards, last := throughLastGuard(steps), len(steps)-1; guards > 0 && steps[last].awaitsGuards {
		err = send(pipeline, steps[:guards])
		pipeline.SendFlushRequest() // not a sync: if begin failed, what follows one would commit by itself
		if err = cmp.Or(err, sendAndSync(pipeline, steps[guards:last])); err == nil {
			err = receiveAll(pipeline, steps[:guards])
		}
		if err == nil {
			err = sendAndSync(pipeline, steps[last:])
		}
		steps = steps[guards:]
	} else {
		err = sendAndSync(pipeline, steps)
	}
	if err == nil {
		err = receiveAll(pipeline, steps)
	}
	return cmp.Or(err, pipeline.Close()) // what follows a missed guard may fail for that reason
}

// throughLastGuard counts the steps up to and with the last guarded one.
func throughLastGuard(steps []step) int {
	for i, s := range slices.Backward(steps) {
		if s.Template != nil && s.MustMatch {
			return i + 1
		}
	}
	return 0
}

// sendAndSync has the server answer, and from then on count a silent client as idle.
func sendAndSync(pipeline *pgconn.Pipeline, steps []step) error {
	return cmp.Or(send(pipeline, steps), pipeline.Sync())
}

func send(pipeline *pgconn.Pipeline, steps []step) error {
	p := parameterPool.Get().(*parameters)
	defer parameterPool.Put(p)
	for i := range steps {
		s := &steps[i]
		if p.encode(&s.Statement); s.prepared != nil {
			pipeline.SendQueryStatement(s.prepared, p.values, allBinary, allBinary)
		} else {
			pipeline.SendQueryParams(s.sql, p.values, p.types, allBinary, allBinary)
		}
		if len(p.bytes) >= flushFrom {
			if err := pipeline.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func receiveAll(pipeline *pgconn.Pipeline, steps []step) (err error) {
	for i := 0; i < len(steps) && err == nil; i++ {
		err = receive(pipeline, &steps[i].Statement)
	}
	return err
}

func receive(pipeline *pgconn.Pipeline, s *db.Statement) error {
	results, err := pipeline.GetResults()
	if _, isSync := results.(*pgconn.PipelineSync); isSync {
		return receive(pipeline, s)
	}
	result, ok := results.(*pgconn.ResultReader)
	if err != nil || !ok {
		return cmp.Or(err, fmt.Errorf("unexpected PostgreSQL result %T", results))
	}
	for s.Each != nil && err == nil && result.NextRow() {
		err = s.Each(resultRow{result})
	}
	tag, closing := result.Close()
	if err = cmp.Or(closing, err); err != nil || s.Template == nil {
		return err
	}
	return s.CheckMatched(tag.RowsAffected())
}

// parameters is one statement's values in their binary form.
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
