package db

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

var (
	postgresSetup = "select " + postgresHasStandby + ", " + postgresWrite + postgresPlans
	setupShape    = &Shape{Verb: Select}
)

// postgresBatch pipelines each group of statements, with their values as arrays.
type postgresBatch struct {
	ctx     context.Context
	dialect *postgres
	conn    *pgx.Conn
	opts    BatchOptions
	begun   bool
	// hasStandby says that commits wait for a synchronous standby.
	hasStandby bool
}

func (b *postgresBatch) Send(statements ...Statement) error { return b.send(statements, false) }

func (b *postgresBatch) Commit(statements ...Statement) error {
	// An update that matches no row is no error to the server, so a commit must not be queued behind a guard.
	if AnyGuarded(statements) {
		if err := b.Send(statements...); err != nil {
			return err
		}
		statements = nil
	}
	return b.send(statements, true)
}

func (b *postgresBatch) send(statements []Statement, commit bool) error {
	var p pipeline
	if !b.begun {
		b.begun = true
		b.queue(&p, "begin isolation level read committed", nil, nil, nil)
		b.queue(&p, postgresSetup, [][]byte{[]byte(milliseconds(b.opts.LockWait))}, []uint32{pgtype.TextOID},
			&Statement{Shape: setupShape, Each: func(row Row) error {
				b.hasStandby = row.Int(0) != 0
				return nil
			}})
	}
	if b.dialect.prepares && plansAreOld(b.conn.PgConn(), statements) {
		p.statements = append(p.statements, nil)
		p.ExecParams("discard plans", nil, nil, nil, nil)
	}
	for i := range statements {
		s := &statements[i]
		values, types := encodeParameters(s)
		b.queue(&p, b.dialect.sql(s.Shape, renderPostgres), values, types, s)
	}
	if commit {
		b.queue(&p, "commit", nil, nil, nil)
	}
	if p.err != nil {
		return p.err
	}
	results := b.conn.PgConn().ExecBatch(b.ctx, &p.Batch)
	for i := 0; p.err == nil && results.NextResult(); i++ {
		p.err = receive(results.ResultReader(), p.statements[i])
	}
	return cmp.Or(p.err, results.Close()) // what follows a missed guard may fail for that reason
}

// pipeline is one round trip. It is built below pgx's own batch, whose reflection over every array
// element was a third of a transaction's time in this process.
type pipeline struct {
	pgconn.Batch
	// statements has nil for those that begin and end the transaction.
	statements []*Statement
	err        error
}

var allBinary = []int16{pgx.BinaryFormatCode}

func (b *postgresBatch) queue(p *pipeline, sql string, values [][]byte, types []uint32, s *Statement) {
	p.statements = append(p.statements, s)
	if !b.dialect.prepares {
		p.ExecParams(sql, values, types, allBinary, allBinary)
	} else if p.err == nil {
		var prepared *pgconn.StatementDescription
		if prepared, p.err = b.conn.Prepare(b.ctx, sql, sql); p.err == nil {
			p.ExecStatement(prepared, values, allBinary, allBinary)
		}
	}
}

func receive(result *pgconn.ResultReader, s *Statement) (err error) {
	for s != nil && err == nil && result.NextRow() {
		err = s.Each(postgresRow{result})
	}
	tag, closing := result.Close()
	if err = cmp.Or(closing, err); err != nil || s == nil {
		return err
	}
	return s.checkMatched(tag.RowsAffected())
}

func encodeParameters(s *Statement) (values [][]byte, types []uint32) {
	for _, vector := range s.Values {
		value, arrayType := encodeArray(vector)
		values, types = append(values, value), append(types, arrayType)
	}
	for _, param := range s.Params {
		values, types = append(values, binary.BigEndian.AppendUint64(nil, uint64(param))), append(types, pgtype.Int8OID)
	}
	return values, types
}

// encodeArray returns the binary form of a one-dimensional array without nulls, and its type.
func encodeArray(v Vector) (array []byte, arrayType uint32) {
	arrayType, elementType, size := uint32(pgtype.Int8ArrayOID), uint32(pgtype.Int8OID), 20+4*v.len()+8*len(v.Ints)
	if v.Texts != nil {
		arrayType, elementType = pgtype.TextArrayOID, pgtype.TextOID
	}
	for _, text := range v.Texts {
		size += len(text)
	}
	const dimensions, nulls, lowerBound = 1, 0, 1
	array = make([]byte, 0, size)
	for _, word := range [...]uint32{dimensions, nulls, elementType, uint32(v.len()), lowerBound} {
		array = binary.BigEndian.AppendUint32(array, word)
	}
	for _, n := range v.Ints {
		array = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(array, 8), uint64(n))
	}
	for _, text := range v.Texts {
		array = append(binary.BigEndian.AppendUint32(array, uint32(len(text))), text...)
	}
	return array, arrayType
}

