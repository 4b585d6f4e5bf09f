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

// A constructor is the construction phase (Figure 3). A test's value is its gain per cost.
type constructor struct {
	problem  *model.Problem
	coverers [][]int32
	sizes    []float64 // by test: its gain with nothing covered
	pairs    int64     // of test and class

	candidates *candidates

	// The rest is for the order under construction.
	builder *greedy.Builder
	gain    []float64 // by test
	runs    []int32   // by class: how many placed tests cover it
	share   []float64 // by class: the share of its weight that is in the gains
	stale   []bool    // by test: whether it is in changed
	changed model.Order
	refused model.Order // kept from the candidates by the pins, for now
	picks   []Pick      // the first few
	work    int64       // gains changed
}

func newConstructor(p *model.Problem) *constructor {
	n, nothing := p.Tests(), p.NewSet()
	c := &constructor{
		problem:    p,
		coverers:   local.Coverers(p, model.Identity(n)),
		sizes:      make([]float64, n),
		pairs:      p.Pairs(),
		candidates: newCandidates(n),
	}
	for t := range int32(n) {
		c.sizes[t] = p.Gain(nothing, t)
	}
	return c
}

// clone returns a constructor that shares only what never changes.
func (c *constructor) clone() *constructor {
	return &constructor{
		problem: c.problem, coverers: c.coverers, sizes: c.sizes, pairs: c.pairs,
		candidates: &candidates{nodes: slices.Clone(c.candidates.nodes), leaves: c.candidates.leaves},
	}
}

// construct picks tests until there is nothing left to gain; the rest cannot change the loss.
func (c *constructor) construct(ctx context.Context, alpha float64, rand *engine.Rand) (model.Order, error) {
	c.reset()
	for !c.builder.Complete() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var pick Pick
		if test, forced := c.builder.Forced(); forced {
			pick.Test = test
		} else {
			pick = c.pick(alpha, rand)
		}
		if len(c.picks) < shownPicks {
			c.picks = append(c.picks, pick)
		}
		c.place(pick.Test)
	}
	return c.builder.Finish(), nil
}

func (c *constructor) reset() {
	p := c.problem
	if c.runs == nil {
		c.runs = make([]int32, len(p.Weight))
		c.share = make([]float64, len(p.Weight))
		c.stale = make([]bool, p.Tests())
	}
	c.builder = greedy.NewBuilder(p)
	c.gain = append(c.gain[:0], c.sizes...)
	c.refused, c.picks, c.work = c.refused[:0], c.picks[:0], 0
	clear(c.runs)
	for class := range c.share {
		c.share[class] = c.problem.ShareAfter(0)
	}
	for t := range int32(p.Tests()) {
		c.enter(t)
	}
}

// pick draws from the restricted candidate list: lines 5 to 8, turned round for maximising.
func (c *constructor) pick(alpha float64, rand *engine.Rand) Pick {
	for {
		low, high, test := c.candidates.extremes()
		if high <= 0 {
			return Pick{Test: c.builder.Filler()}
		}
		if c.builder.Allows(test) {
			threshold := high // tests that take no time come first
			if !math.IsInf(high, 1) {
				threshold = max(low, high-float64(alpha*(high-low)))
			}
			test = c.candidates.draw(threshold, rand)
			if c.builder.Allows(test) {
				return Pick{Test: test, Low: low, High: high, Threshold: threshold}
			}
		}
		c.candidates.remove(test)
		c.refused = append(c.refused, test)
	}
}

// place is lines 9 to 11. Only the tests that share a class with the placed one change value.
func (c *constructor) place(test int32) {
	c.candidates.remove(test)
	for _, class := range c.problem.Classes[test] {
		c.runs[class]++
		if c.share[class] > 0 {
			c.lowerGains(class)
		}
	}
	for _, t := range c.changed {
		c.stale[t] = false
		if c.candidates.has(t) {
			c.enter(t)
		}
	}
	c.work += 10 * int64(len(c.changed))
	c.changed = c.changed[:0]
	if c.builder.Place(test) {
		for _, t := range c.refused {
			c.enter(t)
		}
		c.refused = c.refused[:0]
	}
}

// lowerGains takes what a class has lost in worth off the gains of its tests.
//
// Under risk a class loses a little with every test, and passing each loss on would take time that is quadratic
// in its tests. So a loss waits until it is over a tenth of the worth, which it is at once for the first 17 tests.
func (c *constructor) lowerGains(class int32) {
	share := c.problem.ShareAfter(c.runs[class])
	if share > 0.9*c.share[class] {
		return
	}
	lost := float64(c.problem.Weight[class] * (c.share[class] - share))
	c.share[class] = share
	for _, t := range c.coverers[class] {
		c.gain[t] -= lost
		if !c.stale[t] {
			c.stale[t] = true
			c.changed = append(c.changed, t)
		}
	}
	c.work += int64(len(c.coverers[class]))
}

// enter makes a test a candidate at its present value, unless its place is settled.
func (c *constructor) enter(test int32) {
	if c.problem.Constraints.IsFixed(test) || c.builder.Placed(test) {
		return
	}
	var value float64
	if c.gain[test] > 0 {
		value = c.gain[test] / c.problem.Cost[test]
	}
	c.candidates.set(test, span{value, value})
}
