package testrun

import (
	"maps"
	"path"
	"slices"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/model"
)

// The early pass may take a share of the full pass's expected time, or some seconds if that is more.
const (
	earlyShare        = 0.1
	leastEarlySeconds = 1.0
	// othersShare is how much of that may go on tests that nothing points at, when something points at others.
	othersShare = 0.25
)

func (r *run) allowance() float64 { return max(leastEarlySeconds, earlyShare*r.fullSeconds) }

// allowanceAfterStart returns the allowance of a runner whose one process takes some seconds to
// start. A start that is worth making at all leaves some time for tests. Under --fail-fast, one that
// is over the allowance is worth making too, unless it is far over and much of the full pass.
func (r *run) allowanceAfterStart(start float64) float64 {
	const leastForTests, longerBy = 0.2, 3
	modest := start <= 2*r.allowance() || r.fullSeconds > longerBy*start
	if start <= r.allowance() || r.FailFast && modest {
		return max(r.allowance(), start+leastForTests*r.allowance())
	}
	return r.allowance()
}

// findSuspects marks the tests that failed last time, and those that a change since the last pass can break.
func (r *run) findSuspects() []bool {
	suite, evidence := r.plan.Suite, r.plan.Evidence
	suspect := make([]bool, len(suite.Tests))
	// A pass of another command, which may have run other tests, clears nothing for this one.
	passedLast := r.evidence.Past.Passes[r.conditions.Command].Latest
	cleared := func(age int) bool { return age > 0 && passedLast }
	mark := func(ids ...string) {
		for _, id := range ids {
			if t, listed := r.index[id]; listed {
				suspect[t] = true
			}
		}
	}
	for _, change := range evidence.Files {
		if !cleared(change.Age) {
			mark(change.Tests...)
		}
	}
	for _, edit := range evidence.Edited {
		if !cleared(edit.Age) {
			mark(edit.ID)
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(evidence.Lines), func(c plan.ChangedLines) bool { return cleared(c.Age) })
	isFresh := make([]bool, len(suite.Requirements))
	for i, requirement := range suite.Requirements {
		isFresh[i] = r.plan.Changed(int32(i)) && slices.ContainsFunc(fresh, func(c plan.ChangedLines) bool {
			return c.File == requirement.File && c.Place().Overlaps(requirement.Place())
		})
	}
	for t, reason := range r.plan.Reasons() {
		coversFresh := reason&plan.CoversChange != 0 &&
			slices.ContainsFunc(suite.Tests[t].Covers, func(i int32) bool { return isFresh[i] })
		isNew := reason&plan.NewTest != 0 && r.project.Suite != nil
		suspect[t] = suspect[t] || coversFresh || isNew || reason&plan.FailedLastTime != 0
	}
	return suspect
}

// changedUnits returns the units whose results may differ from those of the last pass, or nil if any may.
func (r *run) changedUnits() map[string]bool {
	past, units := r.evidence.Past, map[string]bool{}
	if past.PassedUnder(r.conditions) {
		return units
	}
	for t, test := range r.tests {
		if r.suspect[t] {
			units[test.Unit] = true
		}
	}
	unexplained := slices.ContainsFunc(r.plan.Unreached(), func(file string) bool {
		return r.project.IsSource(file) && slices.Contains(r.evidence.Changes.SincePass, file)
	})
	if !past.Passes[r.conditions.Command].Latest || len(units) == 0 && unexplained {
		return nil
	}
	return units
}

// expectFullPass estimates how long the full pass will take.
func (r *run) expectFullPass(changed map[string]bool) float64 {
	past := r.evidence.Past
	last := past.Passes[r.conditions.Command].Seconds
	if last > 0 && !r.habits.Caches {
		return last
	}
	var total, longest float64
	for unit, tests := range r.inUnit {
		if changed != nil && !changed[unit] && r.habits.Caches {
			continue
		}
		seconds, measured := past.UnitSeconds[unit]
		if !measured {
			seconds = r.seconds(tests...)
		}
		total += seconds + r.unitSeconds(unit)
		longest = max(longest, seconds)
	}
	return r.processSeconds() + max(longest, total/float64(r.habits.Parallelism))
}

// processSeconds is the start-up that all units share, where one process runs them all.
func (r *run) processSeconds() float64 {
	if r.habits.ProcessPerBatch || len(r.startup) == 0 {
		return 0
	}
	if r.sharedStartup == 0 {
		r.sharedStartup = slices.Min(slices.Collect(maps.Values(r.startup)))
	}
	return r.sharedStartup
}

// unitSeconds is what it costs to bring one more unit into the early pass.
func (r *run) unitSeconds(unit string) float64 {
	const unmeasured = 0.02
	if r.startup[unit] == 0 {
		return r.habits.BuildSeconds + unmeasured
	}
	return r.habits.BuildSeconds + r.startup[unit] - r.processSeconds()
}

func (r *run) listingSeconds(units []*runner.Unit) (seconds float64) {
	for _, unit := range units {
		seconds += r.unitSeconds(unit.Name)
	}
	return seconds
}

// mayFindNewTests reports whether it pays to start a slow runner for tests that only it can find.
func (r *run) mayFindNewTests() bool {
	worthStarting := len(r.chosen) > 0 || r.processSeconds() <= r.allowanceAfterStart(r.processSeconds())
	return worthStarting && !r.evidence.Past.PassedUnder(r.conditions)
}

// exclusion says why a test may not be in the early pass, if it may not.
func (r *run) exclusion(t int32, changed map[string]bool) string {
	test, reason := r.tests[t], r.plan.Reasons()[t]
	traits, failedLast := r.collected().Traits[test.ID], reason&plan.FailedLastTime != 0
	switch {
	case r.plan.Pinned.Closes(t):
		return "pinned last"
	case traits.Has(model.FailsRepeated):
		return "fails when repeated"
	case traits.Has(model.FailsAlone) || len(r.collected().Needs[test.ID]) > 0:
		return "depends on the order"
	case r.evidence.Past.Unreliable(test.ID) && !failedLast && !r.plan.Pinned.Opens(t):
		return "order-dependent or flaky"
	case changed != nil && !changed[test.Unit] && !failedLast:
		return "already passed on this code"
	}
	return ""
}

// chooseEarly chooses the tests pinned first, and then those of the order that fit in the allowance,
// builds and start-ups included. A test that does not fit is taken only if it is likely enough to fail.
func (r *run) chooseEarly() {
	changed := r.changedUnits()
	r.fullSeconds = r.expectFullPass(changed)
	r.chosen, r.excluded = model.Order{}, map[int32]string{}
	anySuspect, allowance := slices.Contains(r.suspect, true), r.allowance()
	worthWaiting := r.worthWaiting()
	entered, taken := map[string]bool{}, make([]bool, len(r.tests))
	mustFollow := map[int32][]int32{}
	for _, pair := range r.plan.Pinned.Pairs() {
		mustFollow[pair[1]] = append(mustFollow[pair[1]], pair[0])
	}
	spent, spentOnOthers := 0.0, 0.0
	r.nearest = r.nearestUnit(changed)
	if r.nearest != "" {
		spent, entered[r.nearest] = r.unitSeconds(r.nearest), true
	}
	for position, t := range r.order {
		unit := r.tests[t].Unit
		why := r.exclusion(t, changed)
		if why != "" {
			r.excluded[t] = why
			continue
		}
		if r.presumed[unit] || slices.ContainsFunc(mustFollow[t], func(first int32) bool { return !taken[first] }) {
			continue
		}
		cost := r.plan.Seconds(t)
		if !entered[unit] {
			cost += r.unitSeconds(unit)
		}
		if len(r.chosen) == 0 && !r.habits.ProcessPerBatch {
			cost += r.processSeconds()
			allowance = r.allowanceAfterStart(cost - r.plan.Seconds(t))
		}
		fits := spent+cost <= allowance
		switch {
		case r.plan.Pinned.Opens(t):
		case r.suspect[t] && (fits || worthWaiting(position, cost, spent)):
		case r.suspect[t] || !fits || r.project.Suite == nil:
			continue
		case anySuspect: // a test that has nothing to do with the change is worth no build, and little time
			if !entered[unit] || spentOnOthers+cost > othersShare*allowance {
				continue
			}
			spentOnOthers += cost
		}
		r.chosen, taken[t], entered[unit] = append(r.chosen, t), true, true
		spent += cost
	}
	r.earlySeconds = max(allowance, spent)
}

// nearestUnit returns, for a runner that builds, the unit of the first suspect test that has a changed
// file beside it, if any. The units that import it must wait for its build, so its tests can start soonest.
func (r *run) nearestUnit(changed map[string]bool) string {
	folders := map[string]bool{}
	for _, file := range r.evidence.Changes.SincePass {
		folders[path.Dir(file)] = folders[path.Dir(file)] || r.project.IsSource(file)
	}
	for _, t := range r.order {
		quick := r.plan.Seconds(t)+r.startup[r.tests[t].Unit] < r.habits.BuildSeconds
		if quick && r.suspect[t] && folders[path.Dir(r.tests[t].File)] && r.exclusion(t, changed) == "" {
			return r.tests[t].Unit
		}
	}
	return ""
}

// worthWaiting returns a function that weighs a test that does not fit in the allowance. If it fails,
// running it early saves the wait for it in the full pass. If it passes, its cost is lost.
func (r *run) worthWaiting() func(position int, cost, spent float64) bool {
	const (
		chanceOfRepeat = 0.7 // that a test which failed last time fails again
		chanceOfFault  = 0.4 // that the changes hold a fault, whichever test finds it
	)
	var cleared []float64
	var waits []float64
	return func(position int, cost, spent float64) bool {
		if cleared == nil {
			cleared, waits = append([]float64{0}, r.plan.Cleared(r.order)...), r.waits()
		}
		t := r.order[position]
		chance := chanceOfFault * (cleared[position+1] - cleared[position])
		if r.plan.Reasons()[t]&plan.FailedLastTime != 0 {
			chance = chanceOfRepeat
		}
		return chance*(min(waits[t], r.fullSeconds)-spent) > (1-chance)*cost
	}
}

// waits returns, by test, how long the full pass takes to show its failure, beyond the test's own time.
func (r *run) waits() []float64 {
	waits, elapsed := make([]float64, len(r.tests)), map[string]float64{}
	for _, test := range r.original {
		process := ""
		if r.habits.ProcessPerBatch {
			process = test.Unit
		}
		waits[r.index[test.ID]] = elapsed[process]
		elapsed[process] += r.seconds(test)
	}
	return waits
}
