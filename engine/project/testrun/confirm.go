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

// quickCheck is the seconds of tests that are simply run again, to be sure of a failure.
const quickCheck = 0.2

// confirm decides whether a failure is real, without running anything slow a second time.
//
// The sure way is to run the test after those that precede it in the original order, and that is
// done if it is quick. Otherwise the failure is taken for real only if the test is trustworthy, and
// has failed with no company that the original order would not give it.
func (r *run) confirm(ctx context.Context, f failure) verdict {
	if f.status == runner.Hung || r.Retries > 0 {
		return undecided
	}
	prefix, exact := r.prefix(f.Test)
	if exact && !f.Parallel && slices.Equal(f.after, prefix[:len(prefix)-1]) {
		return fails
	}
	if exact && r.checkSeconds(prefix) <= quickCheck {
		return r.runAgain(ctx, Check, f.Test, prefix)
	}
	if !r.trustworthy(f.Test) {
		return undecided
	}
	inUnit := slices.DeleteFunc(slices.Clone(prefix), func(test *runner.Test) bool { return test.Unit != f.Unit })
	alone := []*runner.Test{f.Test}
	switch {
	case r.checkSeconds(inUnit) <= quickCheck:
		return r.runAgain(ctx, Check, f.Test, inUnit)
	case len(f.after) == 0:
		return fails
	case r.checkSeconds(alone) <= quickCheck:
		return r.runAgain(ctx, Check, f.Test, alone)
	case !slices.ContainsFunc(f.after, func(test *runner.Test) bool { return !r.precedes(test, f.Test) }):
		return fails
	}
	return undecided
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
		if r.plan.Pinned.Closes(r.index[test.ID]) || r.collected().Traits[test.ID].Has(model.FailsRepeated) {
			return math.Inf(1)
		}
	}
	if r.habits.ProcessPerBatch {
		return r.startup[tests[0].Unit] + r.seconds(tests...)
	}
	return r.seconds(tests...)
}

// trustworthy reports whether a test's failure speaks for itself: it failed the last verdict too, or
// it is the very test that collect saw pass out of its place, and it runs code that has changed since.
func (r *run) trustworthy(test *runner.Test) bool {
	reason, collected := r.reason(test), r.collected()
	if r.evidence.Past.Tests[test.ID].FlakeRate > 0 {
		return false
	}
	sound := !collected.Traits[test.ID].Has(^model.Stale) && len(collected.BrokenBy[test.ID]) == 0
	unedited := reason&(plan.NewTest|plan.Edited) == 0
	return reason&plan.FailedLastTime != 0 || sound && unedited && reason&(plan.CoversChange|plan.UsesChangedFile) != 0
}

// runAgain runs some tests in a fresh process, to see how one of them ends there.
func (r *run) runAgain(ctx context.Context, phase Phase, test *runner.Test, tests []*runner.Test) verdict {
	r.handle(PhaseBegan{Phase: phase, Test: test.ID})
	defer r.handle(PhaseBegan{Phase: r.mainPhase()})
	earlier := r.inProcess
	r.recheck = test
	failures, err := r.runBatch(ctx, phase, runner.Batch{Tests: tests, Fresh: true})
	r.recheck = nil
	r.inProcess = append(earlier, r.inProcess...) // they may have had a process of their own, or not
	outcome := r.byID[test.ID]
	switch {
	case err != nil:
		return undecided
	case slices.ContainsFunc(failures, func(f failure) bool { return f.Test == test }):
		return fails
	case len(failures) > 0 || outcome == nil || outcome.Status != runner.Passed:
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

// withCheapPrefix puts a slow test that is not trustworthy behind the tests that precede it, if they
// cost little beside it. Should it fail, that is then known to be real without a second run.
func (r *run) withCheapPrefix(tests []*runner.Test) []*runner.Test {
	const cheapShare = 0.25
	test := tests[0]
	slow := r.checkSeconds(tests) > quickCheck
	if !r.FailFast || !r.habits.ProcessPerBatch || len(tests) > 1 || !slow || r.trustworthy(test) {
		return tests
	}
	prefix, _ := r.prefix(test)
	if r.plan.Pinned.Empty() && r.checkSeconds(prefix) <= (1+cheapShare)*r.checkSeconds(tests) {
		return prefix
	}
	return tests
}
