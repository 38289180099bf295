//go:build !linux

package daemon

import "os/exec"

func parentOutput() string { return "/dev/tty" }

func dieWithParent(*exec.Cmd) {}

// Unprivileged makes a command run in the folder.
func Unprivileged(cmd *exec.Cmd, folder string) error {
	cmd.Dir = folder
	return nil
}
