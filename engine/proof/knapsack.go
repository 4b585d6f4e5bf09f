package proof

import (
	"cmp"
	"context"
	"math"
	"slices"

	"frontload/model"
)

// A knapsack bounds what some tests can gain within any given cost, once some others have run.
//
// What a class has gained is concave in the number of its tests that have run, so it lies below any of its
// tangents. Give each class a tangent, and call the slope its price. The gain within cost t is then at most
// the tangents' intercepts, plus the prices of all the classes of the tests that have run. A fractional
// knapsack of capacity t bounds that sum.
//
// Prices that suit one range of t come from a relaxed problem: run any part of each test, to gain the most
// less a rate times the cost. Coordinate ascent with a proximal term solves that in a few sweeps.
// Any prices give a valid bound, so an error in that part can only make the bound weaker.
type knapsack struct {
	problem *model.Problem
	tests   model.Order
	cost    []float64 // by test
	ran     []int32   // by class: its tests that have run already
	most    []int32   // by class: its tests that may run
	gain    float64   // of all the tests together
	work    int64

	part    []float64 // by test: how much of it runs in the relaxed problem
	value   []float64 // by test: the sum of its prices, when last worked out
	classes []pricedClass
}

type pricedClass struct {
	// runs adds up the parts of the class's tests that run.
	runs float64
	// price is a slope of the class's curve at the nearest whole number of runs, and stiffness is how
	// fast the price falls as runs rise.
	price, stiffness float64
	// At a whole number the curve has a corner, and so a range of slopes.
	// lean says where in that range the price is, from 0 to 1, if runs is whole.
	lean float64
}

func newKnapsack(p *model.Problem, ran, tests model.Order, cost []float64) *knapsack {
	k := &knapsack{
		problem: p, tests: tests, cost: cost,
		ran:     countByClass(p, ran),
		most:    countByClass(p, tests),
		part:    make([]float64, p.Tests()),
		value:   make([]float64, p.Tests()),
		classes: make([]pricedClass, len(p.Weight)),
	}
	for class, most := range k.most {
		k.gain += k.gained(int32(class), most)
	}
	k.reset()
	return k
}

func countByClass(p *model.Problem, tests model.Order) []int32 {
	counts := make([]int32, len(p.Weight))
	for _, t := range tests {
		for _, class := range p.Classes[t] {
			counts[class]++
		}
	}
	return counts
}

func (k *knapsack) clone() *knapsack {
	twin := *k
	twin.part = slices.Clone(k.part)
	twin.value = slices.Clone(k.value)
	twin.classes = slices.Clone(k.classes)
	return &twin
}

func (k *knapsack) bytes() int { return 16*len(k.part) + 32*len(k.classes) }

// reset runs no part of any test.
func (k *knapsack) reset() {
	clear(k.part)
	for class := range k.classes {
		k.classes[class] = pricedClass{lean: 0.5}
		k.reprice(int32(class))
	}
}

// gained returns what a class gains from a number of further runs.
func (k *knapsack) gained(class, runs int32) float64 {
	weight, ran := k.problem.Weight[class], float64(k.ran[class])
	switch {
	case k.problem.Risk:
		return weight * float64(runs) / ((ran + 1) * (ran + 1 + float64(runs)))
	case ran == 0 && runs > 0:
		return weight
	}
	return 0
}

// reprice brings a class's price into line with its runs. It returns the nearest whole number of runs, and where
// the price is in the range of slopes there. Half a run away it is at the end of the range, whatever the lean.
func (k *knapsack) reprice(class int32) (whole int32, lean float64) {
	const steepness = 2
	c, weight := &k.classes[class], k.problem.Weight[class]
	whole = min(int32(c.runs+0.5), k.most[class])
	n := k.ran[class] + whole
	next := k.problem.ShareAfter(n)
	if whole == 0 {
		c.price = weight * next
		c.stiffness = c.price / float64(n+1)
		return whole, 1
	}
	span := weight * (k.problem.ShareAfter(n-1) - next)
	lean = max(0, min(1, c.lean-steepness*(c.runs-float64(whole))))
	c.price = weight*next + lean*span
	c.stiffness = steepness * span
	return whole, lean
}

