package runner

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Windows has no gentler way to stop a process tree than to end it.
type stopSignal int

const interrupt, dump, kill stopSignal = 0, 0, 0

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}

func isolate(cmd *exec.Cmd) { attributes(cmd).CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP }

// Inherit hands a pipe to the child, and returns the number by which the child knows it.
func Inherit(cmd *exec.Cmd, pipe *os.File) uintptr {
	attr := attributes(cmd)
	attr.AdditionalInheritedHandles = append(attr.AdditionalInheritedHandles, syscall.Handle(pipe.Fd()))
	return pipe.Fd()
}

// signal ends the process and its descendants. Once it has been waited for, its id may
// be another's, and it is left alone.
func signal(p *os.Process, _ stopSignal) {
	_ = p.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
	})
}

// startGuardian starts none, as there is no shell to rely on.
func startGuardian(string) (input io.Writer, release func()) { return nil, nil }
