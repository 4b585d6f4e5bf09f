package project

import (
	"context"
	"slices"

	"frontload/engine/project/runner"
	"frontload/model"
)

// RunOptions adjust Plan.Run.
type RunOptions struct {
	FailFast bool
	// Budget, if set, is the seconds that tests may take in all. The run ends before
	// the first test that is not expected to fit.
	Budget *float64
	// Starting, Ended and Problem are told of things as they happen.
	Starting func(id string)
	Ended    func(Outcome)
	Problem  func(Problem)
}

// An Outcome is how one test ended. Only a failure keeps its output.
type Outcome struct {
	*runner.Test
	runner.Result
}

// A Report is what a run found.
type Report struct {
	// Failed says that a test failed or that there was a problem.
	Failed bool
	// Outcomes are in running order. LeftOut has the tests that did not run.
	Outcomes, LeftOut []Outcome
	Problems          []Problem
	// Dependent lists the tests that failed here and pass in the original order.
	Dependent []Dependence
	// Unsaved says why the failures could not be kept for next time, if so.
	Unsaved error
}

// A run is a plan being carried out.
type run struct {
	*Plan
	RunOptions
	Report
	index  map[string]int32
	states map[*runner.Unit]*unitState
}

type unitState struct {
	// session is nil between processes, and warm has the tests that its process has run.
	session runner.Session
	warm    map[*runner.Test]bool
	// queue has the tests yet to run, and ran those that have.
	queue, ran []*runner.Test
	// suspects failed and are worth trying again. fatal took their process with them.
	suspects, fatal []*runner.Test
	broken          bool
}

// Run runs tests in the given order, one at a time. A unit's process starts with its first
// test and ends after its last. If ctx ends first, the report has what was found by then.
func (p *Plan) Run(ctx context.Context, order model.Order, opt RunOptions) *Report {
	r := &run{Plan: p, RunOptions: opt, index: p.Suite.Index(), states: map[*runner.Unit]*unitState{}}
	p.Prepare(order)
	units := p.unitsIn(order)
	for _, u := range units {
		r.states[u] = &unitState{}
	}
	for _, t := range order {
		state := r.states[p.tests[t].unit]
		state.queue = append(state.queue, p.tests[t].Test)
	}
	for _, problem := range p.Problems() {
		r.problem(problem)
	}

	for _, t := range order[r.runTests(ctx, order):] {
		r.LeftOut = append(r.LeftOut, p.outcome(t, runner.Result{Status: runner.LeftOut}))
	}
	// A package that does not build fails the run, though the budget left it out.
	for _, u := range units {
		if r.end(ctx, u); len(r.states[u].ran) == 0 && !r.stopped(ctx) {
			if err := p.runner.Check(ctx, u); err != nil && ctx.Err() == nil {
				r.problem(Problem{u.Name, err.Error()})
			}
		}
	}
	p.stopBuilding()

	failed := map[string]bool{}
	for _, o := range r.Outcomes {
		if o.Status != runner.Broken {
			failed[o.ID] = !o.Status.OK()
		}
	}
	r.Unsaved = remember(p.dir, failed)
	r.diagnose(ctx, units)
	return &r.Report
}

func (p *Plan) outcome(t int32, result runner.Result) Outcome {
	return Outcome{p.tests[t].Test, result}
}

func (r *run) problem(p Problem) {
	r.Report.Problems, r.Failed = append(r.Report.Problems, p), true
	r.Problem(p)
}

func (r *run) stopped(ctx context.Context) bool { return ctx.Err() != nil || r.FailFast && r.Failed }

// runTests returns how many tests it ran.
func (r *run) runTests(ctx context.Context, order model.Order) int {
	var spent float64
	for i, t := range order {
		if r.stopped(ctx) || r.Budget != nil && spent+r.Suite.Tests[t].Seconds > *r.Budget {
			return i
		}
		test := r.tests[t]
		state := r.states[test.unit]
		r.Starting(test.ID)
		result := r.runTest(ctx, test, state)
		if ctx.Err() != nil {
			return i
		}
		switch spent += result.Seconds; {
		case result.Status == runner.Broken && !state.broken:
			state.broken = true
			r.problem(Problem{test.unit.Name, result.Output})
			fallthrough
		case result.Status == runner.Broken || result.Status.OK():
			result.Output = ""
		case result.Status != runner.Hung || result.Seconds < patience.Seconds():
			state.suspects = append(state.suspects, test.Test)
		}
		r.Outcomes, r.Failed = append(r.Outcomes, r.outcome(t, result)), r.Failed || !result.Status.OK()
		r.Ended(r.Outcomes[i])
		if len(state.queue) == 0 || r.runner.Exclusive() && r.tests[order[i+1]].unit != test.unit {
			r.end(ctx, test.unit)
		}
	}
	return len(order)
}

func (r *run) runTest(ctx context.Context, test located, state *unitState) runner.Result {
	if state.session == nil {
		state.session, state.warm = r.runner.Open(test.unit), map[*runner.Test]bool{}
	}
	// What a test needs is lost with the process that it ran in, and is made again.
	for _, need := range r.needs(test.Test) {
		if !state.warm[need] && slices.Contains(state.ran, need) {
			state.session.Run(ctx, need, test.Test)
			state.warm[need] = true
		}
	}
	var next *runner.Test
	if state.queue = state.queue[1:]; len(state.queue) > 0 {
		next = state.queue[0]
	}
	result := state.session.Run(ctx, test.Test, next)
	state.ran, state.warm[test.Test] = append(state.ran, test.Test), true
	if result.Status.Fatal() {
		state.fatal = append(state.fatal, test.Test)
		clear(state.warm)
	}
	return result
}

// needs returns the tests that collect found a test to need, of those that still exist.
func (r *run) needs(test *runner.Test) (needs []*runner.Test) {
	for _, id := range r.Suite.Project.Needs[test.ID] {
		if t, ok := r.index[id]; ok {
			needs = append(needs, r.tests[t].Test)
		}
	}
	return needs
}

// end closes a unit's session, if it has one.
func (r *run) end(ctx context.Context, u *runner.Unit) {
	if state := r.states[u]; state.session != nil {
		if err := state.session.Close(ctx); err != nil && ctx.Err() == nil {
			r.problem(Problem{u.Name, err.Error()})
		}
		state.session = nil
	}
}
