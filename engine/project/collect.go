package project

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"frontload/engine/project/runner"
	"frontload/model"
)

const (
	// slowTest is the time beyond which a Go test is not run a second time just to look for
	// tests that break others. A few such tests are most of a suite's time.
	slowTest = 0.25
	// patience is the least time given to narrowing down what a unit's tests depend on.
	patience = 20 * time.Second
)

// Collect measures the project in dir, and tells progress how far it is, from any goroutine.
// Tests that go wrong are kept, with a note. Those of a unit that cannot run are left out,
// and so count as new. If nothing could be measured, it fails, and the problems may say why.
func Collect(ctx context.Context, dir, framework string, opt Options, progress func(done, total int)) (*model.Suite, []Problem, error) {
	w, err := open(ctx, dir, framework, opt)
	if err != nil {
		return nil, nil, err
	}
	defer w.Close()
	measurer, err := w.runner.Measurer(ctx)
	if err != nil {
		return nil, nil, err
	}
	units, err := measurer.List(ctx)
	if err != nil {
		return nil, nil, err
	}
	var surveys []*survey
	var done atomic.Int64
	var total int
	step := func() { progress(int(done.Add(1)), total) }
	units = slices.DeleteFunc(units, func(u *runner.Unit) bool { return len(u.Tests) == 0 && u.Broken == nil })
	for _, u := range units {
		surveys = append(surveys, &survey{lab: lab{runner: w.runner, unit: u, original: u.Tests}, measurer: measurer, isolated: framework == Go, step: step})
		total += 2 * len(u.Tests)
	}
	// The largest units go first, so that no core is left with one at the end.
	slices.SortStableFunc(units, func(a, b *runner.Unit) int { return cmp.Compare(len(b.Tests), len(a.Tests)) })
	queue := slices.SortedStableFunc(slices.Values(surveys), func(a, b *survey) int { return cmp.Compare(len(b.unit.Tests), len(a.unit.Tests)) })
	measurer.Prepare(ctx, units)
	var group errgroup.Group
	if group.SetLimit(runtime.GOMAXPROCS(0)); w.runner.Exclusive() {
		group.SetLimit(1)
	}
	for _, s := range queue {
		group.Go(func() error {
			if s.err = s.unit.Broken; s.err == nil {
				s.err = s.run(ctx)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	var problems []Problem
	for _, s := range surveys {
		if s.err != nil {
			problems = append(problems, Problem{s.unit.Name, s.err.Error()})
		}
	}
	suite := assemble(ctx, w, model.Project{Runner: framework, Targets: opt.Targets, Flags: opt.Flags}, surveys)
	switch {
	case len(suite.Tests) == 0:
		return nil, problems, errors.New("found no tests that can run")
	case len(suite.Requirements) == 0:
		return nil, problems, errors.New("the tests cover none of the code in this folder")
	}
	failed := map[string]bool{}
	for _, s := range surveys {
		for test, m := range s.tests {
			failed[test.ID] = m.failed
		}
	}
	_ = remember(w.dir, failed) // run reports it if failures cannot be kept
	return suite, problems, ctx.Err()
}

// A survey measures one unit.
type survey struct {
	lab
	measurer runner.Measurer
	// isolated says that the measurer runs each test alone, and not in the original order.
	isolated bool
	step     func()

	tests map[*runner.Test]*measured
	err   error
}

type measured struct {
	runner.Result
	covers []runner.Block
	note   string
	failed bool
	Dependence
}

// run measures every test, then runs them all in reverse, which shows those that depend
// on their place. A second time is also a better one: it lacks first-use costs.
func (s *survey) run(ctx context.Context) error {
	began, tests := time.Now(), map[*runner.Test]*measured{}
	var broken error
	covers, err := s.measurer.Measure(ctx, s.unit, func(test *runner.Test, result runner.Result) {
		if tests[test] = (&measured{Result: result}); result.Status == runner.Broken {
			broken = errors.New(result.Output)
		}
		s.step()
	})
	if err = cmp.Or(broken, err); err != nil {
		return err
	}
	s.tests = tests
	var reversed, suspects []*runner.Test
	for _, test := range slices.Backward(s.unit.Tests) {
		m := tests[test]
		if m.covers = covers[test]; !m.Status.OK() {
			suspects = append(suspects, test)
		}
		if m.Status.OK() && (!s.isolated || m.Seconds < slowTest) {
			reversed = append(reversed, test)
		} else {
			s.step()
		}
	}
	session := s.measurer.Open(s.unit)
	runner.Each(ctx, session, reversed, func(test *runner.Test, result runner.Result) {
		if m := tests[test]; !result.Status.OK() {
			suspects = append(suspects, test)
		} else if result.Status == m.Status {
			m.Seconds = min(m.Seconds, result.Seconds)
		}
		s.step()
	})
	err = session.Close(ctx)
	s.judge(ctx, suspects, max(patience, 2*time.Since(began)))
	return err
}

// judge tries the tests that failed in the original order, without coverage,
// and notes what is wrong with each.
func (s *survey) judge(ctx context.Context, suspects []*runner.Test, allowance time.Duration) {
	results := s.inOriginalOrder(ctx, suspects)
	s.deadline = time.Now().Add(allowance)
	for _, test := range suspects {
		m, result := s.tests[test], results[test]
		if m.failed = !result.Status.OK(); m.failed {
			m.note = string(result.Status)
			continue
		}
		later := slices.Clone(s.original[slices.Index(s.original, test)+1:])
		slices.Reverse(later)
		needs, brokenBy := s.explain(ctx, test, later)
		m.Dependence = Dependence{test.ID, ids(needs), ids(brokenBy)}
		m.note = cmp.Or(m.String(), "failed while it was measured, and passed without coverage")
		if len(needs) > 0 {
			if covers := s.measurer.Remeasure(ctx, s.unit, needs, test); covers != nil {
				m.covers = covers
			}
		}
		m.Seconds = result.Seconds
	}
}
