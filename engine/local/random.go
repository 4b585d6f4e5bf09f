package local

import (
	"context"

	"frontload/engine"
	"frontload/model"
)

// Random is the control of Conrad et al. (Figure 8): the best of some Fisher-Yates shuffles.
var Random = &engine.Method{
	Name: "random", Title: "Random search", Meaning: "shuffles the suite once a generation and keeps the best",
	Steps: 500,
	New: func(_ context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		r := &shuffler{rand: engine.NewRand(s.Int(engine.Seed)), order: model.Identity(p.Tests()), scratch: p.NewSet()}
		return r, r.Adjust(p, s)
	},
}

// A shuffler reports the mean and the worst of all its shuffles under the current pins.
type shuffler struct {
	engine.Progress
	problem  *model.Problem
	placer   *model.Placer
	rand     engine.Rand
	order    model.Order
	scratch  model.Set
	shuffles float64
}

func (r *shuffler) Step(context.Context) error {
	r.rand.Shuffle(r.order)
	r.placer.Repair(r.order)
	loss, _ := r.problem.Score(r.scratch, r.order)
	r.Offer(r.order, loss)
	r.Evaluations++
	r.shuffles++
	r.Mean += (loss - r.Mean) / r.shuffles
	r.Worst, r.Spread = max(r.Worst, loss), true
	return nil
}

func (r *shuffler) Adjust(p *model.Problem, _ engine.Settings) error {
	if p != r.problem {
		r.problem, r.placer = p, p.Layout.NewPlacer()
		r.shuffles, r.Mean, r.Worst, r.Spread = 0, 0, 0, false
	}
	return nil
}

// Adopt has nothing to do: the order is the one to beat.
func (*shuffler) Adopt(model.Order) {}

// shuffled returns a random order that obeys the pins.
func shuffled(p *model.Problem, rand *engine.Rand) model.Order {
	order := model.Identity(p.Tests())
	rand.Shuffle(order)
	return p.Layout.Repaired(order)
}
