package proof

import (
	"cmp"
	"math"
	"slices"

	"frontload/model"
)

// A dualAscent makes the first guess at a relaxation's deadlines, which they would take long to find alone.
//
// Give each class a price, no more than its weight, so that no test covers more in prices than
// a rate times its cost. Then at any time t, the weight still uncovered is at least the sum of
// the prices less rate × t. The highest prices are the dual of the maximum coverage problem,
// and coordinate ascent on its augmented Lagrangian gets close to them in a few sweeps.
// Each rate suits one stretch of time, and a class's deadline is the length of time for which it has a price.
//
// Any deadlines give a valid bound, so an error here can only make the bound weaker.
type dualAscent struct {
	*reducedProblem
	rates []float64 // those still to do, falling
	// The rate done last, with its prices, their sum, and the time from which it suits.
	rate, sum, from float64
	price, before   []float64 // by class
	tests           []multiplier
	deadline        []float32
}

// A multiplier says how much of a test the relaxed problem runs: stiffness × pressure, if positive.
type multiplier struct {
	// rest is the pressure at the end of the last sweep, if positive. pressure is rest plus
	// the amount by which the prices of the test's classes exceed its allowance of rate × cost.
	pressure, rest, stiffness float64
}

const (
	mostRates = 32  // roughly
	sweeps    = 8   // for each rate
	firmness  = 0.7 // how much more of a test is run when its prices are twice its allowance
)

func newDualAscent(c *reducedProblem, order model.Order) *dualAscent {
	m := len(c.weight)
	p := &dualAscent{
		reducedProblem: c, rates: chooseRates(&c.parts, order, mostRates), tests: make([]multiplier, c.Tests()),
		price: make([]float64, m), before: make([]float64, m), deadline: make([]float32, m),
	}
	for _, class := range c.pending {
		p.deadline[class] = float32(c.Cost[c.covering[class][0]] / 2)
	}
	return p
}

// chooseRates picks about count falling rates of gain, at even steps along a good order's curve. The last is 0.
func chooseRates(c *parts, order model.Order, count int) (rates []float64) {
	type step struct{ rate, length float64 }
	var steps []step
	var length, walked float64
	from := len(c.opening)
	for i, gain := range c.WeightGains(order)[from:][:len(c.middle)] {
		cost := c.Cost[order[from+i]]
		if gain > 0 && cost > 0 {
			steps = append(steps, step{gain / cost, math.Sqrt(gain * cost)})
			length += steps[len(steps)-1].length
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(b.rate, a.rate) })
	for i, s := range steps {
		walked += s.length
		if i == 0 || i == len(steps)-1 || walked >= length/float64(count) {
			rates = append(rates, s.rate)
			walked = 0
		}
	}
	return append(slices.Compact(rates), 0)
}

func (p *dualAscent) clone() *dualAscent {
	twin := *p
	twin.price = slices.Clone(p.price)
	twin.before = slices.Clone(p.before)
	twin.tests = slices.Clone(p.tests)
	twin.deadline = slices.Clone(p.deadline)
	return &twin
}

// next prices the classes at the next rate, and returns the work done.
func (p *dualAscent) next() (work int) {
	rate, sum := p.rates[0], 0.0
	copy(p.before, p.price)
	if rate > 0 {
		p.allow(rate)
		for range sweeps {
			work += p.sweep()
		}
		for _, class := range p.pending {
			sum += p.price[class]
		}
		for _, t := range p.middle { // allow for what the sweeps left over or under
			m := p.tests[t]
			if m.rest > 0 {
				sum -= m.stiffness * m.rest * (m.pressure - m.rest)
			}
		}
	}
	if p.rate > 0 {
		// The rate before this one suits until the two lines cross.
		until := max(p.from, (p.sum-sum)/(p.rate-rate))
		for _, class := range p.pending {
			p.deadline[class] += float32((until - p.from) * p.before[class] / p.weight[class])
		}
		p.from = until
	}
	p.rates, p.rate, p.sum = p.rates[1:], rate, sum
	return work
}

// allow changes the rate, and keeps the prices and how much of each test is run.
func (p *dualAscent) allow(rate float64) {
	for _, t := range p.middle {
		m, allowance := &p.tests[t], rate*p.Cost[t]
		priced, rest := m.pressure-m.rest+p.rate*p.Cost[t], m.rest*m.stiffness*allowance/firmness
		*m = multiplier{rest + priced - allowance, rest, firmness / allowance}
	}
}

// sweep sets each price in turn, and then moves the multipliers.
func (p *dualAscent) sweep() (work int) {
	for _, class := range p.pending {
		work += p.reprice(class)
	}
	for _, t := range p.middle {
		m := &p.tests[t]
		rest := max(m.pressure, 0)
		m.pressure, m.rest = m.pressure+rest-m.rest, rest
	}
	return work + 8*len(p.pending) + 2*len(p.middle)
}

// reprice moves a price, within its range, until the class is covered exactly once.
func (p *dualAscent) reprice(class int32) (work int) {
	tests, price := p.covering[class], p.price[class]
	var change float64
	for range 8 { // Newton's method
		var covered, slope float64
		for _, t := range tests {
			work += 2
			m := &p.tests[t]
			if m.pressure+change > 0 {
				covered += m.stiffness * (m.pressure + change)
				slope += m.stiffness
				if price == 0 && change == 0 && covered >= 1 {
					return work
				}
			}
		}
		before := change
		change = max(-price, min(p.weight[class]-price, change+(1-covered)/slope))
		if change == before || math.Abs(1-covered) < 0.02 {
			break
		}
	}
	if change != 0 {
		p.price[class] += change
		for _, t := range tests {
			p.tests[t].pressure += change
		}
		work += len(tests)
	}
	return work
}
