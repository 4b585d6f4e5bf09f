package testrun

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"frontload/engine/project/runner"
)

// fullPass runs the project's own runner, and again for the units that fail while retries remain.
func (r *run) fullPass(ctx context.Context) error {
	pass := runner.FullPass{
		First: r.likelyUnits(), FailFast: r.FailFast, Retries: r.Retries, EveryResult: r.EveryResult || r.Timeout > 0,
		Stdin: r.Stdin, Stdout: r.Stdout, Stderr: r.Stderr,
	}
	if pass.Stdout == nil {
		events := &outputEvents{handle: r.handle}
		pass.Stdout, pass.Stderr = events, events
	}
	r.report.FullPass = true
	r.handle(PhaseBegan{Phase: FullPass})
	began := time.Now()
	err := r.callRunner(ctx, FullPass, pass)
	r.fullPassSeconds = time.Since(began).Seconds()
	for range r.Retries {
		pass.Again = slices.Sorted(maps.Keys(r.failedInUnit))
		if err != nil || r.report.Exit == 0 || r.habits.Retries || len(pass.Again) == 0 || len(r.report.Problems) > 0 {
			break
		}
		r.handle(PhaseBegan{Phase: Retry})
		err = r.callRunner(ctx, Retry, pass)
	}
	return err
}

func (r *run) callRunner(ctx context.Context, phase Phase, pass runner.FullPass) (err error) {
	ctx, observer, stop := watchForHangs(ctx, r.Timeout, r.observer(phase))
	defer stop()
	clear(r.failedInUnit)
	r.report.Exit, err = r.runner.RunAll(ctx, pass, observer)
	if errors.Is(err, runner.ErrHung) {
		r.notice("stopped %s: a test %v", r.project.Kind.Command, err)
		r.report.Exit, err = 1, nil
		unfinished := runner.UnitResult{Unit: r.project.Kind.Command, Output: "stopped, because a test timed out"}
		r.report.Problems = append(r.report.Problems, unfinished)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.project.Kind.Command, err)
	}
	return nil
}

// likelyUnits lists the units for the full pass to start with: those that have failed early, and then
// those with suspect tests that have not run.
func (r *run) likelyUnits() []string {
	units := slices.Clone(r.first)
	add := func(unit string) {
		if !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	for _, outcome := range r.report.Outcomes {
		if outcome.Status.Bad() {
			add(outcome.Unit)
		}
	}
	for _, t := range r.order {
		likely := r.suspect[t] || r.plan.Pinned.Opens(t)
		if likely && r.byID[r.tests[t].ID] == nil && !r.plan.Pinned.Closes(t) {
			add(r.tests[t].Unit)
		}
	}
	return units
}

// outputEvents is a writer that sends Output events, up to a limit.
type outputEvents struct {
	handle func(Event)
	sent   atomic.Int64
}

func (o *outputEvents) Write(p []byte) (int, error) {
	const limit = 4 << 20
	sent := o.sent.Add(int64(len(p)))
	switch {
	case sent-int64(len(p)) >= limit:
	case sent >= limit:
		o.handle(Output{string(p) + "\n[the rest of the output is left out]\n"})
	default:
		o.handle(Output{string(p)})
	}
	return len(p), nil
}
