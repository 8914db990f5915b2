//go:build unix

package scale

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes a timeout end the processes that the command has started too, which would
// otherwise slow the runs that follow.
func cancelWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
