// Package history keeps what past runs of a project have shown. It lives in the user's cache, and not in the project.
package history

import (
	"math"
	"path/filepath"

	"frontload/engine/plan"
	"frontload/engine/project/changes"
	"frontload/model/format"
)

// version is that of the stored file. Version 1 held only the tests that had failed.
const version = 2

// Past is what one machine remembers of a project.
type Past struct {
	// Tests holds a record for each test that has failed or flaked, or whose time is not the collected one.
	Tests plan.History `json:"tests,omitempty"`
	// FailedUnder gives the conditions under which each test failed, while that is its latest result.
	FailedUnder map[string]Conditions `json:"failed_under,omitempty"`
	// UnitSeconds is how long each unit took when it last passed a full pass.
	UnitSeconds map[string]float64 `json:"unit_seconds,omitempty"`
	// Passes holds the last pass of each command, by Conditions.Command.
	Passes map[string]Pass `json:"passes,omitempty"`
	// LastPass is the project's files as they were when its tests last passed.
	LastPass changes.Snapshot `json:"last_pass,omitempty"`

	// Failed is from version 1. Loading moves it into Tests.
	Failed []string `json:"failed,omitempty"`
}

// Conditions tell apart runs whose results may rightly differ.
type Conditions struct {
	// Command is a digest of the folder, targets, flags and pins, and Sources is one of the project's files.
	Command string `json:"command"`
	Sources string `json:"sources"`
}

// A Pass is a run that passed.
type Pass struct {
	// Sources is as in Conditions.
	Sources string `json:"sources"`
	// Latest says that no other sources have passed since, so that they are those of Past.LastPass.
	Latest bool `json:"latest,omitempty"`
	// Seconds is how long its full pass took.
	Seconds float64 `json:"seconds"`
}

func store(root string) format.Store[Past] {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	return format.Store[Past]{Key: []string{root}, Version: version}
}

// Load returns what is remembered of the project in the folder root.
func Load(root string) (*Past, error) {
	past, err := store(root).Load()
	past.upgrade()
	return &past, err
}

// Update changes what is remembered. Other processes may do so at the same time.
func Update(root string, change func(*Past)) error {
	return store(root).Update(func(past *Past) {
		past.upgrade()
		change(past)
	})
}

// upgrade makes the maps, and takes over the failures of a version 1 file.
func (p *Past) upgrade() {
	p.Tests = made(p.Tests)
	p.FailedUnder = made(p.FailedUnder)
	p.UnitSeconds = made(p.UnitSeconds)
	p.Passes = made(p.Passes)
	for _, id := range p.Failed {
		p.Tests[id] = p.Tests[id].After(plan.Failed, 0)
	}
	p.Failed = nil
}

func made[M ~map[string]V, V any](m M) M {
	if m == nil {
		return M{}
	}
	return m
}

// A Sample is one run of one test.
type Sample struct {
	ID      string
	Outcome plan.Outcome
	// Seconds is the time that it took, and Collected its time in the suite. Either is zero if unknown.
	Seconds, Collected float64
}

// Add takes in the result of a test. One that passes under the very conditions in which it last
// failed is flaky, and that failure no longer counts.
func (p *Past) Add(sample Sample, now Conditions) {
	record := p.Tests[sample.ID]
	if then, failed := p.FailedUnder[sample.ID]; failed && then == now && sample.Outcome == plan.Passed {
		sample.Outcome = plan.Flaked
		record.FailureRate = 0
	}
	delete(p.FailedUnder, sample.ID)
	if sample.Outcome == plan.Failed {
		p.FailedUnder[sample.ID] = now
		sample.Seconds = 0 // a failure often ends early
	}
	record = record.After(sample.Outcome, sample.Seconds)
	if sample.Collected > 0 && alike(record.Seconds, sample.Collected) {
		record.Seconds = 0
	}
	p.Tests[sample.ID] = record
	if record == (plan.Record{}) {
		delete(p.Tests, sample.ID)
	}
}

// alike reports whether two times differ by no more than noise. Leaving those out keeps the
// history small, and the order steady from run to run.
func alike(a, b float64) bool { return math.Abs(a-b) <= 0.01+0.25*min(a, b) }

// AddPass notes that a command has passed, on the given files.
func (p *Past) AddPass(now Conditions, files changes.Snapshot, seconds float64) {
	const mostCommands = 32
	for command, pass := range p.Passes {
		pass.Latest = pass.Sources == now.Sources
		p.Passes[command] = pass
		if !pass.Latest && len(p.Passes) > mostCommands {
			delete(p.Passes, command)
		}
	}
	p.Passes[now.Command] = Pass{Sources: now.Sources, Latest: true, Seconds: seconds}
	p.LastPass = files
}

// AddFailure notes that a command has failed. Sources that it once passed on are no longer known to be good.
func (p *Past) AddFailure(now Conditions) {
	if p.PassedUnder(now) {
		delete(p.Passes, now.Command)
	}
}

// PassedUnder reports whether the same command has passed on the same sources, and not failed since.
func (p *Past) PassedUnder(now Conditions) bool {
	pass, passed := p.Passes[now.Command]
	return passed && pass.Sources == now.Sources
}

// Unreliable reports whether a test has lately failed and then passed on the same code, through
// chance or through its place in the order. That wears off after about 16 passes.
func (p *Past) Unreliable(id string) bool { return p.Tests[id].FlakeRate > 0.001 }
