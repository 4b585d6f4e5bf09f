package model

import "slices"

// A Problem is what a search minimises: the loss of an order, under pins.
// It is immutable, so goroutines may share it.
//
// Every metric here is one sum. As a test ends it gains some weight: under CE that of the classes
// which it is the first to cover, and under risk a part of every class that it covers. The area of
// an order adds up each test's gain times the cost spent when the test ends. Loss is 1 minus the
// metric, and rises in proportion to the area.
type Problem struct {
	// Coverage is the suite's own. Its counts are of plain requirements, whatever the weights.
	*Coverage
	// Classes holds, for each test, the classes of the problem that it covers. With weights these are
	// not the classes of Coverage: those of no weight are gone, and extra requirements are added.
	Classes [][]int32
	// Weight holds each class's weight. These are positive whole numbers, so that their sums are exact.
	Weight []float64
	// TotalGain is what all the tests gain together, in any order. It is never zero.
	TotalGain float64
	// Risk says that the metric is risk. Every test that covers a class then gains a part of its weight.
	Risk bool
	// Cost holds each test's seconds under CE and risk, and 1 under the other metrics.
	Cost []float64
	// Total is the sum of Cost. It is never zero.
	Total float64
	// Constraints holds the pins. It is never nil.
	Constraints *Constraints

	weighted bool
	bitsets  *bitsets  // nil under risk
	clears   []float64 // see Clears
	credit   float64   // what the metric takes off the loss of every order
	settled  settled
}

// Costs returns each test's seconds.
func (s *Suite) Costs() []float64 {
	costs := make([]float64, len(s.Tests))
	for t := range s.Tests {
		costs[t] = s.Tests[t].Seconds
	}
	return costs
}

// CE returns the problem of maximising the suite's coverage effectiveness.
func (s *Suite) CE() *Problem { return NewCE(s.Coverage(), s.Costs()) }

// NewCE returns the problem of maximising coverage effectiveness (Conrad et al.,
// Equation 3). If no test takes any time, all cost the same.
func NewCE(c *Coverage, cost []float64) *Problem { return NewWeightedCE(c, cost, Weighting{}) }

// NewWeightedCE is NewCE with each requirement counted by its weight.
func NewWeightedCE(c *Coverage, cost []float64, w Weighting) *Problem {
	p := newProblem(c, cost)
	p.weigh(w, 1)
	for _, weight := range p.Weight {
		p.TotalGain += weight
	}
	p.bitsets = c.bitsets
	if p.weighted {
		p.bitsets = newWeightedBitsets(p.Classes, p.Weight, p.TotalGain)
	}
	return p.Pinned(nil)
}

// NewAPC returns the problem of maximising the average percentage covered, which
// ignores time: APBC, APDC or APSC over code, and APFD over faults.
func NewAPC(c *Coverage) *Problem { return NewWeightedAPC(c, Weighting{}) }

// NewWeightedAPC is NewAPC with each requirement counted by its weight.
func NewWeightedAPC(c *Coverage, w Weighting) *Problem {
	p := NewWeightedCE(c, make([]float64, len(c.Classes)), w)
	p.credit = 1 / (2 * p.Total)
	return p
}

// NewRisk returns the problem of clearing risk soonest. After n tests that cover a requirement have
// passed, a fault there is still hidden with chance 1/(n+1), and the rest of its weight is cleared.
// The metric is the area under the curve of risk cleared over time, as a share of the most possible.
func NewRisk(c *Coverage, cost []float64, w Weighting) *Problem {
	p := newProblem(c, cost)
	p.Risk = true
	// A class of one test is only ever half cleared, so twice a test's own weight clears all of that.
	p.weigh(w, 2)
	p.clears = make([]float64, p.Tests()+1)
	for n := range p.clears {
		p.clears[n] = 1 / (float64(n+1) * float64(n+2))
	}
	coverers := make([]int32, len(p.Weight))
	for _, classes := range p.Classes {
		for _, class := range classes {
			coverers[class]++
		}
	}
	for class, n := range coverers {
		p.TotalGain += p.Weight[class] * float64(n) / float64(n+1)
	}
	return p.Pinned(nil)
}

func newProblem(c *Coverage, cost []float64) *Problem {
	p := &Problem{Coverage: c, Cost: cost}
	for _, seconds := range cost {
		p.Total += seconds
	}
	if p.Total == 0 {
		p.Cost = slices.Repeat([]float64{1}, len(cost))
		p.Total = float64(len(cost))
	}
	return p
}

// Tests returns the number of tests.
func (p *Problem) Tests() int { return len(p.Cost) }

// Pairs returns the number of pairs of a test and a class that it covers. The work of a search grows with it.
func (p *Problem) Pairs() (pairs int64) {
	for _, classes := range p.Classes {
		pairs += int64(len(classes))
	}
	return pairs
}

// Weighted reports whether the problem counts anything but each requirement once.
func (p *Problem) Weighted() bool { return p.weighted }

// Pinned returns the same problem under other pins; nil means none.
func (p *Problem) Pinned(pins *Constraints) *Problem {
	if pins == nil {
		pins = unpinned(p.Tests())
	}
	q := *p
	q.Constraints = pins
	q.settled = settled{set: p.NewSet()}
	return &q
}

// SameObjective reports whether p and q differ in their pins at most: whether one came from the other by Pinned.
func (p *Problem) SameObjective(q *Problem) bool { return &p.Weight[0] == &q.Weight[0] }

// LossOf turns an area into a loss.
func (p *Problem) LossOf(area float64) float64 { return area/(p.TotalGain*p.Total) - p.credit }

// AreaOf turns a loss into an area.
func (p *Problem) AreaOf(loss float64) float64 { return (loss + p.credit) * p.TotalGain * p.Total }
