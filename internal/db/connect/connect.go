// Package connect opens a database with the engine that its location names.
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/migrate"
	"github.com/stockade/stockade/internal/db/migrations"
	"github.com/stockade/stockade/internal/db/mysql"
	"github.com/stockade/stockade/internal/db/postgres"
	"github.com/stockade/stockade/internal/db/sqlite"
)

// Open connects to a SQLite file, or a postgres:// or mysql:// URL, whose schema is then this release's.
func Open(ctx context.Context, location string, opts db.Options) (*db.DB, error) {
	database, err := openEngine(ctx, location, opts)
	if err != nil || opts.Bare {
		return database, err
	}
	if err := prepare(ctx, database, location, opts); err != nil {
		if database.Engine() == db.SQLite { // whose errors do not name the file
			err = fmt.Errorf("%s: %w", location, err)
		}
		return nil, errors.Join(err, database.Close())
	}
	return database, nil
}

func prepare(ctx context.Context, database *db.DB, location string, opts db.Options) error {
	plan, err := migrations.Plan()
	if err != nil {
		return err
	}
	state, err := plan.Inspect(ctx, database)
	if err == nil && state.Version == 0 {
		if opts.MustExist {
			return db.ErrNoSchema
		}
		if database.Created, err = plan.Create(ctx, database); err == nil && !database.Created {
			state, err = plan.Inspect(ctx, database)
		}
	}
	switch {
	case err != nil || state.Pending == nil:
		return err
	case !opts.Migrate:
		return db.ErrOlderSchema
	}
	return Upgrade(ctx, location, opts, plan, func(p migrate.Progress) {
		slog.Info("migrating", "schema", p.Schema, "step", p.Step, "progress", p.String())
	})
}

// Upgrade runs a plan's pending steps, on connections of their own.
func Upgrade(ctx context.Context, location string, opts db.Options, plan *migrate.Plan, report func(migrate.Progress)) error {
	opts.Connections, opts.LargeWrites = migrate.Connections, true
	database, err := openEngine(ctx, location, opts)
	if err != nil {
		return err
	}
	return errors.Join(plan.Upgrade(ctx, database, report), database.Close())
}

func openEngine(ctx context.Context, location string, opts db.Options) (*db.DB, error) {
	opts.Connections = cmp.Or(opts.Connections, db.DefaultConnections)
	if opts.Connections < 1 {
		return nil, errors.New("a database needs at least one connection")
	}
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case !isURL:
		return sqlite.Open(location, opts)
	case scheme == "postgres", scheme == "postgresql":
		return postgres.Open(ctx, location, opts)
	case scheme == "mysql", scheme == "mariadb":
		return mysql.Open(location, opts)
	default:
		return nil, fmt.Errorf("%s:// is not a database that Stockade knows: give a file's path, or a postgres:// or mysql:// URL", scheme)
	}
}
