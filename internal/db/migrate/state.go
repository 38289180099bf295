package migrate

import (
	"context"
	"fmt"

	"github.com/stockade/stockade/internal/db"
)

// State is where a database stands.
type State struct {
	// Version is the newest schema that has been begun, or 0 for a database that is not made yet.
	Version int64
	// Pending are the steps that this release needs first.
	Pending []Pending
}

// Pending is a step that has not finished.
type Pending struct {
	Schema int64
	Name   string
	// Fences says that its schema stops the older releases from writing.
	Fences bool
	// Table is the one that a backfill goes through.
	Table string
}

// Inspect changes nothing. It fails if this release must not use the database.
func (p *Plan) Inspect(ctx context.Context, database *db.DB) (state State, err error) {
	err = database.Read(ctx, func(q db.Querier) (err error) {
		state, err = p.inspect(q)
		return err
	})
	return state, err
}

func (p *Plan) inspect(q db.Querier) (state State, err error) {
	tables, err := q.Tables()
	if err != nil {
		return state, err
	}
	if _, exists := tables["stockade"]; !exists {
		return state, nil
	}
	for _, name := range p.tables() {
		if transactions, exists := tables[name]; exists && !transactions {
			return state, fmt.Errorf("the table %s is not an InnoDB table, so it has no transactions", name)
		}
	}
	if state.Version, err = q.Int("select schema_version from stockade"); err != nil || state.Version == 0 {
		return state, err
	}
	if state.Version > p.version {
		if oldest, err := q.Int("select oldest_writer from stockade"); err != nil {
			return state, err
		} else if oldest > p.version {
			return state, db.ErrNewerSchema
		}
	}
	finished, err := finishedSteps(q, tables)
	for _, s := range p.upgrades() {
		if finished[s.number] == 0 {
			pending := Pending{Schema: s.schema(), Name: s.name, Fences: s.fences}
			if s.backfill != nil {
				pending.Table = s.backfill.Table
			}
			state.Pending = append(state.Pending, pending)
		}
	}
	return state, err
}
