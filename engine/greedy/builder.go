package greedy

import (
	"cmp"
	"slices"

	"frontload/model"
)

// A Builder is an order under construction, from the front and under pins.
type Builder struct {
	*model.Placer

	problem *model.Problem
	order   model.Order
	covered model.Set
	// left is what there is still to gain: under CE the weight that is uncovered, and
	// under risk, where sums are not exact, the number of unplaced tests that cover anything.
	left    float64
	fillers model.Order
	// worth holds, under risk, what each class adds to the gain of its next test.
	worth []float64
}

// NewBuilder returns an empty order.
func NewBuilder(p *model.Problem) *Builder {
	b := &Builder{
		Placer:  p.Constraints.NewPlacer(),
		problem: p,
		order:   make(model.Order, 0, p.Tests()),
		covered: p.NewSet(),
		left:    p.TotalGain,
	}
	if p.Risk {
		b.worth = make([]float64, len(p.Weight))
		b.resetCoverage()
		b.left = 0
		for _, classes := range p.Classes {
			b.left += float64(min(len(classes), 1))
		}
	}
	return b
}

// Complete reports whether there is nothing left to gain, so that the rest of the order cannot change the loss.
func (b *Builder) Complete() bool { return b.left <= 0 }

// Place puts an allowed test next. It reports whether a refused test may be allowed now.
func (b *Builder) Place(test int32) (released bool) {
	p := b.problem
	gain := p.Add(b.covered, test)
	if p.Risk {
		gain = float64(min(len(p.Classes[test]), 1))
		clears := p.Clears()
		for _, class := range p.Classes[test] {
			b.worth[class] = p.Weight[class] * clears[b.covered[class]]
		}
	}
	b.left -= gain
	return b.placeUnscored(test)
}

// resetCoverage forgets what the placed tests cover.
func (b *Builder) resetCoverage() {
	clear(b.covered)
	for class := range b.worth {
		b.worth[class] = b.problem.Weight[class] * b.problem.Clears()[0]
	}
}

// gain is Problem.Gain. Under risk, where a builder spends most of its time here, it is twice as fast.
func (b *Builder) gain(test int32) float64 {
	if b.worth == nil {
		return b.problem.Gain(b.covered, test)
	}
	var even, odd float64 // two sums, so that one addition need not wait for the last
	classes, worth := b.problem.Classes[test], b.worth
	for ; len(classes) >= 4; classes = classes[4:] {
		even += worth[classes[0]] + worth[classes[2]]
		odd += worth[classes[1]] + worth[classes[3]]
	}
	for _, class := range classes {
		even += worth[class]
	}
	return even + odd
}

// placeUnscored is Place for a test whose coverage is not to count.
func (b *Builder) placeUnscored(test int32) (released bool) {
	b.order = append(b.order, test)
	return b.Placer.Place(test)
}

// Filler returns the test to place when no allowed test gains anything: one that
// another waits for if possible, and otherwise the cheapest. The next position must be free.
func (b *Builder) Filler() int32 {
	if b.fillers == nil {
		rank := slices.Repeat([]int{1}, b.problem.Tests())
		for _, pair := range b.Pairs() {
			rank[pair[0]] = 0
		}
		b.fillers = b.Free(nil, model.Identity(b.problem.Tests()))
		slices.SortFunc(b.fillers, func(s, t int32) int {
			return cmp.Or(rank[s]-rank[t], cmp.Compare(b.problem.Cost[s], b.problem.Cost[t]), int(s-t))
		})
	}
	i := slices.IndexFunc(b.fillers, b.Allows)
	test := b.fillers[i]
	b.fillers = dropPlaced(b.fillers, i, b.Placed)
	return test
}

// Finish returns the order, with the tests not yet placed in their original order.
func (b *Builder) Finish() model.Order { return appendMissing(b.problem, b.order) }

// appendMissing appends the tests that order lacks, and makes it obey the pins.
func appendMissing(p *model.Problem, order model.Order) model.Order {
	present := make([]bool, p.Tests())
	for _, t := range order {
		present[t] = true
	}
	for t := range int32(p.Tests()) {
		if !present[t] {
			order = append(order, t)
		}
	}
	p.Constraints.NewPlacer().Repair(order)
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
