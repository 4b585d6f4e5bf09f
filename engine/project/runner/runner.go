// Package runner says what frontload asks of a test framework, and drives the
// long-lived processes that run tests one at a time, by name.
package runner

import (
	"context"
	"time"
)

// Config says which tests a runner works on.
type Config struct {
	// Dir is the project's folder: absolute, with links resolved.
	Dir string
	// Scratch is a temporary folder for the runner's own files.
	Scratch string
	// Targets are packages or paths, and Flags are the framework's own.
	Targets, Flags []string
	// Timeout is how long one test may take.
	Timeout time.Duration
}

// A Unit is a set of tests that share a process: a Go package, or a pytest session.
type Unit struct {
	Name string
	// Tests are in their original order.
	Tests []*Test
	// Broken is set if listing it was enough to show that it cannot run.
	Broken error
}

// A Test is one test as it exists now.
type Test struct {
	ID string `json:"id"`
	// Class and Name are how the framework's own JUnit report would name it.
	Class string `json:"class"`
	Name  string `json:"name"`
	// File is where it is defined, relative to the project. It may be unknown.
	File  string   `json:"file"`
	Lines [2]int32 `json:"lines"`
}

// A Status is how a test ended.
type Status string

// The ways in which a test ends.
const (
	Passed  Status = "passed"
	Skipped Status = "skipped"
	Failed  Status = "failed"
	Crashed Status = "crashed" // its process died
	Hung    Status = "timed out"
	Broken  Status = "could not run" // its unit does not build or start
	LeftOut Status = "left out"
)

// OK reports whether nothing went wrong.
func (s Status) OK() bool { return s == Passed || s == Skipped }

// Fatal reports whether the test's process ended with it.
func (s Status) Fatal() bool { return s == Crashed || s == Hung }

// A Result is the outcome of running one test.
type Result struct {
	Status  Status  `json:"status"`
	Seconds float64 `json:"seconds"`
	// Setup names a costly set-up that the test shares with others, if any.
	Setup  string `json:"setup"`
	Output string `json:"-"`
}

// A Runner lists and runs a project's tests. Units may be used concurrently.
type Runner interface {
	// List returns the units in their original order.
	List(ctx context.Context) ([]*Unit, error)
	// Prepare starts building units in the background, in the order given.
	Prepare(ctx context.Context, units []*Unit)
	// Check returns what is wrong with a unit that runs no test that would show it.
	Check(ctx context.Context, u *Unit) error
	// Open returns a fresh session. No process starts until a test is run.
	Open(u *Unit) Session
	// Exclusive reports whether units must not be alive at the same time.
	Exclusive() bool
	// Close waits for background work, whose context the caller has cancelled.
	Close()
}

// A Session runs tests of one unit in one process, and starts another if that dies.
type Session interface {
	// Run runs a test. next is the one that follows in this session, or nil.
	Run(ctx context.Context, test, next *Test) Result
	// Close ends the process. It fails if the unit's own tear-down does.
	Close(ctx context.Context) error
}

// A Block is a stretch of a file that is covered as one.
type Block struct {
	File                             string
	Line, Column, EndLine, EndColumn int32
}

// A Measurer is a runner that also records coverage.
type Measurer interface {
	Runner
	// Measure runs the tests of a unit, calls done after each, and returns what each covers.
	// It fails if coverage cannot be had at all.
	Measure(ctx context.Context, u *Unit, done func(*Test, Result)) (map[*Test][]Block, error)
	// Remeasure returns what a test covers once the tests that it needs have run,
	// or nil if that adds nothing to what Measure found.
	Remeasure(ctx context.Context, u *Unit, needs []*Test, test *Test) []Block
}

// Each runs tests in order, and calls done after each.
func Each(ctx context.Context, s Session, tests []*Test, done func(*Test, Result)) {
	for i, test := range tests {
		var next *Test
		if i+1 < len(tests) {
			next = tests[i+1]
		}
		result := s.Run(ctx, test, next)
		if ctx.Err() != nil {
			return
		}
		done(test, result)
	}
}
