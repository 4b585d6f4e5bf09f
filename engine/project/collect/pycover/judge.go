package pycover

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/runner"
	"frontload/model"
)

// mostFiles is how many files a trial names for pytest to collect. Beyond that it collects all the targets.
const mostFiles = 100

// judge gives a verdict to each test that is new or edited, or whose outcome has changed.
func (m *measurement) judge(ctx context.Context, began time.Time) {
	m.dropUnstable()
	var fresh []*listedTest
	var original []string
	isWhole := true
	for _, test := range m.listed {
		isWhole = isWhole && test.Measured
		isUnreliable := test.Traits.Has(model.FailsAlone|model.FailsRepeated) && len(test.Needs) == 0
		if test.Measured && !test.Expects(test.status) && !isUnreliable {
			test.Need = measure.Everything
		}
		if test.Need == measure.Everything {
			fresh = append(fresh, test)
		}
		if !endsProcess(test.status) && !endsProcess(runner.Status(test.Note)) {
			original = append(original, test.ID)
		}
	}
	// Where only some tests ran, one that did not pass may have lacked a test that comes before it.
	isOpen := func(test *listedTest) bool {
		return !isWhole && test.Need == measure.Everything && (test.status == runner.Failed || test.status == runner.Skipped)
	}
	withNeighbours := m.runPlainly(ctx, m.inFilesOf(isOpen, original))

	bisector := &measure.Bisector{Original: original, Deadline: measure.DeadlineAfter(began), Try: m.try}
	for _, test := range fresh {
		outcomes := measure.Outcomes{InOrder: test.status, OutOfOrder: test.status}
		if test.reversed != nil {
			outcomes.OutOfOrder, outcomes.Reversed = test.reversed.Status, true
			if test.reversed.Status == test.status {
				test.ownSeconds = min(test.ownSeconds, test.reversed.Seconds)
			}
		}
		if status, ok := withNeighbours[test.ID]; ok && isOpen(test) {
			outcomes.InOrder = status
		}
		test.Verdict = bisector.Judge(ctx, test.ID, outcomes)
	}

	// What a test has left behind is most likely cleared away by a later one.
	hasLeftFiles := func(test *listedTest) bool { return test.Measured && test.Traits.Has(model.FailsRepeated) }
	if slices.ContainsFunc(m.listed, hasLeftFiles) {
		m.runPlainly(ctx, original)
	}
}

func endsProcess(status runner.Status) bool {
	return status == runner.Crashed || status == runner.Hung
}

// dropUnstable takes out the new tests that a second listing did not have, such as those named for a random parameter.
func (m *measurement) dropUnstable() {
	isUnstable := func(test *listedTest) bool { return test.Need == measure.Everything && !test.Measured }
	for _, test := range m.listed {
		if isUnstable(test) {
			m.findings.Unstable = append(m.findings.Unstable, test.ID)
		}
	}
	m.listed = slices.DeleteFunc(m.listed, isUnstable)
}

// inFilesOf returns those of some ids that share a file with a chosen test.
func (m *measurement) inFilesOf(isChosen func(*listedTest) bool, ids []string) []string {
	files := map[string]bool{}
	for _, test := range m.listed {
		files[test.unit] = files[test.unit] || isChosen(test)
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !files[m.byID[id].unit] })
}

// runPlainly runs tests without coverage. Those that could not run have no status.
func (m *measurement) runPlainly(ctx context.Context, ids []string) map[string]runner.Status {
	if len(ids) == 0 {
		return nil
	}
	files := map[string]bool{}
	for _, id := range ids {
		files[m.byID[id].unit] = true
	}
	j := job{IDs: ids, targets: m.Targets}
	if len(files) <= mostFiles {
		j.targets = slices.Sorted(maps.Keys(files))
	}
	statuses := map[string]runner.Status{}
	_ = m.run(ctx, j, func(e *event) {
		if e.Kind == "test" {
			statuses[e.ID] = e.Status
		}
	})
	return statuses
}

func (m *measurement) try(ctx context.Context, ids []string) runner.Status {
	return cmp.Or(m.runPlainly(ctx, ids)[ids[len(ids)-1]], runner.Crashed)
}
