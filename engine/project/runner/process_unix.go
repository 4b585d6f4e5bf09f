//go:build unix

package runner

import (
	"os"
	"os/exec"
	"syscall"
)

type stopSignal = syscall.Signal

const (
	interrupt = syscall.SIGINT
	dump      = syscall.SIGQUIT // Go and the pytest plugin print their stacks
	kill      = syscall.SIGKILL
)

func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// inherit hands a pipe to the child, and returns the number by which the child knows it.
func inherit(cmd *exec.Cmd, pipe *os.File) uintptr {
	cmd.ExtraFiles = append(cmd.ExtraFiles, pipe)
	return uintptr(2 + len(cmd.ExtraFiles))
}

// signal reaches the process's whole group, if any of it is left.
func signal(p *os.Process, s stopSignal) { _ = syscall.Kill(-p.Pid, s) }
