package proof

import (
	"slices"

	"frontload/model"
)

// A RiskBound gives a floor under the loss of a risk problem. Each set of prices for its knapsack gives a
// curve that the risk left never goes below. The floor is the area under the highest of all the curves found.
//
// The curves let a test clear risk evenly while it runs, though it really does so at its end. That leaves out
// half of each test's cost times its gain, which is least if each class's cheapest tests come first.
type RiskBound struct {
	parts
	guide    model.Order // a good order, by which rates are chosen
	settled  float64     // the area that is not under the curves
	knapsack *knapsack
	curve    envelope
	round    int
	rates    []float64 // those of the round still to do, falling
}

// rounds lists ever finer attempts. Each goes through some rates, with some sweeps for each.
var rounds = []struct{ rates, sweeps int }{{20, 4}, {60, 8}, {200, 20}}

// NewRiskBound takes a good order that obeys the pins.
func NewRiskBound(p *model.Problem, order model.Order) *RiskBound {
	b := &RiskBound{parts: split(p, order), guide: slices.Clone(order), curve: envelope{{}}}
	b.settled = b.settledArea() + b.leastHalfCosts(nil)
	b.knapsack = newKnapsack(p, b.opening, b.middle, p.Cost)
	return b
}

// Clone returns a bound that goes on exactly as this one would.
func (b *RiskBound) Clone() *RiskBound {
	twin := *b
	twin.curve = slices.Clone(b.curve)
	twin.knapsack = b.knapsack.clone()
	return &twin
}

// Bytes estimates the memory that a clone takes.
func (b *RiskBound) Bytes() int { return b.knapsack.bytes() + 40*len(b.curve) }

// Floor returns a loss that no order under the pins goes below.
func (b *RiskBound) Floor() float64 {
	return b.LossOf((b.settled + b.curve[0].beyond) * (1 - 100*rounding))
}

// Work returns the work done so far.
func (b *RiskBound) Work() int64 { return b.knapsack.work }

// Rough reports whether the first round is still under way. The floor is poor until then.
func (b *RiskBound) Rough() bool { return b.round == 0 }

// Done reports whether there is nothing left to try.
func (b *RiskBound) Done() bool { return b.round == len(rounds) }

// Advance finds the curve for one more rate. The bound must not be done.
func (b *RiskBound) Advance() {
	if len(b.rates) == 0 {
		b.rates = chooseRates(&b.parts, b.guide, rounds[b.round].rates)
		b.knapsack.reset()
		b.addCurve()
	}
	b.knapsack.solve(b.rates[0], rounds[b.round].sweeps)
	b.addCurve()
	b.rates = b.rates[1:]
	if len(b.rates) == 0 {
		b.round++
	}
}

// addCurve raises the envelope to the curve of the present prices.
func (b *RiskBound) addCurve() {
	lines, _ := b.knapsack.curve()
	for _, piece := range b.curve[:len(b.curve)-1] {
		lines = append(lines, piece.line)
	}
	b.curve = b.curve.trace(lines)
}
