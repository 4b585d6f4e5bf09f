// Package auto finds the best order that it can in a fixed amount of work.
package auto

import (
	"context"

	"frontload/engine"
	"frontload/engine/exact"
	"frontload/engine/greedy"
	"frontload/model"
)

// Method is the default without a screen.
var Method = &engine.Method{
	Name: "auto", Title: "Automatic", Meaning: "finds the best order it can, and proves how close to the best possible it is",
	Finish: greedy.Tail,
	New: func(ctx context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		// About half a second for a small suite; for a large one, a few times as long as reading it takes.
		size := exact.Size(p)
		return exact.NewSolver(ctx, p, s, exact.Budget{Improve: 300e6 + 250*size, Prove: 450e6 + 120*size})
	},
}
