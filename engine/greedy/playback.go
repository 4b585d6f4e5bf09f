package greedy

import (
	"context"
	"fmt"

	"frontload/engine"
	"frontload/model"
)

// A playback steps through the picks of a greedy order. The order is whole from generation 0,
// so that no stop rule can hand out half of one.
type playback struct {
	engine.Progress
	problem *model.Problem
	rule    Rule
	order   model.Order
	cleared []float64 // by position in the head: the share gained so far
	picks   int       // shown so far
	spent   float64   // their cost
}

func newPlayback(p *model.Problem, order model.Order, rule Rule) *playback {
	loss, head := p.Score(p.NewSet(), order)
	b := &playback{problem: p, rule: rule, order: order, cleared: p.Cleared(order)[:head]}
	b.Offer(order, loss)
	b.Evaluations = 1
	return b
}

// Step shows the next pick or, where the head is long, the next few.
func (b *playback) Step(context.Context) error {
	const mostSteps = 60
	head := len(b.cleared)
	for end := min(b.picks+1+head/mostSteps, head); b.picks < end; b.picks++ {
		b.spent += b.problem.Cost[b.order[b.picks]]
	}
	if b.picks == head {
		b.Stop = engine.StopConverged
	}
	return nil
}

func (b *playback) Copy() engine.Algorithm {
	twin := *b
	twin.Progress = b.Progress.Copy()
	return &twin
}

func (b *playback) Bytes() int { return 4 * len(b.order) }

func (b *playback) covered() float64 {
	if b.picks == 0 {
		return 0
	}
	return b.cleared[b.picks-1]
}

func (b *playback) Gauges() []engine.Gauge {
	share := func(label string, value float64) engine.Gauge {
		return engine.Gauge{Label: label, Text: fmt.Sprintf("%.1f%%", 100*value), Value: value, Fill: min(value, 1)}
	}
	gained := "covered"
	if b.problem.Risk {
		gained = "risk cleared"
	}
	picks, head := b.picks, len(b.cleared)
	return []engine.Gauge{
		{
			Label: "picks", Text: fmt.Sprintf("%d of %d", picks, head),
			Value: float64(picks), Fill: float64(picks) / float64(head),
		},
		share(gained, b.covered()),
		share("suite run", b.spent/b.problem.Total),
	}
}

// An Inspection shows the latest pick of a greedy algorithm.
type Inspection struct {
	Problem *model.Problem
	Rule    Rule
	// Order is the whole order, of which Picks are made. Cleared has an entry for each test of its head.
	Order   model.Order
	Picks   int
	Cleared []float64
	// Choice is what the latest pick chose from. Before any pick, it is what the first will choose from.
	Choice Choice
}

// Headline says how far the order is.
func (i *Inspection) Headline() string {
	if i.Picks == 0 {
		return "No test is picked yet."
	}
	return fmt.Sprintf("Pick %d of the %d that decide the score.", i.Picks, len(i.Cleared))
}

func (b *playback) Inspect(bool) engine.Inspection {
	return &Inspection{
		Problem: b.problem, Rule: b.rule, Order: b.order, Picks: b.picks, Cleared: b.cleared,
		Choice: ChoiceAt(b.problem, b.rule, b.order, max(0, b.picks-1)),
	}
}
