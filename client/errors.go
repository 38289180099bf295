package client

import (
	"errors"
	"fmt"

	"github.com/stockade/stockade/wire"
)

// UnknownError says that a write may have happened, or may still.
type UnknownError struct {
	// Key is the write's idempotency key, if it has one. Repeat the call with it, or pass it to VoidKey.
	Key string
	// Err is why the last attempt failed.
	Err error
}

func (e *UnknownError) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("the outcome is unknown: %v", e.Err)
	}
	return fmt.Sprintf("the outcome of idempotency key %q is unknown: %v", e.Key, e.Err)
}

func (e *UnknownError) Unwrap() error { return e.Err }

// IsUnknown reports whether err leaves it open whether a write happened.
func IsUnknown(err error) bool {
	_, unknown := errors.AsType[*UnknownError](err)
	return unknown
}

// Code returns the code of the problem in err, or "" if there is none.
func Code(err error) wire.Code {
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		return problem.Code
	}
	return ""
}

// unknownIfStraggling turns a refusal into an unknown outcome if an earlier attempt, which cannot be voided, could
// have succeeded in spite of it.
func (r *request) unknownIfStraggling(err error) error {
	if err == nil || IsUnknown(err) || !r.straggling {
		return err
	}
	// The refusal is only quoted, so that Code does not report it as the outcome.
	return &UnknownError{Key: r.key, Err: errors.New("an answer was lost, and the repeat was refused: " + err.Error())}
}
