// Package greedy builds an order one best test at a time.
package greedy

import (
	"context"

	"frontload/engine"
	"frontload/model"
)

// Ratio is cost-aware additional greedy.
var Ratio = &engine.Method{
	Name: "ratio", Title: "Cost-aware greedy", Meaning: "takes the test that adds the most coverage per second",
	Deterministic: true, Finish: Tail,
	New: func(_ context.Context, p *model.Problem, _ engine.Settings) (engine.Algorithm, error) {
		order := ByRatio(p)
		return &built{engine.Progress{Best: order, Loss: p.Loss(order), Evaluations: 1, Stop: engine.StopConverged}}, nil
	},
}

type built struct{ engine.Progress }

func (*built) Step(context.Context) error { return nil }

// ByRatio returns the cost-aware greedy order under p's pins. Its tail is in no useful order.
func ByRatio(p *model.Problem) model.Order { return extend(p, nil) }

// Tail keeps the head of an order, and orders the rest by repeating the greedy choice
// with coverage reset. The loss stays the same and the pins hold.
func Tail(p *model.Problem, order model.Order) model.Order {
	_, head := p.Score(p.NewSet(), order)
	return extend(p, order[:head])
}

func extend(p *model.Problem, head model.Order) model.Order {
	placer, set := p.Layout.NewPlacer(), p.NewSet()
	order := append(make(model.Order, 0, p.Tests()), head...)
	for _, t := range head {
		placer.Place(t)
	}
	for len(order) < p.Tests() {
		best, gain := int32(-1), 0
		for t := range int32(p.Tests()) {
			if !placer.Allows(t) {
				continue
			}
			if g := p.Gain(set, t); best < 0 || g > 0 && (gain == 0 || float64(g)*p.Cost[best] > float64(gain)*p.Cost[t]) {
				best, gain = t, g
			}
		}
		if gain == 0 {
			clear(set)
		}
		placer.Place(best)
		p.Add(set, best)
		order = append(order, best)
	}
	return order
}
