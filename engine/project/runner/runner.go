// Package runner says what frontload asks of a test runner such as go test or pytest, and starts the
// processes that do the work, so that none of them outlives frontload.
package runner

import (
	"context"
	"io"
	"time"
)

// Config says which tests a runner works on.
type Config struct {
	// Root is the project's folder. Paths in tests and units are relative to it.
	Root string
	// Dir is where the runner is started: Root, or a folder below it. Empty means Root.
	Dir string
	// Scratch is a temporary folder for the runner's own files.
	Scratch string
	// Targets are packages or paths, and Flags are the runner's own.
	Targets, Flags []string
	// RootOnPath adds Root to Python's path.
	RootOnPath bool
	// Collected lists the ids in the suite file, which name the subtests that are ordered one by one.
	Collected []string
	// NoFullPass says that batches alone give the verdict, so that they must check all that the runner would.
	NoFullPass bool
	// Reports lets batches write the project's own reports, because together they hold every test.
	Reports bool
	// WillCheck says that a fresh batch is likely to follow a failure, which is worth preparing for.
	WillCheck bool
	// Shard, if set, leaves out the units that belong to other shards.
	Shard *Shard
}

// WorkDir returns the folder in which the runner is started.
func (c Config) WorkDir() string {
	if c.Dir == "" {
		return c.Root
	}
	return c.Dir
}

// A Unit is a Go package or a pytest file.
type Unit struct {
	// Name is the package's import path, or the file as pytest names it.
	Name string
	// Tests are in their original order.
	Tests []*Test
	// Broken is set if listing it was enough to show that it cannot run.
	Broken error
}

// A Test is one test as it exists now.
type Test struct {
	ID string
	// Unit is the name of its unit.
	Unit string
	// Name is what the unit calls it: the id without the unit.
	Name string
	// File is where it is defined, and Lines are its first and last line there. Both may be unknown.
	File  string
	Lines [2]int32
	// Parallel says that it may wait for the tests after it, and then overlap with others.
	Parallel bool
}

// A Status is how a test ended.
type Status string

// The ways in which a test ends.
const (
	Passed  Status = "passed"
	Skipped Status = "skipped"
	XFailed Status = "xfailed" // it failed, as it is marked to
	Failed  Status = "failed"
	Crashed Status = "crashed" // its process died
	Hung    Status = "timed out"
)

// Bad reports whether the status fails a run.
func (s Status) Bad() bool { return s == Failed || s == Crashed || s == Hung }

// A Result is the outcome of running one test or subtest.
type Result struct {
	// ID, Unit and Name are as in Test.
	ID, Unit, Name string
	// Parent is the id of the top-level test, if this is a subtest.
	Parent string
	Status Status
	// Seconds is zero if the runner does not say.
	Seconds float64
	// Shared says that Seconds includes setting up or tearing down a fixture that other tests use too.
	Shared bool
	// Printed is the time that go test itself gave, rounded as it printed it. It leaves out parallel subtests.
	Printed float64
	// Output is what a failure printed. Of a long one, the start and the end are kept.
	Output string
	// Reason is why a test was skipped, or is expected to fail.
	Reason string
	// Inferred says that the runner told only that the test did not fail. It may have skipped.
	Inferred bool
}

// A UnitResult is the outcome of a unit as a whole.
type UnitResult struct {
	Unit   string
	Passed bool
	// Cached says that the runner took the result from its cache.
	Cached  bool
	Seconds float64
	// Output is set for a failure that is no single test's: the build, the set-up or the tear-down.
	Output string
}

// An Observer hears of tests as they run. A runner calls it from one goroutine at a time.
// Any of its functions may be nil.
type Observer struct {
	// Started is called when a test begins, and again when it goes on after a pause.
	Started func(id string)
	// Paused is called when a parallel test begins to wait for its turn.
	Paused    func(id string)
	Ended     func(Result)
	UnitEnded func(UnitResult)
}

// Complete returns the observer with a function that does nothing in place of each nil.
func (o Observer) Complete() Observer {
	if o.Started == nil {
		o.Started = func(string) {}
	}
	if o.Paused == nil {
		o.Paused = func(string) {}
	}
	if o.Ended == nil {
		o.Ended = func(Result) {}
	}
	if o.UnitEnded == nil {
		o.UnitEnded = func(UnitResult) {}
	}
	return o
}

// A Batch is some tests of one unit, which frontload has chosen to run together.
type Batch struct {
	Tests []*Test
	// Next is the test that is likely to follow, so that fixtures can be kept for it. It may be nil.
	Next *Test
	// Fresh asks for a process in which no test has run.
	Fresh    bool
	FailFast bool
	// Brief says that nobody will read the output of failures, so that it need not be made readable.
	Brief bool
}

// A FullPass is one call of the project's own runner.
type FullPass struct {
	// First names the units that are likeliest to fail, for a runner that can start with them.
	First []string
	// Again, if not nil, names the units that failed in the last call. The others need not run.
	Again    []string
	FailFast bool
	// Retries is for a runner with Habits.Retries.
	Retries int
	// EveryResult asks to be told of each test. Without it a runner may tell only of failures and units.
	EveryResult bool
	// The runner's own streams. Stdin may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Habits are the facts about a runner, under the user's flags, that decide how to use it.
type Habits struct {
	// ProcessPerBatch says that each batch has a process to itself, and runs in the original order.
	// Otherwise one process runs all the batches, each in the order given.
	ProcessPerBatch bool
	// Parallelism is how many units the full pass works on at once.
	Parallelism int
	// Caches says that the full pass skips the units that have passed and not changed since.
	Caches bool
	// Retries says that the full pass can itself run a failed test again.
	Retries bool
	// BuildSeconds is about how long Prepare takes for a unit, beyond the work that it saves the full pass.
	BuildSeconds float64
	// FullPassOnly names a flag, such as -list, under which it makes no sense to run batches.
	FullPassOnly string
	// FailFast says that the user's flags stop the runner at its first failure.
	FailFast bool
	// MachineOutput says that a program reads the runner's standard output, so nothing else may go there.
	MachineOutput bool
}

// A Runner lists and runs a project's tests. One goroutine uses it.
type Runner interface {
	Habits() Habits
	// List returns the units in their original order. If only is not nil, a runner whose listing is
	// slow may leave out the units that it does not name. It may also name changed files, relative to Root.
	List(ctx context.Context, only []string) ([]*Unit, error)
	// Prepare starts to build units in the background. The channel is closed once batches of them can start at once.
	Prepare(ctx context.Context, units ...string) <-chan struct{}
	// Run runs a batch. An error is a failure outside any test. Tests that it tells nothing of have not run.
	Run(ctx context.Context, batch Batch, observer Observer) error
	// Finish ends the processes that batches have left alive. Where there is no full pass, it tells
	// of what else the runner would fail on: a tear-down, or a package that does not build.
	// It reports whether a process has ended well though a test failed, as a TestMain or a plugin may have it.
	Finish(ctx context.Context, observer Observer) (forgave bool)
	// RunAll runs the project's own runner, and returns its exit status.
	RunAll(ctx context.Context, pass FullPass, observer Observer) (int, error)
	// Transcript returns the results of batches as the runner would have printed them. See Habits.MachineOutput.
	Transcript(results []Result, problems []UnitResult) []byte
}

// Grace is how long a process has to clean up after a signal, before it is killed.
const Grace = 2 * time.Second

// A BuildError says that a unit does not compile, whichever of its tests are asked for.
type BuildError struct{ Err error }

func (e *BuildError) Error() string { return e.Err.Error() }
