package testrun

import (
	"context"
	"fmt"
	"slices"
	"time"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
)

// patience returns how long a test of a batch may take. In the early pass and in a check it is short, because a
// test may be waiting for something that an earlier one would have done. It is still generous, since a
// test that is stopped may leave things behind that break the full pass.
func (r *run) patience(phase Phase, tests []*runner.Test) time.Duration {
	const (
		leastPatience      = 10 * time.Second
		patienceForNewTest = 30 * time.Second
		slowdown           = 20
	)
	if phase != EarlyPass && phase != Check {
		return r.Timeout
	}
	patience := max(leastPatience, duration(slowdown*r.seconds(tests...)))
	if slices.ContainsFunc(tests, func(test *runner.Test) bool { return r.reason(test)&(plan.NewTest|plan.Edited) != 0 }) {
		patience = max(patience, patienceForNewTest)
	}
	if r.Timeout > 0 {
		return min(patience, r.Timeout)
	}
	return patience
}

// watchForHangs returns a context that ends, with the cause runner.ErrHung, once tests have been
// running for some time without any starting or ending. The observer that it returns keeps that time.
func watchForHangs(
	ctx context.Context, timeout time.Duration, inner runner.Observer,
) (watched context.Context, observer runner.Observer, stop func()) {
	if timeout <= 0 {
		return ctx, inner, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("%w after %v", runner.ErrHung, timeout)) })
	timer.Stop()
	running := map[string]bool{}
	leave := func(id string) {
		delete(running, id)
		timer.Stop()
	}
	rearm := func() {
		if len(running) > 0 {
			timer.Reset(timeout)
		}
	}
	outer := inner
	outer.Started = func(id string) {
		running[id] = true
		inner.Started(id)
		rearm()
	}
	outer.Paused = func(id string) {
		leave(id)
		rearm()
	}
	outer.Ended = func(result runner.Result) {
		leave(result.ID)
		inner.Ended(result)
		rearm()
	}
	return ctx, outer, func() {
		timer.Stop()
		cancel(nil)
	}
}
