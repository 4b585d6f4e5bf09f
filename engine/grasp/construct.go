package grasp

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/model"
)

// A constructor is the construction phase (Figure 3). A test's value is the coverage it adds per cost.
type constructor struct {
	problem  *model.Problem
	coverers [][]int32
	sizes    []int32 // by test: its gain with nothing covered
	pairs    int64   // of test and class

	builder    *greedy.Builder
	candidates *candidates
	gain       []int32 // by test
	covered    []bool  // by class
	stale      []bool  // by test
	changed    model.Order
	refused    model.Order // kept from the candidates by the pins, for now
}

func newConstructor(p *model.Problem) *constructor {
	n, nothing := p.Tests(), p.NewSet()
	c := &constructor{
		problem: p, coverers: local.Coverers(p, model.Identity(n)), candidates: newCandidates(n),
		sizes: make([]int32, n), covered: make([]bool, len(p.Weights)), stale: make([]bool, n),
	}
	for t := range int32(n) {
		c.sizes[t] = int32(p.Gain(nothing, t))
		c.pairs += int64(len(p.Classes[t]))
	}
	return c
}

// construct picks tests until everything is covered; the rest cannot change the loss.
func (c *constructor) construct(ctx context.Context, alpha float64, rand *engine.Rand) (model.Order, error) {
	c.builder, c.gain, c.refused = greedy.NewBuilder(c.problem), slices.Clone(c.sizes), c.refused[:0]
	clear(c.covered)
	for t := range int32(len(c.gain)) {
		c.enter(t)
	}
	for !c.builder.Complete() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		test, forced := c.builder.Forced()
		if !forced {
			test = c.pick(alpha, rand)
		}
		c.place(test)
	}
	return c.builder.Finish(), nil
}

// pick draws from the restricted candidate list: lines 5 to 8, turned round for maximising.
func (c *constructor) pick(alpha float64, rand *engine.Rand) int32 {
	for {
		low, high, test := c.candidates.extremes()
		if high <= 0 {
			return c.builder.Filler()
		}
		if c.builder.Allows(test) {
			threshold := high // tests that take no time come first
			if !math.IsInf(high, 1) {
				threshold = max(low, high-float64(alpha*(high-low)))
			}
			if test = c.candidates.draw(threshold, rand); c.builder.Allows(test) {
				return test
			}
		}
		c.candidates.remove(test)
		c.refused = append(c.refused, test)
	}
}

// place is lines 9 to 11. Only the tests that share a newly covered class change value.
func (c *constructor) place(test int32) {
	c.candidates.remove(test)
	for _, class := range c.problem.Classes[test] {
		if c.covered[class] {
			continue
		}
		c.covered[class] = true
		weight := c.problem.Weights[class]
		for _, t := range c.coverers[class] {
			if c.gain[t] -= weight; !c.stale[t] {
				c.stale[t], c.changed = true, append(c.changed, t)
			}
		}
	}
	for _, t := range c.changed {
		if c.stale[t] = false; c.candidates.has(t) {
			c.enter(t)
		}
	}
	c.changed = c.changed[:0]
	if c.builder.Place(test) {
		for _, t := range c.refused {
			c.enter(t)
		}
		c.refused = c.refused[:0]
	}
}

// enter makes a test a candidate at its present value, unless its place is settled.
func (c *constructor) enter(test int32) {
	if _, fixed := c.problem.Layout.Position(test); fixed || c.builder.Placed(test) {
		return
	}
	var value float64
	if c.gain[test] > 0 {
		value = float64(c.gain[test]) / c.problem.Cost[test]
	}
	c.candidates.set(test, span{value, value})
}
