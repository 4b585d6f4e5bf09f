// Package exact is auto with much more work, most of it spent on proving the order optimal.
package exact

import (
	"context"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/greedy"
	"frontload/model"
)

// Method searches until its order is proven optimal, or the suite turns out too large for that.
var Method = &engine.Method{
	Name: "exact", Title: "Exact search", Meaning: "searches until the order is proven optimal",
	Deterministic: true, Finish: greedy.Tail,
	New: func(ctx context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		s = s.With(engine.Seed, engine.Seed.Default)
		if p.Risk {
			budget := auto.RiskBudget{Descend: 3e9, Search: 10e9, Bound: 1e9 + 500*p.Pairs(), Anneal: 3e9}
			return auto.NewRiskSolver(p, s, budget), nil
		}
		return auto.NewSolver(ctx, p, s, auto.Budget{Improve: 3e9 + 500*p.Pairs(), Prove: 20e9})
	},
}
