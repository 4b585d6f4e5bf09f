package greedy

import (
	"cmp"
	"slices"

	"frontload/model"
)

// A Builder is an order under construction, from the front and under pins.
type Builder struct {
	*model.Placer
	// Left counts the requirements that no placed test covers.
	Left int

	problem *model.Problem
	order   model.Order
	covered model.Set
	fillers model.Order
}

// NewBuilder returns an empty order.
func NewBuilder(p *model.Problem) *Builder {
	return &Builder{
		Placer: p.Layout.NewPlacer(), Left: p.Requirements,
		problem: p, order: make(model.Order, 0, p.Tests()), covered: p.NewSet(),
	}
}

// Place puts an allowed test next. It reports whether a refused test may be allowed now.
func (b *Builder) Place(test int32) (released bool) {
	b.order = append(b.order, test)
	b.Left -= int(b.problem.Add(b.covered, test))
	return b.Placer.Place(test)
}

// Filler returns the test to place when no allowed test adds anything: one that
// another waits for if possible, and otherwise the cheapest. The next position must be free.
func (b *Builder) Filler() int32 {
	if b.fillers == nil {
		idle := slices.Repeat([]int{1}, b.problem.Tests())
		for _, pair := range b.Pairs() {
			idle[pair[0]] = 0
		}
		b.fillers = b.Free(nil, model.Identity(b.problem.Tests()))
		slices.SortFunc(b.fillers, func(s, t int32) int {
			return cmp.Or(idle[s]-idle[t], cmp.Compare(b.problem.Cost[s], b.problem.Cost[t]), int(s-t))
		})
	}
	i := slices.IndexFunc(b.fillers, b.Allows)
	test := b.fillers[i]
	b.fillers = dropPlaced(b.fillers, i, b.Placed)
	return test
}

// Finish returns the order, with the tests not yet placed in their original order.
func (b *Builder) Finish() model.Order { return complete(b.problem, b.order) }

// complete appends the tests that order lacks, and makes it obey the pins.
func complete(p *model.Problem, order model.Order) model.Order {
	present := make([]bool, p.Tests())
	for _, t := range order {
		present[t] = true
	}
	for t := range int32(p.Tests()) {
		if !present[t] {
			order = append(order, t)
		}
	}
	p.Layout.NewPlacer().Repair(order)
	return order
}

// dropPlaced removes the placed ones among the first n of list, in time proportional to n.
func dropPlaced[T any](list []T, n int, placed func(T) bool) []T {
	start := n
	for i := n - 1; i >= 0; i-- {
		if !placed(list[i]) {
			start--
			list[start] = list[i]
		}
	}
	return list[start:]
}
