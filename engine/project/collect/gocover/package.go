package gocover

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/gotest"
	"frontload/engine/project/runner"
	"frontload/model"
)

// A packageJob measures one package. Each test has a process to itself, one at a time, since
// tests of one package may share files and ports. They go last to first, which shows those that need
// another's files. Then they run together, as go test runs them.
type packageJob struct {
	*module
	*gotest.Package
	unit  *measure.Unit
	tests []*topLevel
	// steps counts the tests that are still to be reported as done.
	steps int

	binary *gotest.Binary
	// idle is a process that ran no test. What it covers is no test's.
	idle *process
	// blocks caches the numbers of the profile's blocks, by their text.
	blocks map[string]int32

	problem    error
	isMeasured bool
}

// A topLevel is a test, example or fuzz target of the package.
type topLevel struct {
	*runner.Test
	// pieces is what the suite holds of it: the test itself, or the subtests that it is split into.
	pieces []*measure.Test
	need   measure.Need
	// retried is what was known of it, if it runs only because it failed before.
	retried      *measure.Test
	failedBefore bool
	// alone is its status in a process of its own. It is set if everything about it was measured.
	alone runner.Status
}

func newPackageJob(m *module, p *gotest.Package) *packageJob {
	j := &packageJob{module: m, Package: p, blocks: map[string]int32{}}
	j.unit = &measure.Unit{Path: m.tool.Relative(p.Dir), Prefix: p.ImportPath + "."}
	known := map[string][]*measure.Test{}
	was := m.Known[j.unit.Path]
	if was != nil && was.Prefix == j.unit.Prefix {
		j.unit.Startup = was.Startup
		for _, piece := range was.Tests {
			name, _, _ := strings.Cut(j.nameOf(piece.ID), "/")
			known[name] = append(known[name], piece)
		}
	}
	for _, test := range p.Tests {
		t := &topLevel{Test: test, pieces: known[test.Name]}
		if t.pieces == nil {
			t.need = measure.Everything
		}
		for _, piece := range t.pieces {
			t.need = max(t.need, piece.Need)
		}
		if t.need == measure.Retry && len(t.pieces) == 1 {
			t.retried = t.pieces[0]
		}
		t.failedBefore = t.pieces != nil && t.pieces[0].Traits.Has(model.Failed)
		if t.need != measure.Nothing {
			j.steps++
		}
		j.tests = append(j.tests, t)
	}
	return j
}

func (j *packageJob) nameOf(id string) string { return strings.TrimPrefix(id, j.unit.Prefix) }

func (j *packageJob) step() {
	j.steps--
	j.Progress.Advance(1)
}

// finish returns the unit, with each test where it is defined now.
func (j *packageJob) finish() *measure.Unit {
	for _, t := range j.tests {
		for _, piece := range t.pieces {
			piece.File, piece.Lines = t.File, t.Lines
			j.unit.Tests = append(j.unit.Tests, piece)
		}
	}
	return j.unit
}

func (j *packageJob) run(ctx context.Context, binary *gotest.Binary) {
	began := time.Now()
	j.binary, j.problem = binary, binary.Err
	if j.problem != nil {
		return
	}
	j.idle = j.cover(ctx, nil)
	// A TestMain may object to a run in which no test ran, but then it has got as far as the profile.
	if j.idle.err != nil && j.idle.counts == nil {
		j.problem = j.idle.err
		return
	}
	if j.unit.Startup == 0 {
		j.unit.Startup = measure.Round(j.start(ctx, binary, binary.Command(nil)).seconds)
	}

	for _, t := range slices.Backward(j.tests) {
		if t.need == measure.Nothing {
			continue
		}
		if t.need == measure.Everything || !j.refresh(ctx, t) {
			j.measureAlone(ctx, t)
		}
		j.step()
	}
	j.isMeasured = true
	j.judge(ctx, measure.DeadlineAfter(began))
}

// refresh measures the coverage of a known test again. It fails if the test does not end as it did.
func (j *packageJob) refresh(ctx context.Context, t *topLevel) bool {
	for _, piece := range t.pieces {
		if piece.Need == measure.Nothing {
			continue
		}
		p, base := j.coverAfter(ctx, piece.Needs, piece.ID)
		_, ran := p.results[piece.ID]
		isUnreliable := piece.Traits.Has(model.FailsAlone|model.FailsRepeated) && len(piece.Needs) == 0
		if !isUnreliable && (!piece.Expects(p.status(piece.ID)) || !ran && piece.ID != t.ID) {
			return false
		}
		if piece.Need != measure.Retry {
			j.record(piece, p, base)
		}
	}
	return true
}

// coverAfter runs a test after those that it needs. base is a process that ran only those.
func (j *packageJob) coverAfter(ctx context.Context, needs []string, id string) (p, base *process) {
	base = j.idle
	if len(needs) > 0 {
		base = j.cover(ctx, needs)
	}
	return j.cover(ctx, append(slices.Clone(needs), id)), base
}

func (j *packageJob) measureAlone(ctx context.Context, t *topLevel) {
	p := j.cover(ctx, []string{t.ID})
	whole := &measure.Test{ID: t.ID, Seconds: p.results[t.ID].Seconds}
	j.record(whole, p, j.idle)
	t.alone, t.pieces = p.status(t.ID), []*measure.Test{whole}
	if strings.HasPrefix(t.Name, "Test") {
		t.pieces = j.split(ctx, whole, p)
	}
}

