package pycover

import (
	"context"
	"maps"
	"slices"
	"time"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/runner"
)

// mostFiles is how many files a trial names for pytest to collect. Beyond that it collects all the targets.
const mostFiles = 100

// judge runs the new and edited tests again in reverse, with any whose outcome has changed, and gives each its verdict.
func (m *measurement) judge(ctx context.Context, began time.Time) {
	// A test that was to run and has not was gone from the listing of a process that followed a crash.
	m.dropUnstable(func(test *listedTest) bool { return test.Need == measure.Everything && !test.Measured })
	var fresh []*listedTest
	var reversed []string
	isWhole := true
	for _, test := range m.listed {
		isWhole = isWhole && test.Measured
		if test.Measured && !test.Expects(test.first) {
			test.Need = measure.Everything
		}
		if test.Measured && test.Need == measure.Everything {
			fresh = append(fresh, test)
			if !endsProcess(test.first) {
				reversed = append(reversed, test.ID)
			}
		}
	}
	if len(fresh) == 0 {
		return
	}
	slices.Reverse(reversed)
	m.Progress.Begin(measure.Checking, len(reversed))
	second, err := m.runPlainly(ctx, reversed, func() { m.Progress.Advance(1) })
	if err == nil {
		isUnstable := func(test *listedTest) bool {
			return test.Need == measure.Everything && second[test.ID] == nil && !endsProcess(test.first)
		}
		m.dropUnstable(isUnstable)
		fresh = slices.DeleteFunc(fresh, isUnstable)
	}

	var original []string
	for _, test := range m.listed {
		if !endsProcess(test.first) && !endsProcess(runner.Status(test.Note)) {
			original = append(original, test.ID)
		}
	}
	var inOrder map[string]*event
	if !isWhole {
		inOrder = m.runWithNeighbours(ctx, original, fresh)
	}
	bisector := &measure.Bisector{Original: original, Deadline: measure.DeadlineAfter(began), Try: m.try}
	for _, test := range fresh {
		outcomes := measure.Outcomes{InOrder: test.first, OutOfOrder: test.first, Reversed: true}
		if result := second[test.ID]; result != nil {
			outcomes.OutOfOrder = result.Status
			if result.Status == test.first {
				test.ownSeconds = min(test.ownSeconds, result.Seconds)
			}
		}
		if result := inOrder[test.ID]; result != nil && test.first != runner.Passed {
			outcomes.InOrder = result.Status
		}
		test.Verdict = bisector.Judge(ctx, test.ID, outcomes)
	}
}

func endsProcess(status runner.Status) bool {
	return status == runner.Crashed || status == runner.Hung
}

// dropUnstable takes out the tests that a second listing did not have, such as those named for a random parameter.
func (m *measurement) dropUnstable(isUnstable func(*listedTest) bool) {
	for _, test := range m.listed {
		if isUnstable(test) {
			m.findings.Unstable = append(m.findings.Unstable, test.ID)
		}
	}
	m.listed = slices.DeleteFunc(m.listed, isUnstable)
}

// runWithNeighbours runs the whole files of the tests that did not pass when only some tests ran,
// since they may lack a test that comes before them.
func (m *measurement) runWithNeighbours(ctx context.Context, original []string, fresh []*listedTest) map[string]*event {
	files := map[string]bool{}
	for _, test := range fresh {
		if test.first == runner.Failed || test.first == runner.Skipped {
			files[test.unit] = true
		}
	}
	ids := slices.DeleteFunc(slices.Clone(original), func(id string) bool { return !files[m.byID[id].unit] })
	results, _ := m.runPlainly(ctx, ids, func() {}) // without results, the first outcomes stand
	return results
}

// runPlainly runs tests without coverage, and calls step after each.
func (m *measurement) runPlainly(ctx context.Context, ids []string, step func()) (map[string]*event, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	files := map[string]bool{}
	for _, id := range ids {
		files[m.byID[id].unit] = true
	}
	j := job{IDs: ids, targets: m.Targets}
	if len(files) <= mostFiles && len(ids) < len(m.byID) {
		j.targets = slices.Sorted(maps.Keys(files))
	}
	results := map[string]*event{}
	err := m.run(ctx, j, func(e *event) {
		if e.Kind == "test" {
			results[e.ID] = e
			step()
		}
	})
	return results, err
}

func (m *measurement) try(ctx context.Context, ids []string) runner.Status {
	results, _ := m.runPlainly(ctx, ids, func() {}) // a test without a result has not passed
	if last := results[ids[len(ids)-1]]; last != nil {
		return last.Status
	}
	return runner.Crashed
}
