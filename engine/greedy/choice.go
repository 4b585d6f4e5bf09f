package greedy

import (
	"slices"

	"frontload/model"
)

// A Choice is what a builder had to choose from at one position, and what it took.
type Choice struct {
	// Options holds the tests that the pins allowed there: the best first, and those that gain nothing last.
	Options []Option
	// Picked indexes Options.
	Picked int
	// Pinned says that a pin fixed the test, which is then the only option.
	Pinned bool
}

// An Option is a test with its gain, in the problem's units of weight, and the value that the rule gives it.
type Option struct {
	Test        int32
	Gain, Value float64
}

// ChoiceAt works out the choice that was made at a position of an order, or of the start of one.
func ChoiceAt(p *model.Problem, rule Rule, order model.Order, position int) Choice {
	b := NewBuilder(p)
	for _, t := range order[:position] {
		if rule.Additional {
			b.Place(t)
		} else {
			b.placeUnscored(t)
		}
	}
	cost := p.Cost
	if !rule.PerCost {
		cost = unitCosts(p)
	}
	allowed := slices.DeleteFunc(model.Identity(p.Tests()), func(t int32) bool { return !b.Allows(t) })
	var choice Choice
	_, choice.Pinned = b.Forced()
	listed := make([]bool, p.Tests())
	for _, c := range ranked(p, b.covered, cost, allowed) {
		choice.Options = append(choice.Options, Option{c.test, c.gain, c.gain / cost[c.test]})
		listed[c.test] = true
	}
	for _, t := range allowed {
		if !listed[t] {
			choice.Options = append(choice.Options, Option{Test: t})
		}
	}
	choice.Picked = slices.IndexFunc(choice.Options, func(o Option) bool { return o.Test == order[position] })
	return choice
}
