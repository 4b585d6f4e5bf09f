package testrun

import (
	"context"
	"math"
	"slices"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/model"
)

// A verdict is what a check makes of an early failure.
type verdict int

const (
	// undecided leaves it to the full pass.
	undecided verdict = iota
	fails
	passes
)

const (
	// quickCheck is the seconds of tests that are simply run again, to be sure of a failure.
	quickCheck = 0.15
	// sampleSeconds is how much of a slower prefix is run in its place.
	sampleSeconds = 0.02
)

// confirm decides whether a failure is real, without running anything slow a second time.
//
// The sure way is to run the test after all those that precede it in the original order, and that is
// done if it is quick. Otherwise only the failure of a trustworthy test is taken for real, and only if
// no company that it has had can be the cause, and no quick predecessor is the cure.
func (r *run) confirm(ctx context.Context, f failure) verdict {
	if f.status == runner.Hung || r.Retries > 0 || r.newSiblingFailed(f.Test) {
		return undecided
	}
	prefix, exact := r.prefix(f.Test)
	alone := []*runner.Test{f.Test}
	// A test that fails only under frontload, as one may that minds testing.Verbose, has failed in collect too.
	failedInCollect := r.collected().Traits[f.ID].Has(model.Failed) && r.reason(f.Test)&plan.FailedLastTime == 0
	switch {
	case failedInCollect && r.checkSeconds(alone)+r.processSeconds() <= leastEarlySeconds:
		return undecided
	case exact && r.ranAfterPrefix(f, prefix):
		return fails
	case exact && r.checkSeconds(prefix) <= quickCheck:
		return r.runAgain(ctx, Check, f.Test, prefix)
	case !r.trustworthy(f.Test):
		return undecided
	case r.checkSeconds(alone) > quickCheck:
		if slices.ContainsFunc(f.after, func(test *runner.Test) bool { return !r.precedes(test, f.Test) }) {
			return undecided
		}
		return fails
	}
	verdict := fails
	if len(f.after) > 0 {
		verdict = r.runAgain(ctx, Check, f.Test, alone)
	}
	sample := r.quickPredecessors(f.Test)
	if verdict != fails || len(sample) == 0 {
		return verdict
	}
	// It has failed alone, so only a pass changes the verdict. A predecessor that crashes does not.
	if r.runAgain(ctx, Check, f.Test, append(sample, f.Test)) == passes {
		return passes
	}
	return fails
}

// ranAfterPrefix reports whether a test failed in just the company that the full pass gives it.
func (r *run) ranAfterPrefix(f failure, prefix []*runner.Test) bool {
	if f.Parallel {
		return len(f.batch) == len(prefix)
	}
	return slices.Equal(f.after, prefix[:len(prefix)-1])
}

// quickPredecessors returns those of the tests that precede one in its unit which are quick to run,
// the nearest by preference. Where collect has not seen each test pass alone, it takes more of them.
func (r *run) quickPredecessors(test *runner.Test) (sample []*runner.Test) {
	left := sampleSeconds
	if !r.habits.ProcessPerBatch {
		left = quickCheck / 2
	}
	unit := r.inUnit[test.Unit]
	for _, other := range slices.Backward(unit[:slices.Index(unit, test)]) {
		if r.mayRunEarly(other) && r.seconds(other) <= left && len(sample) < largestBatch {
			sample = append(sample, other)
			left -= r.seconds(other)
		}
	}
	slices.Reverse(sample)
	return sample
}

func (r *run) mayRunEarly(test *runner.Test) bool {
	return !r.plan.Pinned.Closes(r.index[test.ID]) && !r.collected().Traits[test.ID].Has(model.FailsRepeated)
}

// prefix returns the tests that the full pass runs in a test's process, up to and including it.
// A parallel test waits for all the others. It is not exact if some units have not been listed.
func (r *run) prefix(test *runner.Test) (tests []*runner.Test, exact bool) {
	if !r.habits.ProcessPerBatch {
		listed := slices.DeleteFunc(slices.Clone(r.original[:r.position[test.ID]+1]), func(other *runner.Test) bool {
			return r.presumed[other.Unit]
		})
		return listed, r.whole
	}
	tests = r.inUnit[test.Unit]
	if test.Parallel {
		return tests, true
	}
	return tests[:slices.Index(tests, test)+1], true
}

// checkSeconds returns what it costs to run some tests afresh, which is without limit if one of
// them may not run ahead of the full pass.
func (r *run) checkSeconds(tests []*runner.Test) float64 {
	for _, test := range tests {
		if !r.mayRunEarly(test) {
			return math.Inf(1)
		}
	}
	if r.habits.ProcessPerBatch {
		return r.startup[tests[0].Unit] + r.seconds(tests...)
	}
	return r.seconds(tests...)
}

// trustworthy reports whether a test's failure speaks for itself: a run has failed it on this very
// code, or it is the same test that collect saw pass out of its place, and it runs code that has changed since.
func (r *run) trustworthy(test *runner.Test) bool {
	reason, collected := r.reason(test), r.collected()
	if r.evidence.Past.Tests[test.ID].FlakeRate > 0 {
		return false
	}
	sound := !collected.Traits[test.ID].Has(^model.Stale) && len(collected.BrokenBy[test.ID]) == 0
	unedited := reason&(plan.NewTest|plan.Edited) == 0
	failedHere := r.evidence.Past.FailedUnder[test.ID] == r.conditions
	return failedHere || sound && unedited && reason&(plan.CoversChange|plan.UsesChangedFile) != 0
}

// runAgain runs some tests in a fresh process, to see how one of them ends there.
func (r *run) runAgain(ctx context.Context, phase Phase, test *runner.Test, tests []*runner.Test) verdict {
	r.handle(PhaseBegan{Phase: phase, Test: test.ID})
	defer r.handle(PhaseBegan{Phase: r.mainPhase()})
	earlier := r.inProcess
	r.recheck = test
	failures, err := r.runBatch(ctx, phase, runner.Batch{Tests: tests, Fresh: true, Brief: true})
	r.recheck = nil
	r.inProcess = append(earlier, r.inProcess...) // they may have had a process of their own, or not
	outcome := r.byID[test.ID]
	switch {
	case err != nil:
		return undecided
	case slices.ContainsFunc(failures, func(f failure) bool { return f.Test == test && f.status != runner.Hung }):
		return fails
	case outcome == nil || outcome.Status != runner.Passed:
		return undecided
	}
	return passes
}

func (r *run) mainPhase() Phase {
	if r.hasFullPass() {
		return EarlyPass
	}
	return OrderedPass
}

// withCheapPrefix puts a slow test behind the tests that precede it, if they cost little beside it.
// Should it fail, that is then known to be real without a second run.
func (r *run) withCheapPrefix(tests []*runner.Test) []*runner.Test {
	const cheapShare = 0.05
	test := tests[0]
	slow := r.checkSeconds(tests) > quickCheck
	if !r.FailFast || !r.habits.ProcessPerBatch || len(tests) > 1 || !slow {
		return tests
	}
	prefix, _ := r.prefix(test)
	if r.plan.Pinned.Empty() && r.checkSeconds(prefix) <= (1+cheapShare)*r.checkSeconds(tests) {
		return prefix
	}
	return tests
}
