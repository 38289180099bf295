package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestMain(m *testing.M) { daemon.Main(m) }

var secrets = regexp.MustCompile(`stk_\w+`)

// command returns stockade in a folder, with no variables but those given.
func command(t *testing.T, folder string, variables []string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary.Path(t), args...)
	cmd.Dir, cmd.Env = folder, append([]string{"TMPDIR=" + t.TempDir()}, variables...)
	return cmd
}

// started is a stockade serve that was given nothing but variables.
type started struct {
	binary.Server
	t      *testing.T
	stdout string
	log    bytes.Buffer
}

func start(t *testing.T, folder string, variables ...string) *started {
	t.Helper()
	port, err := daemon.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	s := &started{Server: binary.Server{URL: "http://127.0.0.1:" + port}, t: t, stdout: stdout.Name()}
	cmd := command(t, folder, append(variables, "STOCKADE_LISTEN=127.0.0.1:"+port), "serve")
	cmd.Stdout, cmd.Stderr = stdout, &s.log
	if s.Process, err = daemon.Start(cmd); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Stop(os.Kill) })
	if err := s.Await(s.Ready); err != nil {
		s.Stop(os.Kill)
		t.Fatalf("%v\n%s", err, &s.log)
	}
	return s
}

// printedKeys returns the keys on standard output so far.
func (s *started) printedKeys() []string {
	printed, err := os.ReadFile(s.stdout)
	if err != nil {
		s.t.Fatal(err)
	}
	return secrets.FindAllString(string(printed), -1)
}

func (s *started) firstKey() string {
	s.t.Helper()
	if err := s.Await(func() error {
		if s.printedKeys() == nil {
			return os.ErrNotExist
		}
		return nil
	}); err != nil {
		s.t.Fatal("no key was printed")
	}
	return s.printedKeys()[0]
}

func (s *started) stop() {
	s.t.Helper()
	if s.Stop(syscall.SIGTERM); s.Err != nil {
		s.t.Errorf("SIGTERM ended it with %v\n%s", s.Err, &s.log)
	}
}

func TestFirstStartPrintsOneKeyOnce(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	first := start(t, folder)
	key := first.firstKey()
	apitest.New(t, first.URL).As(key).Stock("tee", 1, `{"price": 100}`)
	first.stop()
	if keys := first.printedKeys(); len(keys) != 1 {
		t.Errorf("the first start printed %d keys", len(keys))
	}
	stored, err := os.ReadFile(filepath.Join(folder, "stockade.db"))
	if err != nil || bytes.Contains(stored, []byte(key)) || strings.Contains(first.log.String(), key) {
		t.Errorf("the key is in the database or the log, or: %v", err)
	}

	second := start(t, folder)
	apitest.New(t, second.URL).As(key).WantStock("tee", 1, 0, 0)
	if second.stop(); second.printedKeys() != nil {
		t.Error("the second start printed a key")
	}
}

func TestVariablesStandForFlags(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := start(t, folder, "STOCKADE_DB=shop.db", "STOCKADE_ADMIN_KEY="+apitest.AdminKey, "STOCKADE_STRATEGY=pessimistic",
		"STOCKADE_DB_CONNECTIONS=2", "STOCKADE_CURRENCY=EUR", "STOCKADE_LOG_FORMAT=json")
	apitest.New(t, s.URL).Stock("tee", 1, `{"price": 100}`)
	if s.stop(); s.printedKeys() != nil || !strings.Contains(s.log.String(), `"strategy":"pessimistic"`) {
		t.Errorf("it printed the keys %v, and logged:\n%s", s.printedKeys(), &s.log)
	}

	for _, run := range []struct{ variable, args, want string }{
		{"STOCKADE_DB=shop.db", "keys list", "admin"},
		{"STOCKADE_DB=shop.db", "keys create", "stk_"},
		{"STOCKADE_DB=shop.db", "audit", ""},
		{"STOCKADE_DB=missing.db", "keys list --db shop.db", "admin"},
		{"STOCKADE_DB=", "keys list --db shop.db", "admin"},
		{"STOCKADE_DB=", "version", ""},
		{"STOCKADE_SCOPE=read", "keys create --db shop.db", "scope read"},
	} {
		output, err := command(t, folder, []string{run.variable}, strings.Fields(run.args)...).CombinedOutput()
		if err != nil || !strings.Contains(string(output), run.want) {
			t.Errorf("%s stockade %s: %v, want %q in:\n%s", run.variable, run.args, err, run.want, output)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "stockade.db")); err == nil {
		t.Error("a command made the default database")
	}
}

func TestEmptyVariablesMeanTheDefaults(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir(), "STOCKADE_STRATEGY=", "STOCKADE_DB_CONNECTIONS=", "STOCKADE_ADMIN_KEY=", "STOCKADE_LOG_LEVEL=", "STOCKADE_SCOPE=")
	s.firstKey()
	if s.stop(); !strings.Contains(s.log.String(), "strategy=batch") {
		t.Errorf("it logged:\n%s", &s.log)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	const serve = "serve --listen 127.0.0.1:0 "
	for _, run := range []struct{ variable, args, want string }{
		{"STOCKADE_DB=", serve, "STOCKADE_DB is empty"},
		{"STOCKADE_DB=", "keys create", "STOCKADE_DB is empty"},
		{"STOCKADE_DB_CONNECTIONS=many", serve, "STOCKADE_DB_CONNECTIONS"},
		{"STOCKADE_ADMIN_KEY=short", serve, "16 characters"},
		{"", serve + "--strategy no-lock", "no-lock"},
		{"", serve + "--strategy fast", "batch"},
		{"", serve + "--db oracle://shop:hunter2@127.0.0.1/shop", "oracle://"},
		{"", serve + "--db postgres://shop:hunter2@127.0.0.1:port/shop", "port"},
		{"", serve + "--db mysql://shop:hunter2@127.0.0.1:port/shop", "URL"},
		{"", "keys list --db missing.db", "missing.db"},
		{"", "keys create --scope root", "checkout"},
		{"", "sell", "--help"},
	} {
		cmd := command(t, t.TempDir(), strings.Fields(run.variable), strings.Fields(run.args)...)
		output, _ := cmd.CombinedOutput()
		if text := string(output); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(text, run.want) || strings.Contains(text, "hunter2") {
			t.Errorf("%s stockade %s: %s, want 2, %q and no password in:\n%s", run.variable, run.args, cmd.ProcessState, run.want, output)
		}
	}
}
