package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
)

type exportCommand struct {
	databaseFlag
	What  string `arg:"" enum:"catalog,stock,locations,orders,shipments,refunds,points" help:"catalog, stock, locations, orders, shipments, refunds or points."`
	From  string `placeholder:"TIME" help:"Only what was created from then on: a time with its offset, or a date, which is midnight in UTC."`
	To    string `placeholder:"TIME" help:"Only what was created before then."`
	Lines bool   `help:"A row for each line of an order, a shipment or a refund."`
	BOM   bool   `help:"Begin with a byte order mark, which Excel needs to read UTF-8."`
}

func (c *exportCommand) Run(ctx context.Context) (err error) {
	opts := sheet.ExportOptions{Lines: c.Lines}
	if opts.From, err = parseTime("--from", c.From); err != nil {
		return err
	}
	if opts.To, err = parseTime("--to", c.To); err != nil {
		return err
	}
	switch {
	case slices.Contains([]string{"catalog", "stock", "locations"}, c.What) && c.From+c.To != "":
		return fmt.Errorf("export %s shows what stands now, so it takes no --from or --to", c.What)
	case c.Lines && !slices.Contains([]string{"orders", "shipments", "refunds"}, c.What):
		return errors.New("--lines is for orders, shipments and refunds")
	case opts.To != 0 && opts.To <= opts.From:
		return errors.New("--to must be after --from, and is not itself included")
	}
	return c.with(ctx, db.Options{MustExist: true}, func(database *db.DB) error {
		if c.BOM {
			fmt.Print("\ufeff")
		}
		return sheet.Exports[c.What].To(ctx, os.Stdout, database, opts)
	})
}

func parseTime(flag, text string) (shop.Time, error) {
	if text == "" {
		return 0, nil
	}
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return shop.TimeOf(t), nil
		}
	}
	return 0, fmt.Errorf("%s %q must be like 2030-01-31 or 2030-01-31T00:00:00+09:00", flag, text)
}
