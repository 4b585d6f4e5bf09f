package testrun

import (
	"cmp"
	"slices"
	"time"

	"frontload/engine/plan"
	"frontload/engine/project/history"
	"frontload/engine/project/runner"
	"frontload/model"
)

// results are what a run has found so far.
type results struct {
	report Report
	byID   map[string]*Outcome
	// failing counts the outcomes that are failures.
	failing int
	// testSeconds is the time of the tests that frontload has run itself.
	testSeconds, fullPassSeconds float64
	// units holds the full pass's word on each unit, and failedInUnit those where its latest call saw a test fail.
	units        map[string]runner.UnitResult
	failedInUnit map[string]bool
	// recheck, if set, is the one test whose result counts in the present batch. It may overturn a failure.
	recheck *runner.Test
	// offRecord says that the results of the present batch do not count.
	offRecord bool
}

func newResults() *results {
	return &results{
		report: Report{Began: time.Now()}, byID: map[string]*Outcome{},
		units: map[string]runner.UnitResult{}, failedInUnit: map[string]bool{},
	}
}

func (r *results) anyFailed() bool { return r.failing > 0 || len(r.report.Problems) > 0 }

func (r *run) observer(phase Phase) runner.Observer {
	return runner.Observer{
		Started:   func(id string) { r.handle(TestStarted{id}) },
		Ended:     func(result runner.Result) { r.testEnded(phase, result) },
		UnitEnded: func(result runner.UnitResult) { r.unitEnded(phase, result) },
	}.Complete()
}

// testEnded records a result, and tells of it.
func (r *run) testEnded(phase Phase, result runner.Result) {
	if r.offRecord || r.recheck != nil && !r.concernsRecheck(result) {
		return
	}
	outcome := r.byID[result.ID]
	if outcome == nil {
		outcome = &Outcome{Listed: r.has(result.ID) || result.Parent == "" && !r.whole}
		r.byID[result.ID] = outcome
		r.report.Outcomes = append(r.report.Outcomes, outcome)
	} else if !r.replaces(phase, result, outcome) {
		return
	}
	if phase == OrderedPass && outcome.Listed {
		r.testSeconds += result.Seconds
	}
	if result.Inferred && outcome.Status != "" && !outcome.Status.Bad() {
		result = outcome.Result // the early pass has told more
	}
	was, is := outcome.Status.Bad(), result.Status.Bad()
	switch {
	case is && !was:
		r.failing++
		outcome.Earlier, outcome.Flaky = nil, false
		outcome.failedAt = cmp.Or(outcome.failedAt, time.Since(r.report.Began).Seconds())
	case was && !is:
		r.failing--
		outcome.Earlier = new(outcome.Result)
		outcome.Flaky = phase == Retry || phase == FullPass && outcome.Phase == FullPass
	}
	if result.Status.Bad() && r.report.FullPass {
		r.failedInUnit[result.Unit] = true
	}
	outcome.Result, outcome.Phase = result, phase
	r.handle(TestEnded{Result: result, Phase: phase, Listed: outcome.Listed})
}

// concernsRecheck reports whether a result is that of the test being checked, of its parent or its
// subtests, or of a sibling that collect never saw, which runs with it.
func (r *run) concernsRecheck(result runner.Result) bool {
	return related(result.ID, r.recheck.ID) || r.isNewSibling(result, r.recheck)
}

// isNewSibling reports whether a result is of a subtest that collect never saw, beside one that it did.
func (r *run) isNewSibling(result runner.Result, subtest *runner.Test) bool {
	isCollected := func(test *runner.Test) bool { return related(result.ID, test.ID) }
	isSibling := result.Parent != "" && related(result.Parent, subtest.ID)
	return isSibling && !slices.ContainsFunc(r.inUnit[subtest.Unit], isCollected)
}

// newSiblingFailed reports whether such a subtest has failed. It may only have lacked the siblings before it.
func (r *run) newSiblingFailed(subtest *runner.Test) bool {
	return slices.ContainsFunc(r.report.Outcomes, func(outcome *Outcome) bool {
		return outcome.Status.Bad() && r.isNewSibling(outcome.Result, subtest)
	})
}

// replaces reports whether a further result of a test takes the place of the one that it has. The
// project's own runner always has the last word. In a batch, a test also runs again as the parent or
// the prerequisite of another: then a failure counts, and a pass clears only the test that is being checked.
func (r *run) replaces(phase Phase, result runner.Result, outcome *Outcome) bool {
	switch {
	case r.report.FullPass:
		repeated := outcome.Phase == phase && phase == FullPass && !r.habits.Retries // as under -count=2
		return !repeated || !outcome.Status.Bad()
	case outcome.Status.Bad():
		return result.Status == runner.Passed && r.recheck != nil
	case result.Status.Bad():
		return !r.collected().Traits[result.ID].Has(model.FailsRepeated)
	}
	return outcome.Status == runner.Skipped && result.Status != runner.Skipped
}

