package proof

import (
	"cmp"
	"slices"

	"frontload/engine/local"
	"frontload/model"
)

// parts is a problem with its tests in three parts: those pinned to the very start,
// those pinned to the very end, and the middle, which is all that an order can still decide.
type parts struct {
	*model.Problem
	// The opening and the closing are in running order, and the middle is cheapest first.
	opening, middle, closing model.Order
	// fixedUntil is the position just past the last fixed test that is not in the closing.
	fixedUntil int
}

// split takes any order that obeys the pins.
func split(p *model.Problem, order model.Order) parts {
	s := parts{Problem: p}
	from, to := 0, len(order)
	for from < to && s.Constraints.IsFixed(order[from]) {
		from++
	}
	for from < to && s.Constraints.IsFixed(order[to-1]) {
		to--
	}
	s.fixedUntil = to
	for s.fixedUntil > 0 && !s.Constraints.IsFixed(order[s.fixedUntil-1]) {
		s.fixedUntil--
	}
	order = slices.Clone(order)
	s.opening, s.middle, s.closing = order[:from], order[from:to], order[to:]
	slices.SortFunc(s.middle, func(a, b int32) int { return cmp.Or(cmp.Compare(p.Cost[a], p.Cost[b]), cmp.Compare(a, b)) })
	return s
}

// noneFixedFrom reports whether no test is fixed at or after a position in the middle.
func (s *parts) noneFixedFrom(position int) bool { return len(s.opening)+position >= s.fixedUntil }

// settledArea returns the area of the opening and the closing, and that of the middle's gain while the opening runs.
func (s *parts) settledArea() (area float64) {
	set := s.NewSet()
	elapsed := 0.0
	for _, t := range s.opening {
		elapsed += s.Cost[t]
		area += s.Add(set, t) * elapsed
	}
	start := elapsed
	for _, t := range s.middle {
		elapsed += s.Cost[t]
		area += s.Add(set, t) * start
	}
	for _, t := range s.closing {
		elapsed += s.Cost[t]
		area += s.Add(set, t) * elapsed
	}
	return area
}

// leastHalfCosts returns the least that any order makes the sum of gain × cost / 2 over the middle, but for some tests.
func (s *parts) leastHalfCosts(except model.Order) (sum float64) {
	set := s.NewSet()
	for _, t := range slices.Concat(s.opening, except) {
		s.Add(set, t)
	}
	for _, t := range s.middle {
		if !slices.Contains(except, t) {
			sum += s.Add(set, t) * s.Cost[t] / 2
		}
	}
	return sum
}

// complete returns an order that obeys the pins, and whose middle begins with path.
func (s *parts) complete(path model.Order) model.Order {
	order := slices.Concat(s.opening, path)
	placed := newTestSet(s.Tests())
	for _, t := range order {
		placed.add(t)
	}
	for t := range int32(s.Tests()) {
		if !placed.has(t) {
			order = append(order, t)
		}
	}
	return s.Constraints.Repaired(order)
}

// A reducedProblem is what is left of a CE problem once the opening and the closing are accounted for.
type reducedProblem struct {
	parts
	// weight is zero for a class whose time is the same in every order.
	weight []float64
	// covering holds, for each class, the middle tests that cover it, cheapest first.
	covering [][]int32
	// pending lists the classes that have a weight and take time to cover.
	pending []int32
	// settled is the area that every order has before the middle starts to count.
	settled float64
}

// newReducedProblem takes any order that obeys the pins.
func newReducedProblem(p *model.Problem, order model.Order) *reducedProblem {
	c := &reducedProblem{parts: split(p, order)}
	from := len(c.opening)
	to := from + len(c.middle)

	c.weight = make([]float64, len(p.Weight))
	seen := make([]bool, len(p.Weight))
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
			w := p.Weight[class]
			if i < from || i >= to {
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
			c.pending = append(c.pending, int32(class))
		}
	}
	return c
}

// firstBound returns an area that no order goes below: each class waits for its cheapest test at least.
func (c *reducedProblem) firstBound() float64 {
	area := c.settled
	for _, class := range c.pending {
		area += c.weight[class] * c.Cost[c.covering[class][0]]
	}
	return area
}

// grain returns a number of which every area is a multiple, or 0 if it knows none.
func (c *reducedProblem) grain() float64 {
	if slices.Min(c.Cost) < slices.Max(c.Cost) {
		return 0
	}
	return c.Cost[0]
}
