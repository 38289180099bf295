// Bench times each feature of Stockade through each interface, beside plain SQL on the same database.
// It runs the real binary on loopback and on scratch data, which it drops afterwards.
//
//	go run ./bench --db sqlite --db postgres://localhost/shop --only 'hot|bulk'
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/scratch"
)

type options struct {
	DB          []string       `default:"sqlite" sep:"none" placeholder:"sqlite|PATH|URL" help:"Where to make a scratch database: in a temporary folder, beside a SQLite path, or on a server. Repeat it for each."`
	Only        *regexp.Regexp `placeholder:"REGEXP" help:"Run only the scenarios whose names match."`
	List        bool           `help:"List the scenarios."`
	Duration    time.Duration  `default:"1.5s" help:"How long each load is measured, after a warm-up. A read gets a fifth of it."`
	Rounds      int            `default:"1" help:"Run the scenarios this often, and keep the best of each: noise only slows a round."`
	Connections int            `default:"512" help:"How many buyers there are at once."`
	Crowd       int            `default:"5000" help:"The connections of http/crowd."`
	Holds       int            `default:"100000" help:"The holds that end together in http/drain."`
	Counts      int            `default:"100000" help:"The SKUs that stock/counts counts."`
	Movements   int            `default:"1000000" help:"The movements since the count of stock/old-count was made."`
	Members     int            `default:"10000" help:"The members, and the orders, that the shop starts with."`
	SKUs        int            `name:"skus" default:"3000" help:"The SKUs that the shop starts with."`
	Stored      int            `placeholder:"ORDERS" help:"First store this many orders, a fifth as many members and a 25th as many SKUs. Without --only, time the order rate, the reads and the audit."`
	Binary      string         `type:"existingfile" placeholder:"PATH" help:"The stockade to run. Default: built from this module."`
	JSON        bool           `help:"Print a JSON object for each database, and the table on standard error."`
}

// Validate is called by kong.
func (o *options) Validate() error {
	switch {
	case o.Duration <= 0 || o.Duration > 10*time.Minute:
		return errors.New("--duration must be above 0, and at most 10m")
	case min(o.Rounds, o.Connections, o.Crowd, o.Holds, o.Counts, o.Movements, o.Members, o.SKUs) < 1 || o.Stored < 0:
		return errors.New("every count must be at least 1")
	case max(o.Connections, o.Crowd) > 20_000:
		return errors.New("there can be at most 20000 connections")
	case len(o.chosen()) == 0:
		return errors.New("--only matches no scenario: see --list")
	}
	return nil
}

var whenStored = regexp.MustCompile(`^(sql/|(empty|http)/(hot|cart)$|get/|list/|console/|cli/audit)`)

func (o *options) chosen() (chosen []scenario) {
	only := o.Only
	if only == nil && o.Stored > 0 {
		only = whenStored
	}
	for _, s := range scenarios() {
		if (only == nil || only.MatchString(s.name)) && (o.Stored > 0 || !strings.HasPrefix(s.name, "empty/")) {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

func main() {
	var opts options
	parser := kong.Parse(&opts, kong.Name("bench"), kong.DefaultEnvars("STOCKADE_BENCH"),
		kong.Description("Time each feature of Stockade through each interface, on scratch data."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, opts, os.Stdout, os.Stderr)
	stop()
	parser.FatalIfErrorf(err)
}

func run(ctx context.Context, opts options, stdout, stderr io.Writer) error {
	if opts.List {
		for _, s := range opts.chosen() {
			fmt.Fprintf(stdout, "%-28s %s\n", s.name, s.about)
		}
		return nil
	}
	folder, err := os.MkdirTemp("", "stockade-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if opts.Binary == "" {
		opts.Binary = filepath.Join(folder, "stockade.exe")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", opts.Binary, "github.com/stockade/stockade/cmd/stockade").CombinedOutput(); err != nil {
			return fmt.Errorf("building stockade: %w: %s", err, output)
		}
	}
	var failures error
	for _, beside := range opts.DB {
		if beside == "sqlite" {
			beside = ""
		}
		b := bench{options: opts, ctx: ctx, folder: folder, beside: beside, log: stderr}
		failures = errors.Join(failures, b.inNewShop(func(b *bench) error { return b.measureAll(stdout) }))
	}
	return failures
}

// inNewShop runs use with the same settings on a scratch database of its own.
func (b *bench) inNewShop(use func(*bench) error) error {
	return scratch.With(b.ctx, b.beside, func(location string) (err error) {
		fresh := &bench{options: b.options, ctx: b.ctx, folder: b.folder, beside: b.beside, location: location, log: b.log}
		if fresh.db, err = connect.Open(b.ctx, location, db.Options{}); err != nil {
			return err
		}
		if err = fresh.open(); err == nil {
			err = use(fresh)
		}
		return errors.Join(err, fresh.db.Close())
	})
}

// bench is a run on one scratch database.
type bench struct {
	options
	ctx                      context.Context
	folder, beside, location string
	db                       *db.DB
	log                      io.Writer
	// shop is what has been stored so far.
	shop size
	// anOrder is the id of one of its orders.
	anOrder string
}

// scenario is one thing to time.
type scenario struct {
	name, about string
	// yardstick names the plain SQL that it is compared with.
	yardstick string
	run       func(*bench) (result, error)
}

// skipped says why a scenario cannot run here.
type skipped string

func (s skipped) Error() string { return string(s) }

func (b *bench) measureAll(stdout io.Writer) error {
	r := newReport(b, stdout)
	if b.Stored > 0 {
		if err := b.grow(size{orders: b.Stored, members: b.Stored / 5, skus: b.Stored / 25}); err != nil {
			return err
		}
		b.measure(r, warmUp)
	}
	for range b.Rounds {
		b.measure(r, b.chosen())
	}
	return errors.Join(r.finish(), b.ctx.Err())
}

// measure goes on after a scenario fails, as the others may still tell something.
func (b *bench) measure(r *report, chosen []scenario) {
	for _, s := range chosen {
		measured, err := s.run(b)
		if b.ctx.Err() != nil {
			return
		}
		r.add(s, measured, err)
	}
}
