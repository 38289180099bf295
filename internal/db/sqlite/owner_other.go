//go:build !unix

package sqlite

import (
	"io/fs"
	"os"
)

func mayWrite(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() && info.Mode()&0o200 == 0 {
		return fs.ErrPermission
	}
	return err
}

// matchOwner has nothing to do where a new file takes its folder's permissions.
func matchOwner(string, string) {}
