package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The files that stand beside a database while it is in use.
const (
	logSuffix     = "-wal"
	indexSuffix   = "-shm"
	waitingSuffix = "-waiting"
)

// files is where a database is, and what this process may do there.
type files struct {
	// given is the path that the user gave, and path has its links resolved, as SQLite's own names have.
	given, path string
	// unwritable, if set, says why the one file is read without locks, which need the files beside it.
	unwritable error
}

// findFiles creates the database unless it must exist. One that must exist may be in a read-only place.
func findFiles(path string, mustExist bool) (f files, err error) {
	if path == "" || path == ":memory:" {
		return f, errors.New("a SQLite database needs a file's path, because every commit is durable")
	}
	if f.given, err = filepath.Abs(path); err != nil {
		return f, err
	}
	if err := touch(f.given, mustExist); err != nil {
		return f, err
	}
	if f.path, err = filepath.EvalSymlinks(f.given); err != nil {
		return f, err
	}
	f.unwritable = f.checkWritable()
	// A read of the one file would miss the commits in a log.
	if log, err := os.Stat(f.path + logSuffix); !mustExist || err == nil && log.Size() > 0 {
		return f, f.unwritable
	}
	return f, nil
}

// touch creates the file for its owner alone, as it holds customers' data.
func touch(path string, mustExist bool) error {
	if _, err := os.Stat(path); err == nil || mustExist {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// checkWritable names the file that is in the way, which SQLite's errors do not.
func (f files) checkWritable() error {
	for _, name := range []string{f.path, f.path + logSuffix, f.path + indexSuffix} {
		err := mayWrite(name)
		if errors.Is(err, fs.ErrNotExist) {
			name = filepath.Dir(name)
			err = mayWrite(name)
		}
		if err != nil {
			return fmt.Errorf("cannot write to %s: %w; the database, its %s and %s files and their folder must belong to the user that runs Stockade",
				name, err, logSuffix, indexSuffix)
		}
	}
	return nil
}

// uri never creates the file, so that one that has gone does not come back empty.
func (f files) uri() string {
	if f.unwritable != nil {
		return fileURI(f.path) + "&mode=ro&immutable=1"
	}
	return fileURI(f.path) + "&mode=rw"
}

// fileURI has the log take the file's mode and owner, which this driver does only on request.
func fileURI(path string) string {
	path = filepath.ToSlash(path)
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?modeof=" + strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
}
