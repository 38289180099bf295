package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/sheet"
)

type importCommand struct {
	databaseFlag
	DryRun      bool              `help:"Check the file and say what would change, without writing."`
	SkipBadRows bool              `help:"Import the good rows of a file that has bad ones."`
	Currency    string            `placeholder:"CODE" help:"The ISO 4217 currency of the prices. It is set once for the database, by this or by a currency column."`
	Encoding    string            `placeholder:"NAME" help:"For a file that is not UTF-8 and has no byte order mark, such as cp1252 or cp949."`
	Decimal     string            `enum:",point,comma" default:"" placeholder:"point|comma" help:"The decimal mark, for a file whose numbers leave it open."`
	Column      map[string]string `placeholder:"FIELD=HEADER" help:"The file's own name for a column, such as sku=Artikelnummer. Repeat it for each. With no header, as in status=, the file has no such column."`

	Catalog importCatalogCommand `cmd:"" help:"Import a plain sheet, or an export of Shopify, WooCommerce or Stockade."`
	Counts  importCountsCommand  `cmd:"" help:"Apply a warehouse's counts of what was on the shelves at some time."`
	Points  importPointsCommand  `cmd:"" help:"Credit opening balances, once for each member."`
}

type importCatalogCommand struct {
	File            string          `arg:"" help:"A CSV file, or - for standard input."`
	Stock           sheet.StockMode `enum:",set,add,skip" default:"" placeholder:"set|add|skip" help:"What to do where the file's stock differs from a live count. Without it, the import stops."`
	SplitSharedSKUs bool            `name:"split-shared-skus" help:"Where several variants have one SKU, import each under a SKU of its own."`
	KeepLocations   bool            `help:"Keep the locations of a Shopify inventory file apart, and create the locations that a file names and the shop lacks."`
	Label           string          `help:"A name for what --stock add adds, such as a delivery's number. A SKU gets it once. Without it, a second file with the same counts is refused."`
}

func (c *importCatalogCommand) Run(ctx context.Context, flags *importCommand) error {
	return flags.run(ctx, c.File, sheet.Options{Stock: c.Stock, Label: c.Label, SplitSharedSKUs: c.SplitSharedSKUs, KeepLocations: c.KeepLocations}, flags.withShop, sheet.ImportCatalog)
}

type importCountsCommand struct {
	File     string `arg:"" help:"A CSV file with the columns sku and on_hand, and perhaps location, unshipped and as_of, or - for standard input."`
	AsOf     string `placeholder:"TIME" help:"When the shelves were counted, with its offset, such as 2030-01-31T06:00:00+09:00. Required for rows without a time of their own."`
	Location string `placeholder:"ID" help:"Where the rows that name no location were counted."`
}

func (c *importCountsCommand) Run(ctx context.Context, flags *importCommand) (err error) {
	opts := sheet.Options{Location: c.Location}
	if c.AsOf != "" {
		if opts.AsOf, err = sheet.ParseTime(c.AsOf); err != nil {
			return fmt.Errorf("--as-of %q %w", c.AsOf, err)
		}
	}
	return flags.run(ctx, c.File, opts, func(ctx context.Context, do func(*db.DB) error) error {
		return flags.with(ctx, db.Options{MustExist: true}, do) // a new shop would have nothing to count
	}, sheet.ImportCounts)
}

type importPointsCommand struct {
	File  string `arg:"" help:"A CSV file with the columns member and points, or - for standard input."`
	Total *int64 `placeholder:"POINTS" help:"The control total. Nothing is imported unless the file adds up to it."`
}

func (c *importPointsCommand) Run(ctx context.Context, flags *importCommand) error {
	return flags.run(ctx, c.File, sheet.Options{Total: c.Total}, flags.withShop, sheet.ImportPoints)
}

type importer func(context.Context, *ops.Service, io.Reader, sheet.Options) (*sheet.Report, error)

func (c *importCommand) run(ctx context.Context, path string, opts sheet.Options, open func(context.Context, func(*db.DB) error) error, do importer) error {
	var err error
	if opts.Currency, err = money.Parse(c.Currency); err != nil {
		return err
	}
	file, err := openInput(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // the whole file is held until it is checked, and by default the heap grows to twice that
	}
	opts.DryRun, opts.SkipBadRows, opts.Encoding, opts.Columns, opts.Progress = c.DryRun, c.SkipBadRows, c.Encoding, c.Column, progressBar()
	opts.DecimalMark = map[string]money.DecimalMark{"point": money.Point, "comma": money.Comma}[c.Decimal]

	return open(ctx, func(database *db.DB) error {
		return withService(database, func(service *ops.Service) error {
			report, err := do(ctx, service, file, opts)
			if report == nil {
				return err
			}
			fmt.Print(report.Summary(c.DryRun))
			fmt.Fprint(os.Stderr, report.Faults())
			if err == nil && (report.Stopped || len(report.Failures) > 0) {
				return errFound
			}
			return err
		})
	})
}

// withService runs an engine for as long as do, which leaves the expiry of holds to the servers.
func withService(database *db.DB, do func(*ops.Service) error) error {
	e, err := engine.Start(database, engine.Options{NoExpiry: true})
	if err != nil {
		return err
	}
	defer e.Close()
	return do(ops.New(database, e))
}

func openInput(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	if info, err := os.Stat(path); err == nil && info.Size() > sheet.MaxFileBytes {
		return nil, sheet.ErrTooLarge
	}
	return os.Open(path)
}

// withShop creates the database if there is none yet, but for a dry run, which checks against an empty one elsewhere.
func (c *importCommand) withShop(ctx context.Context, do func(*db.DB) error) error {
	err := c.with(ctx, db.Options{MustExist: c.DryRun}, func(database *db.DB) error {
		sayIfNewShop(database)
		return do(database)
	})
	if !c.DryRun || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, db.ErrNoSchema) {
		return err
	}
	fmt.Fprintln(os.Stderr, "There is no shop in this database, so an import would create a new one. If you meant another, give --db.")
	folder, err := os.MkdirTemp("", "stockade-dry-run-")
	if err != nil {
		return err
	}
	return errors.Join(databaseFlag{DB: filepath.Join(folder, "empty.db")}.with(ctx, db.Options{}, do), os.RemoveAll(folder))
}

// progressBar draws on standard error, if that is a terminal.
func progressBar() func(stage string, done, total int) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(stage string, done, total int) {
		if bar == nil || bar.IsFinished() {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(stage),
				progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
		}
		_ = bar.Set(done) // a bar that cannot be drawn is no reason to stop
	}
}
