// Stockade is an order engine that never oversells.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
)

// Exit statuses. A command that looks for a fault keeps 1 for having found one.
const (
	exitFound  = 1
	exitFailed = 2
)

// errFound ends a command that has run, and has already named what it found.
var errFound = errors.New("found a fault")

type commands struct {
	Serve       serveCommand       `cmd:"" help:"Run the API."`
	Demo        demoCommand        `cmd:"" help:"Serve a throwaway sample shop with a flash sale running."`
	Audit       auditCommand       `cmd:"" help:"Recompute every counter from the history. Exit 0: clean, 1: a discrepancy, 2: could not run."`
	Repair      repairCommand      `cmd:"" help:"Set damaged counters to what the history says. Exit 0: clean, 1: something is left, 2: could not run."`
	Race        raceCommand        `cmd:"" help:"Race the strategies against each other on scratch data."`
	Import      importCommand      `cmd:"" help:"Read a catalog, stock counts or opening balances from CSV."`
	Export      exportCommand      `cmd:"" help:"Write the catalog, stock, locations, orders, shipments, refunds or point entries as CSV."`
	MarkShipped markShippedCommand `cmd:"" help:"Book earlier orders as shipped, for a shop that starts to report shipments. Exit 1: some could not be."`
	Backup      backupCommand      `cmd:"" help:"Copy a SQLite database to a new file, also while orders flow."`
	Migrate     migrateCommand     `cmd:"" help:"Bring the database's schema up to date, as serve would."`
	Keys        keysCommand        `cmd:"" help:"Create, list and revoke API keys."`
	Version     versionCommand     `cmd:"" help:"Print the version."`

	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" help:"debug, info, warn or error."`
	LogFormat string     `default:"text" enum:"text,json" help:"text or json."`
}

// databaseFlag is shared by the commands that open the shop's database.
type databaseFlag struct {
	DB string `default:"stockade.db" placeholder:"PATH|URL" help:"A SQLite file (default: ${default}), or a postgres:// or mysql:// URL."`
	durableStorageFlag
}

type durableStorageFlag struct {
	DurableStorage bool `help:"Write to a PostgreSQL server with fsync off, because its storage keeps every write by itself."`
}

// Validate is called by kong.
func (f databaseFlag) Validate() error {
	if f.DB == "" {
		return errors.New("--db or STOCKADE_DB is empty: give a SQLite file's path or a database's URL")
	}
	return nil
}

// with runs do on the open database.
func (f databaseFlag) with(ctx context.Context, opts db.Options, do func(*db.DB) error) error {
	opts.DurableStorage = f.DurableStorage
	database, err := connect.Open(ctx, f.DB, opts)
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	return errors.Join(do(database), database.Close())
}

// sayIfNewShop keeps a mistyped --db from going unnoticed.
func sayIfNewShop(database *db.DB) {
	if database.Created {
		fmt.Fprintln(os.Stderr, "There was no shop in this database, so a new one was created. If you meant another, give --db.")
	}
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	dropEmptyVariables()
	var cli commands
	parser := kong.Must(&cli,
		kong.Name("stockade"),
		kong.Description("An order engine that never oversells. Start with: stockade serve"),
		kong.DefaultEnvars("STOCKADE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		serveVars(),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		parser.Errorf("%s (see --help)", err)
		return exitFailed
	}
	slog.SetDefault(cli.logger())
	switch err := command.Run(); {
	case errors.Is(err, errFound):
		return exitFound
	case err != nil:
		parser.Errorf("%s", err)
		return exitFailed
	}
	return 0
}

// dropEmptyVariables makes an empty variable mean the default, as a compose file's ${NAME} expects.
// An empty STOCKADE_DB stays an error: a URL that failed to arrive must not open a new local shop.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "STOCKADE_") && name != "STOCKADE_DB" {
			_ = os.Unsetenv(name) // it fails only for a name that could not have been set
		}
	}
}

func (c *commands) logger() *slog.Logger {
	opts := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, opts))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, opts))
}
