//go:build unix

package runner

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

type stopSignal = syscall.Signal

const (
	interrupt = syscall.SIGINT
	dump      = syscall.SIGQUIT // Go and the pytest plugins print their stacks
	kill      = syscall.SIGKILL
)

func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Inherit hands a pipe to the child, and returns the number by which the child knows it.
func Inherit(cmd *exec.Cmd, pipe *os.File) uintptr {
	cmd.ExtraFiles = append(cmd.ExtraFiles, pipe)
	return uintptr(2 + len(cmd.ExtraFiles))
}

// signal reaches the process's whole group, if any of it is left.
func signal(p *os.Process, s stopSignal) { _ = syscall.Kill(-p.Pid, s) }

// guardianScript acts when its input ends, which happens only if frontload dies. It interrupts the
// groups first, so that the go command removes its own work folder.
const guardianScript = `
while read -r line; do groups=$line; done
if [ -n "$groups" ]; then
	kill -s INT -- $groups
	sleep 0.5
	kill -s KILL -- $groups
fi
rm -rf "$1"`

// startGuardian returns a pipe to a new guardian of dir, and a function that ends it unused.
func startGuardian(dir string) (input io.Writer, release func()) {
	cmd := exec.Command("/bin/sh", "-c", guardianScript, "frontload-guardian", dir)
	cmd.Dir = "/"
	isolate(cmd)
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil, nil
	}
	return input, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it says only that the guardian was killed
	}
}
