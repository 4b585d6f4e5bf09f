package plan

import (
	"context"
	"slices"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/catalog"
	"frontload/model"
)

// A Result is an order as it is handed out, with its score. A score is 1 minus a loss.
type Result struct {
	// Order holds every test, and Kept those of them that the plan's limit keeps.
	Order, Kept model.Order
	// Loss is that of Order under the plan's metric and weights.
	Loss float64

	// The rest is set only for the result of a search.
	Search *engine.Search
	// Optimal says that no order that obeys the pins and the dependencies has less loss.
	Optimal bool
	// Floor, where Bounded is set, is a loss that no such order goes below.
	Floor   float64
	Bounded bool
}

// Solve runs the search that the settings name, and calls any watchers after each step.
// Cancelling ctx yields the best order so far.
func (p *Plan) Solve(ctx context.Context, watchers ...func(*engine.Search)) (*Result, error) {
	search, err := engine.Solve(ctx, catalog.Method(p.Settings), p.Problem, p.Settings, watchers...)
	if err != nil {
		return nil, err
	}
	return p.Conclude(search), nil
}

// Conclude returns the result of a search of the plan's Problem that the caller has driven.
func (p *Plan) Conclude(search *engine.Search) *Result {
	progress := search.Progress()
	result := p.Evaluate(search.Order())
	result.Search = search
	switch {
	case progress.Stop == engine.StopOptimal:
		result.Optimal = true
		result.Floor, result.Bounded = result.Loss, true
	case progress.Bounded:
		result.Floor, result.Bounded = min(progress.Floor, result.Loss), true
	}
	return result
}

// Evaluate scores an order of every test, wherever it comes from, and applies the limit to it.
func (p *Plan) Evaluate(order model.Order) *Result {
	return &Result{Order: order, Kept: p.Keep(order), Loss: p.Problem.Loss(order)}
}

// Order returns the order that Solve would, for a caller that needs no ceiling. Under risk, at the
// default settings, that is several times quicker.
func (p *Plan) Order(ctx context.Context) (model.Order, error) {
	if p.searchesByDefault() {
		return auto.Order(ctx, p.Problem)
	}
	result, err := p.Solve(ctx)
	if err != nil {
		return nil, err
	}
	return result.Order, nil
}

func (p *Plan) searchesByDefault() bool {
	differs := func(s *engine.Setting) bool { return p.Settings.Text(s) != s.Default }
	return catalog.Method(p.Settings) == auto.Method && !slices.ContainsFunc(engine.Common, differs)
}
