package testrun

import (
	"context"
	"errors"
	"slices"
	"strings"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/model"
)

// ErrNothingFits says that a limit left no test to run.
var ErrNothingFits = errors.New("no test fits in the budget")

// orderedPass runs the chosen tests, and gives the verdict from their results.
func (r *run) orderedPass(ctx context.Context) error {
	switch {
	case len(r.chosen) > 0 || len(r.tests) == 0:
	case r.Only != nil:
		return errors.New("none of the chosen tests exists")
	default:
		return ErrNothingFits
	}
	r.handle(PhaseBegan{Phase: OrderedPass})
	queue := r.newQueue(ctx)
	for !r.mustStop(ctx) {
		if r.followReordering() {
			queue.refill()
		}
		queue.keepWithinBudget()
		tests := queue.next()
		if len(tests) == 0 {
			break
		}
		r.runInOrder(ctx, queue, tests)
	}
	r.checkSkips(ctx)
	if !r.mustStop(ctx) && r.Only == nil {
		r.runner.Finish(ctx, r.observer(OrderedPass))
	}
	return nil
}

func (r *run) mustStop(ctx context.Context) bool {
	return ctx.Err() != nil || r.FailFast && r.anyFailed()
}

// runInOrder runs one batch of the queue, and settles its failures.
func (r *run) runInOrder(ctx context.Context, queue *queue, tests []*runner.Test) {
	unit := tests[0].Unit
	batch := runner.Batch{Tests: r.withPrerequisites(tests), Next: queue.peek(), FailFast: r.FailFast}
	failures, err := r.runBatch(ctx, OrderedPass, batch)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		r.unitEnded(OrderedPass, runner.UnitResult{Unit: unit, Output: err.Error()})
		queue.dropUnit(unit)
		return
	}
	queue.putBackUnrun(tests, len(failures) > 0)
	for _, test := range tests {
		if r.byID[test.ID] == nil && len(failures) == 0 {
			result := runner.Result{ID: test.ID, Unit: unit, Name: test.Name, Status: runner.Skipped}
			result.Reason = "the runner did not run it"
			r.testEnded(OrderedPass, result)
		}
	}
	for _, f := range failures {
		r.settle(ctx, f)
	}
}

// settle gives a failure its retries. Under a limit the order is frontload's choice and not the user's,
// so a test that fails only for its place in it does not fail the run.
func (r *run) settle(ctx context.Context, f failure) {
	for range r.Retries {
		r.inProcess = nil
		if r.runAgain(ctx, Retry, f.Test, r.withPrerequisites([]*runner.Test{f.Test})) != fails {
			return
		}
	}
	company := r.originalCompany(f)
	if company == nil {
		return
	}
	failed := *r.byID[r.failedID(f)]
	if r.runAgain(ctx, Check, f.Test, company) != passes {
		return
	}
	// It passes in the original order. If it now passes where it failed too, it is merely flaky, which fails a run.
	r.offRecord = true
	asBefore := runner.Batch{Tests: append(slices.Clone(f.after), f.Test), Fresh: true, Brief: true}
	failures, err := r.runBatch(ctx, Check, asBefore)
	r.offRecord = false
	if err != nil || len(failures) == 0 {
		r.testEnded(OrderedPass, failed.Result)
	}
}

// originalCompany returns the tests to run for a failure to be seen as the full pass would have it, or
// nil if it stands as it is. Under any order, a new subtest may have its siblings.
func (r *run) originalCompany(f failure) []*runner.Test {
	if f.status == runner.Hung {
		return nil
	}
	if r.newSiblingFailed(f.Test) {
		return slices.DeleteFunc(slices.Clone(r.inUnit[f.Unit]), func(test *runner.Test) bool {
			return !related(test.ID, parentID(f.Test))
		})
	}
	if r.Ordered || r.Only != nil {
		return nil
	}
	prefix, _ := r.prefix(f.Test)
	cheap := r.checkSeconds(prefix) <= quickCheck
	if r.ranAfterPrefix(f, prefix) || !cheap && r.trustworthy(f.Test) {
		return nil
	}
	return prefix
}

// failedID returns the id of the result that made a failure, which is that of its parent if it is a subtest that passed.
func (r *run) failedID(f failure) string {
	outcome := r.byID[f.ID]
	if outcome != nil && outcome.Status.Bad() {
		return f.ID
	}
	return parentID(f.Test)
}

func parentID(subtest *runner.Test) string {
	parent, _, _ := strings.Cut(subtest.Name, "/")
	return strings.TrimSuffix(subtest.ID, subtest.Name) + parent
}

// withPrerequisites adds the tests that collect found some tests to need, unless their process has
// run those already. For a test whose needs it could not find, that is all that precede it in its unit.
func (r *run) withPrerequisites(tests []*runner.Test) []*runner.Test {
	collected, all := r.collected(), slices.Clone(tests)
	unseen := slices.Clone(tests)
	add := func(needed *runner.Test) {
		inPlace := !r.habits.ProcessPerBatch && slices.Contains(r.inProcess, needed)
		if !inPlace && !slices.Contains(all, needed) {
			all, unseen = append(all, needed), append(unseen, needed)
		}
	}
	for len(unseen) > 0 {
		test := unseen[0]
		unseen = unseen[1:]
		for _, id := range collected.Needs[test.ID] {
			if r.has(id) {
				add(r.original[r.position[id]])
			}
		}
		explained := len(collected.Needs[test.ID])+len(collected.BrokenBy[test.ID]) > 0
		if collected.Traits[test.ID].Has(model.FailsAlone) && !explained {
			for _, other := range r.inUnit[test.Unit] {
				if r.precedes(other, test) {
					add(other)
				}
			}
		}
	}
	if len(all) == len(tests) {
		return tests
	}
	return r.inOriginalOrder(all)
}

// keepWithinBudget passes over the next tests if the earlier ones were so much slower than expected
// that these no longer fit. A little over is let pass, so that noise does not change what runs.
func (q *queue) keepWithinBudget() {
	if q.Limit.Budget == nil {
		return
	}
	left := 1.1**q.Limit.Budget + 0.1 - q.testSeconds
	for len(q.pending) > 0 && q.seconds(q.pending[0]) > left {
		q.pending = q.pending[1:]
	}
}

// checkSkips runs again, with its whole unit, each test that has skipped though collect did not see
// it skip. It may have skipped for want of an earlier test, and so be hiding a fault.
func (r *run) checkSkips(ctx context.Context) {
	checked := map[string]bool{}
	for _, t := range r.chosen {
		test := r.tests[t]
		outcome, neverCollected := r.byID[test.ID], r.project.Suite == nil
		if outcome == nil || outcome.Status != runner.Skipped || checked[test.Unit] || r.mustStop(ctx) {
			continue
		}
		usual := r.collected().Traits[test.ID].Has(model.Skipped) && r.reason(test)&plan.Edited == 0
		if usual || neverCollected || len(r.inUnit[test.Unit]) == 1 {
			continue
		}
		checked[test.Unit] = true
		r.handle(PhaseBegan{Phase: Check, Test: test.ID})
		batch := runner.Batch{Tests: r.inUnit[test.Unit], Fresh: true, FailFast: r.FailFast}
		if _, err := r.runBatch(ctx, Check, batch); err != nil && ctx.Err() == nil {
			r.unitEnded(Check, runner.UnitResult{Unit: test.Unit, Output: err.Error()})
		}
	}
}
