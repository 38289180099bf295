// Package connect opens a database with the engine that its location names.
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/mysql"
	"github.com/stockade/stockade/internal/db/postgres"
	"github.com/stockade/stockade/internal/db/sqlite"
)

// Open connects to a SQLite file, or a postgres:// or mysql:// URL, and brings its schema up to date.
func Open(ctx context.Context, location string, opts db.Options) (*db.DB, error) {
	opts.Connections = cmp.Or(opts.Connections, db.DefaultConnections)
	if opts.Connections < 1 {
		return nil, errors.New("a database needs at least one connection")
	}
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case !isURL:
		return sqlite.Open(ctx, location, opts)
	case scheme == "postgres", scheme == "postgresql":
		return postgres.Open(ctx, location, opts)
	case scheme == "mysql", scheme == "mariadb":
		return mysql.Open(ctx, location, opts)
	default:
		return nil, fmt.Errorf("%s:// is not a database that Stockade knows: give a file's path, or a postgres:// or mysql:// URL", scheme)
	}
}
