package gotest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/runner"
)

// Command returns the command that runs the named tests and subtests as go test would, under the
// user's flags. With no names it runs no test. extraArgs are further flags of the testing package.
func (b *Binary) Command(names []string, extraArgs ...string) *exec.Cmd {
	flags := &b.module.flags
	// Only this output tells a skip from a pass, and marks the lines that are not the tests' own.
	own := []string{b.Path, "-test.paniconexit0", "-test.v=test2json", "-test.run=" + pattern(names, flags.run)}
	skip := flags.values["skip"]
	if skip != "" {
		own = append(own, "-test.skip="+skip)
	}
	args := slices.Concat(strings.Fields(flags.values["exec"]), own, extraArgs, flags.test)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = b.Dir
	tools := filepath.Join(b.module.env.GOROOT, "bin")
	cmd.Env = append(cmd.Environ(), "PATH="+tools+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return cmd
}

// Run runs a command from Command, and tells of each test and subtest as it ends. Times are taken as
// the lines arrive, which is finer than those printed. A crash or a hang is blamed on the tests in
// flight. The error is a failure outside any test, or the cause of a cancelled context.
func (b *Binary) Run(ctx context.Context, cmd *exec.Cmd, timeout time.Duration, observer runner.Observer) error {
	tests := newTracker(b.ImportPath, observer.Complete())
	tests.live = true
	err := runner.Stream(ctx, cmd, timeout, tests.readLine)
	hung := errors.Is(err, runner.ErrHung)
	if ctx.Err() != nil && !hung {
		return err
	}
	outside := tests.end(err, hung)
	if err != nil && !tests.failed {
		return runner.Explain(outside, err)
	}
	return nil
}
