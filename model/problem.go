package model

import "slices"

// A Problem is what a search minimises: the loss of an order, under pins.
// It is immutable, so goroutines may share it.
//
// Every metric here is one sum. The area of an order adds up, over requirements,
// the cost spent when the first test that covers it ends. Loss is 1 minus the metric,
// and rises in proportion to the area.
type Problem struct {
	*Coverage
	// Cost holds each test's seconds under CE, and 1 under the other metrics.
	Cost []float64
	// Total is the sum of Cost. It is never zero.
	Total float64
	// Layout holds the pins. It is never nil.
	Layout *Layout

	credit  float64
	settled settled
}

// settled is the requirements that Score need not look for, and their area.
type settled struct {
	set   Set
	count int
	area  float64
}

// Coverage merges the suite's requirements into classes.
func (s *Suite) Coverage() *Coverage {
	covers := make([][]int32, len(s.Tests))
	for t := range s.Tests {
		covers[t] = s.Tests[t].Covers
	}
	return NewCoverage(covers, len(s.Requirements))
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
func NewCE(c *Coverage, cost []float64) *Problem {
	p := &Problem{Coverage: c, Cost: cost, Layout: unpinned(len(cost)), settled: settled{set: c.NewSet()}}
	for _, seconds := range cost {
		p.Total += seconds
	}
	if p.Total == 0 {
		p.Cost, p.Total = slices.Repeat([]float64{1}, len(cost)), float64(len(cost))
	}
	return p
}

// NewAPC returns the problem of maximising the average percentage covered, which
// ignores time: APBC, APDC or APSC over code, and APFD over faults.
func NewAPC(c *Coverage) *Problem {
	p := NewCE(c, make([]float64, len(c.Classes)))
	p.credit = 1 / (2 * p.Total)
	return p
}

// Tests returns the number of tests.
func (p *Problem) Tests() int { return len(p.Cost) }

// Pinned returns the same problem under other pins; nil means none.
func (p *Problem) Pinned(l *Layout) *Problem {
	q := *p
	q.settled = settled{set: p.NewSet()}
	if q.Layout = l; l == nil {
		q.Layout = unpinned(p.Tests())
	}
	return &q
}

// LossOf turns an area into a loss.
func (p *Problem) LossOf(area float64) float64 {
	return area/(float64(p.Requirements)*p.Total) - p.credit
}

// AreaOf turns a loss into an area.
func (p *Problem) AreaOf(loss float64) float64 {
	return (loss + p.credit) * float64(p.Requirements) * p.Total
}

// Loss scores an order. Loops should keep a Set and call Score, which does not allocate.
func (p *Problem) Loss(order Order) float64 {
	loss, _ := p.Score(p.NewSet(), order)
	return loss
}

// Score returns the loss of an order, and the length of its head: the prefix that
// covers everything. The rest, the tail, does not affect the loss. It overwrites scratch.
func (p *Problem) Score(scratch Set, order Order) (loss float64, head int) {
	area := p.settled.area
	if p.stripes != nil {
		for i := range p.stripes {
			part, end := p.stripes[i].score((*[4]uint64)(p.settled.set[4*i:]), order, p.Cost)
			area, head = area+part, max(head, end)
		}
		return p.LossOf(area), head
	}
	copy(scratch, p.settled.set)
	for left := p.Requirements - p.settled.count; head < len(order) && left > 0; head++ {
		t := order[head]
		area += float64(float64(left) * p.Cost[t]) // the conversion forbids fusing, which differs by processor
		left -= p.Add(scratch, t)
	}
	return p.LossOf(area), head
}

// Settled returns the problem with the requirements that only tests pinned last cover
// accounted for in advance, so that they do not lengthen the head. Its losses are right
// only for orders that obey the pins.
func (p *Problem) Settled() *Problem {
	closing := p.Layout.closing()
	if len(closing) == 0 {
		return p
	}
	q, open := p.Pinned(p.Layout), p.NewSet()
	elapsed := 0.0
	for t := range int32(p.Tests()) {
		if position, _ := p.Layout.Position(t); position < p.Tests()-len(closing) {
			p.Add(open, t)
			elapsed += p.Cost[t]
		}
	}
	all := slices.Clone(open)
	for _, t := range closing {
		gain := p.Add(all, t)
		elapsed += p.Cost[t]
		q.settled.count += gain
		q.settled.area += float64(float64(gain) * elapsed)
	}
	for i := range all {
		q.settled.set[i] = all[i] &^ open[i]
	}
	return q
}

// Gains returns the number of requirements that each test of an order is the first to cover.
func (c *Coverage) Gains(order Order) []int32 {
	set, gains := c.NewSet(), make([]int32, len(order))
	for i, left := 0, c.Requirements; i < len(order) && left > 0; i++ {
		gains[i] = int32(c.Add(set, order[i]))
		left -= int(gains[i])
	}
	return gains
}

// APFDc returns the cost-cognizant APFD of an order (Elbaum et al.), where the
// problem's requirements are faults of equal severity. It is CE, but for crediting
// a fault halfway through the test that finds it.
func (p *Problem) APFDc(order Order) float64 {
	var early float64
	for i, gain := range p.Gains(order) {
		early += float64(gain) * p.Cost[order[i]] / 2
	}
	return 1 - p.Loss(order) + p.LossOf(early)
}
