package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/migrate"
	"github.com/stockade/stockade/internal/db/migrations"
)

type migrateCommand struct {
	databaseFlag
	DryRun bool `help:"List the steps, and change nothing."`
}

func (c *migrateCommand) Run(ctx context.Context) error {
	plan, err := migrations.Plan()
	if err != nil {
		return err
	}
	var state migrate.State
	err = c.with(ctx, db.Options{Bare: true, MustExist: true}, func(database *db.DB) (err error) {
		if state, err = plan.Inspect(ctx, database); err != nil || !c.DryRun {
			return err
		}
		return listSteps(ctx, database, state.Pending)
	})
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case state.Version == 0 && c.DryRun:
		fmt.Printf("There is no shop in this database. A new one would be created, with schema %d.\n", plan.Version())
	case state.Version == 0:
		return c.with(ctx, db.Options{}, func(*db.DB) error {
			fmt.Printf("There was no shop in this database, so a new one was created, with schema %d.\n", plan.Version())
			return nil
		})
	case state.Pending == nil:
		fmt.Printf("The database has schema %d, and needs no migration.\n", state.Version)
	case c.DryRun:
		fmt.Println(effectOn(state.Pending), "Nothing was changed.")
	default:
		return c.upgrade(ctx, plan, state.Pending)
	}
	return nil
}

func (c *migrateCommand) upgrade(ctx context.Context, plan *migrate.Plan, pending []migrate.Pending) error {
	fmt.Println(effectOn(pending))
	err := connect.Upgrade(ctx, c.DB, db.Options{DurableStorage: c.DurableStorage}, plan, func(p migrate.Progress) {
		fmt.Printf("Schema %d, %s: %s\n", p.Schema, p.Step, p)
	})
	if ctx.Err() != nil && err != nil {
		return errors.New("interrupted: run it again, and it goes on from here")
	} else if err != nil {
		return err
	}
	fmt.Printf("The database has schema %d.\n", plan.Version())
	return nil
}

func listSteps(ctx context.Context, database *db.DB, pending []migrate.Pending) error {
	for _, step := range pending {
		size := ""
		if step.Table != "" {
			rows, err := migrate.CountRows(ctx, database, step.Table)
			if err != nil {
				return err
			}
			size = fmt.Sprintf(" (rows: %d)", rows)
		}
		fmt.Printf("Schema %d, %s%s\n", step.Schema, step.Name, size)
	}
	return nil
}

func effectOn(pending []migrate.Pending) string {
	for _, step := range slices.Backward(pending) {
		if step.Fences {
			return fmt.Sprintf("Schema %d fences off older releases: their instances refuse orders from its first step on.", step.Schema)
		}
	}
	return "The instances that are running can go on selling."
}
