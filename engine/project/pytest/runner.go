package pytest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"frontload/engine/project/runner"
)

// A Runner runs batches of tests in one pytest process, and the full pass in another.
type Runner struct {
	runner.Config
	program string
	// only is as List was given it.
	only []string
	// waiting is the first process, until it is told what to collect. Then it is server, which is
	// nil between processes. started counts them.
	waiting, server *server
	started         int
	// failFast and workers are what the project's options say, as -x and -n do.
	failFast bool
	workers  int
	// forgave says that a process has ended well in the middle of a test.
	forgave bool
}

// New returns the runner of a pytest project. It starts pytest at once, so that Python loads while frontload plans.
func New(_ context.Context, config runner.Config) (runner.Runner, error) {
	program, err := Find(config.Root)
	if err != nil {
		return nil, err
	}
	r := &Runner{Config: config, program: program}
	if r.Habits().FullPassOnly == "" {
		r.waiting, err = r.startServer()
	}
	return r, err
}

// Habits implements runner.Runner. What the project's settings add is known only after List.
func (r *Runner) Habits() runner.Habits {
	habits := runner.Habits{Parallelism: max(1, r.workers), Retries: true, FailFast: r.failFast}
	for _, flag := range r.Flags {
		name, _, _ := strings.Cut(flag, "=")
		if slices.Contains(noTests, name) {
			habits.FullPassOnly = name
		}
	}
	return habits
}

// noTests are the flags under which pytest runs no test, or waits for a person.
var noTests = []string{
	"-h", "--help", "-V", "--version", "--co", "--collect-only", "--fixtures", "--fixtures-per-test", "--markers",
	"--setup-only", "--setup-plan", "--cache-show", "--pdb", "--trace",
}

// List implements runner.Runner. The process stays, to run the batches. If pytest does not start, that is a broken unit.
func (r *Runner) List(ctx context.Context, only []string) ([]*runner.Unit, error) {
	r.only = only
	units, err := r.start(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		units = append(units, &runner.Unit{Name: "pytest", Broken: err})
	}
	return units, nil
}

// start starts a server, and returns what it has collected. A plugin may interleave the tests of
// several files, so a file can appear as several units.
func (r *Runner) start(ctx context.Context) (units []*runner.Unit, err error) {
	s := r.waiting
	r.waiting = nil
	if s == nil {
		s, err = r.startServer()
	}
	if err != nil {
		return nil, err
	}
	_ = json.NewEncoder(s.requests).Encode(r.only) // await tells of a dead process
	alive, exit := s.await(ctx, "ready", func(m message) {
		if m.Event == "options" {
			r.failFast, r.workers = m.FailFast, m.Workers
		}
		s.spare = m.Spare
		if m.Event == "broken" {
			units = append(units, &runner.Unit{Name: m.ID, Broken: errors.New(m.Output)})
		}
		for _, id := range m.IDs {
			test := newTest(id)
			if len(units) == 0 || units[len(units)-1].Name != test.Unit {
				units = append(units, &runner.Unit{Name: test.Unit})
			}
			last := units[len(units)-1]
			last.Tests = append(last.Tests, test)
		}
	})
	if !alive {
		return units, runner.Explain(s.rest, cmp.Or(exit, errEnded))
	}
	r.server = s
	return units, nil
}

// Prepare implements runner.Runner. There is nothing to build.
func (r *Runner) Prepare(context.Context, ...string) <-chan struct{} {
	ready := make(chan struct{})
	close(ready)
	return ready
}

// Run implements runner.Runner.
func (r *Runner) Run(ctx context.Context, batch runner.Batch, observer runner.Observer) error {
	if r.server != nil && batch.Fresh && r.server.used && !r.server.spare {
		r.Finish(ctx, observer)
	}
	if r.server == nil {
		if _, err := r.start(ctx); err != nil {
			return err
		}
	}
	alive, err := r.server.run(ctx, batch, observer)
	if !alive {
		r.forgave = r.forgave || r.server.forgave
		r.server = nil
	}
	return err
}

// Finish implements runner.Runner.
func (r *Runner) Finish(ctx context.Context, observer runner.Observer) (forgave bool) {
	if r.waiting != nil {
		ended, cancel := context.WithCancel(ctx)
		cancel()
		_ = r.waiting.close(ended) // it has done nothing
		r.waiting = nil
	}
	s := r.server
	if s == nil {
		return r.forgave
	}
	r.server = nil
	exit := s.close(ctx)
	// A hook may fail the session. A full pass, if one follows, will show that itself.
	if exit != nil && !s.failed && r.NoFullPass && ctx.Err() == nil {
		observer.UnitEnded(runner.UnitResult{Unit: "pytest", Output: runner.Explain(s.rest, exit).Error()})
	}
	return r.forgave || exit == nil && s.failed
}

// RunAll implements runner.Runner.
func (r *Runner) RunAll(ctx context.Context, pass runner.FullPass, observer runner.Observer) (int, error) {
	replies, childReplies, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	var added []string
	if pass.FailFast {
		added = append(added, "-x")
	}
	cmd := r.command(added...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = pass.Stdin, pass.Stdout, pass.Stderr
	mark, err := r.install(cmd, settings{
		Replies: runner.Inherit(cmd, childReplies), Retries: pass.Retries, Reports: true, Subtests: pass.EveryResult,
	})
	var process *runner.Process
	if err == nil {
		process, err = runner.Start(cmd)
	}
	closeAll(childReplies)
	if err != nil {
		closeAll(replies)
		return 0, err
	}

	tests := &relay{observer: observer}
	rest := make(chan string)
	go func() { rest <- readMessages(process, replies, mark, tests.take) }()
	exit := process.Wait(ctx)
	printed := <-rest
	status, err := runner.ExitStatus(exit)
	// Status 2 is that of a session which was interrupted, by a person or by a plugin.
	if errors.Is(exit, runner.ErrHung) || err == nil && status != 0 && status != 2 {
		tests.died(printed, exit)
	}
	return status, err
}

// Transcript implements runner.Runner. No program reads pytest's output.
func (r *Runner) Transcript([]runner.Result, []runner.UnitResult) []byte { return nil }
