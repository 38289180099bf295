package sqlite

import (
	"errors"

	"github.com/ncruces/go-sqlite3/vfs"
)

// gatherBytes is about where larger writes stop being cheaper.
const gatherBytes = 512 << 10

// gathering is another VFS, but for the log, whose writes it gathers. SQLite makes two
// system calls for each database page of a commit, which cost more than the sync that follows.
//
// It is right only for a connection that writes its log in a commit alone (cache_spill = off) and
// syncs it before the commit becomes visible (synchronous = full). Nothing then stays gathered
// once the write lock is released.
type gathering struct{ vfs.VFSFilename }

// registerGathering puts a gathering VFS on top of a named one, and returns its name.
func registerGathering(under string) string {
	name := "gathering-" + under
	vfs.Register(name, gathering{vfs.Find(under).(vfs.VFSFilename)})
	return name
}

func (g gathering) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, granted, err := g.VFSFilename.OpenFilename(name, flags)
	if err == nil && flags&vfs.OPEN_WAL != 0 {
		file = &gatheredFile{File: file}
	}
	return file, granted, err
}

// gatheredFile holds back a run of adjacent writes until anything else is done with the file.
type gatheredFile struct {
	vfs.File
	run    []byte
	offset int64
}

// flush forgets the run also if it fails, because the commit then fails and the lock is released.
func (f *gatheredFile) flush() (err error) {
	if len(f.run) > 0 {
		_, err = f.File.WriteAt(f.run, f.offset)
		f.run = f.run[:0]
	}
	return err
}

func (f *gatheredFile) WriteAt(p []byte, offset int64) (int, error) {
	if len(f.run) >= gatherBytes || offset != f.offset+int64(len(f.run)) {
		if err := f.flush(); err != nil {
			return 0, err
		}
	}
	if len(f.run) == 0 {
		f.offset = offset
	}
	f.run = append(f.run, p...)
	return len(p), nil
}

func (f *gatheredFile) Sync(flags vfs.SyncFlag) error {
	if err := f.flush(); err != nil {
		return err
	}
	return f.File.Sync(flags)
}

func (f *gatheredFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.flush(); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}

func (f *gatheredFile) Size() (int64, error) {
	if err := f.flush(); err != nil {
		return 0, err
	}
	return f.File.Size()
}

func (f *gatheredFile) Truncate(size int64) error {
	if err := f.flush(); err != nil {
		return err
	}
	return f.File.Truncate(size)
}

func (f *gatheredFile) Close() error { return errors.Join(f.flush(), f.File.Close()) }
