package db

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// Verb is what a statement does.
type Verb uint8

// The verbs.
const (
	Select Verb = iota
	Insert
	Update
	Delete
)

// Lock says how a select treats the rows that it returns.
type Lock uint8

const (
	// NoLock reads the latest commit.
	NoLock Lock = iota
	// WaitLock locks the rows in the order of their keys, and waits for them.
	WaitLock
	// SkipLocked leaves out the rows that others have locked.
	SkipLocked
)

// Field is a column's name and type.
type Field struct {
	Name   string
	IsText bool
	// Adds makes an update add its value to the column.
	Adds bool
	// Checked marks a field of an update's By that is no part of the key, and is only compared.
	Checked bool
	// AtLeast makes a field of an update's By match every value from the given one up. Its Name may be an
	// expression.
	AtLeast bool
}

// Template is a set-wise statement without its values. Templates are made once, so that their SQL is
// rendered and prepared once.
type Template struct {
	Verb  Verb
	Table string
	// Fields are selected, inserted or set. An insert's start with the primary key, unless the database draws that.
	Fields []Field
	// By finds the rows. Unless they are only read, it starts with their primary key.
	By []Field
	// Filter is a further condition on a select, with ? for each of a statement's Params.
	Filter string
	// OrderBy makes a select return the first rows for each row of By. The statement's Limit says how many.
	// Index names the index that has them in that order.
	OrderBy, Index string
	Lock           Lock
	// MustMatch marks an update that may match fewer rows than it names, which is ErrConflict.
	MustMatch bool
	// Contested is an insert's primary key, if others may have made such a row meanwhile, and hold its lock.
	Contested []Field
}

// Vector is one column's values for all of a statement's rows.
type Vector struct {
	Ints  []int64
	Texts []string
}

// Len returns how many rows the vector has.
func (v Vector) Len() int { return len(v.Ints) + len(v.Texts) }

// Statement is a template with its values.
type Statement struct {
	*Template
	// Values has a vector for each of Fields, unless they are selected, and then for each of By.
	// The rows are sorted by key, because that is the order in which they are locked.
	Values []Vector
	Params []int64
	Limit  int64
	// Each receives the rows of a select.
	Each func(Row) error
}

// Rows returns how many rows the statement names. A select that names none runs once.
func (s *Statement) Rows() int {
	if len(s.Values) == 0 {
		return 1
	}
	return s.Values[0].Len()
}

// CheckMatched is ErrConflict if a MustMatch statement has missed a row.
func (s *Statement) CheckMatched(matched int64) error {
	if s.MustMatch && matched != int64(s.Rows()) {
		return fmt.Errorf("%w: %d of %d rows of %s were as they had been read", ErrConflict, matched, s.Rows(), s.Table)
	}
	return nil
}

// Batch is a READ COMMITTED transaction that takes statements in groups, each group in one round
// trip where the engine can. Each statement sees what had committed when it began.
type Batch interface {
	Send(statements ...Statement) error
	// Commit sends the last statements, and commits durably.
	Commit(statements ...Statement) error
}

// BatchOptions says how a batch begins.
type BatchOptions struct {
	// LockWait bounds each wait for a lock. MySQL rounds it up to a second for an insert.
	LockWait time.Duration
	// ReadOnly is for a batch that locks and writes nothing. It counts as a read.
	ReadOnly bool
	// Ahead lets a ReadOnly batch go ahead of users' reads, as Poll does.
	Ahead bool
}

// Batch runs do in one transaction, which rolls back unless do commits it. Either way, if it succeeds
// and is not ReadOnly, what it read is as durable as a commit.
func (d *DB) Batch(ctx context.Context, opts BatchOptions, do func(Batch) error) error {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	run := func(conn *sql.Conn) error { return d.dialect.Batch(ctx, conn, opts, do) }
	switch {
	case !opts.ReadOnly:
		return d.withConn(ctx, d.writers, nil, run)
	case opts.Ahead:
		return d.withConn(ctx, d.readers, nil, run)
	default:
		return d.withConn(ctx, d.readers, d.readSlots, run)
	}
}
