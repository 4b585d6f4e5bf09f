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

// A session runs a package's tests through the driver. Fuzz seeds, which only the testing
// package's own main can run, get a process each; so do all tests if the driver does not answer.
type session struct {
	*builder
	unit *runner.Unit
	// coverage is the folder for coverage data, if that is wanted.
	coverage string
	binary   *binary
	worker   runner.Worker
}

// Open implements runner.Runner.
func (r *Runner) Open(u *runner.Unit) runner.Session { return r.plain.open(u, "") }

func (b *builder) open(u *runner.Unit, coverage string) *session {
	s := &session{builder: b, unit: u, coverage: coverage}
	s.worker = runner.Worker{Timeout: b.flags.timeout, Command: func() *exec.Cmd {
		if pattern := b.flags.values["run"]; pattern != "" {
			return s.command(pattern + "|^frontload$")
		}
		return s.command("")
	}}
	return s
}

// command starts the binary as go test does. Only -test.v tells a skip from a pass.
// The binary gets no timeout of its own, which would count the time that it stands idle.
func (s *session) command(pattern string) *exec.Cmd {
	args := []string{"-test.paniconexit0", "-test.v", "-test.run=" + pattern}
	env := []string{"PATH=" + filepath.Join(s.env.GOROOT, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH")}
	if s.coverage != "" {
		// With both set to one folder, a test that runs the binary again is credited with that too.
		args = append(args, "-test.gocoverdir="+s.coverage, "-test.coverprofile="+filepath.Join(s.coverage, profileFile))
		env = append(env, "GOCOVERDIR="+s.coverage)
	}
	cmd := exec.Command(s.binary.path, append(args, s.flags.test...)...)
	cmd.Dir = s.binary.Dir
	cmd.Env = append(cmd.Environ(), env...)
	return cmd
}

// Check implements runner.Runner.
func (r *Runner) Check(ctx context.Context, u *runner.Unit) error {
	return r.Open(u).(*session).idle(ctx)
}

// idle builds the package and runs it with no test: its init functions and TestMain only.
func (s *session) idle(ctx context.Context) error {
	if s.binary = s.get(ctx, s.unit); s.binary.err != nil || s.binary.path == "" {
		return s.binary.err
	}
	if output, err := runner.Execute(ctx, s.command("^$"), s.flags.timeout); err != nil {
		return runner.Explain(output, err)
	}
	return nil
}

// Run implements runner.Session.
func (s *session) Run(ctx context.Context, test, _ *runner.Test) (result runner.Result) {
	if s.binary == nil {
		s.binary = s.get(ctx, s.unit)
	}
	if s.binary.err != nil {
		return runner.Result{Status: runner.Broken, Output: s.binary.err.Error()}
	}
	says := func(verdict string) bool { return strings.Contains(result.Output, "--- "+verdict+": "+test.Name+" (") }
	alone := !s.binary.driven || strings.HasPrefix(test.Name, "Fuzz") || errors.Is(s.worker.Start(ctx), runner.ErrSilent)
	if alone {
		result = s.alone(ctx, test)
	} else {
		result = s.worker.Run(ctx, test, nil)
	}
	switch {
	case !result.Status.OK():
		result.Output = quiet(result.Output)
	case alone && says("FAIL"): // its TestMain drops the exit status
		result.Status = runner.Failed
	case !says("PASS") && (alone || says("SKIP")): // a TestMain may decline to run anything
		result.Status = runner.Skipped
	}
	return result
}

func (s *session) alone(ctx context.Context, test *runner.Test) runner.Result {
	began := time.Now()
	output, err := runner.Execute(ctx, s.command(s.flags.only(test.Name)), s.flags.timeout)
	result := runner.Result{Status: runner.Passed, Seconds: time.Since(began).Seconds(), Output: output}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		result.Status = runner.Failed
	} else if err != nil {
		return runner.Died(output, err, time.Since(began))
	}
	return result
}

// Close implements runner.Session.
func (s *session) Close(ctx context.Context) error {
	if err := s.worker.Close(ctx); err != nil {
		return errors.New(quiet(err.Error()))
	}
	return nil
}

// quiet takes out what -test.v added: its framing, and the logs of subtests that passed.
func quiet(output string) string {
	type line struct{ text, owner string }
	var lines []line
	var owner string
	fine := map[string]bool{}
	for text := range strings.Lines(output) {
		switch words := strings.Fields(text); {
		case len(words) >= 2 && words[0] == "===" && slices.Contains([]string{"RUN", "NAME", "CONT", "PAUSE"}, words[1]):
			owner = strings.Join(words[2:], " ")
		case len(words) == 4 && words[0] == "---" && (words[1] == "PASS:" || words[1] == "SKIP:"):
			fine[words[2]], owner = true, ""
		case len(words) == 4 && words[0] == "---" && words[2] == "frontload":
		case len(words) == 4 && words[0] == "---":
			owner = ""
			fallthrough
		default:
			lines = append(lines, line{text, owner})
		}
	}
	var kept strings.Builder
	owner = ""
	for _, l := range lines {
		if fine[l.owner] && strings.Contains(l.owner, "/") {
			continue
		}
		if l.owner != owner && l.owner != "" && (owner != "" || strings.Contains(l.owner, "/")) {
			kept.WriteString("=== " + l.owner + "\n")
		}
		owner = l.owner
		kept.WriteString(l.text)
	}
	return kept.String()
}
