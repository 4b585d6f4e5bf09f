package proof

import (
	"cmp"
	"slices"

	"frontload/model"
)

// A RiskBound gives a floor under the loss of a risk problem.
//
// What a class has cleared is concave in the number of its tests that have run, so it lies below any of its
// tangents. Give each class a tangent, and call the slope its price. The risk cleared by time t is then at most
// the tangents' intercepts, plus the prices of all the classes of the tests that have run. A fractional knapsack
// of capacity t bounds that sum. So each set of prices gives a curve that the risk left never goes below.
// The floor is the area under the highest of all the curves found.
//
// The curves let a test clear risk evenly while it runs, though it really does so at its end. That leaves out
// half of each test's cost times its gain, which is least if each class's cheapest tests come first.
//
// Prices that suit one stretch of time come from a relaxed problem: run any part of each test, to clear
// the most risk less a rate times the cost. Coordinate ascent with a proximal term solves it in a few sweeps.
// Any prices give a valid floor, so an error in that part can only make the floor weaker.
type RiskBound struct {
	parts
	guide   model.Order // a good order, by which rates are chosen
	opened  []int32     // by class: its tests in the opening
	tests   []int32     // by class: its tests in the middle
	gain    float64     // of the whole middle
	settled float64     // the area that is not under the curves

	curve envelope
	round int
	rates []float64 // those of the round still to do, falling
	work  int64

	// The relaxed problem.
	part    []float64 // by test: how much of it runs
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

// rounds lists ever finer attempts. Each goes through some rates, with some sweeps for each.
var rounds = []struct{ rates, sweeps int }{{20, 4}, {60, 8}, {200, 20}}

// NewRiskBound takes a good order that obeys the pins.
func NewRiskBound(p *model.Problem, order model.Order) *RiskBound {
	b := &RiskBound{
		parts:   split(p, order),
		guide:   slices.Clone(order),
		opened:  make([]int32, len(p.Weight)),
		tests:   make([]int32, len(p.Weight)),
		curve:   envelope{{}},
		part:    make([]float64, p.Tests()),
		value:   make([]float64, p.Tests()),
		classes: make([]pricedClass, len(p.Weight)),
	}
	set := p.NewSet()
	elapsed := 0.0
	for _, t := range b.opening {
		elapsed += p.Cost[t]
		b.settled += p.Add(set, t) * elapsed
	}
	for class, n := range set {
		b.opened[class] = int32(n)
	}
	start := elapsed
	for _, t := range b.middle {
		gain := p.Add(set, t)
		elapsed += p.Cost[t]
		b.gain += gain
		b.settled += gain * (start + p.Cost[t]/2)
	}
	for class, n := range set {
		b.tests[class] = int32(n) - b.opened[class]
	}
	for _, t := range b.closing {
		elapsed += p.Cost[t]
		b.settled += p.Add(set, t) * elapsed
	}
	return b
}

// Clone returns a bound that goes on exactly as this one would.
func (b *RiskBound) Clone() *RiskBound {
	twin := *b
	twin.curve = slices.Clone(b.curve)
	twin.part = slices.Clone(b.part)
	twin.value = slices.Clone(b.value)
	twin.classes = slices.Clone(b.classes)
	return &twin
}

// Bytes estimates the memory that a clone takes.
func (b *RiskBound) Bytes() int { return 16*len(b.part) + 32*len(b.classes) + 40*len(b.curve) }

// Floor returns a loss that no order under the pins goes below.
func (b *RiskBound) Floor() float64 {
	return b.LossOf((b.settled + b.curve[0].beyond) * (1 - 100*rounding))
}

// Work returns the work done so far.
func (b *RiskBound) Work() int64 { return b.work }

// Rough reports whether the first round is still under way. The floor is poor until then.
func (b *RiskBound) Rough() bool { return b.round == 0 }

// Done reports whether there is nothing left to try.
func (b *RiskBound) Done() bool { return b.round == len(rounds) }

// Advance finds the curve for one more rate. The bound must not be done.
func (b *RiskBound) Advance() {
	if len(b.rates) == 0 {
		b.startRound()
	}
	rate := b.rates[0]
	// Only a test whose ratio is near the rate can be in doubt. Prices only fall as the rate does.
	var doubtful model.Order
	for _, t := range b.middle {
		allowance := rate * b.Cost[t]
		if b.value[t] > 0.6*allowance && (b.part[t] < 1 || b.value[t] < 2*allowance) {
			doubtful = append(doubtful, t)
		}
	}
	for range rounds[b.round].sweeps {
		b.sweep(doubtful, rate)
	}
	b.addCurve()
	b.rates = b.rates[1:]
	if len(b.rates) == 0 {
		b.round++
	}
}

func (b *RiskBound) startRound() {
	b.rates = chooseRates(&b.parts, b.guide, rounds[b.round].rates)
	clear(b.part)
	for class := range b.classes {
		b.classes[class] = pricedClass{lean: 0.5}
		b.reprice(int32(class))
	}
	b.addCurve()
}

// reprice brings a class's price into line with its runs. It returns the nearest whole number of runs, and where
// the price is in the range of slopes there. Half a run away it is at the end of the range, whatever the lean.
func (b *RiskBound) reprice(class int32) (whole int32, lean float64) {
	const steepness = 2
	c, clears := &b.classes[class], b.Clears()
	whole = min(int32(c.runs+0.5), b.tests[class])
	n := b.opened[class] + whole
	weight, next := b.Weight[class], clears[n]
	if whole == 0 {
		c.price = weight * next
		c.stiffness = c.price / float64(n+1)
		return whole, 1
	}
	span := weight * (clears[n-1] - next)
	lean = max(0, min(1, c.lean-steepness*(c.runs-float64(whole))))
	c.price = weight*next + lean*span
	c.stiffness = steepness * span
	return whole, lean
}

// sweep runs more of each test whose prices exceed rate × cost, and less of each whose prices fall short.
func (b *RiskBound) sweep(tests model.Order, rate float64) {
	for _, t := range tests {
		var value, stiffness float64
		for _, class := range b.Classes[t] {
			value += b.classes[class].price
			stiffness += b.classes[class].stiffness
		}
		b.work += 20 + 2*int64(len(b.Classes[t]))
		part := max(0, min(1, b.part[t]+(value-rate*b.Cost[t])/stiffness))
		change := part - b.part[t]
		if change == 0 {
			continue
		}
		b.part[t] = part
		for _, class := range b.Classes[t] {
			b.classes[class].runs += change
			b.reprice(class)
		}
		b.work += 8 * int64(len(b.Classes[t]))
	}
	for class := range int32(len(b.classes)) {
		_, b.classes[class].lean = b.reprice(class)
	}
	b.work += 8 * int64(len(b.classes))
}

// addCurve raises the envelope to the curve of the present prices.
func (b *RiskBound) addCurve() {
	left := b.gain * (1 - rounding)
	for class := range int32(len(b.classes)) {
		whole, _ := b.reprice(class)
		opened := float64(b.opened[class])
		cleared := b.Weight[class] * float64(whole) / ((opened + 1) * (opened + 1 + float64(whole)))
		left -= cleared - b.classes[class].price*float64(whole)
	}
	lines := make([]line, 0, len(b.middle)+len(b.curve))
	for _, t := range b.middle {
		value := 0.0
		for _, class := range b.Classes[t] {
			value += b.classes[class].price
		}
		b.value[t] = value
		b.work += 150 + int64(len(b.Classes[t]))
		switch {
		case b.Cost[t] == 0:
			left -= value
		case value > 0:
			lines = append(lines, line{slope: value / b.Cost[t], test: t})
		}
	}
	// The knapsack takes tests by falling ratio. Its curve is convex, so each piece's line lies below all of it.
	slices.SortFunc(lines, func(x, y line) int { return cmp.Compare(y.slope, x.slope) })
	elapsed := 0.0
	for i := range lines {
		l := &lines[i]
		l.height = left + l.slope*elapsed
		left -= b.value[l.test]
		elapsed += b.Cost[l.test]
	}
	for _, piece := range b.curve[:len(b.curve)-1] {
		lines = append(lines, piece.line)
	}
	b.curve = b.curve.trace(lines)
	b.work += 8*int64(len(b.classes)) + 50*int64(len(lines))
}
