package project

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"frontload/engine/project/runner"
	"frontload/model"
)

// A Plan is a project's tests as they are now, with what is known of them. Close it.
type Plan struct {
	// Suite has the tests that exist now, in their original order. New ones take no time
	// and cover nothing.
	Suite   *model.Suite
	Reasons []Reason
	// Gone counts the collected tests that no longer exist.
	Gone int

	*workspace
	units []*runner.Unit
	// tests goes with Suite.Tests, and now maps a collected test to its index there, or -1.
	tests []located
	now   []int32
	// building is the context of work in the background.
	building     context.Context
	stopBuilding context.CancelFunc
}

type located struct {
	*runner.Test
	unit *runner.Unit
}

// NewPlan lists the tests of the project in dir, and matches them with its collected suite.
// Targets, if any, replace those that were collected, and flags are added. See Urgency for base.
func NewPlan(ctx context.Context, dir string, collected *model.Suite, base string, opt Options) (*Plan, error) {
	if collected.Project == nil {
		return nil, errors.New("the suite was not collected from a project: run frontload collect")
	}
	var reasons []Reason
	var group errgroup.Group
	group.Go(func() (err error) {
		reasons, err = Urgency(ctx, dir, collected, base)
		return err
	})
	p := &Plan{}
	if opt.Flags = slices.Concat(collected.Project.Flags, opt.Flags); len(opt.Targets) == 0 {
		opt.Targets = collected.Project.Targets
	}
	group.Go(func() (err error) {
		if p.workspace, err = open(ctx, dir, collected.Project.Runner, opt); err == nil {
			p.units, err = p.runner.List(ctx)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		if p.workspace != nil {
			p.workspace.Close()
		}
		return nil, err
	}

	p.building, p.stopBuilding = context.WithCancel(ctx)
	suite, index := *collected, collected.Index()
	suite.Tests, p.Suite = nil, &suite
	p.now, p.Gone = slices.Repeat([]int32{-1}, len(collected.Tests)), len(collected.Tests)
	for _, u := range p.units {
		for _, test := range u.Tests {
			known, reason := model.Test{ID: test.ID}, New
			if t, ok := index[test.ID]; ok {
				known, reason, p.now[t] = collected.Tests[t], reasons[t], int32(len(p.tests))
				p.Gone--
			}
			suite.Tests, p.Reasons, p.tests = append(suite.Tests, known), append(p.Reasons, reason), append(p.tests, located{test, u})
		}
	}
	return p, nil
}

// Order arranges the plan's suite, given an order of the collected one.
func (p *Plan) Order(base model.Order, pins model.Pins) (model.Order, error) {
	order := make(model.Order, 0, len(p.tests))
	for _, t := range base {
		if p.now[t] >= 0 {
			order = append(order, p.now[t])
		}
	}
	for t, reason := range p.Reasons {
		if reason == New {
			order = append(order, int32(t))
		}
	}
	return Arrange(p.Suite, order, p.Reasons, pins)
}

// Prepare starts to build what an order needs, in the background. A guess at the order will do.
func (p *Plan) Prepare(order model.Order) { p.runner.Prepare(p.building, p.unitsIn(order)) }

// unitsIn returns the units as an order first needs them, then those that have no tests.
func (p *Plan) unitsIn(order model.Order) (units []*runner.Unit) {
	seen := map[*runner.Unit]bool{}
	for _, t := range order {
		if u := p.tests[t].unit; !seen[u] {
			units, seen[u] = append(units, u), true
		}
	}
	for _, u := range p.units {
		if !seen[u] && u.Broken == nil {
			units = append(units, u)
		}
	}
	return units
}

// Close ends all work in the background.
func (p *Plan) Close() {
	p.stopBuilding()
	p.workspace.Close()
}

// Problems returns those that listing the tests has shown.
func (p *Plan) Problems() (problems []Problem) {
	for _, u := range p.units {
		if u.Broken != nil {
			problems = append(problems, Problem{u.Name, u.Broken.Error()})
		}
	}
	return problems
}