func (r *run) unitEnded(phase Phase, result runner.UnitResult) {
	if r.report.FullPass {
		r.units[result.Unit] = result
	}
	// What goes wrong outside the tests of the early pass is for the full pass to say.
	if result.Output != "" && (r.report.FullPass || !r.hasFullPass() || r.DryRun) {
		r.report.Problems = append(r.report.Problems, result)
		r.handle(UnitFailed{result.Unit, result.Output, phase})
	}
}

// conclude completes the report, and remembers what the run has shown.
func (r *run) conclude(err error) {
	report := &r.report
	if report.FullPass && report.Passed() && err == nil {
		r.clearUnconfirmed()
	}
	if err != nil || !report.FullPass && r.anyFailed() {
		report.Exit = max(1, report.Exit)
	}
	for _, outcome := range report.Outcomes {
		if outcome.Status.Bad() && (report.FirstFailure == 0 || outcome.failedAt < report.FirstFailure) {
			report.FirstFailure = outcome.failedAt
		}
	}
	if r.schedule != nil && r.suspect != nil && !r.DryRun {
		r.findLeftOut()
		r.writeTranscript()
		if err := history.Update(r.project.Root, func(past *history.Past) { r.remember(past, err == nil) }); err != nil {
			r.notice("the next run will not know of this one: %v", err)
		}
	}
	report.Seconds = time.Since(r.report.Began).Seconds()
}

// clearUnconfirmed takes a full pass that has passed to speak for the early failures that it did not
// name, such as those of subtests.
func (r *run) clearUnconfirmed() {
	for _, outcome := range r.report.Outcomes {
		if outcome.Status.Bad() {
			result := outcome.Result
			result.Status, result.Output, result.Inferred = runner.Passed, "", true
			phase := outcome.Phase
			outcome.Phase = EarlyPass // so that the result is not taken for a repeat
			r.testEnded(FullPass, result)
			outcome.Flaky = phase == FullPass || phase == Retry
		}
	}
}

// findLeftOut lists the tests with no result. After a full pass that ran to its end, those no longer exist.
func (r *run) findLeftOut() {
	cutShort := r.report.Stopped || r.FailFast && r.report.Exit != 0
	if r.report.FullPass && !cutShort {
		return
	}
	var ran model.Order
	for _, t := range r.order {
		if r.byID[r.tests[t].ID] == nil {
			r.report.LeftOut = append(r.report.LeftOut, r.tests[t])
		} else {
			ran = append(ran, t)
		}
	}
	if len(r.report.LeftOut) > 0 && len(ran) > 0 && !r.Limit.None() {
		r.report.Cleared = r.plan.ClearedBy(ran)
	}
}

// writeTranscript gives the results of batches to the program that expects those of the runner.
func (r *run) writeTranscript() {
	if !r.habits.MachineOutput || r.report.FullPass || r.Stdout == nil {
		return
	}
	var all []runner.Result
	for _, outcome := range r.report.Outcomes {
		all = append(all, outcome.Result)
	}
	_, _ = r.Stdout.Write(r.runner.Transcript(all, r.report.Problems)) // the caller hears of a closed output itself
}

// remember adds the run to the project's history. complete says that nothing kept it from its end.
func (r *run) remember(past *history.Past, complete bool) {
	for _, outcome := range r.report.Outcomes {
		if sample, counts := r.sample(outcome); counts {
			past.Add(sample, r.conditions)
		}
	}
	for name, unit := range r.units {
		if unit.Passed && unit.Seconds > 0 && !unit.Cached {
			past.UnitSeconds[name] = unit.Seconds
		}
	}
	switch {
	case r.report.Stopped || !complete:
	case r.report.Exit != 0:
		past.AddFailure(r.conditions)
	case r.report.FullPass || len(r.report.LeftOut) == 0:
		past.AddPass(r.conditions, r.evidence.Changes.Now, r.fullPassSeconds)
	}
}

// sample returns what an outcome adds to history, if anything. An early failure that nothing has judged adds nothing.
func (r *run) sample(outcome *Outcome) (sample history.Sample, counts bool) {
	sample = history.Sample{ID: outcome.ID, Seconds: outcome.Seconds}
	if t, listed := r.index[outcome.ID]; listed && r.plan.Reasons()[t]&plan.NewTest == 0 {
		sample.Collected = r.plan.Suite.Tests[t].Seconds
	}
	cached := r.units[outcome.Unit].Cached
	if cached || outcome.Shared {
		sample.Seconds = 0
	}
	switch {
	case !outcome.Listed:
		return sample, false
	case outcome.Status.Bad():
		sample.Outcome = plan.Failed
		unjudged := slices.Contains([]Phase{EarlyPass, Check}, outcome.Phase) && (r.report.FullPass || r.report.Stopped)
		return sample, !unjudged
	case outcome.Earlier != nil:
		sample.Outcome = plan.Flaked
		return sample, true
	case outcome.Status != runner.Passed:
		sample.Seconds = 0
	}
	return sample, r.evidence.Past.Tests[outcome.ID].FailedLast || !cached && outcome.Status == runner.Passed
}
