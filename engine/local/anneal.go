package local

import (
	"context"
	"fmt"
	"math"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
)

// The settings of Anneal. A temperature is a share of the loss per test of the head,
// so that one value suits every suite.
var (
	Temperature = engine.Float("temperature", "how readily a worse order is accepted at the start", 3, 0.001, 1000, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
	Cooling     = engine.Float("cooling", "what the temperature is multiplied by each generation", 0.96, 0.01, 0.99999, 0.5, 0.8, 0.9, 0.96, 0.98, 0.99, 0.999)
	Moves       = engine.Int("moves", "moves tried each generation (0: to suit the suite)", 0, 0, 1e9, 0, 10, 100, 1000, 10000, 100000)
)

// Anneal is simulated annealing (Nalini Sri and Lakshmi, section 3.4) from a random order,
// with geometric cooling. A move swaps two tests, or takes one to another place.
var Anneal = &engine.Method{
	Name: "anneal", Title: "Simulated annealing", Meaning: "moves tests at random, and accepts worse orders less and less",
	Settings: []*engine.Setting{Temperature, Cooling, Moves}, Finish: greedy.Tail,
	New: func(_ context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		rand := engine.NewRand(s.Int(engine.Seed))
		start := shuffled(p, &rand)
		a := &annealer{chain: newChain(p, start, rand)}
		return a, a.Adjust(p, s)
	},
}

// frozen is the temperature below which hardly a worse order is accepted.
const frozen = 2e-4

type annealer struct {
	engine.Progress
	chain                     *chain
	hot, cooling, temperature float64
	moves                     int
	now, last                 stage
}

// A stage is the moves at one temperature. It outlives a step that is cut short.
type stage struct {
	moves, uphill, accepted int
	work                    int64
	sum, worst              float64 // of the areas passed through
}

func (a *annealer) Step(ctx context.Context) error {
	c, s := a.chain, &a.now
	for ; !a.finished(); s.moves++ {
		if s.moves%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		work, scored := c.work, c.scored
		if uphill, made := c.try(a.temperature, &a.Progress); uphill {
			if s.uphill++; made {
				s.accepted++
			}
		}
		a.Evaluations += c.scored - scored
		s.work, s.sum, s.worst = s.work+c.work-work, s.sum+c.area, max(s.worst, c.area)
	}
	c.offer(&a.Progress)
	a.Mean, a.Worst, a.Spread = c.LossOf(s.sum/float64(s.moves)), c.LossOf(s.worst), true
	if a.temperature *= a.cooling; a.temperature < frozen {
		a.Stop = engine.StopConverged
	}
	a.last, a.now = a.now, stage{}
	return nil
}

// finished reports whether the stage has had its moves. Left to itself, a stage takes a few milliseconds at most.
func (a *annealer) finished() bool {
	const movesPerTest, mostWork = 100, 4e6
	if a.moves > 0 {
		return a.now.moves >= a.moves
	}
	return a.now.moves >= movesPerTest*a.chain.Tests() || a.now.work >= mostWork
}

// Adjust heats the order again if it had frozen, or if the temperature is what changed.
func (a *annealer) Adjust(p *model.Problem, s engine.Settings) error {
	if hot := s.Float(Temperature); hot != a.hot || a.temperature < frozen {
		a.hot, a.temperature = hot, hot
	}
	a.cooling, a.moves, a.now = s.Float(Cooling), s.Int(Moves), stage{}
	a.chain.pin(p)
	a.chain.offer(&a.Progress)
	return nil
}

// Adopt goes on at a mild temperature, which will not melt the order.
func (a *annealer) Adopt(order model.Order) {
	const mild = 0.01
	a.temperature, a.now = min(a.hot, mild), stage{}
	a.chain.load(order)
}

func (a *annealer) Gauges() []engine.Gauge {
	var warmth float64
	if a.temperature > frozen {
		warmth = math.Log(a.temperature/frozen) / math.Log(a.hot/frozen)
	}
	rate := float64(a.last.accepted) / float64(max(a.last.uphill, 1))
	return []engine.Gauge{
		{Label: "temperature", Text: fmt.Sprintf("%.2g", a.temperature), Fill: warmth},
		{Label: "worse accepted", Text: fmt.Sprintf("%.1f%%", 100*rate), Fill: rate},
	}
}
