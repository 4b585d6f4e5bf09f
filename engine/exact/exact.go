// Package exact proves how good an order can be, and searches for one that is that good.
//
// A relaxation gives the floor, starting from a pricer's guess. A search over states, guided
// by the relaxation, closes the gap. A proof takes them in turn, and a solver runs it beside local search.
package exact

import (
	"context"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
)

// Method searches until its order is proven optimal, or the suite turns out too large for that.
var Method = &engine.Method{
	Name: "exact", Title: "Exact search", Meaning: "searches until the order is proven optimal",
	Deterministic: true, Finish: greedy.Tail,
	New: func(ctx context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		budget := Budget{Improve: 3e9 + 500*Size(p), Prove: 20e9}
		return NewSolver(ctx, p, s.With(engine.Seed, engine.Seed.Default), budget)
	},
}
