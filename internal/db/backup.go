package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// backupStep is how many pages are copied between looks at the context.
const backupStep = 1024

// Backup copies one moment of a SQLite database to a new file, while others go on writing. The file
// gets its name only once it is whole and on disk. It takes a schema of any release, and migrates nothing.
func Backup(ctx context.Context, location, to string) (err error) {
	if strings.Contains(location, "://") {
		return errors.New("backup copies only SQLite files: for PostgreSQL use pg_dump or pg_basebackup, " +
			"and for MySQL or MariaDB use mysqldump or mariadb-dump with --single-transaction")
	}
	if to, err = filepath.Abs(to); err != nil {
		return err
	}
	// SQLite would apply a log that another database has left under the name.
	for _, taken := range []string{to, to + "-wal", to + "-journal"} {
		if _, err := os.Lstat(taken); err == nil {
			return errTaken(taken)
		}
	}
	d, err := Open(ctx, location, Options{MustExist: true, Bare: true})
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	defer func() { err = errors.Join(err, d.Close()) }()

	partial, err := os.CreateTemp(filepath.Dir(to), filepath.Base(to)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	err = d.withConn(ctx, d.readers, nil, func(conn *sql.Conn) error {
		return d.transact(ctx, conn, false, func(q Querier) error {
			// This read fixes the moment. Outside a transaction every commit would restart the copy.
			if found, err := q.Int(d.dialect.schema().exists); err != nil || found == 0 {
				return cmp.Or(err, ErrNoSchema)
			}
			return copyPages(ctx, conn, partial.Name())
		})
	})
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return publish(partial.Name(), to)
}

func errTaken(path string) error {
	return fmt.Errorf("%s exists, and a backup overwrites nothing: choose another name", path)
}

func copyPages(ctx context.Context, pooled *sql.Conn, to string) error {
	return withSQLite(pooled, func(conn *sqlite3.Conn) error {
		backup, err := conn.BackupInit("main", sqliteURI(to))
		for done := false; err == nil && !done; {
			done, err = backup.Step(backupStep)
			err = cmp.Or(err, ctx.Err())
		}
		return cmp.Or(err, backup.Close())
	})
}

// publish gives a file another name, unless that is taken, which a rename alone would not mind.
func publish(from, to string) error {
	err := os.Link(from, to)
	if err != nil && !errors.Is(err, fs.ErrExist) { // some file systems have no links
		var reserved *os.File
		if reserved, err = os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
			if err = errors.Join(reserved.Close(), os.Rename(from, to)); err != nil {
				err = errors.Join(err, os.Remove(to))
			}
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return errTaken(to)
	} else if err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = folder.Sync() // not every system can
		return folder.Close()
	}
	return nil
}
