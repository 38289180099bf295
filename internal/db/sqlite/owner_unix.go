//go:build unix

package sqlite

import (
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

func mayWrite(path string) error { return unix.Access(path, unix.R_OK|unix.W_OK) }

// matchOwner gives a file beside the database the database's owner and mode, so that a command run as
// root leaves nothing that the service cannot open. Only root and the file's owner can, so it ignores errors.
func matchOwner(database, suffix string) {
	info, err := os.Stat(database)
	if err != nil {
		return
	}
	// The folder may be another user's, whose link must not lead root out of it.
	folder, err := os.OpenRoot(filepath.Dir(database))
	if err != nil {
		return
	}
	defer folder.Close()
	name := filepath.Base(database) + suffix
	if owner, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = folder.Lchown(name, int(owner.Uid), int(owner.Gid))
	}
	_ = folder.Chmod(name, info.Mode().Perm())
}
