package migrate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pressly/goose/v3/database"

	"github.com/stockade/stockade/internal/db"
)

const (
	stepsTable = "migration_steps"
	// createSteps is no part of a schema, because the first statement of one already needs it.
	createSteps = `create table migration_steps (
		step $INT primary key, done $INT not null, resume_from $TEXT not null, finished_at $INT not null) $BY_ID`
)

// record is how far a step has come.
type record struct {
	step int64
	// done counts actions, or a backfill's rows.
	done int64
	// resumeFrom is a backfill's last key. For DDL that commits by itself, it stands for the table's
	// definition before the statement that may or may not have run.
	resumeFrom string
	finishedAt int64
}

// readRecord returns nil for a step that has not begun.
func readRecord(q db.Querier, step int64) (r *record, err error) {
	err = q.Each(func(row db.Row) error {
		r = &record{step: step, done: row.Int(0), resumeFrom: row.Text(1), finishedAt: row.Int(2)}
		return nil
	}, "select done, resume_from, finished_at from migration_steps where step = ?", step)
	return r, err
}

func (r *record) insert(q db.Querier) error {
	_, err := q.Exec("insert into migration_steps (step, done, resume_from, finished_at) values (?, 0, '', ?)", r.step, r.finishedAt)
	return err
}

func (r *record) save(q db.Querier, done int64, resumeFrom string) error {
	r.done, r.resumeFrom = done, resumeFrom
	_, err := q.Exec("update migration_steps set done = ?, resume_from = ?, finished_at = ? where step = ?", done, resumeFrom, r.finishedAt, r.step)
	return err
}

// finish also forgets the last key, which may be a member's id.
func (r *record) finish(q db.Querier, done int64) (err error) {
	if r.finishedAt, err = q.Now(); err != nil {
		return err
	}
	return r.save(q, done, "")
}

func recordFinished(q db.Querier, steps []step) error {
	now, err := q.Now()
	for i := 0; i < len(steps) && err == nil; i++ {
		err = (&record{step: steps[i].number, finishedAt: now}).insert(q)
	}
	return err
}

// finishedSteps returns when each finished.
func finishedSteps(q db.Querier, tables map[string]bool) (map[int64]int64, error) {
	finished := map[int64]int64{}
	if _, exists := tables[stepsTable]; !exists {
		return finished, nil
	}
	return finished, q.Each(func(row db.Row) error {
		finished[row.Int(0)] = row.Int(1)
		return nil
	}, "select step, finished_at from migration_steps where finished_at <> 0")
}

// gooseStore shows goose the records. It writes none: a step makes the table and its own record, in
// the transaction that does the work.
type gooseStore struct{ db *db.DB }

func (gooseStore) Tablename() string { return stepsTable }

func (gooseStore) TableExists(context.Context, database.DBTxConn) (bool, error) { return true, nil }

func (gooseStore) CreateVersionTable(context.Context, database.DBTxConn) error { return nil }

func (gooseStore) Insert(context.Context, database.DBTxConn, database.InsertRequest) error {
	return nil
}

func (gooseStore) Delete(context.Context, database.DBTxConn, int64) error {
	return fmt.Errorf("%w: the way back from a migration is a backup", errors.ErrUnsupported)
}

func (gooseStore) GetMigration(context.Context, database.DBTxConn, int64) (*database.GetMigrationResult, error) {
	return nil, errors.ErrUnsupported
}

func (s gooseStore) GetLatestVersion(ctx context.Context, conn database.DBTxConn) (int64, error) {
	list, err := s.ListMigrations(ctx, conn)
	if err != nil {
		return 0, err
	}
	return list[0].Version, nil
}

// ListMigrations gives the newest first, and ends with the version 0 that goose expects.
func (s gooseStore) ListMigrations(ctx context.Context, _ database.DBTxConn) (list []*database.ListMigrationsResult, err error) {
	err = s.db.Read(ctx, func(q db.Querier) error {
		tables, err := q.Tables()
		if err != nil {
			return err
		}
		finished, err := finishedSteps(q, tables)
		finished[0] = 0
		for _, number := range slices.Backward(slices.Sorted(maps.Keys(finished))) {
			list = append(list, &database.ListMigrationsResult{Version: number, IsApplied: true})
		}
		return err
	})
	return list, err
}