// judge runs the newly measured tests together, and gives each its verdict.
func (j *packageJob) judge(ctx context.Context, deadline time.Time) {
	var fresh []*topLevel
	var original, again []string
	for _, t := range j.tests {
		if t.alone != "" {
			fresh = append(fresh, t)
		}
		// A hang is too dear to see twice.
		if t.alone == runner.Hung || t.alone == "" && t.pieces[0].Note == string(runner.Hung) {
			continue
		}
		original = append(original, t.ID)
		if t.alone != "" {
			again = append(again, t.ID)
		}
	}
	results, problem := j.runTogether(ctx, j.binary, again)
	j.problem = problem
	// A test that has passed alone and again needs no others. For the rest, the original order must be seen.
	isOpen := func(t *topLevel) bool { return t.alone != runner.Hung && (t.alone != runner.Passed || t.failedBefore) }
	if len(again) < len(original) && slices.ContainsFunc(fresh, isOpen) {
		results, _ = j.runTogether(ctx, j.binary, original)
	}
	j.recheckWithoutCoverage(ctx, fresh, results)

	bisector := &measure.Bisector{Deadline: deadline, Try: func(ctx context.Context, ids []string) runner.Status {
		return j.start(ctx, j.binary, j.command(j.binary, ids)).status(ids[len(ids)-1])
	}}
	for _, t := range fresh {
		inOrder, ran := results[t.ID]
		if !ran {
			inOrder.Status = t.alone
		}
		bisector.Original = slices.DeleteFunc(slices.Clone(original), func(id string) bool {
			return id != t.ID && results[id].Status == runner.Crashed
		})
		verdict := bisector.Judge(ctx, t.ID, measure.Outcomes{InOrder: inOrder.Status, OutOfOrder: t.alone})
		if inOrder.Reason == onlyWithoutCoverage {
			verdict = measure.Verdict{Note: onlyWithoutCoverage}
		}
		j.conclude(ctx, t, verdict, results)
	}
	// What a test has left behind is most likely cleared away by a later one.
	hasLeftFiles := func(t *topLevel) bool { return t.pieces[0].Measured && t.pieces[0].Traits.Has(model.FailsRepeated) }
	if slices.ContainsFunc(j.tests, hasLeftFiles) {
		_, _ = j.runTogether(ctx, j.binary, original)
	}
}

const onlyWithoutCoverage = "failed while it was measured, and passed without coverage"

// recheckWithoutCoverage tries the tests that have failed twice in a plain build. One that counts allocations passes there.
func (j *packageJob) recheckWithoutCoverage(ctx context.Context, fresh []*topLevel, results map[string]runner.Result) {
	var failures []string
	for _, t := range fresh {
		if t.alone == runner.Failed && results[t.ID].Status == runner.Failed {
			failures = append(failures, t.ID)
		}
	}
	if len(failures) == 0 {
		return
	}
	plain := j.tool.Build(ctx, []*gotest.Package{j.Package}, "-vet=off")[0]
	if plain.Err != nil {
		return
	}
	defer os.Remove(plain.Path) //nolint:errcheck // the scratch folder goes in the end
	rechecked, _ := j.runTogether(ctx, plain, failures)
	for _, id := range failures {
		result := rechecked[id]
		if result.Status == runner.Passed {
			result.Status, result.Reason = runner.Failed, onlyWithoutCoverage
			results[id] = result
		}
	}
}

// conclude gives a test's pieces their verdict and their times.
func (j *packageJob) conclude(ctx context.Context, t *topLevel, verdict measure.Verdict, together map[string]runner.Result) {
	if t.retried != nil && t.retried.Traits == verdict.Traits {
		t.pieces = []*measure.Test{t.retried}
		return
	}
	for _, piece := range t.pieces {
		own := piece.Traits
		piece.Verdict = verdict
		piece.Traits |= own
	}
	if len(t.pieces) > 1 {
		return
	}
	whole, second := t.pieces[0], together[t.ID]
	if len(verdict.Needs) > 0 {
		p, base := j.coverAfter(ctx, verdict.Needs, t.ID)
		j.record(whole, p, base)
		whole.Seconds = second.Seconds
	}
	// The shorter time is the less disturbed one.
	if second.Status == t.alone {
		whole.Seconds = min(whole.Seconds, second.Seconds)
	}
}

// runTogether runs tests in one process, and those that a crash cuts off in another.
// The error is a failure outside any test.
func (j *packageJob) runTogether(ctx context.Context, binary *gotest.Binary, ids []string) (map[string]runner.Result, error) {
	results := map[string]runner.Result{}
	for ids = slices.Clone(ids); len(ids) > 0; {
		p := j.start(ctx, binary, j.command(binary, ids))
		for id, result := range p.results {
			results[id] = result
		}
		before := len(ids)
		ids = slices.DeleteFunc(ids, func(id string) bool { return results[id].Status != "" })
		if p.err != nil || len(ids) == before {
			return results, p.err
		}
	}
	return results, nil
}
