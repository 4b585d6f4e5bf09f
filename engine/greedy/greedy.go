// Package greedy builds an order one best test at a time.
package greedy

import (
	"context"
	"fmt"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// The three greedy methods. Of tests that tie, each takes the one that adds more, then the earliest.
var (
	Total      = method("greedy", "Total greedy", "takes the test that covers the most, whatever ran before", byTotal, nil)
	Additional = method("additional", "Additional greedy", "takes the test that adds the most coverage", byAdditional, nil)
	Ratio      = method("ratio", "Cost-aware greedy", "takes the test that adds the most coverage per second", ByRatio, Tail)
)

// byTotal sorts the tests by how much they cover (Nalini Sri and Lakshmi, section 3.1).
func byTotal(p *model.Problem) model.Order {
	var order model.Order
	for _, c := range ranked(p, unitCosts(p), model.Identity(p.Tests())) {
		order = append(order, c.test)
	}
	return complete(p, order)
}

// byAdditional takes the test that adds the most, and starts again when none adds anything (section 3.2).
func byAdditional(p *model.Problem) model.Order {
	k := newPicker(NewBuilder(p), unitCosts(p))
	k.cover()
	return k.repeat()
}

func unitCosts(p *model.Problem) []float64 { return slices.Repeat([]float64{1}, p.Tests()) }

// ByRatio returns the cost-aware greedy order under p's pins. Its tail is in no useful order.
func ByRatio(p *model.Problem) model.Order {
	k := newPicker(NewBuilder(p), p.Cost)
	k.cover()
	return k.Finish()
}

// Tail keeps the head of an order, and orders the rest by repeating the greedy choice
// with coverage reset. The loss stays the same and the pins hold. Tests pinned last do
// not count as head: they end at the same time however the others are arranged.
func Tail(p *model.Problem, order model.Order) model.Order {
	b := NewBuilder(p)
	for _, t := range order[:Head(p, order)] {
		b.Place(t)
	}
	return newPicker(b, p.Cost).repeat()
}

// Head returns the length of the prefix that decides an order's loss. It ends with the
// last test that adds coverage, those pinned last aside.
func Head(p *model.Problem, order model.Order) int {
	head, gains := len(order), p.Gains(order)
	for ; head > 0; head-- {
		if _, fixed := p.Layout.Position(order[head-1]); !fixed {
			break
		}
	}
	for head > 0 && gains[head-1] == 0 {
		head--
	}
	return head
}

func method(name, title, meaning string, build func(*model.Problem) model.Order, finish func(*model.Problem, model.Order) model.Order) *engine.Method {
	return &engine.Method{
		Name: name, Title: title, Meaning: meaning, Deterministic: true, Finish: finish,
		New: func(_ context.Context, p *model.Problem, _ engine.Settings) (engine.Algorithm, error) {
			order := build(p)
			loss, head := p.Score(p.NewSet(), order)
			return &tour{Progress: engine.Progress{Best: order, Loss: loss, Evaluations: 1}, problem: p, gains: p.Gains(order)[:head]}, nil
		},
	}
}

// A tour steps through the picks of a greedy order. The order is whole from generation 0,
// so that no stop rule can hand out half of one.
type tour struct {
	engine.Progress
	problem        *model.Problem
	gains          []int32 // of the head's tests
	picks, covered int
	spent          float64
}

func (t *tour) Step(context.Context) error {
	const mostSteps = 60
	for end := min(t.picks+1+len(t.gains)/mostSteps, len(t.gains)); t.picks < end; t.picks++ {
		t.covered += int(t.gains[t.picks])
		t.spent += t.problem.Cost[t.Best[t.picks]]
	}
	if t.picks == len(t.gains) {
		t.Stop = engine.StopConverged
	}
	return nil
}

func (t *tour) Gauges() []engine.Gauge {
	covered, spent := float64(t.covered)/float64(t.problem.Requirements), t.spent/t.problem.Total
	return []engine.Gauge{
		{Label: "picks", Text: fmt.Sprintf("%d of %d", t.picks, len(t.gains)), Fill: float64(t.picks) / float64(len(t.gains))},
		{Label: "covered", Text: fmt.Sprintf("%.1f%%", 100*covered), Fill: covered},
		{Label: "suite run", Text: fmt.Sprintf("%.1f%%", 100*spent), Fill: min(spent, 1)},
	}
}
