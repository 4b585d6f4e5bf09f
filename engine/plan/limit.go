package plan

import (
	"slices"

	"frontload/model"
)

// A Limit says how much of an order to keep. The zero value keeps all of it.
type Limit struct {
	// Budget, if set, is the test time to spend, in seconds.
	Budget *float64
	// Confidence, if above zero, is the share of the risk to clear, up to 1.
	Confidence float64
}

// None reports whether the limit keeps every test.
func (l Limit) None() bool { return l.Budget == nil && l.Confidence == 0 }

// Seconds returns how long a test is expected to take. Under risk, recent runs count. Under the
// other metrics only the suite's own times do, so that the same file gives the same order anywhere.
func (p *Plan) Seconds(test int32) float64 {
	if p.Metric() == Risk {
		return p.expected[test]
	}
	return p.Suite.Tests[test].Seconds
}

// Duration returns how long some tests are expected to take, in seconds.
func (p *Plan) Duration(tests model.Order) (seconds float64) {
	for _, t := range tests {
		seconds += p.Seconds(t)
	}
	return seconds
}

// Keep returns the tests of an order that the plan's limit keeps, in the same order.
func (p *Plan) Keep(order model.Order) model.Order {
	if p.Limit.Budget != nil {
		order = p.withinBudget(order, *p.Limit.Budget)
	}
	if p.Limit.Confidence > 0 {
		order = p.untilConfident(order, p.Limit.Confidence)
	}
	return order
}

// withinBudget passes over each test that does not fit in what is left of the budget, and over
// those that need a test that it has passed over.
func (p *Plan) withinBudget(order model.Order, budget float64) model.Order {
	needs := p.prerequisites()
	passedOver := make([]bool, len(p.Suite.Tests))
	kept := make(model.Order, 0, len(order))
	var spent float64
	for _, t := range order {
		lacksOne := slices.ContainsFunc(needs[t], func(needed int32) bool { return passedOver[needed] })
		if lacksOne || !model.Fits(spent+p.Seconds(t), budget) {
			passedOver[t] = true
			continue
		}
		spent += p.Seconds(t)
		kept = append(kept, t)
	}
	return kept
}

// prerequisites returns, by test, those without which it may not pass: the ones that collect found
// it to need, and the ones that a person has pinned before it.
func (p *Plan) prerequisites() map[int32][]int32 {
	needs := map[int32][]int32{}
	for _, pair := range p.Pinned.Pairs() {
		needs[pair[1]] = append(needs[pair[1]], pair[0])
	}
	if p.Suite.Project != nil {
		for id, needed := range p.Suite.Project.Needs {
			if t, ok := p.index()[id]; ok {
				needs[t] = append(needs[t], p.tests(needed)...)
			}
		}
	}
	return needs
}

// untilConfident returns the shortest start of an order that clears a share of the risk, and that
// holds all the tests that are pinned first.
func (p *Plan) untilConfident(order model.Order, confidence float64) model.Order {
	const rounding = 1e-12
	end := slices.IndexFunc(p.Cleared(order), func(share float64) bool { return share >= confidence-rounding }) + 1
	if end == 0 || confidence >= 1 {
		return order
	}
	for end < len(order) && p.Pinned.Opens(order[end]) {
		end++
	}
	return order[:end]
}
