package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	sweepEvery = 200 * time.Millisecond
	// sweepSize keeps each transaction short, so that new orders get the rows in between.
	sweepSize = 500
)

// overdue is a hold past its deadline.
type overdue struct {
	id       shop.ID
	deadline shop.Time
}

// runSweeper expires overdue holds, and undoes abandoned sagas. It keeps no state between sweeps, so a
// restart or an outage loses none, and any number of instances may sweep: the second finds nothing to do.
func (e *Engine) runSweeper(ctx context.Context) {
	trouble := background.Trouble{Log: e.Log, Doing: "release overdue stock"}
	for background.Pause(ctx, sweepEvery) {
		trouble.Note(ctx, cmp.Or(e.expireHolds(ctx), e.undoAbandonedSagas(ctx)))
	}
}

// runChores has a lane of its own, so a full queue cannot delay it. It always locks, because a large
// batch would lose every race for a hot row. A command that is refused waits for the next sweep.
func (e *Engine) runChores(ctx context.Context, commands []shop.Command) error {
	jobs := make([]*job, len(commands))
	for i, command := range commands {
		jobs[i] = &job{Request: Request{Command: command}, impatient: true}
	}
	done := begin(ctx, jobs)
	e.settle(jobs, lane{guard: Locking, lockWait: db.SharedLockWait})
	done.Wait()
	for _, j := range jobs {
		if outcomeUnknown(j.result.Err) {
			return j.result.Err
		}
	}
	return nil
}

func (e *Engine) expireHolds(ctx context.Context) error {
	// The cursor steps over holds whose rows are stuck.
	for after := (overdue{}); ; {
		holds, now, err := e.findOverdue(ctx, after)
		if err != nil {
			return err
		}
		if e.Observer.ExpiryLag != nil && after.id == 0 {
			e.Observer.ExpiryLag(lag(holds, now))
		}
		expiries := make([]shop.Command, len(holds))
		for i, hold := range holds {
			expiries[i] = shop.EndOrder{ID: hold.id, Cause: wire.ByExpiry}
		}
		err = e.runChores(ctx, expiries)
		if len(holds) < sweepSize {
			return err
		}
		after = holds[len(holds)-1]
	}
}

func lag(holds []overdue, now shop.Time) time.Duration {
	if len(holds) == 0 {
		return 0
	}
	return now.UTC().Sub(holds[0].deadline.UTC())
}

func (e *Engine) findOverdue(ctx context.Context, after overdue) (holds []overdue, now shop.Time, err error) {
	err = e.db.Poll(ctx, func(q db.Querier) error {
		micros, err := q.Now()
		if err != nil {
			return err
		}
		now = shop.Time(micros)
		return q.Each(func(row db.Row) error {
			holds = append(holds, overdue{shop.ID(row.Int(0)), shop.Time(row.Int(1))})
			return nil
		}, `select id, expires_at from orders
			where status = 'held' and expires_at between ? and ? and (expires_at > ? or id > ?)
			order by expires_at, id limit ?`, int64(after.deadline), micros, int64(after.deadline), int64(after.id), sweepSize)
	})
	return holds, now, err
}
