package dbtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/stockade/stockade/internal/daemon"
)

// server is a program with a temporary folder and a loopback port.
type server struct {
	// URL is its database, as --db takes it.
	URL                   string
	program, folder, port string
	crashSignal           os.Signal
	process               *daemon.Process
}

// reserve gives the server its folder and port.
func (s *server) reserve(name string, crashSignal os.Signal) (err error) {
	s.crashSignal = crashSignal
	if s.folder, err = os.MkdirTemp("", "stockade-"+name+"-"); err != nil {
		return err
	}
	s.port, err = daemon.FreePort()
	return err
}

// run runs a program to its end, in the server's folder and as its user.
func (s *server) run(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	if err := daemon.Unprivileged(cmd, s.folder); err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return nil
}

func (s *server) start(ready func() error, args ...string) error {
	log, err := os.Create(filepath.Join(s.folder, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(s.program, args...)
	cmd.Stderr = log
	if err := daemon.Unprivileged(cmd, s.folder); err != nil {
		return err
	}
	if s.process, err = daemon.Start(cmd); err != nil {
		return err
	}
	if err := s.process.Await(ready); err != nil {
		output, readErr := os.ReadFile(log.Name())
		return errors.Join(fmt.Errorf("%w: %s", err, output), readErr)
	}
	return nil
}

// Programs returns the folder of the server's program, where its own clients usually are.
func (s *server) Programs() string { return filepath.Dir(s.program) }

// Crash stops the server without a checkpoint, so that its next start must recover.
func (s *server) Crash() { s.process.Stop(s.crashSignal) }

// Stop sends the server a signal, and waits for it to end.
func (s *server) Stop(signal os.Signal) { s.process.Stop(signal) }

func (s *server) remove() {
	if s.process != nil && s.process.Process != nil {
		s.Crash()
	}
	_ = os.RemoveAll(s.folder) // it is temporary
}
