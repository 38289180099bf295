package dbtest

import (
	"bytes"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	_ "github.com/go-sql-driver/mysql" // for sql.Open

	"github.com/stockade/stockade/internal/daemon"
)

// MariaDB is a throwaway server of the first mysqld on PATH, which may also be MySQL's.
type MariaDB struct {
	server
	flags []string
	// LaterFlags are added at each Start after the first.
	LaterFlags []string
	// IsMySQL says that the server is MySQL's.
	IsMySQL bool
}

// StartMariaDB starts a server of the test's own, which it may crash and start. The flags are mysqld's.
func StartMariaDB(tb testing.TB, flags ...string) *MariaDB {
	tb.Helper()
	m := &MariaDB{server: server{program: findMySQL(tb)}, flags: flags}
	tb.Cleanup(m.remove)
	must(tb, m.create())
	return m
}

func findMySQL(tb testing.TB) string {
	tb.Helper()
	if path, err := exec.LookPath("mysqld"); err == nil {
		return path
	}
	return daemon.Find(tb, "mariadbd")
}

func (m *MariaDB) baseFlags() []string {
	// One file for all tables makes a schema several times quicker to create.
	return []string{"--no-defaults", "--datadir=" + filepath.Join(m.folder, "data"), "--tmpdir=" + m.folder, "--innodb-file-per-table=0"}
}

func (m *MariaDB) create() error {
	if err := m.reserve("mysql", os.Kill); err != nil {
		return err
	}
	m.URL = m.urlOf("shop")
	version, err := exec.Command(m.program, "--version").Output()
	if err != nil {
		return err
	}
	install, flags := m.program, []string{"--initialize-insecure"}
	if m.IsMySQL = !bytes.Contains(version, []byte("MariaDB")); !m.IsMySQL {
		install, flags = "mariadb-install-db", []string{"--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"}
	} else {
		m.flags = append([]string{"--mysqlx=off"}, m.flags...)
	}
	if err := m.run(install, append(m.baseFlags(), flags...)...); err != nil {
		return err
	}
	if err := m.Start(); err != nil {
		return err
	}
	return m.Exec("create database shop")
}

func (m *MariaDB) urlOf(database string) string {
	return "mysql://root@127.0.0.1:" + m.port + "/" + database + "?ssl-mode=DISABLED"
}

// Start starts the server, and waits until it answers. Its defaults are the worst that Stockade must
// overrule: a time zone far from UTC, a character set that ignores case, and no strict mode.
func (m *MariaDB) Start() error {
	return m.start(func() error { return m.Exec("do 1") }, slices.Concat(m.baseFlags(), []string{
		"--bind-address=127.0.0.1", "--port=" + m.port, "--socket=" + filepath.Join(m.folder, "socket"),
		"--max-connections=500", "--performance-schema=off",
		"--default-time-zone=+12:45", "--character-set-server=latin1", "--sql-mode=",
	}, m.flags, m.LaterFlags)...)
}

// Exec runs a statement as root.
func (m *MariaDB) Exec(statement string) error {
	pool, err := sql.Open("mysql", "root@tcp(127.0.0.1:"+m.port+")/")
	if err != nil {
		return err
	}
	defer pool.Close()
	_, err = pool.Exec(statement)
	return err
}
