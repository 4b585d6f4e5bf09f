package plan

import (
	"slices"
	"sync"

	"frontload/model"
)

// facts are what follows from a suite and its evidence, whatever the settings and the pins.
type facts struct {
	suite    *model.Suite
	evidence Evidence
	// expected holds the seconds that each test is expected to take now.
	expected []float64
	recent   recentObjectives
	matcher  *model.Matcher

	index     func() map[string]int32
	coverage  func() *model.Coverage
	ce        func() *model.Problem
	changes   func() []age // by requirement
	reasons   func() []Reason
	weighting func() model.Weighting
	groups    func() []int32               // by test
	usedFiles func() map[int32]ChangedFile // by test
}

// An age says whether something has changed, and when.
type age uint8

const (
	unchanged age = iota
	changedEarlier
	changedSincePass
)

func ageOf(passingRuns int) age {
	if passingRuns > 0 {
		return changedEarlier
	}
	return changedSincePass
}

func newFacts(s *model.Suite, evidence Evidence) *facts {
	f := &facts{evidence: evidence, matcher: model.NewMatcher(s), index: sync.OnceValue(s.Index)}
	f.suite = f.withUnknownTimes(s)
	f.coverage = sync.OnceValue(f.suite.Coverage)
	f.ce = sync.OnceValue(func() *model.Problem { return model.NewCE(f.coverage(), f.suite.Costs()) })
	f.changes = sync.OnceValue(f.findChanges)
	f.reasons = sync.OnceValue(f.findReasons)
	f.weighting = sync.OnceValue(f.weighEvidence)
	f.groups = sync.OnceValue(f.findGroups)
	f.usedFiles = sync.OnceValue(f.findUsedFiles)
	f.expected = f.expectedTimes()
	return f
}

// expectedTimes returns each test's time as history has it or, failing that, as the suite does. The suite
// shares a group's set-up among its tests, where history charges it to whichever ran first.
func (f *facts) expectedTimes() []float64 {
	expected := f.suite.Costs()
	if len(f.evidence.History) == 0 {
		return expected
	}
	groupOf := f.groups()
	for t, test := range f.suite.Tests {
		seconds := f.evidence.History[test.ID].Seconds
		if seconds > 0 && (groupOf == nil || groupOf[t] == noGroup) {
			expected[t] = seconds
		}
	}
	return expected
}

// tests returns the indexes of those ids that the suite has.
func (f *facts) tests(ids []string) (tests []int32) {
	for _, id := range ids {
		if t, ok := f.index()[id]; ok {
			tests = append(tests, t)
		}
	}
	return tests
}

// withUnknownTimes gives the tests that were never measured their time in history, or else the median time.
func (f *facts) withUnknownTimes(s *model.Suite) *model.Suite {
	unknown := slices.DeleteFunc(f.tests(f.evidence.New), func(t int32) bool { return s.Tests[t].Seconds > 0 })
	if s.Untimed {
		unknown = model.Identity(len(s.Tests))
	}
	if len(unknown) == 0 {
		return s
	}
	timed := *s
	timed.Tests = slices.Clone(s.Tests)
	for _, t := range unknown {
		timed.Tests[t].Seconds = f.evidence.History[s.Tests[t].ID].Seconds
	}
	known := slices.DeleteFunc(timed.Costs(), func(seconds float64) bool { return seconds == 0 })
	if len(known) == 0 {
		return s
	}
	slices.Sort(known)
	for _, t := range unknown {
		if timed.Tests[t].Seconds == 0 {
			timed.Tests[t].Seconds = known[len(known)/2]
		}
	}
	timed.Untimed = false
	return &timed
}

func (f *facts) findChanges() []age {
	changes := make([]age, len(f.suite.Requirements))
	if len(f.evidence.Lines) == 0 {
		return changes
	}
	byFile := map[string][]ChangedLines{}
	for _, change := range f.evidence.Lines {
		byFile[change.File] = append(byFile[change.File], change)
	}
	for r, requirement := range f.suite.Requirements {
		place := requirement.Place()
		for _, change := range byFile[place.Path] {
			if place.Overlaps(change.Place()) {
				changes[r] = max(changes[r], ageOf(change.Age))
			}
		}
	}
	return changes
}

// HasCoverage reports whether the suite says what its tests cover. One made from history alone does not.
func (f *facts) HasCoverage() bool { return len(f.suite.Requirements) > 0 }

// Changed reports whether a requirement's lines have changed.
func (f *facts) Changed(requirement int32) bool { return f.changes()[requirement] != unchanged }

// Users returns the tests that use a file's changes which no requirement stands for. Those that only
// import or share the file count where no others are known.
func (f *facts) Users(file string) []int32 {
	var direct, indirect []int32
	for _, change := range f.evidence.Files {
		switch {
		case change.File != file:
		case change.Indirect:
			indirect = append(indirect, f.tests(change.Tests)...)
		default:
			direct = append(direct, f.tests(change.Tests)...)
		}
	}
	if len(direct) == 0 {
		direct = indirect
	}
	slices.Sort(direct)
	return slices.Compact(direct)
}

// Unreached lists the changed files that no test is known to use.
func (f *facts) Unreached() (files []string) {
	reached := map[string]bool{}
	for _, change := range f.evidence.Files {
		reached[change.File] = reached[change.File] || len(change.Tests) > 0
	}
	for file := range reached {
		if !reached[file] {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// CE returns the problem of coverage effectiveness exactly as the paper has it: with no weights, no
// evidence and no constraints. It is nil for a suite with no coverage.
func (f *facts) CE() *model.Problem {
	if !f.HasCoverage() {
		return nil
	}
	return f.ce()
}
