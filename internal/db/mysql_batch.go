package db

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// mysqlPacket is the text after which a statement, and a round trip, takes no more rows.
	mysqlPacket = 1 << 20
	// mysqlSelectRows stays under 1,000 values, from which MariaDB turns a list into a join that may scan.
	mysqlSelectRows = 500
	// mysqlUpdateRows is small, because each row looks for its values among those of all the rows.
	mysqlUpdateRows = 64
)

// mysqlBatch sends each group of statements as one text with the values written in, as MySQL has
// neither arrays nor a pipeline for prepared statements.
type mysqlBatch struct {
	ctx      context.Context
	conn     *mysqlConn
	lockWait time.Duration
	open     bool

	text    mysqlText
	readers []func(Row) error
}

func (b *mysqlBatch) Send(statements ...Statement) error {
	if err := b.queue(statements); err != nil {
		return err
	}
	return b.flush()
}

func (b *mysqlBatch) Commit(statements ...Statement) error {
	err := b.queue(statements)
	// An update that matches no row is no error to the server, so a commit must not be queued behind a guard.
	if err == nil && len(b.readers) > 0 {
		err = b.flush()
	}
	if err != nil {
		return err
	}
	b.text.add("commit")
	err = b.flush()
	b.open = err != nil
	return err
}

// rollback ends a transaction that did not commit: a failed statement undoes only itself. If it
// cannot, it drops the connection, which does.
func (b *mysqlBatch) rollback() {
	if b.open && b.conn.query(b.ctx, "rollback", nil) != nil {
		_ = b.conn.Close()
	}
}

func (b *mysqlBatch) flush() error {
	text, readers := strings.TrimSuffix(b.text.String(), ";"), b.readers
	if text == "" {
		return nil
	}
	b.text, b.readers = mysqlText{}, nil
	return b.conn.query(b.ctx, text, readers)
}

func (b *mysqlBatch) queue(statements []Statement) error {
	if !b.open {
		b.open = true
		b.text.add(mysqlWaits(b.lockWait, frozenAfter), ";start transaction;")
	}
	firstInsert := slices.IndexFunc(statements, func(s Statement) bool { return s.Verb == Insert })
	for i := range statements {
		if i == firstInsert {
			if err := b.refuseContested(statements); err != nil {
				return err
			}
		}
		for rest := statements[i]; rest.rows() > 0; {
			part, size := cutRows(&rest)
			if b.text.Len()+size > mysqlPacket {
				if err := b.flush(); err != nil {
					return err
				}
			}
			b.text.Grow(size)
			b.write(&part)
			if len(rest.Values) == 0 {
				break
			}
		}
	}
	return nil
}

// cutRows takes from a statement the first rows, as many as go in one, and estimates their size.
func cutRows(s *Statement) (part Statement, size int) {
	most := s.rows()
	switch s.Verb {
	case Select, Delete:
		most = min(most, mysqlSelectRows)
	case Update:
		most = min(most, mysqlUpdateRows)
	case Insert:
	}
	rows := 0
	for ; rows < most; rows++ {
		next := 0
		for _, v := range s.Values {
			if next += 12; v.Texts != nil {
				next += len(v.Texts[rows])
			}
		}
		if rows > 0 && size+next > mysqlPacket {
			break
		}
		size += next
	}
	part = *s
	part.Values, s.Values = slices.Clone(s.Values), slices.Clone(s.Values)
	for i, v := range part.Values {
		if v.Texts != nil {
			part.Values[i].Texts, s.Values[i].Texts = v.Texts[:rows], v.Texts[rows:]
		} else {
			part.Values[i].Ints, s.Values[i].Ints = v.Ints[:rows], v.Ints[rows:]
		}
	}
	return part, size
}

func (b *mysqlBatch) write(s *Statement) {
	switch s.Verb {
	case Insert:
		b.text.insert(s)
	case Delete:
		b.text.delete(s)
	case Select:
		b.writeSelect(s)
	case Update:
		if !s.MustMatch {
			b.text.update(s)
			return
		}
		// These rows are not locked yet, and only a select can wait for less than a second.
		if b.lockWait < time.Second {
			by, keys := updateKey(s)
			lock := &Template{Table: s.Table, Fields: by, By: by, Lock: WaitLock}
			b.writeSelect(&Statement{Template: lock, Values: keys, Each: func(Row) error { return nil }})
		}
		b.text.update(s)
		b.text.add("select row_count();")
		b.readers = append(b.readers, func(row Row) error { return s.checkMatched(row.Int(0)) })
	}
}

// writeSelect bounds a short wait for locks by the time of the whole statement, since InnoDB's own
// limit counts whole seconds. Reading a few hundred rows by key takes far less than any such bound.
func (b *mysqlBatch) writeSelect(s *Statement) {
	switch {
	case s.OrderBy != "":
		b.text.firstRows(s)
		b.readers = append(b.readers, s.Each)
		return
	case s.Lock != WaitLock || b.lockWait >= time.Second:
		b.text.add("select ")
	case b.conn.isMariaDB:
		b.text.add("set statement max_statement_time = ", strconv.FormatFloat(max(0.001, b.lockWait.Seconds()), 'f', 3, 64), " for select ")
	default:
		b.text.add("select /*+ max_execution_time(", milliseconds(b.lockWait), ") */ ")
	}
	b.text.selection(s)
	b.readers = append(b.readers, s.Each)
}
