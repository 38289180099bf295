// Package daemon runs the real programs that tests need, on free loopback ports, and ends them with the tests.
package daemon

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"
)

// patience is generous, because a busy machine starts servers slowly.
const patience = 90 * time.Second

// Find returns a program's path, from PATH or else from the last folder that matches a pattern.
// Without it the test is skipped, or fails if CI is set.
func Find(tb testing.TB, name string, folderPatterns ...string) string {
	tb.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	for _, pattern := range append(folderPatterns, "/usr/sbin") {
		if paths, _ := filepath.Glob(filepath.Join(pattern, name)); len(paths) > 0 {
			return paths[len(paths)-1]
		}
	}
	Skip(tb, name+" is not installed")
	return ""
}

var announced sync.Map

// Skip skips the test and says why, or fails it if CI is set.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("CI skips nothing: %s", reason)
	}
	// go test hides what a passing package prints, so the notice goes to the go command's own output.
	if _, again := announced.LoadOrStore(reason, true); !again && !testing.Verbose() {
		if out, err := os.OpenFile(parentOutput(), os.O_WRONLY|os.O_APPEND, 0); err == nil {
			fmt.Fprintf(out, "skip\t%s and its like: %s\n", tb.Name(), reason)
			out.Close()
		}
	}
	tb.Skip(reason)
}

// FreePort returns a loopback port that was free a moment ago.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// Process is a running program.
type Process struct {
	*exec.Cmd
	// Exited closes when it has ended, and Err then says how.
	Exited chan struct{}
	Err    error
}

// Start starts a command that dies with this process, where the system allows that.
func Start(cmd *exec.Cmd) (*Process, error) {
	dieWithParent(cmd)
	p, started := &Process{Cmd: cmd, Exited: make(chan struct{})}, make(chan error)
	go func() {
		// The parent that Linux watches is the thread.
		runtime.LockOSThread()
		defer close(p.Exited)
		err := cmd.Start()
		if started <- err; err == nil {
			p.Err = cmd.Wait()
		}
	}()
	return p, <-started
}

// Await calls ready until it succeeds, and gives up if the program ends.
func (p *Process) Await(ready func() error) error {
	for start := time.Now(); ; {
		err := ready()
		if err == nil || time.Since(start) > patience {
			return err
		}
		select {
		case <-p.Exited:
			return errors.Join(fmt.Errorf("%s ended before it was ready", p.Path), p.Err, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Stop sends the signal, and waits for the program to end.
func (p *Process) Stop(signal os.Signal) {
	if p.Process.Signal(signal) != nil {
		_ = p.Process.Kill() // it has ended, or the system has no such signal
	}
	select {
	case <-p.Exited:
	case <-time.After(patience):
		_ = p.Process.Kill()
		<-p.Exited
	}
}
