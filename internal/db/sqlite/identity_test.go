package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stockade/stockade/internal/db"
)

func TestAFileThatIsReadWithoutLocksMustNotChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	if err := os.WriteFile(path, make([]byte, 4096), 0o600); err != nil {
		t.Fatal(err)
	}
	i, err := newIdentity(files{given: path, path: path, unwritable: os.ErrPermission})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(i.check(false), os.Truncate(path, 8192)); err != nil {
		t.Fatal(err)
	}
	if err := i.check(false); !errors.Is(err, db.ErrUnavailable) {
		t.Errorf("after a change the check gave %v", err)
	}
}

// BenchmarkIdentity is what each transaction that writes pays.
func BenchmarkIdentity(b *testing.B) {
	s, pools, err := systemStorage.open(filepath.Join(b.TempDir(), "shop.db"), db.Options{Connections: 1})
	if err != nil {
		b.Fatal(err)
	}
	defer pools.Readers.Close()
	defer pools.Writers.Close()
	err = pools.Writers.PingContext(b.Context())
	for b.Loop() {
		err = errors.Join(err, s.identity.check(true))
	}
	if err != nil {
		b.Fatal(err)
	}
}
