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

// linkShare is about how much of the wait for a build is lost. The rest is compiling, which the full pass is spared.
const linkShare = 0.4

// runEarly runs the queue until its end, the end of its time or, under --fail-fast, a failure that no
// check clears. It reports whether that failure is known to be real.
func (r *run) runEarly(ctx context.Context, queue *queue) (failed bool) {
	r.handle(PhaseBegan{Phase: EarlyPass})
	left := r.earlySeconds
	for ctx.Err() == nil {
		if r.followReordering() {
			queue.refill()
		}
		if queue.peek() == nil || left <= 0 && !r.plan.Pinned.Opens(r.index[queue.peek().ID]) {
			break
		}
		asked, first := time.Now(), len(queue.builds) == 0
		tests := queue.next()
		if len(tests) == 0 {
			break
		}
		if first { // however slow the first build was, the likeliest tests get their turn
			left -= r.habits.BuildSeconds
		} else {
			left -= linkShare * time.Since(asked).Seconds()
		}

		began := time.Now()
		batch := runner.Batch{Tests: r.withCheapPrefix(tests), Next: queue.peek(), FailFast: r.FailFast}
		failures, err := r.runBatch(ctx, EarlyPass, batch)
		left -= time.Since(began).Seconds()
		if _, unbuilt := errors.AsType[*runner.BuildError](err); unbuilt {
			r.first = append(r.first, tests[0].Unit)
			break
		}
		if err != nil { // the full pass will say what is wrong, if anything is
			queue.dropUnit(tests[0].Unit)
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
