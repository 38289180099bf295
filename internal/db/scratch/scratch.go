// Package scratch makes a throwaway database next to a user's own, from which theirs cannot be reached.
package scratch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Prefix starts the name of every scratch folder, schema and database, so that one left by a killed
// process can be found.
const Prefix = "stockade_scratch_"

// ErrLeftBehind means that a scratch database could not be dropped.
var ErrLeftBehind = errors.New("scratch data is left behind")

// With calls use with the location of an empty database, as connect.Open takes it, and drops that database
// when use returns, also if ctx has ended. use must close what it opens.
//
// If beside is empty, the database is a SQLite file in the system's temporary folder. If it is a SQLite
// path, which is never opened, it is a file on the same disk. If it is a URL, it is a new PostgreSQL
// schema or MySQL database on that server.
func With(ctx context.Context, beside string, use func(location string) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	name := Prefix + strings.ToLower(rand.Text()[:16])
	if strings.Contains(beside, "://") {
		return onServer(ctx, beside, name, use)
	}
	return inFolder(beside, name, use)
}

// Where names the folder or the server that With has used, without a URL's user, password or parameters.
// It is only for a URL that has worked: in a malformed one, the password can be in any part.
func Where(beside string) string {
	if !strings.Contains(beside, "://") {
		return parentFolder(beside)
	}
	parts := split(beside)
	scheme, hosts, _ := strings.Cut(parts.server, "://")
	return scheme + "://" + hosts[strings.LastIndex(hosts, "@")+1:] + parts.path
}

func parentFolder(beside string) string {
	if beside == "" {
		return os.TempDir()
	}
	return filepath.Dir(beside)
}

func inFolder(beside, name string, use func(location string) error) (err error) {
	folder := filepath.Join(parentFolder(beside), name)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return fmt.Errorf("making a folder for the scratch database: %w", err)
	}
	defer func() {
		if failed := os.RemoveAll(folder); failed != nil {
			err = errors.Join(err, fmt.Errorf("%w: %w", ErrLeftBehind, failed))
		}
	}()
	return use(filepath.Join(folder, "scratch.db"))
}
