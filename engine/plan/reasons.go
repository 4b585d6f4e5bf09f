package plan

import (
	"cmp"
	"strings"

	"frontload/model"
)

// A Reason is why the evidence makes a test likely to fail. A test may have several, as bits, and zero is none.
type Reason uint8

// The reasons, the weakest first.
const (
	FailedBefore Reason = 1 << iota
	UsesChangedFile
	CoversChange
	Edited
	FailedLastTime
	NewTest
)

var reasonNames = []struct {
	reason Reason
	name   string
}{
	{NewTest, "new"},
	{FailedLastTime, "failed last time"},
	{Edited, "test changed"},
	{CoversChange, "covers changed lines"},
	{UsesChangedFile, "uses a changed file"},
	{FailedBefore, "failed before"},
}

// Names gives each of the reasons in a few words, the strongest first.
func (r Reason) Names() (names []string) {
	for _, row := range reasonNames {
		if r&row.reason != 0 {
			names = append(names, row.name)
		}
	}
	return names
}

// String gives the strongest reason, or nothing if there is none.
func (r Reason) String() string {
	if r == 0 {
		return ""
	}
	return r.Names()[0]
}

// Reasons returns the reasons of each test. The caller must not change them.
func (f *facts) Reasons() []Reason { return f.reasons() }

// notableRate is the failure rate that one failure has faded to after about ten passes.
const notableRate = 0.01

func (f *facts) findReasons() []Reason {
	reasons := make([]Reason, len(f.suite.Tests))
	mark := func(reason Reason, ids ...string) {
		for _, t := range f.tests(ids) {
			reasons[t] |= reason
		}
	}
	mark(NewTest, f.evidence.New...)
	for _, edit := range f.evidence.Edited {
		mark(Edited, edit.ID)
	}
	for _, change := range f.evidence.Files {
		mark(UsesChangedFile, change.Tests...)
	}
	for id, record := range f.evidence.History {
		if record.FailedLast {
			mark(FailedLastTime, id)
		} else if record.FailureRate >= notableRate {
			mark(FailedBefore, id)
		}
	}
	if len(f.evidence.Lines) > 0 {
		changes := f.changes()
		for t, test := range f.suite.Tests {
			for _, r := range test.Covers {
				if changes[r] != unchanged {
					reasons[t] |= CoversChange
					break
				}
			}
		}
	}
	return reasons
}

// Why says in a few words why a test is where it is: its pin, with the person's reason, or else its
// strongest Reason. It is empty for a test that only its coverage and its time have placed.
func (p *Plan) Why(test int32) string {
	if !p.Pinned.IsFixed(test) {
		return p.Explain(test)
	}
	why := p.pinReasons()[test]
	if why == "" {
		return "pinned"
	}
	return "pinned: " + why
}

// Explain gives a test's strongest Reason, and names the changed file where that is the one.
func (f *facts) Explain(test int32) string {
	reason := f.Reasons()[test]
	if reason&^FailedBefore == UsesChangedFile {
		return cmp.Or(f.usedFiles()[test].Why, reason.String())
	}
	return reason.String()
}

// findUsedFiles returns, for each test that uses changed files, the change that bears on it most directly.
func (f *facts) findUsedFiles() map[int32]ChangedFile {
	used := map[int32]ChangedFile{}
	for _, change := range f.evidence.Files {
		for _, t := range f.tests(change.Tests) {
			former, ok := used[t]
			if !ok || former.Indirect && !change.Indirect {
				used[t] = change
			}
		}
	}
	return used
}

// pinReasons returns the person's reason for each test that a pattern pins.
func pinReasons(matches []model.Order, patterns []model.Pattern) map[int32]string {
	reasons := map[int32]string{}
	for i, tests := range matches {
		for _, t := range tests {
			reasons[t] = strings.TrimSpace(patterns[i].Why)
		}
	}
	return reasons
}
