package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/stockade/stockade/internal/db"
)

// oldestVersion is the first to tell its clients when it becomes read-only.
const oldestVersion = 14

// Open connects to the server of a postgres:// URL.
func Open(ctx context.Context, url string, opts db.Options) (*db.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = db.LockWait
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "stockade"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.OnNotice = noteCancelledWait

	// A command that only reads may be pointed at one standby. Otherwise the primary is looked for.
	manyHosts := slices.ContainsFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.Host != config.Host || f.Port != config.Port })
	p := &dialect{needsPrimary: !opts.MustExist || manyHosts && config.ValidateConnect == nil, durableStorage: opts.DurableStorage}
	if p.needsPrimary {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}

	pooled, err := p.inspect(ctx, config, !opts.MustExist && !opts.Bare)
	if err != nil {
		return nil, err
	}
	if pooled && !strings.Contains(url, "default_query_exec_mode=") {
		config.DefaultQueryExecMode = pgx.QueryExecModeExec
	}
	p.prepares = config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement
	d := db.New(p, db.OnePool(stdlib.OpenDB(*config), opts), opts)
	if !opts.MustExist && !opts.Bare {
		d.Watch(watchEvery, endFrozen)
	}
	return d, nil
}

// inspect refuses a server that cannot hold a shop, and reports whether a pooler stands before it.
func (p *dialect) inspect(ctx context.Context, config *pgx.ConnConfig, willWrite bool) (pooled bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*db.Deadline) // time to pass over hosts that are down
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, fmt.Errorf("%w: %w", db.ErrUnavailable, err)
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()

	var process uint32
	var version int
	var encoding string
	var syncs bool
	err = conn.QueryRow(ctx, `select pg_backend_pid(), current_setting('server_version_num')::int / 10000,
		current_setting('server_encoding'), `+syncsToDisk, pgx.QueryExecModeExec).Scan(&process, &version, &encoding, &syncs)
	switch {
	case err != nil:
		return false, err
	case version < oldestVersion:
		return false, fmt.Errorf("the server is PostgreSQL %d, and Stockade needs %d or later", version, oldestVersion)
	case encoding != "UTF8" && encoding != "SQL_ASCII": // which stores any bytes as they come
		return false, fmt.Errorf("the database's encoding is %s, which cannot hold every name: create one with ENCODING 'UTF8'", encoding)
	case willWrite:
		err = p.checkDurable(syncs)
	}
	// A pooler makes up the process id that it announces, as it has no one server process for a client.
	return process != conn.PgConn().PID(), err
}

func withPgx(pooled *sql.Conn, do func(*pgx.Conn) error) error {
	return pooled.Raw(func(driverConn any) error {
		raw, ok := driverConn.(*stdlib.Conn)
		if !ok {
			return fmt.Errorf("unexpected PostgreSQL connection %T", driverConn)
		}
		return do(raw.Conn())
	})
}
