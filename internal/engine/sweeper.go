package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

const (
	sweepEvery = 200 * time.Millisecond
	// sweepSize keeps each transaction short, so that new orders get the rows in between.
	sweepSize = 500
)

// runSweeper deals with every row that falls due, such as a hold. It keeps no state between sweeps, so a
// restart or an outage loses none, and any number of instances may sweep: the second finds nothing to do.
func (e *Engine) runSweeper(ctx context.Context) {
	trouble := background.Trouble{Log: e.Log, Doing: "deal with what is overdue"}
	for background.Pause(ctx, sweepEvery) {
		trouble.Note(ctx, e.sweep(ctx))
	}
}

// backlog is what a sweep has still to do in one table.
type backlog struct {
	store.Overdue
	// unfinished commands have made a step of long work, and make the next in the table's next batch.
	unfinished []shop.Command
}

// sweep takes a batch from each table in rotation, and keeps looking for tables that have fallen due
// meanwhile. So a long backlog in one delays no other.
func (e *Engine) sweep(ctx context.Context) (failed error) {
	var backlogs []*backlog
	for lookedAt := (time.Time{}); lookedAt.IsZero() || len(backlogs) > 0; {
		if time.Since(lookedAt) >= sweepEvery {
			found, err := e.findOverdue(ctx)
			if err != nil {
				return errors.Join(failed, err)
			}
			for _, table := range found {
				if !slices.ContainsFunc(backlogs, func(known *backlog) bool { return known.Table == table.Table }) {
					backlogs = append(backlogs, &backlog{Overdue: table})
				}
			}
			lookedAt = time.Now()
		}
		backlogs = slices.DeleteFunc(backlogs, func(table *backlog) bool {
			more, err := e.sweepBatch(ctx, table)
			if failed == nil {
				failed = err
			}
			return !more
		})
	}
	return failed
}

func (e *Engine) findOverdue(ctx context.Context) (found []store.Overdue, err error) {
	err = e.db.Poll(ctx, func(q db.Querier) (err error) {
		found, err = store.FindOverdue(q)
		return err
	})
	if err == nil && e.Observer.ExpiryLag != nil {
		var lag time.Duration
		for _, table := range found {
			lag = max(lag, table.Late)
		}
		e.Observer.ExpiryLag(lag)
	}
	return found, err
}

// sweepBatch goes on after a command has failed, so that one damaged row does not keep the rest overdue.
func (e *Engine) sweepBatch(ctx context.Context, table *backlog) (more bool, err error) {
	var next []shop.Command
	err = e.db.Poll(ctx, func(q db.Querier) (err error) {
		next, err = table.Next(q, sweepSize-len(table.unfinished))
		return err
	})
	if err != nil {
		return false, err
	}
	commands := slices.Concat(table.unfinished, next)
	table.unfinished, err = e.runOverdue(ctx, commands)
	return len(commands) == sweepSize || len(table.unfinished) > 0, err
}

// runOverdue is its own worker, so a full queue cannot delay it. It always locks, because a large
// batch would lose every race for a hot row. A command that is refused waits for the next sweep.
func (e *Engine) runOverdue(ctx context.Context, commands []shop.Command) (unfinished []shop.Command, err error) {
	jobs := make([]*job, len(commands))
	for i, command := range commands {
		jobs[i] = &job{Request: Request{Command: command}, impatient: true}
	}
	done := begin(ctx, jobs)
	for _, j := range e.advance(jobs, worker{control: Locking, lockWait: db.SharedLockWait}) {
		unfinished = append(unfinished, j.Command)
		j.finish(Result{})
	}
	done.Wait()
	for _, j := range jobs {
		if j.result.IsUnknown() {
			return unfinished, j.result.Err
		}
	}
	return unfinished, nil
}
