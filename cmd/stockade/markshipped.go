package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/ops"
)

type markShippedCommand struct {
	databaseFlag
	Before string `required:"" placeholder:"TIME" help:"Mark the orders that were confirmed before then: a time with its offset, or a date, which is midnight in UTC."`
}

const (
	// markShippedActor stands in the movements where an API key's id would.
	markShippedActor = "mark-shipped"
	progressEvery    = 2 * time.Second
)

func (c *markShippedCommand) Run(ctx context.Context) error {
	before, err := parseTime("--before", c.Before)
	if err != nil {
		return err
	}
	return c.with(ctx, db.Options{MustExist: true}, func(database *db.DB) error {
		return withService(database, func(service *ops.Service) error {
			now, err := service.Now(ctx)
			if err != nil {
				return err
			}
			before = min(before, now) // an order that comes in meanwhile has not left
			named, said := 0, time.Now()
			marked, err := service.MarkShipped(ctx, markShippedActor, before, func(marked ops.Marked) {
				for ; named < len(marked.Refusals); named++ {
					fmt.Fprintln(os.Stderr, "Not marked:", marked.Refusals[named])
				}
				if time.Since(said) >= progressEvery {
					said = time.Now()
					fmt.Fprintf(os.Stderr, "%d marked so far\n", marked.Orders)
				}
			})
			fmt.Printf("Orders confirmed before %s: %d marked as shipped, %d not.\n", before, marked.Orders, len(marked.Refusals))
			switch {
			case err != nil:
				return fmt.Errorf("it stopped part way, and is safe to run again: %w", err)
			case len(marked.Refusals) > 0:
				fmt.Fprintln(os.Stderr, "More would leave than is on hand. Record the units that arrived, or refund the orders that were never sent, and run this again.")
				return errFound
			}
			return nil
		})
	})
}
