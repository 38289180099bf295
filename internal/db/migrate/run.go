package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/db"
)

const (
	// Connections are one that goose keeps, one for a transaction, and one to build an index beside it.
	Connections = 3

	reportEvery = 2 * time.Second
	// After a wait for a lock, orders get a few times as long without one.
	pauseFactor  = 4
	longestPause = 3 * time.Second
)

// Progress is news of a step: when it begins, every few seconds, and when it has finished.
type Progress struct {
	Schema int64
	Step   string
	// Rows and Total are for a backfill.
	Rows, Total int64
	// Waiting says that the step cannot get a lock, and will try again.
	Waiting  bool
	Finished bool
	Took     time.Duration
}

// String says where the step stands.
func (p Progress) String() string {
	switch took := p.Took.Round(time.Millisecond); {
	case p.Waiting:
		return "waiting for a lock that an audit, a dump or another migration holds"
	case p.Finished && p.Total > 0:
		return fmt.Sprintf("done, %d rows in %s", p.Rows, took)
	case p.Finished:
		return fmt.Sprintf("done in %s", took)
	case p.Rows > 0:
		return fmt.Sprintf("%d of %d rows", p.Rows, max(p.Rows, p.Total))
	}
	return "begun"
}

// Create makes the tables of a database that has none, and reports whether this call did.
func (p *Plan) Create(ctx context.Context, database *db.DB) (created bool, err error) {
	r := runner{DB: database, report: func(Progress) {}}
	if created, err = r.run(ctx, p.creation(database.Schema().Tune)); err != nil {
		return false, fmt.Errorf("creating Stockade's tables, which need a database or schema of their own: %w", err)
	}
	return created, nil
}

// Upgrade runs the pending steps. The database needs Connections, and db.Options.LargeWrites.
func (p *Plan) Upgrade(ctx context.Context, database *db.DB, report func(Progress)) error {
	r := runner{DB: database, report: report}
	var steps []*goose.Migration
	for _, s := range p.upgrades() {
		steps = append(steps, goose.NewGoMigration(s.number, &goose.GoFunc{RunDB: func(ctx context.Context, _ *sql.DB) error {
			if _, err := r.run(ctx, s); err != nil {
				return fmt.Errorf("schema %d, %s: %w", s.schema(), s.name, err)
			}
			return nil
		}}, nil))
	}
	provider, err := goose.NewProvider(goose.DialectCustom, database.ReadPool(), nil,
		goose.WithStore(gooseStore{database}), goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if partial, failed := errors.AsType[*goose.PartialError](err); failed {
		return partial.Err
	}
	return err
}

type runner struct {
	*db.DB
	report func(Progress)
}

// run takes a step to its end, and reports whether another instance did not get there first.
func (r runner) run(ctx context.Context, s step) (finishedHere bool, err error) {
	progress := Progress{Schema: s.schema(), Step: s.name}
	if s.backfill != nil {
		if progress.Total, err = CountRows(ctx, r.DB, s.backfill.Table); err != nil {
			return false, err
		}
	}
	r.report(progress)
	for began, reported := time.Now(), time.Now(); !progress.Finished; {
		var reached *record
		tried := time.Now()
		err := r.ChangeSchema(ctx, func(q db.Querier) (err error) {
			if reached, err = r.begin(q, s); err != nil {
				return err
			}
			if finishedHere = reached.finishedAt == 0; !finishedHere {
				return nil
			} else if s.backfill != nil {
				return s.backfill.advance(q, reached)
			}
			return r.perform(ctx, q, s, reached)
		})
		wasWaiting := progress.Waiting
		progress.Waiting = errors.Is(err, db.ErrLockTimeout) || errors.Is(err, db.ErrDeadlock)
		if err != nil && !progress.Waiting {
			return false, err
		} else if err == nil {
			if progress.Finished = reached.finishedAt != 0; s.backfill != nil {
				progress.Rows = reached.done
			}
		}
		if progress.Took = time.Since(began); progress.Finished || progress.Waiting && !wasWaiting || time.Since(reported) > reportEvery {
			r.report(progress)
			reported = time.Now()
		}
		if progress.Waiting && !background.Pause(ctx, min(pauseFactor*time.Since(tried), longestPause)) {
			return false, ctx.Err()
		}
	}
	return finishedHere, nil
}

// begin returns the step's record, which it makes if the step can begin.
func (r runner) begin(q db.Querier, s step) (_ *record, err error) {
	tables := map[string]bool{stepsTable: true} // a backfill follows a step that has made it
	if s.backfill == nil {
		if tables, err = q.Tables(); err != nil {
			return nil, err
		}
	}
	_, recorded := tables[stepsTable]
	if recorded {
		if reached, err := readRecord(q, s.number); reached != nil || err != nil {
			return reached, err
		}
	}
	if err := r.lookAhead(q, s, tables); err != nil {
		return nil, err
	}
	if !recorded {
		if _, err := q.Exec(r.Schema().Render(createSteps)); err != nil {
			return nil, err
		}
	}
	reached := &record{step: s.number}
	return reached, reached.insert(q)
}
