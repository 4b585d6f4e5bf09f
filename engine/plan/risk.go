package plan

import (
	"slices"

	"frontload/model"
)

// Evidence becomes weights on one scale: a weight is the rough chance that there is a failure to find.
// docs/risk.md gives the same table, and the measurements behind it.
const (
	// recentChanges is shared among all that has changed since the last passing run.
	recentChanges = 0.5
	// earlierChanges is the most that the changes which have passed a run can share.
	earlierChanges = 0.05
	// besideChanges is what unchanged code keeps, as a share of the weight of the changes.
	besideChanges = 0.001
	// unchangedCode is shared among all the code of a project in which none has changed.
	unchangedCode = 0.01
	// unknownChanges is shared among all the code of a suite whose changes cannot be seen.
	unknownChanges = 0.1

	newTest    = 0.5
	editedTest = 0.3
	// indirectUse is what a changed file counts for in tests that are not known to use the part that changed.
	indirectUse = 0.1
)

// riskWeighting multiplies the evidence's weights of code by a person's. byRequirement holds the
// person's weight of each requirement.
func (f *facts) riskWeighting(weights model.Weights, byRequirement []float64) model.Weighting {
	if f.evidence.Empty() && f.HasCoverage() {
		return model.Weighting{Requirements: byRequirement}
	}
	w := f.weighting()
	w.Requirements = slices.Clone(w.Requirements)
	for r, weight := range byRequirement {
		w.Requirements[r] *= weight
	}
	w.Extra = slices.Clone(w.Extra)
	for i, change := range f.evidence.Files {
		weight, _ := weights.Of(model.Place{Path: change.File})
		w.Extra[i].Weight *= weight
	}
	return w
}

// weighEvidence turns the evidence into weights. It has an extra requirement for each of Evidence.Files.
func (f *facts) weighEvidence() model.Weighting {
	w := model.Weighting{Requirements: make([]float64, len(f.suite.Requirements)), Own: f.ownWeights()}

	// Every change counts the same, whatever its size, so first count those of each age.
	var count [changedSincePass + 1]float64
	for _, change := range f.changes() {
		count[change]++
	}
	for _, change := range f.evidence.Files {
		tests := f.tests(change.Tests)
		if len(tests) > 0 {
			count[ageOf(change.Age)] += change.directness()
		}
	}
	background := f.backgroundWeight(count[changedEarlier] > 0, count[changedSincePass] > 0)
	passedTests := f.testsChangedEarlier()
	count[changedEarlier] += float64(len(passedTests))
	each := [...]float64{
		unchanged:        0,
		changedEarlier:   earlierChanges / max(1, count[changedEarlier], count[changedSincePass]),
		changedSincePass: recentChanges / max(1, count[changedSincePass]),
	}

	for r, change := range f.changes() {
		w.Requirements[r] = background/float64(len(w.Requirements)) + each[change]
	}
	for _, change := range f.evidence.Files {
		weight := change.directness() * each[ageOf(change.Age)]
		w.Extra = append(w.Extra, model.ExtraRequirement{Tests: f.tests(change.Tests), Weight: weight})
	}
	for _, t := range passedTests {
		w.Own[t] += each[changedEarlier]
	}
	if !f.HasCoverage() {
		// Each test then stands for an equal part of the code, so that one that never failed is still worth
		// running, and more so if it has seldom run.
		for t, test := range f.suite.Tests {
			w.Own[t] += background/float64(len(w.Own)) + f.evidence.History[test.ID].Prior
		}
	}
	return w
}

func (c ChangedFile) directness() float64 {
	if c.Indirect {
		return indirectUse
	}
	return 1
}

// backgroundWeight returns the weight that all the code shares, whether it has changed or not.
func (f *facts) backgroundWeight(earlier, recent bool) float64 {
	switch {
	case recent:
		return besideChanges * recentChanges
	case earlier:
		return besideChanges * earlierChanges
	case f.suite.Project != nil:
		return unchangedCode
	}
	return unknownChanges
}

// ownWeights returns the chance that each test fails for a reason of its own: it has failed before,
// or it has not run since it was written or edited.
func (f *facts) ownWeights() []float64 {
	own := make([]float64, len(f.suite.Tests))
	if len(f.evidence.History) > 0 {
		for t, test := range f.suite.Tests {
			record := f.evidence.History[test.ID]
			own[t] = record.FailureRate * (1 - record.FlakeRate)
		}
	}
	for _, t := range f.tests(f.evidence.New) {
		if !f.hasRun(t) {
			own[t] += newTest
		}
	}
	for _, edit := range f.evidence.Edited {
		t, ok := f.index()[edit.ID]
		if ok && ageOf(edit.Age) == changedSincePass {
			own[t] += editedTest
		}
	}
	return own
}

// testsChangedEarlier lists the new and edited tests that have run since.
func (f *facts) testsChangedEarlier() []int32 {
	tests := slices.DeleteFunc(f.tests(f.evidence.New), func(t int32) bool { return !f.hasRun(t) })
	for _, edit := range f.evidence.Edited {
		t, ok := f.index()[edit.ID]
		if ok && ageOf(edit.Age) == changedEarlier {
			tests = append(tests, t)
		}
	}
	return tests
}

func (f *facts) hasRun(test int32) bool {
	_, recorded := f.evidence.History[f.suite.Tests[test].ID]
	return recorded
}
