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
	New: func(_ context.Context, p *model.Problem, _ engine.Settings) (engine.Algorithm, error) {
		order := greedy.ByRatio(p)
		return &search{engine.Progress{Best: order, Loss: p.Loss(order), Evaluations: 1, Floor: exact.Floor(p), Bounded: true}}, nil
	},
}

type search struct{ engine.Progress }

func (s *search) Step(context.Context) error {
	s.Stop = engine.StopWork
	return nil
}

func (*search) Adopt(model.Order) {}
