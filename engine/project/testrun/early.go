package testrun

import (
	"context"
	"errors"
	"math"
	"time"

	"frontload/engine/project/runner"
)

// earlyPass runs the chosen tests, and reports whether the run ends there: under --fail-fast, with a
// failure that is known to be real.
func (r *run) earlyPass(ctx context.Context) (final bool) {
	building, stopBuilding := context.WithCancel(ctx)
	failed := len(r.chosen) > 0 && r.runEarly(ctx, r.newQueue(building))
	stopBuilding()
	forgave := r.runner.Finish(ctx, runner.Observer{}.Complete())
	return failed && !forgave || ctx.Err() != nil
}

// runEarly runs the queue until its end, its deadline or, under --fail-fast, a failure that no check clears.
// It reports whether that failure is known to be real.
func (r *run) runEarly(ctx context.Context, queue *queue) (failed bool) {
	r.handle(PhaseBegan{Phase: EarlyPass})
	planned := max(r.allowance(), r.plan.Duration(r.chosen)+r.processSeconds())
	var deadline time.Time
	for ctx.Err() == nil {
		if r.followReordering() {
			queue.refill()
		}
		tests := queue.next()
		if deadline.IsZero() { // the first build is mostly work that the full pass would have had
			deadline = time.Now().Add(duration(planned - r.habits.BuildSeconds))
		}
		if len(tests) == 0 || time.Now().After(deadline) && !r.plan.Pinned.Opens(r.index[tests[0].ID]) {
			break
		}
		batch := runner.Batch{Tests: r.withCheapPrefix(tests), Next: queue.peek(), FailFast: r.FailFast}
		failures, err := r.runBatch(ctx, EarlyPass, batch)
		if err != nil { // the full pass will say what is wrong
			queue.dropUnit(tests[0].Unit)
			if _, unbuilt := errors.AsType[*runner.BuildError](err); unbuilt {
				r.first = append(r.first, tests[0].Unit)
				break
			}
			continue
		}
		queue.putBackUnrun(tests, len(failures) > 0)
		if !r.FailFast || len(failures) == 0 {
			continue
		}
		verdict := r.confirm(ctx, failures[0])
		if verdict != passes {
			return verdict == fails
		}
	}
	return false
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}
