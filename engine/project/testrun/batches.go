package testrun

import (
	"context"
	"slices"
	"strings"

	"frontload/engine/project/runner"
)

const (
	// A batch that has a process to itself gathers tests until they take some seconds, or some times the
	// start-up. So the tests that may change places within it are those too quick for that to matter.
	batchSeconds  = 0.03
	batchStartups = 4
	// largestBatch keeps the names of a batch within the length of a command line.
	largestBatch = 400
)

// A queue hands out the chosen tests in batches.
type queue struct {
	*run
	pending []*runner.Test
	// size limits the next batch of each unit. It doubles, so that the likeliest tests have the least company.
	size map[string]int
	// builds has a channel for each unit that has been prepared, which is closed when it is ready.
	builds map[string]<-chan struct{}
	build  func(units ...string) <-chan struct{}
}

// newQueue returns a queue of the chosen tests. Its builds end with the context.
func (r *run) newQueue(building context.Context) *queue {
	q := &queue{run: r, size: map[string]int{}, builds: map[string]<-chan struct{}{}}
	q.build = func(units ...string) <-chan struct{} { return r.runner.Prepare(building, units...) }
	q.refill()
	return q
}

// refill puts in the queue the chosen tests that have not run, and no others.
func (q *queue) refill() {
	q.pending = nil
	for _, t := range q.chosen {
		if !q.hasRun(q.tests[t]) {
			q.pending = append(q.pending, q.tests[t])
		}
	}
}

func (r *results) hasRun(test *runner.Test) bool { return r.byID[test.ID] != nil }

// peek returns the test that is likely to run next, or nil.
func (q *queue) peek() *runner.Test {
	if len(q.pending) == 0 {
		return nil
	}
	return q.pending[0]
}

// next waits until some tests can start, and takes them from the queue. It returns none at the end.
func (q *queue) next() []*runner.Test {
	for len(q.pending) > 0 && q.hasRun(q.pending[0]) { // in a check of another test
		q.pending = q.pending[1:]
	}
	if len(q.pending) == 0 {
		return nil
	}
	batch := q.gather(q.firstReady())
	if slices.Equal(batch, q.pending[:len(batch)]) {
		q.pending = q.pending[len(batch):]
	} else {
		taken := map[*runner.Test]bool{}
		for _, test := range batch {
			taken[test] = true
		}
		q.pending = slices.DeleteFunc(q.pending, func(test *runner.Test) bool { return taken[test] })
	}
	q.buildAhead()
	return batch
}

// firstReady returns the index of the test to start with. While the unit of the first is being built,
// the early pass goes on with a unit that is ready.
func (q *queue) firstReady() int {
	movable := q.movable()
	start := 0
	if len(q.builds) == 0 {
		start = max(0, slices.IndexFunc(movable, func(test *runner.Test) bool { return test.Unit == q.nearest }))
	}
	ready := q.prepare(q.pending[start].Unit)
	if !isClosed(ready) && q.habits.Parallelism > 1 {
		other := slices.IndexFunc(movable, func(test *runner.Test) bool { return isClosed(q.builds[test.Unit]) })
		if other >= 0 {
			return other
		}
	}
	<-ready
	return start
}

