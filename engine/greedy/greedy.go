// Package greedy builds an order one best test at a time.
package greedy

import (
	"context"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// The three greedy methods. Of tests that tie, each takes the one that adds more, then the earliest.
var (
	Total = newMethod(&engine.Method{
		Name: "greedy", Title: "Total greedy", Meaning: "takes the test that covers the most, whatever ran before",
	}, byTotal, Rule{})
	Additional = newMethod(&engine.Method{
		Name: "additional", Title: "Additional greedy", Meaning: "takes the test that adds the most coverage",
	}, byAdditional, Rule{Additional: true})
	Ratio = newMethod(&engine.Method{
		Name: "ratio", Title: "Cost-aware greedy", Meaning: "takes the test that adds the most coverage per second",
		Finish: Tail,
	}, ByRatio, RatioRule)
)

// A Rule says what a greedy choice compares.
type Rule struct {
	// Additional says that only what a test adds to those before it counts.
	Additional bool
	// PerCost says that the gain is divided by the test's cost.
	PerCost bool
}

// RatioRule is the rule of cost-aware greedy, and of GRASP.
var RatioRule = Rule{Additional: true, PerCost: true}

func newMethod(m *engine.Method, build func(*model.Problem) model.Order, rule Rule) *engine.Method {
	m.Deterministic = true
	m.New = func(_ context.Context, p *model.Problem, _ engine.Settings) (engine.Algorithm, error) {
		return newPlayback(p, build(p), rule), nil
	}
	return m
}

// byTotal sorts the tests by how much they cover (Nalini Sri and Lakshmi, section 3.1).
func byTotal(p *model.Problem) model.Order {
	var order model.Order
	for _, c := range ranked(p, p.NewSet(), unitCosts(p), model.Identity(p.Tests())) {
		order = append(order, c.test)
	}
	return appendMissing(p, order)
}

// byAdditional takes the test that adds the most, and starts again when none adds anything (section 3.2).
func byAdditional(p *model.Problem) model.Order {
	k := newPicker(NewBuilder(p), unitCosts(p))
	k.cover()
	return k.repeat()
}

func unitCosts(p *model.Problem) []float64 { return slices.Repeat([]float64{1}, p.Tests()) }

// ByRatio returns the cost-aware greedy order under p's pins. Its tail is in no useful order: see Tail.
func ByRatio(p *model.Problem) model.Order {
	k := newPicker(NewBuilder(p), p.Cost)
	k.cover()
	return k.Finish()
}

// Tail keeps the head of an order, and orders the rest by repeating the greedy choice
// with coverage reset. The loss stays the same and the pins hold.
func Tail(p *model.Problem, order model.Order) model.Order {
	b := NewBuilder(p)
	for _, t := range order[:p.Head(order)] {
		b.placeUnscored(t)
	}
	return newPicker(b, p.Cost).repeat()
}