// awaitStandby ends a batch that wrote nothing, once the standby has all that the batch read.
func (b *postgresBatch) awaitStandby() error {
	if !b.hasStandby || b.opts.ReadOnly || b.conn.PgConn().TxStatus() == postgresIdle {
		return nil
	}
	_, err := b.conn.Exec(b.ctx, "rollback; select "+postgresDurable+", "+postgresBarrier)
	return err
}

const postgresIdle = 'I'

// rollback ends a transaction that did not commit. If it cannot, it drops the connection, which does.
func (b *postgresBatch) rollback() {
	if b.conn.IsClosed() || b.conn.PgConn().TxStatus() == postgresIdle {
		return
	}
	if _, err := b.conn.Exec(b.ctx, "rollback"); err != nil {
		_ = b.conn.Close(b.ctx)
	}
}

func renderPostgres(s *Shape) string {
	array := func(_ int, f Field) string {
		if f.IsText {
			return "?::text[]"
		}
		return "?::bigint[]"
	}
	unnest := func(fields []Field) string {
		// In a select list the arrays are streamed side by side; in FROM each would be copied first.
		return "(select " + join(fields, ", ", func(i int, f Field) string { return fmt.Sprintf("unnest(%s) c%d", array(i, f), i) }) + ") given"
	}
	// Not a plain =, which the planner could merge or hash: this form leaves only one index probe for
	// each given row, in the given order.
	matches := func(from int) string {
		return join(s.By, " and ", func(i int, f Field) string {
			if f.AtLeast {
				return fmt.Sprintf("%sgiven.c%d", f.compare(), from+i)
			}
			return fmt.Sprintf("%s = any(array[given.c%d])", f.Name, from+i)
		})
	}

	var text string
	switch {
	case s.Verb == Insert:
		text = fmt.Sprintf("insert into %s (%s) select * from %s", s.Table, names(s.Fields), unnest(s.Fields))
	case s.Verb == Update:
		set := join(s.Fields, ", ", func(i int, f Field) string { return fmt.Sprintf("%sgiven.c%d", f.assign(), i) })
		text = fmt.Sprintf("update %s set %s from %s where %s", s.Table, set, unnest(slices.Concat(s.Fields, s.By)), matches(len(s.Fields)))
	case s.Verb == Delete:
		text = fmt.Sprintf("delete from %s using %s where %s", s.Table, unnest(s.By), matches(0))
	case s.Lock == NoLock && s.Filter != "" && len(s.By) > 0:
		// An array for a later column of an index may be left out of the search, and so the whole
		// index be read. "offset 0" keeps this one search for each given row.
		each := join(s.By, " and ", func(i int, f Field) string { return fmt.Sprintf("%s = given.c%d", f.Name, i) })
		text = fmt.Sprintf("select found.* from %s, lateral (select %s from %s%s offset 0) found",
			unnest(s.By), names(s.Fields), s.Table, where(each, s.Filter))
	case len(s.By) > 1:
		text = fmt.Sprintf("select %s from %s, %s%s", names(s.Fields), unnest(s.By), s.Table, where(matches(0), s.Filter))
	default:
		among := join(s.By, "", func(i int, f Field) string { return f.Name + " = any(" + array(i, f) + ")" })
		text = fmt.Sprintf("select %s from %s%s", names(s.Fields), s.Table, where(among, s.Filter))
	}
	if s.Lock != NoLock {
		text += fmt.Sprintf(" order by %s for no key update of %s", names(s.By), s.Table)
	}
	if s.Lock == SkipLocked {
		text += " skip locked"
	}
	return numberMarks(text)
}

// postgresRow reads binary values where they arrived.
type postgresRow struct{ result *pgconn.ResultReader }

func (r postgresRow) Bytes(column int) []byte { return r.result.Values()[column] }
func (r postgresRow) Text(column int) string  { return string(r.Bytes(column)) }

func (r postgresRow) Int(column int) (n int64) {
	for _, b := range r.Bytes(column) { // a bigint, or a smallint that is never negative
		n = n<<8 | int64(b)
	}
	return n
}
