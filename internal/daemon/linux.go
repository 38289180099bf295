//go:build linux

package daemon

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

func parentOutput() string { return fmt.Sprintf("/proc/%d/fd/2", os.Getppid()) }

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}

func dieWithParent(cmd *exec.Cmd) { attributes(cmd).Pdeathsig = syscall.SIGKILL }

// Unprivileged makes a command run in the folder, and not as root, which database servers refuse.
func Unprivileged(cmd *exec.Cmd, folder string) error {
	const nobody = 65534
	cmd.Dir = folder
	if os.Geteuid() != 0 {
		return nil
	}
	attributes(cmd).Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(folder, nobody, nobody)
}
