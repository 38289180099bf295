package sqlite

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/stockade/stockade/internal/db"
)

// disk is a VFS that also keeps what a real disk would hold for sure: each file as of its last sync.
type disk struct {
	vfs.VFSFilename
	// beforeSync runs when the most is at stake.
	beforeSync func()

	mu    sync.Mutex
	files map[string]*diskFile
}

type diskFile struct {
	synced   []byte
	unsynced []change
}

// change is a write, or without bytes a truncation.
type change struct {
	offset int
	bytes  []byte
}

func (c change) applyTo(file []byte) []byte {
	file = append(file, make([]byte, max(0, c.offset+len(c.bytes)-len(file)))...)
	if c.bytes == nil {
		return file[:c.offset]
	}
	copy(file[c.offset:], c.bytes)
	return file
}

func (d *disk) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, granted, err := d.VFSFilename.OpenFilename(name, flags)
	if err != nil || name == nil {
		return file, granted, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	base := filepath.Base(name.String())
	d.files[base] = cmp.Or(d.files[base], &diskFile{})
	return diskHandle{file.(vfs.FileSharedMemory), d, d.files[base]}, granted, nil
}

func (d *disk) Delete(name string, syncDir bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.files, filepath.Base(name))
	return d.VFSFilename.Delete(name, syncDir)
}

// cutPower writes to a folder what is left of each file, if the given share of its unsynced changes had reached the disk.
func (d *disk) cutPower(folder string, share float64) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for name, file := range d.files {
		left := slices.Clone(file.synced)
		for _, c := range file.unsynced {
			if rand.Float64() < share {
				left = c.applyTo(left)
			}
		}
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), left, 0o600))
	}
	return err
}

type diskHandle struct {
	vfs.FileSharedMemory
	disk *disk
	file *diskFile
}

func (h diskHandle) note(c change) {
	h.disk.mu.Lock()
	defer h.disk.mu.Unlock()
	h.file.unsynced = append(h.file.unsynced, c)
}

func (h diskHandle) WriteAt(p []byte, offset int64) (int, error) {
	h.note(change{int(offset), slices.Clone(p)})
	return h.FileSharedMemory.WriteAt(p, offset)
}

func (h diskHandle) Truncate(size int64) error {
	h.note(change{offset: int(size)})
	return h.FileSharedMemory.Truncate(size)
}

func (h diskHandle) Sync(vfs.SyncFlag) error {
	h.disk.beforeSync()
	h.disk.mu.Lock()
	defer h.disk.mu.Unlock()
	for _, c := range h.file.unsynced {
		h.file.synced = c.applyTo(h.file.synced)
	}
	h.file.unsynced = nil
	return nil
}

// recoverCommits opens what a power cut left with SQLite alone, and counts its commits, which must be whole.
func recoverCommits(path string) (commits int64, err error) {
	conn, err := sqlite3.Open("file:" + filepath.ToSlash(path) + "?_pragma=synchronous(off)")
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	stmt, _, err := conn.Prepare(`select (select count(*) from commits), (select sum(writes) from slots),
		(select group_concat(integrity_check) from pragma_integrity_check)`)
	if err != nil {
		return 0, err
	}
	defer stmt.Close()
	if !stmt.Step() {
		return 0, stmt.Err()
	}
	commits, writes, integrity := stmt.ColumnInt64(0), stmt.ColumnInt64(1), stmt.ColumnText(2)
	if writes != 2*commits || integrity != "ok" {
		return 0, fmt.Errorf("%d commits of two writes each left %d writes, and the integrity check says %s", commits, writes, integrity)
	}
	return commits, nil
}

// The power is cut before every sync and after every commit, through many checkpoints and restarts of the log.
func TestAPowerCutLosesNoAcknowledgedCommit(t *testing.T) {
	const commits, slots = 90, 20
	var acknowledged, cuts atomic.Int64
	var ready atomic.Bool
	d, wrecks := &disk{VFSFilename: vfs.Find("os").(vfs.VFSFilename), files: map[string]*diskFile{}}, t.TempDir()
	cut := func(share float64) {
		if !ready.Load() || t.Failed() {
			return
		}
		folder, want := filepath.Join(wrecks, fmt.Sprint(cuts.Add(1))), acknowledged.Load()
		defer os.RemoveAll(folder)
		if err := errors.Join(os.Mkdir(folder, 0o700), d.cutPower(folder, share)); err != nil {
			t.Error(err)
		} else if got, err := recoverCommits(filepath.Join(folder, "shop.db")); err != nil || got < want {
			t.Errorf("of %d acknowledged commits, %d are left (%v)", want, got, err)
		}
	}
	d.beforeSync = func() { cut(0.5) }
	vfs.Register("disk", d)

	path, opts := filepath.Join(t.TempDir(), "shop.db"), db.Options{Connections: 1}
	s, pools, err := storage{vfs: "disk", writerVFS: registerGathering("disk"), checkpointFrom: 30}.open(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statements string, args ...any) {
		t.Helper()
		if _, err := pools.Writers.ExecContext(t.Context(), fmt.Sprintf(statements, args...)); err != nil {
			t.Fatal(err)
		}
	}
	exec(`create table commits (n); create table slots (id integer primary key, writes, padding);
		insert into slots select key, 0, '' from json_each('[%s0]')`, strings.Repeat("0,", slots-1))
	ready.Store(true)
	for n := range commits {
		size := 3000
		if n == commits/2 {
			size = gatherBytes // so that one commit takes several writes
		}
		exec(`begin immediate; insert into commits values (%d);
			update slots set writes = writes + 1, padding = randomblob(%d) where id %% %d = %d; commit`, n, size, slots/2, n%(slots/2))
		acknowledged.Add(1)
		cut(0)
		// At first each checkpoint reaches the log's end by itself, and later the writer overtakes it.
		if copied := s.checkpoints.copied; copied != nil && n < commits/2 {
			<-copied
		}
	}
	const restartsAt = 12 // in the log's header
	if log, err := os.ReadFile(path + logSuffix); err != nil || binary.BigEndian.Uint32(log[restartsAt:]) < 3 {
		t.Errorf("the log hardly started again, so this test shows little (%v)", err)
	}
	if err := errors.Join(pools.Readers.Close(), pools.Writers.Close()); err != nil {
		t.Error(err)
	}
	cut(0)
}
