// Package binary builds the stockade command once for a package's tests, and runs it as a user would.
// A package that uses it needs daemon.Main as its TestMain.
package binary

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
)

var built = daemon.Share(func(tb testing.TB) string {
	folder, err := os.MkdirTemp("", "stockade-binary-")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(folder) })
	path := filepath.Join(folder, "stockade")
	if output, err := exec.Command("go", "build", "-o", path, "github.com/stockade/stockade/cmd/stockade").CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, output)
	}
	return path
})

// Path returns the built command.
func Path(tb testing.TB) string { return built(tb) }

// Output is how a command ended.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs stockade with the arguments, in an empty folder.
func Run(tb testing.TB, args ...string) Output {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), Path(tb), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = tb.TempDir(), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		tb.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Server is a running stockade serve, whose admin key is apitest.AdminKey.
type Server struct {
	*daemon.Process
	URL string
	log string
}

// Log returns what the server has logged so far.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.log) // a test that looks for a line fails without it
	return string(text)
}

// Serve starts stockade serve on a free loopback port, waits until it is ready, and kills it when the test ends.
func Serve(tb testing.TB, location string, flags ...string) *Server {
	tb.Helper()
	port, err := daemon.FreePort()
	if err != nil {
		tb.Fatal(err)
	}
	cmd := exec.Command(Path(tb), append([]string{"serve", "--db", location, "--listen", "127.0.0.1:" + port}, flags...)...)
	log, err := os.Create(filepath.Join(tb.TempDir(), "log"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { log.Close() })
	cmd.Env, cmd.Stderr = append(os.Environ(), "STOCKADE_ADMIN_KEY="+apitest.AdminKey), io.MultiWriter(log, tb.Output())
	s := &Server{URL: "http://127.0.0.1:" + port, log: log.Name()}
	if s.Process, err = daemon.Start(cmd); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { s.Stop(os.Kill) })
	if err := s.Await(s.Ready); err != nil {
		tb.Fatal(err)
	}
	return s
}

// Ready asks /readyz.
func (s *Server) Ready() error {
	response, err := http.Get(s.URL + "/readyz")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/readyz answered %s", response.Status)
	}
	return nil
}
