package db

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// postgresPlans makes every statement of a batch walk an index. Their plans are kept, and one made
// while a table was small would otherwise scan it long after it has grown.
const postgresPlans = `, set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
	set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`

// postgresBatch pipelines each group of statements, with their values as arrays.
type postgresBatch struct {
	ctx     context.Context
	dialect *postgres
	conn    *pgx.Conn
	opts    BatchOptions
	begun   bool
}

func (b *postgresBatch) Send(statements ...Statement) error { return b.send(statements, false) }

func (b *postgresBatch) Commit(statements ...Statement) error {
	// An update that matches no row is no error to the server, so a commit must not be queued behind a guard.
	if slices.ContainsFunc(statements, func(s Statement) bool { return s.Guarded }) {
		if err := b.Send(statements...); err != nil {
			return err
		}
		statements = nil
	}
	return b.send(statements, true)
}

func (b *postgresBatch) send(statements []Statement, commit bool) error {
	var pipeline pgx.Batch
	if !b.begun {
		b.begun = true
		pipeline.Queue("begin isolation level read committed")
		pipeline.Queue(postgresWrite+postgresPlans, milliseconds(b.opts.LockWait))
	}
	for i := range statements {
		s := &statements[i]
		args := make([]any, 0, len(s.Values)+len(s.Params))
		for _, vector := range s.Values {
			if vector.Texts != nil {
				args = append(args, vector.Texts)
			} else {
				args = append(args, vector.Ints)
			}
		}
		for _, param := range s.Params {
			args = append(args, param)
		}
		pipeline.Queue(b.dialect.sql(s.Shape, renderPostgres), args...).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				if err := s.Each(postgresRow{rows}); err != nil {
					return err
				}
			}
			if err := rows.Err(); err != nil {
				return err
			}
			return s.checkMatched(rows.CommandTag().RowsAffected())
		})
	}
	if commit {
		pipeline.Queue("commit")
	}
	return b.conn.SendBatch(b.ctx, &pipeline).Close()
}

// rollback ends a transaction that did not commit. If it cannot, it drops the connection, which does.
func (b *postgresBatch) rollback() {
	const idle = 'I'
	if b.conn.IsClosed() || b.conn.PgConn().TxStatus() == idle {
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
		columns := join(fields, ", ", func(i int, _ Field) string { return "c" + strconv.Itoa(i) })
		return fmt.Sprintf("unnest(%s) given(%s)", join(fields, ", ", array), columns)
	}
	// Not a plain =, which the planner could merge or hash: this form leaves only one index probe for
	// each given row, in the given order.
	matches := func(from int) string {
		return join(s.By, " and ", func(i int, f Field) string { return fmt.Sprintf("%s = any(array[given.c%d])", f.Name, from+i) })
	}

	var text string
	switch {
	case s.Verb == Insert:
		text = fmt.Sprintf("insert into %s (%s) select * from %s", s.Table, names(s.Fields), unnest(s.Fields))
	case s.Verb == Update:
		set := join(s.Fields, ", ", func(i int, f Field) string { return fmt.Sprintf("%s = given.c%d", f.Name, i) })
		text = fmt.Sprintf("update %s set %s from %s where %s", s.Table, set, unnest(slices.Concat(s.Fields, s.By)), matches(len(s.Fields)))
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

// postgresRow reads values where they arrived, without reflection.
type postgresRow struct{ rows pgx.Rows }

func (r postgresRow) Bytes(column int) []byte { return r.rows.RawValues()[column] }
func (r postgresRow) Text(column int) string  { return string(r.Bytes(column)) }

func (r postgresRow) Int(column int) int64 {
	value := r.Bytes(column)
	switch {
	case r.rows.FieldDescriptions()[column].Format == pgx.TextFormatCode:
		n, _ := strconv.ParseInt(string(value), 10, 64) // the server wrote it
		return n
	case len(value) == 2:
		return int64(binary.BigEndian.Uint16(value))
	}
	return int64(binary.BigEndian.Uint64(value))
}