// solve moves the prices towards those that suit a rate. It uses the values from the last call of curve.
func (k *knapsack) solve(rate float64, sweeps int) {
	// Only a test whose ratio is near the rate, or on the wrong side of it, is in doubt.
	var doubtful model.Order
	for _, t := range k.tests {
		allowance := rate * k.cost[t]
		if k.part[t] < 1 && k.value[t] > 0.6*allowance || k.part[t] > 0 && k.value[t] < 2*allowance {
			doubtful = append(doubtful, t)
		}
	}
	for range sweeps {
		k.sweep(doubtful, rate)
	}
}

// sweep runs more of each test whose prices exceed rate × cost, and less of each whose prices fall short.
func (k *knapsack) sweep(tests model.Order, rate float64) {
	for _, t := range tests {
		classes := k.problem.Classes[t]
		var value, stiffness float64
		for _, class := range classes {
			value += k.classes[class].price
			stiffness += k.classes[class].stiffness
		}
		k.work += 20 + 2*int64(len(classes))
		part := 0.0
		if stiffness > 0 {
			part = max(0, min(1, k.part[t]+(value-rate*k.cost[t])/stiffness))
		}
		change := part - k.part[t]
		if change == 0 {
			continue
		}
		k.part[t] = part
		for _, class := range classes {
			k.classes[class].runs += change
			k.reprice(class)
		}
		k.work += 8 * int64(len(classes))
	}
	for class := range int32(len(k.classes)) {
		_, k.classes[class].lean = k.reprice(class)
	}
	k.work += 8 * int64(len(k.classes))
}

// curve returns, for the present prices, a curve that the gain left after any cost never goes below.
// It is convex: the highest of the lines, which come steepest first, and of the level that it ends at.
func (k *knapsack) curve() (lines []line, level float64) {
	left := k.gain * (1 - rounding)
	for class := range int32(len(k.classes)) {
		whole, _ := k.reprice(class)
		left -= k.gained(class, whole) - k.classes[class].price*float64(whole)
	}
	lines = make([]line, 0, len(k.tests))
	for _, t := range k.tests {
		value := 0.0
		for _, class := range k.problem.Classes[t] {
			value += k.classes[class].price
		}
		k.value[t] = value
		k.work += 200 + int64(len(k.problem.Classes[t]))
		switch {
		case k.cost[t] == 0:
			left -= value
		case value > 0:
			lines = append(lines, line{slope: value / k.cost[t], test: t})
		}
	}
	slices.SortFunc(lines, func(x, y line) int { return cmp.Compare(y.slope, x.slope) })
	elapsed := 0.0
	for i := range lines {
		l := &lines[i]
		l.height = left + l.slope*elapsed
		left -= k.value[l.test]
		elapsed += k.cost[l.test]
	}
	k.work += 8 * int64(len(k.classes))
	return lines, left
}

// leastLeft returns, for each of some rising costs, a gain that is sure to be left after that much has been spent.
func (k *knapsack) leastLeft(ctx context.Context, costs []float64) []float64 {
	const mostRates, fall, sweeps = 80, 0.75, 6
	left := make([]float64, len(costs))
	rate := math.Inf(1)
	for range mostRates {
		lines, level := k.curve()
		piece := 0
		for i, cost := range costs {
			for piece+1 < len(lines) && lines[piece+1].at(cost) >= lines[piece].at(cost) {
				piece++
			}
			left[i] = max(left[i], level)
			if piece < len(lines) {
				left[i] = max(left[i], lines[piece].at(cost))
			}
		}
		// The next rate is a step down, or that of the best test of which some is still to run, if that is lower.
		next := slices.IndexFunc(lines, func(l line) bool { return k.part[l.test] < 1 })
		if next < 0 || len(costs) == 0 || k.spent() > costs[len(costs)-1] || ctx.Err() != nil {
			break
		}
		rate = fall * min(rate, lines[next].slope)
		k.solve(rate, sweeps)
	}
	return left
}

// spent returns the cost of what runs in the relaxed problem.
func (k *knapsack) spent() (cost float64) {
	for _, t := range k.tests {
		cost += k.part[t] * k.cost[t]
	}
	return cost
}
