// Package testrun runs a project's tests. An early pass runs those likeliest to fail, and then a full
// pass, which is the project's own runner, gives the verdict.
//
//	prepare.go   list the tests, and gather the evidence
//	schedule.go  plan their order
//	choose.go    choose the tests of the early pass
//	early.go     run them
//	confirm.go   decide whether an early failure is real, or an effect of the order
//	full.go      the full pass, and its retries
//	ordered.go   a run with no full pass
//	batches.go   turn an order into the batches that a runner takes
//	hangs.go     stop a test that takes too long
//	results.go   keep each test's results, and remember them for next time
package testrun

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/engine/project"
	"frontload/engine/project/history"
	"frontload/engine/project/runner"
	"frontload/model"
	"frontload/model/format"
)

// Options say what to run, and how. The zero value runs all the tests in and below the project's Dir.
type Options struct {
	// Targets, if any, replace the packages or paths that were collected. Flags are added to the collected ones.
	Targets, Flags []string

	// Pins include weights.
	Pins model.Pins
	// Approve, if set, sees the plan before any test runs. Its error ends the run.
	Approve func(*plan.Plan) error
	// Settings choose the metric and the search.
	Settings engine.Settings
	// Changed is the git revision from which changes count. Empty means since the tests were collected.
	Changed string
	// Reports are past results from elsewhere, which count as well as this machine's own. It may be nil.
	Reports *format.History
	// Order, if not nil, gives the order by id, in place of a search. Tests that it lacks follow those pinned first.
	Order []string

	// Ordered runs every test once, in exactly the order, with no full pass.
	Ordered bool
	// Limit, if it is set, runs only what it keeps, with no full pass.
	Limit plan.Limit
	// Only, if not nil, runs just these tests, with no full pass. An id may be that of a subtest or of its parent.
	Only []string
	// Shard runs the part of that number, from 1, out of Shards. Zero runs all.
	Shard, Shards int

	FailFast bool
	// Retries is how often a failed test may be run again. If it then passes, it is flaky and does not fail the run.
	Retries int
	// Timeout, if above zero, stops a test as hung.
	Timeout time.Duration
	// EveryResult has the full pass tell of each test as it ends, with its time. For that, go test gets -json.
	EveryResult bool
	// DryRun ends the run after the Planned event.
	DryRun bool

	// The streams of the full pass. Where Stdout is nil, Output events carry what it prints.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

func (o *Options) hasFullPass() bool { return !o.Ordered && o.Limit.None() && o.Only == nil }

// Do carries out a run. It calls handle with each event but Finished, from one goroutine at a time, and
// waits for it. Cancelling ctx stops the run, which is no error. The report is never nil.
func Do(ctx context.Context, p *project.Project, options Options, handle func(Event)) (*Report, error) {
	return newRun(p, options, handle).do(ctx)
}

// A Run is a run in the background.
type Run struct {
	events  chan Event
	stop    context.CancelFunc
	reorder *atomic.Pointer[reordering]
}

// Start starts a run in the background. The caller must read Events to their end, or call Close.
func Start(ctx context.Context, p *project.Project, options Options) *Run {
	events := make(chan Event, 256)
	r := newRun(p, options, func(e Event) { events <- e })
	r.reorderable = true
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer close(events)
		defer stop()
		report, err := r.do(ctx)
		events <- Finished{report, err}
	}()
	return &Run{events, stop, &r.reordering}
}

// Events returns the run's events. The channel is closed after Finished. The run waits while it is full.
func (r *Run) Events() <-chan Event { return r.events }

// Close stops the run, drops its remaining events, and returns once no process or temporary file is left.
func (r *Run) Close() {
	r.stop()
	for range r.events { //nolint:revive // the loop only waits for the end
	}
}

// Reorder gives a new order, as in Options.Order, and the pins that go with it, to the tests that
// have not started. It has no effect once the full pass has begun.
func (r *Run) Reorder(order []string, pins model.Pins) { r.reorder.Store(&reordering{order, pins}) }

type reordering struct {
	order []string
	pins  model.Pins
}

// A run is the state of one run.
type run struct {
	Options
	project    *project.Project
	handle     func(Event)
	reordering atomic.Pointer[reordering]
	// reorderable keeps batches short, since a new order reaches only the batches that have not started.
	reorderable bool

	runner     runner.Runner
	habits     runner.Habits
	evidence   *project.Evidence
	conditions history.Conditions
	*schedule
	*results
	// inProcess lists the tests that the runner's current process has run, in order.
	inProcess []*runner.Test
	// first lists the units that the early pass could not build.
	first   []string
	noticed map[string]bool
}

func newRun(p *project.Project, options Options, handle func(Event)) *run {
	var oneAtATime sync.Mutex
	return &run{
		Options: options, project: p, results: newResults(), noticed: map[string]bool{},
		handle: func(e Event) {
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
			handle(e)
		},
	}
}

func (r *run) do(ctx context.Context) (*Report, error) {
	err := r.carryOut(ctx)
	if ctx.Err() != nil {
		r.report.Stopped = true
		err = nil
	}
	r.conclude(err)
	return &r.report, err
}

func (r *run) carryOut(ctx context.Context) error {
	scratch, err := runner.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		if r.runner != nil {
			r.runner.Finish(ctx, runner.Observer{}.Complete())
		}
	}()
	if err := r.prepare(ctx, scratch.Dir); err != nil || r.DryRun {
		return err
	}
	if !r.hasFullPass() {
		return r.orderedPass(ctx)
	}
	if r.earlyPass(ctx) {
		return nil
	}
	return r.fullPass(ctx)
}
