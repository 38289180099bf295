package sqlite

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"github.com/stockade/stockade/internal/db"
)

// identity notices that the files which this process has open are no longer the ones under their names.
// SQLite would go on committing to them, and nobody would find those commits again.
type identity struct {
	files

	mu sync.Mutex
	// database is the file as last seen, and copyID what its header said at first.
	database fs.FileInfo
	copyID   string
	// beside has the log and its index while the writer is connected, which keeps SQLite from deleting them.
	beside map[string]fs.FileInfo
	lost   bool
}

func newIdentity(f files) (*identity, error) {
	i := &identity{files: f, beside: map[string]fs.FileInfo{}}
	var err error
	if i.database, err = os.Stat(f.given); err == nil {
		i.copyID, err = readCopyID(f.path)
	}
	return i, err
}

// readCopyID returns the header's user_version, which each backup draws at random and nothing else
// changes. It is empty for a file that has no header yet.
func readCopyID(path string) (string, error) {
	const offset, size = 60, 4
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	id, err := io.ReadAll(io.NewSectionReader(file, offset, size))
	return string(id), err
}

func (i *identity) writerConnected() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, name := range []string{i.path + logSuffix, i.path + indexSuffix} {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		i.beside[name] = info
	}
	return nil
}

func (i *identity) writerDisconnects() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if !i.lost {
		clear(i.beside)
	}
}

// checkIfLost costs no system call while all is well.
func (i *identity) checkIfLost() error {
	i.mu.Lock()
	lost := i.lost
	i.mu.Unlock()
	if !lost {
		return nil
	}
	return i.check(true)
}

// check costs one stat, or three for a connection that writes. It passes again once the same files are back.
func (i *identity) check(writes bool) error {
	i.mu.Lock()
	defer i.mu.Unlock()
	err := i.checkDatabase()
	for name, opened := range i.beside {
		if err == nil && (writes || i.lost) {
			_, err = statSame(name, opened)
		}
	}
	switch {
	case err != nil && !i.lost:
		slog.Error("SQLite's files are not the ones that were opened, so every request is refused: put them back, or stop this process", "error", err)
	case err == nil && i.lost:
		slog.Info("SQLite's files are back", "file", i.given)
	}
	if i.lost = err != nil; i.lost {
		return fmt.Errorf("%w: %w", db.ErrUnavailable, err)
	}
	return nil
}

func (i *identity) checkDatabase() error {
	now, err := statSame(i.given, i.database)
	if err != nil || now.ModTime().Equal(i.database.ModTime()) && now.Size() == i.database.Size() {
		return err
	}
	if i.unwritable != nil {
		return fmt.Errorf("%s changed while it was read without locks, for want of the right to write there", i.given)
	}
	// Checkpoints change the file too, so only its header tells that a copy was written over it.
	id, err := readCopyID(i.path)
	if err != nil {
		return err
	}
	if i.copyID != "" && id != i.copyID {
		return fmt.Errorf("%s was overwritten", i.given)
	}
	i.database, i.copyID = now, id
	return nil
}

func statSame(name string, opened fs.FileInfo) (fs.FileInfo, error) {
	now, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s was deleted or moved", name)
	case err == nil && !os.SameFile(now, opened):
		return nil, fmt.Errorf("%s was replaced", name)
	}
	return now, err
}
