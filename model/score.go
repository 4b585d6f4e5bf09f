package model

import "slices"

// A Set records what the tests so far have covered. It suits only the problem that made it,
// and the same under other pins. Empty it with the built-in clear.
//
// Under CE it is a bitset. Under risk it counts, for each class, the tests that have covered it.
type Set []uint64

// NewSet returns an empty set.
func (p *Problem) NewSet() Set {
	if p.Risk {
		return make(Set, len(p.Weight))
	}
	return p.bitsets.newSet()
}

// Clears returns ShareAfter of a risk problem as a table, which the caller must not change.
// Entry n is 1/(n+1) − 1/(n+2).
func (p *Problem) Clears() []float64 { return p.clears }

// ShareAfter returns the share of a class's weight that a test gains when n others have covered the class before it.
func (p *Problem) ShareAfter(n int32) float64 {
	switch {
	case p.Risk:
		return p.clears[n]
	case n == 0:
		return 1
	}
	return 0
}

// Gain returns the weight that test would gain after the tests in set. It never rises as set grows.
func (p *Problem) Gain(set Set, test int32) float64 {
	switch {
	case p.Risk:
		return p.riskGain(set, test)
	case p.bitsets.bitWeights != nil:
		return p.bitsets.gainByBit(set, test)
	}
	return float64(p.bitsets.gain(set, test))
}

func (p *Problem) riskGain(set Set, test int32) (gain float64) {
	weight, clears := p.Weight[:len(set)], p.clears
	for _, class := range p.Classes[test] {
		// A product is converted so that no processor fuses it with the sum, which would round differently.
		gain += float64(weight[class] * clears[set[class]])
	}
	return gain
}

// Add puts test into set, and returns the weight that it gains. A test may be added only once.
func (p *Problem) Add(set Set, test int32) float64 {
	switch {
	case p.Risk:
		return p.addRisk(set, test)
	case p.bitsets.bitWeights != nil:
		gain := p.bitsets.gainByBit(set, test)
		p.bitsets.add(set, test)
		return gain
	}
	return float64(p.bitsets.add(set, test))
}

func (p *Problem) addRisk(set Set, test int32) (gain float64) {
	weight, clears := p.Weight[:len(set)], p.clears
	for _, class := range p.Classes[test] {
		gain += float64(weight[class] * clears[set[class]])
		set[class]++
	}
	return gain
}

// Loss scores an order. Loops should keep a Set and call Score, which does not allocate.
func (p *Problem) Loss(order Order) float64 {
	loss, _ := p.Score(p.NewSet(), order)
	return loss
}

// Score returns the loss of an order, and the length of its head: the prefix that gains
// everything. The rest, the tail, does not affect the loss. It overwrites scratch.
func (p *Problem) Score(scratch Set, order Order) (loss float64, head int) {
	if p.Risk {
		return p.scoreRisk(scratch, order)
	}
	area := p.settled.area
	if p.bitsets.dense != nil {
		for i := range p.bitsets.dense {
			part, end := p.bitsets.dense[i].score((*[4]uint64)(p.settled.set[4*i:]), order, p.Cost)
			area += part
			head = max(head, end)
		}
		return p.LossOf(area), head
	}
	copy(scratch, p.settled.set)
	for left := p.TotalGain - p.settled.gain; head < len(order) && left > 0; head++ {
		t := order[head]
		area += float64(left * p.Cost[t])
		left -= p.Add(scratch, t)
	}
	return p.LossOf(area), head
}

func (p *Problem) scoreRisk(scratch Set, order Order) (loss float64, head int) {
	clear(scratch)
	var area, elapsed float64
	for i, t := range order {
		elapsed += p.Cost[t]
		if len(p.Classes[t]) > 0 {
			area += float64(p.addRisk(scratch, t) * elapsed)
			head = i + 1
		}
	}
	return p.LossOf(area), head
}

// settled is the classes that Score need not look for, with their weight and their area.
type settled struct {
	set        Set
	gain, area float64
}

// Settled returns the problem with the classes that only tests pinned last cover accounted for
// in advance, so that they do not lengthen the head. Its losses are right only for orders that obey the pins.
func (p *Problem) Settled() *Problem {
	closing := p.Constraints.closing()
	if len(closing) == 0 || p.Risk {
		return p
	}
	q := p.Pinned(p.Constraints)
	before := p.NewSet()
	elapsed := 0.0
	for t := range int32(p.Tests()) {
		position, _ := p.Constraints.Position(t)
		if position < p.Tests()-len(closing) {
			p.Add(before, t)
			elapsed += p.Cost[t]
		}
	}
	all := slices.Clone(before)
	for _, t := range closing {
		gain := p.Add(all, t)
		elapsed += p.Cost[t]
		q.settled.gain += gain
		q.settled.area += float64(gain * elapsed)
	}
	for i := range all {
		q.settled.set[i] = all[i] &^ before[i]
	}
	return q
}

// Head returns the length of the prefix that decides the loss of an order that obeys the pins. It ends with the
// last test that gains anything. Tests pinned last do not count: they end at the same time in every such order.
func (p *Problem) Head(order Order) int {
	head := len(order) - len(p.Constraints.closing())
	if p.Risk {
		for head > 0 && len(p.Classes[order[head-1]]) == 0 {
			head--
		}
		return head
	}
	gains := p.WeightGains(order[:head])
	for head > 0 && gains[head-1] == 0 {
		head--
	}
	return head
}

// WeightGains returns the weight that each test of an order, or of the start of one, gains.
func (p *Problem) WeightGains(order Order) []float64 {
	set := p.NewSet()
	gains := make([]float64, len(order))
	left := p.TotalGain
	for i := 0; i < len(order) && (left > 0 || p.Risk); i++ {
		gains[i] = p.Add(set, order[i])
		left -= gains[i]
	}
	return gains
}

// Cleared returns the curve that the metric is the area under: for each position of an order, or of the start of
// one, the share that has been gained when its test ends. It is exactly 1 once there is nothing left to gain.
func (p *Problem) Cleared(order Order) []float64 {
	cleared := p.WeightGains(order)
	gained := 0.0
	for i, gain := range cleared {
		gained += gain
		cleared[i] = gained
	}
	total := p.TotalGain
	if len(order) == p.Tests() {
		total = gained // the same, but for rounding
	}
	for i := range cleared {
		cleared[i] = min(1, cleared[i]/total)
	}
	return cleared
}

// APFDc returns the cost-cognizant APFD of an order (Elbaum et al.), where the
// problem's requirements are faults of equal severity. It is CE, but for crediting
// a fault halfway through the test that finds it.
func (p *Problem) APFDc(order Order) float64 {
	var early float64
	for i, gain := range p.WeightGains(order) {
		early += gain * p.Cost[order[i]] / 2
	}
	return 1 - p.Loss(order) + p.LossOf(early)
}
