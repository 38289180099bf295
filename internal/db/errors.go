package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
)

// After each of these but ErrUnavailable, the transaction is known to have changed nothing.
var (
	// ErrConflict means that another transaction inserted or changed a row first.
	ErrConflict = errors.New("lost a race with another transaction")
	// ErrDeadlock should never happen, because every path locks in one order.
	ErrDeadlock = errors.New("deadlock")
	// ErrLockTimeout means that a wait for a lock ran out.
	ErrLockTimeout = errors.New("a lock wait ran out")
	// ErrUnavailable means that the database cannot be reached or cannot write. A commit that meets
	// it may have happened.
	ErrUnavailable = errors.New("the database is unavailable")
)

// ErrReadOnly also drops its connection, so that the next one looks for the primary.
var ErrReadOnly = fmt.Errorf("%w: the server is read-only", ErrUnavailable)

// explain marks a driver's error with what it means, and returns any other error as it is.
func (d *DB) explain(err error) error {
	if err == nil {
		return nil
	}
	kind := d.dialect.Classify(err)
	if kind == nil && isBrokenLink(err) {
		kind = ErrUnavailable
	}
	if kind == nil || errors.Is(err, kind) {
		return err
	}
	return fmt.Errorf("%w: %w", kind, err)
}

func isBrokenLink(err error) bool {
	for _, broken := range []error{
		context.DeadlineExceeded, context.Canceled, driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone, io.EOF, io.ErrUnexpectedEOF,
	} {
		if errors.Is(err, broken) {
			return true
		}
	}
	_, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork
}
