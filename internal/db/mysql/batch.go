package mysql

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/db"
)

const (
	// packetBytes is the text after which a statement, and a round trip, takes no more rows.
	packetBytes = 1 << 20
	// selectRows stays under 1,000 values, from which MariaDB turns a list into a join that may scan.
	selectRows = 500
	// updateRows is small, because each row looks for its values among those of all the rows.
	updateRows = 64
)

// batch sends each group of statements as one text with the values written in, as MySQL has
// neither arrays nor a pipeline for prepared statements.
type batch struct {
	ctx      context.Context
	conn     *connection
	lockWait time.Duration
	open     bool

	text    sqlText
	readers []func(db.Row) error
}

func (b *batch) Send(statements ...db.Statement) error {
	if err := b.queue(statements); err != nil {
		return err
	}
	return b.flush()
}

func (b *batch) Commit(statements ...db.Statement) error {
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
func (b *batch) rollback() {
	if b.open && b.conn.query(b.ctx, "rollback", nil) != nil {
		_ = b.conn.Close()
	}
}

func (b *batch) flush() error {
	text, readers := strings.TrimSuffix(b.text.String(), ";"), b.readers
	if text == "" {
		return nil
	}
	b.text, b.readers = sqlText{}, nil
	return b.conn.query(b.ctx, text, readers)
}

func (b *batch) queue(statements []db.Statement) error {
	if !b.open {
		b.open = true
		b.text.add(setWaits(b.lockWait, db.FrozenAfter), ";start transaction;select ", db.FenceCheck, " into @unfenced;")
	}
	firstInsert := slices.IndexFunc(statements, func(s db.Statement) bool { return s.Verb == db.Insert })
	for i := range statements {
		if i == firstInsert {
			if err := b.refuseContested(statements); err != nil {
				return err
			}
		}
		for rest := statements[i]; rest.Rows() > 0; {
			part, size := cutRows(&rest)
			if b.text.Len()+size > packetBytes {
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
func cutRows(s *db.Statement) (part db.Statement, size int) {
	most := s.Rows()
	switch s.Verb {
	case db.Select, db.Delete:
		most = min(most, selectRows)
	case db.Update:
		most = min(most, updateRows)
	case db.Insert:
	}
	rows := 0
	for ; rows < most; rows++ {
		next := 0
		for _, v := range s.Values {
			if next += 12; v.Texts != nil {
				next += len(v.Texts[rows])
			}
		}
		if rows > 0 && size+next > packetBytes {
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

func (b *batch) write(s *db.Statement) {
	switch s.Verb {
	case db.Insert:
		b.text.insert(s)
	case db.Delete:
		b.text.delete(s)
	case db.Select:
		b.writeSelect(s)
	case db.Update:
		if !s.MustMatch {
			b.text.update(s)
			return
		}
		// These rows are not locked yet, and only a select can wait for less than a second.
		if b.lockWait < time.Second {
			by, keys := updateKey(s)
			lock := &db.Template{Table: s.Table, Fields: by, By: by, Lock: db.WaitLock}
			b.writeSelect(&db.Statement{Template: lock, Values: keys, Each: func(db.Row) error { return nil }})
		}
		b.text.update(s)
		b.text.add("select row_count();")
		b.readers = append(b.readers, func(row db.Row) error { return s.CheckMatched(row.Int(0)) })
	}
}

// writeSelect bounds a short wait for locks by the time of the whole statement, since InnoDB's own
// limit counts whole seconds. Reading a few hundred rows by key takes far less than any such bound.
func (b *batch) writeSelect(s *db.Statement) {
	switch {
	case s.OrderBy != "":
		b.text.firstRows(s)
		b.readers = append(b.readers, s.Each)
		return
	case s.Lock != db.WaitLock || b.lockWait >= time.Second:
		b.text.add("select ")
	case b.conn.isMariaDB:
		b.text.add("set statement max_statement_time = ", strconv.FormatFloat(max(0.001, b.lockWait.Seconds()), 'f', 3, 64), " for select ")
	default:
		b.text.add("select /*+ max_execution_time(", strconv.FormatInt(max(1, b.lockWait.Milliseconds()), 10), ") */ ")
	}
	b.text.selection(s)
	b.readers = append(b.readers, s.Each)
}
