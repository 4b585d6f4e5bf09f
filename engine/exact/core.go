package exact

import (
	"cmp"
	"slices"

	"frontload/engine/local"
	"frontload/model"
)

// A core is the part of a problem that an order can still decide: what is left once
// the tests pinned to the very start and the very end are set aside.
type core struct {
	*model.Problem
	// opening holds the tests fixed at the start, and middle all that are at neither end, cheapest first.
	opening, middle model.Order
	// rigid is the position just past the last fixed test that is not at the very end.
	rigid int
	// weight is zero for a class whose time is the same in every order.
	weight []float64
	// covering holds, for each class, the middle tests that cover it, cheapest first.
	covering [][]int32
	// slow lists the classes that have a weight and take time to cover.
	slow []int32
	// settled is the area that every order has before the middle starts to count.
	settled float64
}

// newCore takes any order that obeys the pins.
func newCore(p *model.Problem, order model.Order) *core {
	fixed := func(t int32) bool {
		_, ok := p.Layout.Position(t)
		return ok
	}
	from, to := 0, len(order)
	for from < to && fixed(order[from]) {
		from++
	}
	for from < to && fixed(order[to-1]) {
		to--
	}
	c := &core{Problem: p, opening: slices.Clone(order[:from]), middle: slices.Clone(order[from:to]), rigid: to}
	for c.rigid > 0 && !fixed(order[c.rigid-1]) {
		c.rigid--
	}
	slices.SortFunc(c.middle, func(a, b int32) int { return cmp.Or(cmp.Compare(p.Cost[a], p.Cost[b]), cmp.Compare(a, b)) })

	c.weight = make([]float64, len(p.Weights))
	seen := make([]bool, len(p.Weights))
	var elapsed, start float64
	for i, t := range order {
		if i == from {
			start = elapsed
		}
		elapsed += p.Cost[t]
		for _, class := range p.Classes[t] {
			if seen[class] {
				continue
			}
			seen[class] = true
			if w := float64(p.Weights[class]); i < from || i >= to {
				c.settled += w * elapsed
			} else {
				c.weight[class] = w
				c.settled += w * start
			}
		}
	}
	c.covering = local.Coverers(p, c.middle)
	for class, w := range c.weight {
		if w > 0 && p.Cost[c.covering[class][0]] > 0 {
			c.slow = append(c.slow, int32(class))
		}
	}
	return c
}

// firstBound returns an area that no order goes below: each class waits for its cheapest test at least.
func (c *core) firstBound() float64 {
	area := c.settled
	for _, class := range c.slow {
		area += c.weight[class] * c.Cost[c.covering[class][0]]
	}
	return area
}

// grain returns a number of which every area is a multiple, or 0 if it knows none.
func (c *core) grain() float64 {
	if slices.Min(c.Cost) < slices.Max(c.Cost) {
		return 0
	}
	return c.Cost[0]
}