// movable returns the start of the queue whose tests may overtake each other, so as not to wait for a build.
func (q *queue) movable() []*runner.Test {
	if !q.hasFullPass() || q.habits.BuildSeconds == 0 {
		return nil
	}
	pinned := slices.IndexFunc(q.pending, q.keepsPlace)
	if pinned < 0 {
		return q.pending
	}
	return q.pending[:pinned]
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func (q *queue) prepare(units ...string) <-chan struct{} {
	if ready, begun := q.builds[units[0]]; begun {
		return ready
	}
	ready := q.build(units...)
	for _, unit := range units {
		q.builds[unit] = ready
	}
	return ready
}

// buildAhead starts to build the next units, unless a build is under way or the runner would not
// build while a test runs. It waits for the first batches, which are the likeliest to end the run.
func (q *queue) buildAhead() {
	if q.habits.BuildSeconds == 0 {
		return
	}
	var units []string
	for _, ready := range q.builds {
		if !isClosed(ready) {
			return
		}
	}
	most := q.habits.Parallelism - 1
	if !q.hasFullPass() && most > 0 {
		most = min(64, most*len(q.builds)) // all of them will be needed, and each call of a compiler costs time
	}
	for _, test := range q.pending {
		if len(units) == most || q.hasFullPass() && len(q.byID) == 0 {
			break
		}
		if q.builds[test.Unit] == nil && !slices.Contains(units, test.Unit) {
			units = append(units, test.Unit)
		}
	}
	if len(units) > 0 {
		q.prepare(units...)
	}
}

// keepsPlace reports whether a test must run exactly where the order has it.
func (q *queue) keepsPlace(test *runner.Test) bool {
	t := q.index[test.ID]
	// What needs an earlier test is not in the early pass, so there only pins and polluters matter.
	bound := q.plan.Pinned.Binds(t) || len(q.collected().BrokenBy[test.ID]) > 0
	return q.Ordered || bound || !q.hasFullPass() && q.plan.Problem.Constraints.Binds(t)
}

// gather returns the test at start, and those of its unit that may share its batch.
func (q *queue) gather(start int) []*runner.Test {
	first := q.pending[start]
	batch, seconds := []*runner.Test{first}, q.seconds(first)
	if !q.habits.ProcessPerBatch {
		return batch
	}
	limit := max(batchSeconds, batchStartups*q.startup[first.Unit])
	size := max(1, q.size[first.Unit])
	if q.startup[first.Unit] > batchSeconds || !q.hasFullPass() {
		size = largestBatch
	}
	q.size[first.Unit] = min(largestBatch, 4*size)
	inPlace := q.keepsPlace(first)
	for _, test := range q.pending[start+1:] {
		last := batch[len(batch)-1]
		seconds += q.seconds(test)
		switch {
		case len(batch) == size:
			return batch
		case inPlace || q.keepsPlace(test):
			// A process runs its tests in the original order, but for the parallel ones.
			follows := inPlace && test.Unit == first.Unit && q.precedes(last, test) && !last.Parallel
			unlimited := q.Ordered && !q.reorderable
			if !follows || !unlimited && seconds > limit {
				return batch
			}
		case test.Unit != first.Unit:
			seconds -= q.seconds(test)
			continue
		case seconds > limit:
			return batch
		}
		batch = append(batch, test)
	}
	return batch
}

// putBackUnrun returns to the queue the tests of a batch that a failure has kept from running.
func (q *queue) putBackUnrun(batch []*runner.Test, failed bool) {
	unrun := slices.DeleteFunc(slices.Clone(batch), q.hasRun)
	if failed && 0 < len(unrun) && len(unrun) < len(batch) {
		q.pending = append(unrun, q.pending...)
	}
}

func (q *queue) dropUnit(unit string) {
	q.pending = slices.DeleteFunc(q.pending, func(test *runner.Test) bool { return test.Unit == unit })
}

// A failure is a listed test that has failed in a batch.
type failure struct {
	*runner.Test
	status runner.Status
	// after lists the tests that had run in its process before it, and batch those that it was started with.
	after, batch []*runner.Test
}

// runBatch runs a batch, and records its results. The error is a failure outside any test.
func (r *run) runBatch(ctx context.Context, phase Phase, batch runner.Batch) (failures []failure, err error) {
	if batch.Fresh || r.habits.ProcessPerBatch {
		r.inProcess = nil
	}
	batchCtx, observer, stop := watchForHangs(ctx, r.patience(phase, batch.Tests), r.observer(phase))
	defer stop()
	record := observer.Ended
	observer.Ended = func(result runner.Result) {
		record(result)
		for _, test := range r.testsOf(result, batch.Tests) {
			if result.Status.Bad() && !slices.ContainsFunc(failures, func(f failure) bool { return f.Test == test }) {
				failures = append(failures, failure{test, result.Status, slices.Clip(r.inProcess), batch.Tests})
			}
			if test.ID == result.ID {
				r.inProcess = append(r.inProcess, test)
			}
		}
	}
	err = r.runner.Run(batchCtx, batch, observer)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return failures, err
}

// testsOf returns the test of a batch that a result is about. A parent that has failed by itself is
// charged to the first of its subtests there.
func (r *run) testsOf(result runner.Result, tests []*runner.Test) []*runner.Test {
	if r.has(result.ID) {
		return []*runner.Test{r.original[r.position[result.ID]]}
	}
	if !result.Status.Bad() || result.Parent != "" {
		return nil
	}
	var subtests []*runner.Test
	for _, test := range tests {
		if strings.HasPrefix(test.ID, result.ID+"/") {
			outcome := r.byID[test.ID]
			if outcome != nil && outcome.Status.Bad() {
				return nil
			}
			subtests = append(subtests, test)
		}
	}
	return subtests[:min(1, len(subtests))]
}
