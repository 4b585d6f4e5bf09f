package testrun

import (
	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/model"
)

// An Event is something that happened in a run. It is one of the types in this file.
type Event interface{ event() }

// A Phase is a stage of a run.
type Phase string

// The phases. A run has an early pass and a full pass, or else only an ordered pass.
const (
	EarlyPass   Phase = "early pass"
	FullPass    Phase = "full pass"
	OrderedPass Phase = "ordered pass"
	// Check runs a test after those that precede it in the original order, to see whether its result stands.
	Check Phase = "check"
	Retry Phase = "retry"
)

// Planned gives the order, before any test runs. It comes again after Reorder. Nothing in it may be changed.
type Planned struct {
	// Plan has the tests that exist now, as its Suite, and their reasons. Order holds all of them.
	Plan  *plan.Plan
	Order model.Order
	// Chosen lists the tests of the early pass or, where there is no full pass, all that will run.
	Chosen model.Order
	// Excluded says, for each test that may not be in the early pass, why.
	Excluded map[int32]string
	// FullPass says that the project's own runner follows, and FullSeconds how long it is expected to take.
	FullPass    bool
	FullSeconds float64
	// Gone counts the collected tests that are not in the run. Narrowed says that it is of only some
	// folders or of one shard, so that they may well exist.
	Gone     int
	Narrowed bool
	// MachineOutput says that the user's flags have a program read Options.Stdout, as go test -json does.
	MachineOutput bool
}

// PhaseBegan says that the results which follow belong to another phase.
type PhaseBegan struct {
	Phase Phase
	// Test is the id of the test that a check or a retry is about.
	Test string
}

// TestStarted says that a test or a subtest is running.
type TestStarted struct{ ID string }

// TestEnded gives the result of a test or a subtest. A later result for the same id replaces it,
// so a failure in the early pass may still turn into a pass.
type TestEnded struct {
	runner.Result
	Phase Phase
	// Listed says that it is one of the tests in the order, and not a subtest or the parent of some.
	Listed bool
}

// UnitFailed is a failure outside any test: of a build, a set-up or a tear-down, or a file that cannot be collected.
type UnitFailed struct {
	Unit, Output string
	Phase        Phase
}

// Output is some of what the full pass printed, where Options.Stdout is nil. It may end within a
// line, and may hold any bytes. A run sends about 4 MB of it at most.
type Output struct{ Text string }

// Notice is a sentence for the user.
type Notice struct{ Text string }

// Finished is the last event. By then no process and no temporary file is left.
type Finished struct {
	// Report is never nil. After an error or a stop, it has what was found by then.
	Report *Report
	// Err says why the run could not be carried out. Failing tests and a stop are not errors.
	Err error
}

func (Planned) event()     {}
func (PhaseBegan) event()  {}
func (TestStarted) event() {}
func (TestEnded) event()   {}
func (UnitFailed) event()  {}
func (Output) event()      {}
func (Notice) event()      {}
func (Finished) event()    {}
