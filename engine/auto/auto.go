// Package auto finds the best order that it can in a fixed amount of work, and proves how good that order is.
//
// A unit of work is about a nanosecond. It is counted and not timed, so that runs repeat.
package auto

import (
	"context"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
)

// Method is the default without a screen.
var Method = &engine.Method{
	Name: "auto", Title: "Automatic",
	Meaning: "finds the best order it can, and proves how close to the best possible it is",
	Finish:  greedy.Tail,
	New: func(ctx context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		if p.Risk {
			return NewRiskSolver(p, s, riskBudget), nil
		}
		// About half a second for a small suite; for a large one, a few times as long as reading it takes.
		pairs := p.Pairs()
		return NewSolver(ctx, p, s, Budget{Improve: 300e6 + 250*pairs, Prove: 450e6 + 120*pairs})
	},
}

// riskBudget keeps the work on the order short, since tests wait for it. The ceiling comes afterwards.
var riskBudget = RiskBudget{Descend: 25e6, Search: 10e6, Bound: 100e6}

// Order returns the order that Method hands out at its default settings. Under risk it is much
// quicker, since it does not wait for the ceiling. Cancelling ctx yields the best order so far.
func Order(ctx context.Context, p *model.Problem) (model.Order, error) {
	m := *Method
	if p.Risk {
		m.New = func(context.Context, *model.Problem, engine.Settings) (engine.Algorithm, error) {
			budget := riskBudget
			budget.Bound = 0
			return NewRiskSolver(p, nil, budget), nil
		}
	}
	search, err := engine.Solve(ctx, &m, p, nil)
	if err != nil {
		return nil, err
	}
	return search.Order(), nil
}
