package sheet

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	// chunkRows keeps each transaction short, so that orders get their turn in between.
	chunkRows = 500
	// busyTries bounds how often a row that met a busy database is sent again.
	busyTries = 10
	// actor stands in the ledgers where an API key's id would.
	actor = "import"
)

// view is what a check can see: the rows, and what idempotency keys have made.
type view interface {
	shop.View
	Receipt(key string) *shop.UsedKey
}

// run is one import. It goes through the same cycle and rules as the API.
type run struct {
	engine *engine.Engine
	*table
}

func (r *run) inChunks(stage string, total int, do func(from, to int) error) error {
	for from := 0; from < total; from += chunkRows {
		to := min(from+chunkRows, total)
		if err := do(from, to); err != nil {
			return err
		}
		if r.opts.Progress != nil {
			r.opts.Progress(stage, to, total)
		}
	}
	return nil
}

// check shows each of n rows the shop as it stands, without locking or changing anything.
func (r *run) check(ctx context.Context, n int, needs func(view, int), look func(view, shop.Env, int)) error {
	return r.inChunks("checking", n, func(from, to int) error {
		return r.engine.Peek(ctx, func(v shop.View) {
			for i := from; i < to; i++ {
				needs(v.(view), i)
			}
		}, func(v shop.View, at shop.Env) {
			for i := from; i < to; i++ {
				look(v.(view), at, i)
			}
		})
	})
}

// mayWrite ends the checks.
func (r *run) mayWrite() (bool, error) {
	if !r.report.judge(r.opts) || r.opts.DryRun {
		return false, nil
	}
	if r.opts.BeforeWriting != nil {
		return true, r.opts.BeforeWriting()
	}
	return true, nil
}

// apply runs the request of each of n rows, and calls done for those that took effect. Refusals and
// repeats go to the report; any other error ends the import.
func (r *run) apply(ctx context.Context, n int, request func(int) (Place, engine.Request), done func(int, *shop.Changes)) error {
	return r.inChunks("importing", n, func(from, to int) error {
		var pending []int
		for i := from; i < to; i++ {
			pending = append(pending, i)
		}
		for try := 1; len(pending) > 0; try++ {
			places, requests := make([]Place, len(pending)), make([]engine.Request, len(pending))
			for j, i := range pending {
				places[j], requests[j] = request(i)
				requests[j].Actor = actor
			}
			var again []int
			var fault error
			for j, result := range r.engine.DoAll(ctx, requests) {
				switch refusal, refused := errors.AsType[*shop.Refusal](result.Err); {
				case result.Changes != nil:
					done(pending[j], result.Changes)
				case result.Repeat != nil:
					r.report.Repeated++
				case refused && refusal.Status < 500:
					r.report.Failures = append(r.report.Failures, Remark{places[j], detail(refusal)})
				case refused && refusal.Code == wire.Busy && try < busyTries && ctx.Err() == nil:
					again = append(again, pending[j])
				default:
					fault = result.Err
				}
			}
			if fault != nil {
				if ctx.Err() != nil {
					fault = context.Cause(ctx)
				}
				return fmt.Errorf("the import stopped part way, and is safe to run again: %w", fault)
			}
			pending = again
		}
		return nil
	})
}

// keyOf returns the idempotency key that the parts always lead to.
func keyOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return "import-" + hex.EncodeToString(sum[:16])
}

func detail(err error) string {
	if refusal, ok := errors.AsType[*shop.Refusal](err); ok {
		return strings.TrimSuffix(refusal.Detail, ".")
	}
	return err.Error()
}
