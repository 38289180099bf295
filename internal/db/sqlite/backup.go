package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/stockade/stockade/internal/db"
)

// backupStep is how many database pages are copied between looks at the context.
const backupStep = 1024

// Backup copies a snapshot of a SQLite database to a new file, while others go on writing. The file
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
	for _, taken := range []string{to, to + logSuffix, to + "-journal"} {
		if _, err := os.Lstat(taken); err == nil {
			return errTaken(taken)
		}
	}
	s, pools, err := systemStorage.open(location, db.Options{MustExist: true, Connections: 1})
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	defer func() { err = errors.Join(err, pools.Readers.Close(), pools.Writers.Close()) }()

	partial, err := os.CreateTemp(filepath.Dir(to), filepath.Base(to)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err = s.nameFile(s.copyTo(ctx, pools.Readers, partial.Name())); err == nil {
		err = drawCopyID(partial.Name())
	}
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return publish(partial.Name(), to)
}

func (s *dialect) copyTo(ctx context.Context, readers *sql.DB, to string) error {
	conn, err := readers.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tx, err := s.Begin(ctx, conn, false)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only reads
	// This read fixes the snapshot. Outside a transaction every commit would restart the copy.
	var found int
	if err := tx.QueryRowContext(ctx, "select count(*) from sqlite_schema where type = 'table' and name = 'stockade'").Scan(&found); err != nil || found == 0 {
		return cmp.Or(err, db.ErrNoSchema)
	}
	if err := copyPages(ctx, conn, to); err != nil {
		return err
	}
	return s.identity.check(false)
}

// drawCopyID lets a running instance tell that this copy has been written over its file.
func drawCopyID(path string) error {
	conn, err := sqlite3.Open(fileURI(path))
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(fmt.Sprint("pragma user_version = ", 1+rand.Int32N(math.MaxInt32))), conn.Close())
}

func errTaken(path string) error {
	return fmt.Errorf("%s exists, and a backup overwrites nothing: choose another name", path)
}

func copyPages(ctx context.Context, pooled *sql.Conn, to string) error {
	return withRaw(pooled, func(conn *sqlite3.Conn) error {
		backup, err := conn.BackupInit("main", fileURI(to))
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

// nameFile adds to an error what SQLite leaves out.
func (s *dialect) nameFile(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.identity.given, err)
}
