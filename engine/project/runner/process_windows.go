package runner

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Windows has no gentler way to stop a process tree than to end it.
type stopSignal int

const interrupt, dump, kill stopSignal = 0, 0, 0

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// inherit hands a pipe to the child, and returns the number by which the child knows it.
func inherit(cmd *exec.Cmd, pipe *os.File) uintptr {
	attr := cmd.SysProcAttr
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
