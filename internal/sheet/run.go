package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
)

// chunkRows keeps each transaction short, so that orders get through in between.
const chunkRows = 500

// run is one import. It goes through the same cycle and rules as the API.
type run struct {
	service *ops.Service
	*table
	// newCurrency says that the shop has none, and gets the table's if the import goes ahead.
	newCurrency bool
}

func startRun(ctx context.Context, service *ops.Service, file io.Reader, layouts []*layout, opts Options) (*run, error) {
	stored, err := service.Currency(ctx)
	if err != nil {
		return nil, err
	}
	if stored != "" {
		if opts.Currency.Code != "" && opts.Currency.Code != stored {
			return nil, fmt.Errorf("this database keeps its money in %s, not %s", stored, opts.Currency.Code)
		}
		if opts.Currency, err = money.Parse(stored); err != nil {
			return nil, err
		}
	}
	t, err := openTable(file, layouts, opts)
	if err != nil {
		return nil, err
	}
	if t.opts.Currency != opts.Currency {
		t.report.Currency = t.opts.Currency.Code
	}
	return &run{service, t, t.opts.Currency.Code != stored}, nil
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
func (r *run) check(ctx context.Context, n int, needs, look func(ops.Preview, int)) error {
	return r.inChunks("checking", n, func(from, to int) error {
		each := func(do func(ops.Preview, int)) func(ops.Preview) {
			return func(p ops.Preview) {
				for i := from; i < to; i++ {
					do(p, i)
				}
			}
		}
		return r.service.Preview(ctx, each(needs), each(look))
	})
}

// mayWrite ends the checks.
func (r *run) mayWrite(ctx context.Context) (bool, error) {
	if !r.report.judge(r.opts) || r.opts.DryRun {
		return false, nil
	}
	if r.newCurrency {
		return true, r.service.SetCurrency(ctx, r.opts.Currency.Code)
	}
	return true, nil
}

// step is a row that changes something.
type step struct {
	Position
	row ops.ImportRow
}

// apply imports n rows, and calls done for those that took effect. Refusals and repeats go to the
// report; any other error ends the import.
func (r *run) apply(ctx context.Context, n int, stepAt func(int) step, done func(int, ops.Imported)) error {
	return r.inChunks("importing", n, func(from, to int) error {
		var rows []ops.ImportRow
		for i := from; i < to; i++ {
			rows = append(rows, stepAt(i).row)
		}
		var fault error
		for j, result := range r.service.Import(ctx, rows) {
			switch refusal, refused := errors.AsType[*shop.Refusal](result.Err); {
			case result.Repeated:
				r.report.Repeated++
			case result.Err == nil:
				done(from+j, result)
			case refused && refusal.Status < 500:
				r.report.Failures = append(r.report.Failures, Remark{stepAt(from + j).Position, detail(refusal)})
			default:
				fault = result.Err
			}
		}
		if fault == nil {
			return nil
		}
		if ctx.Err() != nil {
			fault = context.Cause(ctx)
		}
		return fmt.Errorf("the import stopped part way, and is safe to run again: %w", fault)
	})
}

func detail(err error) string {
	if refusal, ok := errors.AsType[*shop.Refusal](err); ok {
		return strings.TrimSuffix(refusal.Detail, ".")
	}
	return err.Error()
}
