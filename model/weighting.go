package model

import (
	"math"
	"slices"
)

// A Weighting says how much each thing matters to a problem. Only the ratios between weights count,
// and a weight of 0 ignores a thing. The zero value gives each requirement a weight of 1.
//
// If nothing that a test covers has any weight, every test counts the same, and the quickest go first.
type Weighting struct {
	// Requirements holds a weight for each of the suite's requirements. Nil means 1 for each.
	Requirements []float64
	// Own holds, for each test, the weight of a requirement of its own, which one run clears in full.
	// It may be nil.
	Own []float64
	// Extra lists requirements that the suite does not have.
	Extra []ExtraRequirement
}

// An ExtraRequirement is something that some tests cover, such as a data file that they open.
type ExtraRequirement struct {
	Tests  []int32
	Weight float64
}

// scaledWeight is the total to which fractional weights are scaled. A float64 adds such numbers up exactly.
const scaledWeight = 1 << 48

// weigh sets the problem's classes and their weights. Each test's own weight is multiplied by ownFactor.
func (p *Problem) weigh(w Weighting, ownFactor float64) {
	c := p.Coverage
	p.Classes = c.Classes
	p.Weight = make([]float64, len(c.Sizes))
	for r, class := range c.classOf {
		weight := 1.0
		if w.Requirements != nil {
			weight = usable(w.Requirements[r])
		}
		if class != noClass {
			p.Weight[class] += weight
			p.weighted = p.weighted || weight != 1
		}
	}
	p.dropWeightless()

	p.Classes = slices.Clone(p.Classes)
	copied := make([]bool, len(p.Classes))
	add := func(weight float64, tests ...int32) {
		if weight == 0 || len(tests) == 0 {
			return
		}
		class := int32(len(p.Weight))
		p.Weight = append(p.Weight, weight)
		p.weighted = true
		for _, t := range tests {
			if !copied[t] { // the list may be Coverage's, which append must leave alone
				p.Classes[t] = slices.Clip(p.Classes[t])
				copied[t] = true
			}
			p.Classes[t] = append(p.Classes[t], class)
		}
	}
	for _, extra := range w.Extra {
		add(usable(extra.Weight), slices.Compact(slices.Sorted(slices.Values(extra.Tests)))...)
	}
	for t, weight := range w.Own {
		add(ownFactor*usable(weight), int32(t))
	}
	if len(p.Weight) == 0 {
		for t := range p.Classes {
			add(1, int32(t))
		}
	}
	makeWhole(p.Weight)
}

// usable returns 0 for a weight that is negative or not a number, and keeps sums of weights finite.
func usable(weight float64) float64 {
	if weight > 0 {
		return min(weight, 1e150)
	}
	return 0
}

// dropWeightless removes the classes whose weight is zero.
func (p *Problem) dropWeightless() {
	if !slices.Contains(p.Weight, 0) {
		return
	}
	to := make([]int32, len(p.Weight))
	kept := p.Weight[:0]
	for class, weight := range p.Weight {
		to[class] = noClass
		if weight > 0 {
			to[class] = int32(len(kept))
			kept = append(kept, weight)
		}
	}
	p.Weight = kept
	p.Classes = renumber(p.Classes, to)
}

// makeWhole scales positive weights to whole numbers, unless they are small whole numbers already.
func makeWhole(weights []float64) {
	total, whole := 0.0, true
	for _, weight := range weights {
		total += weight
		whole = whole && weight == math.Trunc(weight)
	}
	if whole && total <= scaledWeight {
		return
	}
	for class, weight := range weights {
		weights[class] = max(1, math.Round(weight/total*scaledWeight))
	}
}
