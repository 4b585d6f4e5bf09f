package local

import (
	"context"
	"fmt"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
)

// The settings of Anneal. A temperature is a share of the loss per test of the head,
// so that one value suits every suite.
var (
	Temperature = engine.Float("temperature", "how readily a worse order is accepted at the start",
		3, 0.001, 1000, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
	Cooling = engine.Float("cooling", "what the temperature is multiplied by each generation",
		0.96, 0.01, 0.99999, 0.5, 0.8, 0.9, 0.96, 0.98, 0.99, 0.999)
	Moves = engine.Int("moves", "moves tried each generation (0: to suit the suite)",
		0, 0, 1e9, 0, 10, 100, 1000, 10000, 100000)
	Start = engine.Choice("start", "begin hot from a random order, or cool from the greedy one (auto: by the suite's size)",
		"auto", "auto", "random", "greedy")
)

// Anneal is simulated annealing (Nalini Sri and Lakshmi, section 3.4) with geometric cooling.
// A move swaps two tests, or takes one to another place.
var Anneal = &engine.Method{
	Name: "anneal", Title: "Simulated annealing", Meaning: "moves tests at random, and accepts worse orders less and less",
	Settings: []*engine.Setting{Temperature, Cooling, Moves, Start}, Finish: greedy.Tail,
	New: newAnnealer,
}

const (
	// frozen is the temperature below which hardly a worse order is accepted.
	frozen = 2e-4
	// mild is a temperature that improves a good order and does not melt it.
	mild = 0.01
)

type annealer struct {
	engine.Progress
	chain                     *metropolis
	hot, cooling, temperature float64
	moves                     int
	now, last                 stage
}

// A stage is the moves at one temperature. It outlives a step that is cut short.
type stage struct {
	temperature             float64
	moves, uphill, accepted int
	work, evaluations       int64
	// quota is the stage's part of a budget of evaluations, or 0.
	quota      int64
	sum, worst float64 // of the areas passed through
	trials     []Trial // its first few moves
}

func newAnnealer(_ context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
	rand := engine.NewRand(s.Int(engine.Seed))
	start := s.Text(Start)
	fromGreedy := start == "greedy" || start == "auto" && tooLargeToCool(p)
	var order model.Order
	if fromGreedy {
		order = greedy.ByRatio(p)
	} else {
		order = shuffled(p, &rand)
	}
	a := &annealer{chain: newMetropolis(p, order, rand)}
	err := a.Adjust(p, s)
	if fromGreedy {
		a.temperature = a.hot / 300 // which is mild, at the default
	}
	return a, err
}

// tooLargeToCool reports whether the default effort would leave a random order behind the greedy one.
func tooLargeToCool(p *model.Problem) bool {
	size := float64(p.Tests()) * float64(p.Pairs())
	if p.Risk {
		return p.Tests() > 1000 || size > 5e7
	}
	return p.Tests() > 2000 || size > 2e8
}

func (a *annealer) Step(ctx context.Context) error {
	c, s := a.chain, &a.now
	if s.moves == 0 {
		s.temperature = a.temperature
		s.quota = a.quota()
	}
	for ; !a.stageFinished(); s.moves++ {
		if s.moves%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		work, evaluations := c.work, c.evaluations
		a.tryMove()
		a.Evaluations += c.evaluations - evaluations
		s.evaluations += c.evaluations - evaluations
		s.work += c.work - work
		s.sum += c.area
		s.worst = max(s.worst, c.area)
	}
	c.offer(&a.Progress)
	a.Mean, a.Worst, a.Spread = c.LossOf(s.sum/float64(s.moves)), c.LossOf(s.worst), true
	a.temperature *= a.cooling
	if a.temperature < frozen && a.EvaluationsLeft() > 0 {
		a.Stop = engine.StopConverged
	}
	a.last, a.now = a.now, stage{}
	return nil
}

func (a *annealer) tryMove() {
	c, s := a.chain, &a.now
	p, ok := c.propose()
	if !ok {
		return
	}
	shown := len(s.trials) < shownTrials
	if shown {
		s.trials = append(s.trials, c.describe(p, a.temperature))
	}
	uphill, accepted := c.decide(p, a.temperature, &a.Progress)
	if uphill {
		s.uphill++
		if accepted {
			s.accepted++
		}
	}
	if shown {
		trial := &s.trials[len(s.trials)-1]
		trial.Worse, trial.Accepted = uphill, accepted
	}
}

// quota spreads a budget of evaluations over the stages still to come, so that the order ends cold.
func (a *annealer) quota() int64 {
	if a.EvaluationLimit == 0 {
		return 0
	}
	stages := 1 + max(0, int64(math.Log(frozen/a.temperature)/math.Log(a.cooling)))
	return (a.EvaluationsLeft()-1)/stages + 1
}

// stageFinished reports whether the stage has had its moves. Left to itself, a stage takes a few milliseconds at most.
func (a *annealer) stageFinished() bool {
	const movesPerTest, mostWork = 100, 4e6
	s := &a.now
	switch {
	case s.moves == 0:
		return false
	case a.EvaluationsLeft() == 0:
		return true
	case a.moves > 0:
		return s.moves >= a.moves
	case s.quota > 0:
		return s.evaluations >= s.quota || len(a.chain.slots) < 2
	}
	return s.moves >= movesPerTest*a.chain.Tests() || s.work >= mostWork
}

// Adjust heats the order again if it had frozen, or if the temperature is what changed.
func (a *annealer) Adjust(p *model.Problem, s engine.Settings) error {
	hot := s.Float(Temperature)
	if hot != a.hot || a.temperature < frozen {
		a.hot, a.temperature = hot, hot
	}
	a.cooling = s.Float(Cooling)
	a.moves = s.Int(Moves)
	a.now = stage{}
	a.chain.pin(p)
	a.chain.offer(&a.Progress)
	return nil
}

// Adopt goes on at a mild temperature.
func (a *annealer) Adopt(order model.Order) {
	a.temperature = min(a.hot, mild)
	a.now = stage{}
	a.chain.load(order)
}

func (a *annealer) Copy() engine.Algorithm {
	twin := *a
	twin.Progress = a.Progress.Copy()
	twin.chain = a.chain.clone()
	twin.now.trials = slices.Clone(a.now.trials)
	return &twin
}

func (a *annealer) Bytes() int { return a.chain.bytes() + 400*shownTrials }

// The labels of Anneal's gauges.
const (
	TemperatureGauge = "temperature"
	AcceptedGauge    = "worse accepted"
)

func (a *annealer) Gauges() []engine.Gauge {
	var warmth float64
	if a.temperature > frozen {
		warmth = math.Log(a.temperature/frozen) / math.Log(a.hot/frozen)
	}
	rate := float64(a.last.accepted) / float64(max(a.last.uphill, 1))
	return []engine.Gauge{
		{Label: TemperatureGauge, Text: fmt.Sprintf("%.2g", a.temperature), Value: a.temperature, Fill: warmth},
		{Label: AcceptedGauge, Text: fmt.Sprintf("%.1f%%", 100*rate), Value: rate, Fill: rate},
	}
}

// Summary gives the loss of the order as it stands, which may be worse than the best.
func (a *annealer) Summary() engine.Summary { return SummaryOf(a.chain.LossOf(a.chain.area)) }
