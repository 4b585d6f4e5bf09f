package local

import (
	"context"
	"math"
	"slices"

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
	problem          *model.Problem
	placer           *model.Placer
	rand             engine.Rand
	order            model.Order
	scratch          model.Set
	shuffles, bestAt int
	recent           []float64 // losses
}

func (r *shuffler) Step(context.Context) error {
	r.rand.Shuffle(r.order)
	r.placer.Repair(r.order)
	loss, _ := r.problem.Score(r.scratch, r.order)
	r.Evaluations++
	r.shuffles++
	if r.Offer(r.order, loss) {
		r.bestAt = r.shuffles
	}
	r.Mean += (loss - r.Mean) / float64(r.shuffles)
	r.Worst, r.Spread = max(r.Worst, loss), true

	const mostRecent = 1000
	if len(r.recent) == mostRecent {
		r.recent = slices.Delete(r.recent, 0, mostRecent/2)
	}
	r.recent = append(r.recent, loss)
	return nil
}

func (r *shuffler) Adjust(p *model.Problem, _ engine.Settings) error {
	if p != r.problem {
		r.problem, r.placer = p, p.Constraints.NewPlacer()
		r.shuffles, r.bestAt, r.recent = 0, 0, nil
		r.Mean, r.Worst, r.Spread = 0, 0, false
	}
	return nil
}

// Adopt has nothing to do: the order is the one to beat.
func (*shuffler) Adopt(model.Order) {}

func (r *shuffler) Copy() engine.Algorithm {
	twin := *r
	twin.Progress = r.Progress.Copy()
	twin.placer = r.problem.Constraints.NewPlacer()
	twin.order = slices.Clone(r.order)
	twin.scratch = r.problem.NewSet()
	twin.recent = slices.Clone(r.recent)
	return &twin
}

// Summary gives the loss of the last shuffle.
func (r *shuffler) Summary() engine.Summary {
	if len(r.recent) == 0 {
		return SummaryOf(math.NaN())
	}
	return SummaryOf(r.recent[len(r.recent)-1])
}

func (r *shuffler) Bytes() int { return 20*len(r.order) + 8*(len(r.scratch)+len(r.recent)) }

// shuffled returns a random order that obeys the pins.
func shuffled(p *model.Problem, rand *engine.Rand) model.Order {
	order := model.Identity(p.Tests())
	rand.Shuffle(order)
	return p.Constraints.Repaired(order)
}
